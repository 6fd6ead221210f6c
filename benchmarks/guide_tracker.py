"""Joint goal accuracy of the guide's tracker on DSTC2, with the live SLU lists.

    python benchmarks/guide_tracker.py DSTC2_FOLDER [--fit]

The folder holds train.jsonl.gz and dev.jsonl.gz. --fit first fits the shipped rules on train.
"""

import argparse
import gzip
import json
import math
from collections import defaultdict
from pathlib import Path

from scipy.optimize import minimize

from voicedialer.guide.fitted import load_rules, save_rules
from voicedialer.guide.tracker import INITIAL, Evidence, Question, Rules, likeliest

SLOTS = ("area", "food", "name", "pricerange")
FLOOR = 0.05
"""Added to each probability in the loss: no rule can recover a goal that no list ever held."""


def question_of(acts):
    for act in acts:
        if act["act"] == "expl-conf":
            return Question(*act["slots"][0])
        if act["act"] == "request":
            return Question(act["slots"][0][1])
        if act["act"] == "select":
            return Question(act["slots"][0][0])
    return Question()


def evidence_of(turn, question):
    mass = defaultdict(float)
    for hypothesis in turn["slu_hyps"]:
        said = {
            (act["act"], question.slot if slot == "this" else slot, value)
            for act in hypothesis["acts"]
            for slot, value in act["slots"] or [(None, None)]
        }
        for item in sorted(said, key=str):
            mass[item] = min(mass[item] + hypothesis["score"], 1.0)
    values = {"inform": {}, "deny": {}}
    for (act, slot, value), p in mass.items():
        if act in values and slot in SLOTS:
            values[act].setdefault(slot, {})[value] = p
    yes, no = (mass[act, None, None] for act in ("affirm", "negate"))
    return Evidence(values["inform"], values["deny"], yes, no)


def read(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [
            [
                (asked, evidence_of(turn, asked), turn["goal_labels"])
                for turn in json.loads(line)["turns"]
                for asked in [question_of(turn["system_acts"])]
            ]
            for line in lines
        ]


def track(rules, dialogs):
    """The belief and the labelled goal at each turn."""
    for dialog in dialogs:
        belief = INITIAL
        for question, evidence, goal in dialog:
            belief = rules.update(belief, question, evidence)
            yield belief, goal


def accuracy(rules, dialogs):
    right = [
        all(likeliest(belief.get(slot, {})) == goal.get(slot) for slot in SLOTS)
        for belief, goal in track(rules, dialogs)
    ]
    return round(sum(right) / len(right), 4)


def loss(powers, dialogs):
    total = 0.0
    for belief, goal in track(Rules(*map(float, powers), forgetting=1.0), dialogs):
        for slot, values in belief.items():
            p = values.get(goal[slot], 0.0) if slot in goal else 1 - sum(values.values())
            total -= math.log(p + FLOOR)
    return total / len(dialogs)


def fit(dialogs):
    """The five powers. Forgetting is held at 1, where a fit of all six numbers puts it."""
    options = {"maxfun": 100, "ftol": 1e-4, "eps": 1e-4}
    best = minimize(loss, [1.0] * 5, (dialogs,), bounds=[(0.2, 5.0)] * 5, options=options)
    return Rules(*(round(float(power), 3) for power in best.x), forgetting=1.0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--fit", action="store_true")
    arguments = parser.parse_args()
    if arguments.fit:
        rules = fit(read(arguments.folder / "train.jsonl.gz"))
        save_rules(rules, "python benchmarks/guide_tracker.py DSTC2_FOLDER --fit")
    dev = arguments.folder / "dev.jsonl.gz"
    plain, shipped = accuracy(Rules(), read(dev)), accuracy(load_rules(), read(dev))
    print(json.dumps({"plain": plain, "shipped": shipped}))


if __name__ == "__main__":
    main()
