"""Learning curves, baselines and ablations, each over several seeds."""

from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import NamedTuple

from voicedialer.guide.fitted import POLICY, save_weights
from voicedialer.guide.summary import Summariser
from voicedialer.policy.actor_critic import Weights
from voicedialer.simulation.guide.baselines import AlwaysConfirm, always_submit, tuned_thresholds
from voicedialer.simulation.guide.dialogs import Score, measure
from voicedialer.simulation.guide.training import BATCHES, greedy, train
from voicedialer.simulation.guide.user import Channel
from voicedialer.simulation.parallel import run_all
from voicedialer.simulation.plots import Curve, draw, write_csv

LEARNED = "learned"
ERROR_RATES = (0.1, 0.2, 0.3, 0.4)
PAPER = Channel(ERROR_RATES[0])
VARIANTS = {
    "7 grid points": (Summariser(divisions=5), PAPER),
    "no None-Value": (Summariser(none_value=False), PAPER),
    "no Argument-Relation": (Summariser(argument_relation=False), PAPER),
    "blunt confidences": (Summariser(), Channel(PAPER.error_rate, bluntness=4.0)),
}
AXES = {"reward": "Average reward", "turns": "Average turns", "right": "Right services"}

Results = dict[str, list[Curve]]
"""For each measure, a curve over the error rate for each selector."""


@dataclass(frozen=True)
class Plan:
    seed: int
    runs: int = 5
    batches: int = BATCHES
    test_dialogs: int = 1000
    tuning_dialogs: int = 400

    def quick(self) -> "Plan":
        return Plan(self.seed, runs=2, batches=4, test_dialogs=50, tuning_dialogs=10)


class _Job(NamedTuple):
    plan: Plan
    run: int
    label: str
    summariser: Summariser
    channel: Channel


class _Run(NamedTuple):
    weights: Weights
    learning: list[Score]
    tested: dict[str, Score]


def _run(job: _Job) -> _Run:
    plan, run, label, summariser, channel = job
    seed = f"{plan.seed} {run}"
    policy, learning = train(summariser, channel, plan.batches, Random(f"train {seed}"))
    selectors = {label: greedy(policy, summariser)}
    if label == LEARNED:
        selectors["tuned thresholds"] = tuned_thresholds(channel, plan.tuning_dialogs, seed)
        selectors |= {"always submit": always_submit, "always confirm": AlwaysConfirm()}
    tested = {
        name: measure(select, channel, plan.test_dialogs, Random(f"test {seed}"))
        for name, select in selectors.items()
    }
    return _Run(policy.weights, learning, tested)


def evaluate(plan: Plan, out: Path, command: str) -> Results:
    """Writes the pictures, the tables, and the policy of the first run."""
    settings = [(LEARNED, Summariser(), Channel(rate)) for rate in ERROR_RATES]
    settings += [(label, *variant) for label, variant in VARIANTS.items()]
    jobs = [_Job(plan, run, *setting) for setting in settings for run in range(plan.runs)]
    done = run_all(_run, jobs, "Training")
    save_weights(done[0].weights, command, out / POLICY.name)
    groups = [done[start : start + plan.runs] for start in range(0, len(done), plan.runs)]
    by_rate, variants = groups[: len(ERROR_RATES)], groups[len(ERROR_RATES) :]
    learning: Results = {}
    compared: Results = {}
    for n, name in enumerate(Score._fields):
        learning[name] = [
            Curve(
                f"error rate {rate}",
                range(1, plan.batches + 1),
                [[score[n] for score in run.learning] for run in runs],
            )
            for rate, runs in zip(ERROR_RATES, by_rate, strict=True)
        ]
        compared[name] = [_tested(label, n, ERROR_RATES, by_rate) for label in by_rate[0][0].tested]
        draw(out / f"guide-learning-{name}.png", learning[name], "Batch", AXES[name])
        draw(out / f"guide-baselines-{name}.png", compared[name], "Error rate", AXES[name])
        compared[name] += [
            _tested(label, n, ERROR_RATES[:1], [runs])
            for label, runs in zip(VARIANTS, variants, strict=True)
        ]
    write_csv(out / "guide-learning.csv", "batch", learning)
    write_csv(out / "guide-results.csv", "error_rate", compared)
    return compared


def _tested(label: str, measure: int, rates: tuple[float, ...], groups: list[list[_Run]]) -> Curve:
    by_run = zip(*groups, strict=True)
    return Curve(label, rates, [[run.tested[label][measure] for run in runs] for runs in by_run])
