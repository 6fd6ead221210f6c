"""Fit the calibration, so that the belief gives the most probability to whom callers wanted."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from voicedialer.dialer.belief import NAME, UNLISTED, Belief
from voicedialer.language.calibration import SourceCalibration, Weights
from voicedialer.language.evidence import TERMS, Evidence, Floats, spread
from voicedialer.simulation.fitting.labelled import QUESTIONS, Labelled

FEWEST_TAKES = 20
"""With fewer, the numbers that were there are kept."""
PULL = 0.3
"""Towards the numbers that were there, in nats for each unit squared."""
NEWER = 1.05
"""A new take counts at least so much more than the last, so a change of mind comes out ahead."""


def _importance(callers: Sequence[Labelled]) -> Floats:
    """Weights under which callees are unlisted as often as the belief's prior says."""
    unlisted = np.array([caller.row is None for caller in callers])
    shares = np.where(
        unlisted, UNLISTED / max(unlisted.sum(), 1), (1 - UNLISTED) / max((~unlisted).sum(), 1)
    )
    return np.asarray(shares * len(callers) / shares.sum())


class _Takes:
    """Every pair of a hypothesis and a form, of every take, in flat arrays."""

    def __init__(self, callers: Sequence[Labelled], kind: str) -> None:
        owners, terms, offsets, masses, trues = [], [], [], [], []
        for caller in callers:
            understanding, prior = caller.domain.understanding, caller.domain.callees.prior
            for heard in caller.lists.get(kind, ()):
                reading = understanding.read(heard, QUESTIONS[kind])
                if comparison := understanding.comparison(reading, spelt=kind == "spelling"):
                    which, rows, weights = understanding.names.listings(comparison.forms)
                    texts, forms = comparison.terms.shape[:2]
                    masses.append(np.tile(np.bincount(which, weights * prior[rows], forms), texts))
                    trues.append(
                        np.tile(np.bincount(which, weights * (rows == caller.row), forms), texts)
                    )
                    terms.append(comparison.terms.reshape(-1, len(TERMS)))
                    offsets.append(comparison.offsets.repeat(forms))
                    owners.append(caller)
        self.count = len(owners)
        if self.count:
            self._take = np.repeat(np.arange(self.count), [len(each) for each in offsets])
            self._terms, self._offsets = np.concatenate(terms), np.concatenate(offsets)
            self._mass, self._true = np.concatenate(masses), np.concatenate(trues)
            self._listed = np.array([owner.row is not None for owner in owners])
            self._importance = _importance(owners)
            if self._listed.all():
                self._add_unlisted()

    def _add_unlisted(self) -> None:
        """Each take again with its callee struck out, or nothing would hold the ratios down."""
        self._take = np.concatenate([self._take, self._take + self.count])
        self._terms, self._offsets = np.tile(self._terms, (2, 1)), np.tile(self._offsets, 2)
        self._mass = np.concatenate([self._mass, self._mass * (self._true == 0)])
        self._true = np.concatenate([self._true, 0 * self._true])
        self._listed = np.repeat([True, False], self.count)
        self._importance = np.where(self._listed, 1 - UNLISTED, UNLISTED)

    def surprise(self, numbers: Floats) -> tuple[float, Floats]:
        """Minus the log posterior of the true callees, up to a constant, and its gradient."""
        ratios, floor = np.exp(self._terms @ numbers[:-1] + self._offsets), np.exp(numbers[-1])
        true = np.bincount(self._take, ratios * self._true) + floor
        total = np.bincount(self._take, ratios * self._mass) + floor + UNLISTED / (1 - UNLISTED)
        by_true, by_total = self._importance * self._listed / true, self._importance / total
        loss = self._importance @ (np.log(total) - self._listed * np.log(true))
        pull = ratios * (by_total[self._take] * self._mass - by_true[self._take] * self._true)
        return float(loss), np.append(pull @ self._terms, floor * (by_total - by_true).sum())


def _weights(callers: Sequence[Labelled], kind: str, old: Weights) -> Weights:
    takes, names = _Takes(callers, kind), (*TERMS, "floor")
    if takes.count < FEWEST_TAKES:
        return old
    start = np.array([getattr(old, name) for name in names])

    def objective(numbers: Floats) -> tuple[float, Floats]:
        loss, gradient = takes.surprise(numbers)
        return loss + PULL * float(np.sum((numbers - start) ** 2)), gradient + 2 * PULL * (
            numbers - start
        )

    signs = {"letters": (-8, 0), "sounds": (-8, 0), "floor": (-8, 0), "base": (-20, 20)}
    bounds = [signs.get(name, (0, 8 if name == "exact" else 1.5)) for name in names]
    best = minimize(objective, start, jac=True, bounds=bounds).x
    return Weights(**dict(zip(names, best.round(3).tolist(), strict=True)))


def _evidence(caller: Labelled, weights: Weights) -> list[Evidence]:
    understanding, found = caller.domain.understanding, []
    for heard in dict.fromkeys(caller.lists.get("name", ())):
        if near := understanding.comparison(understanding.read(heard, "ask_name"), spelt=False):
            found.append(
                spread(understanding.names, near.forms, near.ratios(weights), weights.floor)
            )
    return found


def _log_posterior(caller: Labelled, takes: Sequence[Evidence], kept: float, added: float) -> float:
    belief: Belief = caller.domain.prior
    for n, evidence in enumerate(takes):
        belief = belief.named(NAME, evidence, kept, added if n else 1)
    if caller.row is None:
        return float(np.log(belief.posterior.unlisted))
    belief = belief.including(np.array([caller.row]))
    return float(np.log(belief.posterior.callee[belief.rows.searchsorted(caller.row)]))


def log_likelihood(callers: Sequence[Labelled], fitted: SourceCalibration) -> float:
    """The mean log probability of the true callee after all takes of the name."""
    takes = [_evidence(caller, fitted.name) for caller in callers]
    logs = [
        _log_posterior(c, t, fitted.kept, fitted.added) for c, t in zip(callers, takes, strict=True)
    ]
    return float(np.average(logs, weights=_importance(callers)))


def _powers(callers: Sequence[Labelled], fitted: SourceCalibration) -> dict[str, float]:
    pairs = [(c, takes) for c in callers if len(takes := _evidence(c, fitted.name)) > 1]
    if len(pairs) < FEWEST_TAKES:
        return {}
    importance = _importance([caller for caller, _ in pairs])

    def fit(added: float) -> float:
        return float(importance @ [_log_posterior(c, t, added / NEWER, added) for c, t in pairs])

    added = max(np.arange(0.5, 1, 0.025).round(3).tolist(), key=fit)
    return {"kept": round(added / NEWER, 3), "added": added}


def _slip(callers: Sequence[Labelled], old: float) -> float:
    """How often a short answer is the wrong one of its kind, by the rule of succession."""
    opposite = {"yes": "no", "no": "yes", "office": "mobile", "mobile": "office"}
    answers = {
        (heard, opposite.get(caller.words.get(kind, "")))
        for caller in callers
        for kind in ("yes", "no", "phone")
        for heard in caller.lists.get(kind, ())
    }
    slips = sum(heard.hypotheses[0].text == wrong for heard, wrong in answers)
    return round((slips + 1) / (len(answers) + 2), 4) if len(answers) >= 10 * FEWEST_TAKES else old


def calibrate(callers: Sequence[Labelled], old: SourceCalibration) -> SourceCalibration:
    fitted = old.model_copy(
        update={
            "name": _weights(callers, "name", old.name),
            "spelling": _weights(callers, "spelling", old.spelling),
            "slip": _slip(callers, old.slip),
        }
    )
    return fitted.model_copy(update=_powers(callers, fitted))
