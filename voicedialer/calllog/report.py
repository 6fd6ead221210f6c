"""How the dialer has been doing, and which names need an alias or a pronunciation."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Self

from voicedialer.calllog.reader import LoggedCall, LoggedTurn
from voicedialer.calllog.records import words_heard
from voicedialer.calllog.settings import GUIDE
from voicedialer.text import fold
from voicedialer.turns import Turn

COMPLETED = "transfer"
MATCHED = 0.5
"""A request matched nobody if no one name then held this much of the belief."""
LISTED = 10
"""How many misheard names and unmatched requests a report names."""
HEARD_AS = 3
"""How many ways of mishearing it gives for one name."""


@dataclass(frozen=True, slots=True)
class Misheard:
    name: str
    misheard: int
    calls: int
    heard_as: tuple[str, ...]


@dataclass
class Report:
    """Counts only, so its size doesn't grow with the number of turns."""

    outcomes: Counter[str] = field(default_factory=Counter)
    turns: Counter[int] = field(default_factory=Counter)
    """The number of calls with each number of system turns."""
    reply_milliseconds: Counter[int] = field(default_factory=Counter)
    unmatched: Counter[str] = field(default_factory=Counter)
    _spoken_for: Counter[str] = field(default_factory=Counter)
    _heard_as: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    @classmethod
    def of(cls, calls: Iterable[LoggedCall]) -> Self:
        report = cls()
        for call in calls:
            if call.summary.channel != GUIDE:
                report._count(call)
        return report

    @property
    def completion(self) -> float | None:
        return self.outcomes[COMPLETED] / self.outcomes.total() if self.outcomes else None

    @property
    def mean_turns(self) -> float | None:
        total = sum(turns * calls for turns, calls in self.turns.items())
        return total / self.turns.total() if self.turns else None

    def reply_seconds(self, quantile: float) -> float | None:
        times = sorted(self.reply_milliseconds)
        rank = quantile * self.reply_milliseconds.total()
        ranks = accumulate(self.reply_milliseconds[time] for time in times)
        return next(
            (t / 1000 for t, up_to in zip(times, ranks, strict=True) if up_to >= rank), None
        )

    @property
    def misheard(self) -> list[Misheard]:
        worst = Counter({name: ways.total() for name, ways in self._heard_as.items()})
        return [
            Misheard(
                name,
                count,
                self._spoken_for[name],
                tuple(words for words, _ in self._heard_as[name].most_common(HEARD_AS)),
            )
            for name, count in worst.most_common(LISTED)
        ]

    def figures(self) -> dict[str, object]:
        """The report for other programs."""
        unmatched = self.unmatched.most_common(LISTED)
        return {
            "calls": self.outcomes.total(),
            "outcomes": dict(self.outcomes.most_common()),
            "completion": self.completion,
            "mean_turns": self.mean_turns,
            "reply_seconds": {"median": self.reply_seconds(0.5), "p95": self.reply_seconds(0.95)},
            "misheard": self.misheard,
            "unmatched": [{"request": words, "calls": calls} for words, calls in unmatched],
        }

    def _count(self, call: LoggedCall) -> None:
        self.outcomes[call.outcome] += 1
        self.turns[len(call.logged)] += 1
        self.reply_milliseconds.update(
            round(each.reply_seconds * 1000)
            for each in call.logged
            if each.reply_seconds is not None and each.spoken
        )
        requests = _requests(call.logged)
        if call.outcome in (COMPLETED, "no_number"):
            # The caller accepted this callee, so it is whom they had asked for.
            if (name := call.summary.callee) and requests and requests[0].spoken:
                self._spoken_for[name] += 1
                if _leader(requests[0].turn)[0] != name:
                    self._heard_as[name][fold(words_heard(requests[0].turn))] += 1
        else:
            self.unmatched.update(
                {
                    fold(words_heard(each.turn)): 1
                    for each in requests
                    if call.outcome == "not_listed" or _leader(each.turn)[1] < MATCHED
                }
            )


def _requests(logged: Sequence[LoggedTurn]) -> list[LoggedTurn]:
    """The turns in which the caller asked for a name, since they last started over."""
    requests: list[LoggedTurn] = []
    for each in logged:
        if each.turn.understood == "start_over":
            requests.clear()
        elif each.turn.understood == "name" and words_heard(each.turn):
            requests.append(each)
    return requests


def _leader(turn: Turn) -> tuple[str | None, float]:
    """The likeliest name and its belief. Namesakes pool theirs, since they sound the same."""
    names: defaultdict[str, float] = defaultdict(float)
    for candidate in turn.belief:
        names[candidate.name] += candidate.p
    return max(names.items(), key=lambda item: item[1], default=(None, 0.0))
