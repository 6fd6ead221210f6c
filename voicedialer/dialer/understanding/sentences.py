"""Read a sentence that the grammar can't: find who is wanted in it, or why the caller rang."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from voicedialer.dialer.actions import NAMING, Action
from voicedialer.dialer.acts import Goal, Kind
from voicedialer.dialer.understanding.desks import Desks
from voicedialer.dialer.understanding.names import Names
from voicedialer.dialer.understanding.parsing import ASKED_DETAIL, LONGEST_NAME, Parser, request_of
from voicedialer.dialer.understanding.phrases import PhraseFinder
from voicedialer.dialer.understanding.requests import Request
from voicedialer.dialer.understanding.tagger import STAND_IN, Intent, Role, Tagging, load_tagger
from voicedialer.dialer.understanding.topics import Detail
from voicedialer.dialer.understanding.tuning import Tuning
from voicedialer.dialer.understanding.vocabulary import vocabulary
from voicedialer.language.commands import Command, contains, opening
from voicedialer.language.numerals import digits_of

FEW_WORDS = 4
"""A desk's name among no more words than this is asked about, whatever the others are."""
LONGEST_EXTENSION = 10
"""No more words than this are read as an extension's digits."""

_NEUTRAL_WORD = "paperwork"
_AFTER_A_NAME = (Detail.PLACE, Detail.DEPARTMENT, Detail.COMPANY)
_NAME_ROLES = (Role.WANTED, Role.CALLER, Role.MENTIONED, Role.REFUSED)
_GOALS = {Intent.VOICEMAIL: Goal.VOICEMAIL, Intent.NUMBER: Goal.NUMBER}
_REQUESTS = (Intent.REASON, Intent.CALL, Intent.EMERGENCY, Intent.MENTION)
_COMMANDS = (
    Intent.WAIT, Intent.OPERATOR, Intent.REPEAT, Intent.HELP, Intent.START_OVER, Intent.SPELL,
    Intent.UNKNOWN, Intent.UNFINISHED,
)  # fmt: skip
_ROUGH_DETAILS = (Detail.PLACE, Detail.DEPARTMENT, Detail.COMPANY, Detail.JOB)


class _Unit(NamedTuple):
    """A word, or a listed full name, which the tagger sees as its stand-in."""

    text: str
    is_listed: bool


class _Run(NamedTuple):
    """Neighbouring words that play one role."""

    role: Role
    text: str
    wanted: float
    """The probability that they are the name of the one who is wanted."""
    is_listed: bool


@lru_cache(maxsize=256)
def _tagged(words: tuple[str, ...]) -> Tagging:
    """The hypotheses of one list mostly differ in a listed name, and so share one tagging."""
    return load_tagger().tag(words)


class SentenceReader:
    def __init__(
        self, names: Names, desks: Desks, finder: PhraseFinder, parser: Parser, tuning: Tuning
    ) -> None:
        self._names, self._desks, self._finder, self._parser = names, desks, finder, parser
        self._words, self._tuning = vocabulary(), tuning

    def read(self, words: Sequence[str], question: Action) -> Request:
        units = self._units(words)
        masked = [word for unit in units for word in (STAND_IN if unit.is_listed else [unit.text])]
        tagging = _tagged(tuple(masked))
        runs = _runs(units, tagging)
        request = self._request(words, runs, tagging, question)
        answer, _ = self._words.commands.leading_answer(words)
        others = {run.role.name.lower(): run.text for run in runs if run.role in _NAME_ROLES[1:]}
        return replace(
            request,
            answer=Kind.NO if answer is Command.NO and not request.answer else request.answer,
            is_explained=False,
            is_finished=request.is_finished and words[-1] not in self._words.dangling,
            emergency=self._emergency(masked),
            words={**others, **request.words},
        )

    def _emergency(self, words: Sequence[str]) -> float:
        judged, at = [], 0
        while at < len(words):
            count = opening(words[at : at + LONGEST_NAME], self._words.harmless)
            judged.append(_NEUTRAL_WORD if count else words[at])
            at += count or 1
        chance = _tagged(tuple(judged)).emergency
        if not contains(words, self._words.alarming):
            return chance
        # An alarming phrase earns the advice at least, whatever the tagger makes of it.
        return 1.0 if chance >= self._tuning.any_doubt else self._tuning.enough_for_advice

    def _units(self, words: Sequence[str]) -> list[_Unit]:
        units, start = [], 0
        while start < len(words):
            count, name = self._full_name(words[start : start + LONGEST_NAME])
            units.append(_Unit(name or words[start], bool(name)))
            start += count
        return units

    def _full_name(self, words: Sequence[str]) -> tuple[int, str]:
        """Find the longest person's name that the words begin with, also in "Ann Lee's desk"."""
        for count in range(len(words), 1, -1):
            text = " ".join(words[:count])
            for name in (text, text.removesuffix("s")):
                if self._names.is_a_full_name(name):
                    return count, name
        return 1, ""

    def _request(
        self, words: Sequence[str], runs: list[_Run], tagging: Tagging, question: Action
    ) -> Request:
        intent = max(tagging.intents, key=tagging.intents.__getitem__)
        chance, goal = tagging.intents[intent], _GOALS.get(intent)
        described = [word for run in runs if run.role is Role.DETAIL for word in run.text.split()]
        names = [run for run in runs if run.role in _NAME_ROLES]
        wanted = _wanted(names, tagging, self._tuning)
        # A first name in "book a table for Kristen" is no request for a colleague.
        is_in_passing = wanted and not wanted.is_listed and intent is Intent.REASON
        if wanted and wanted.wanted >= self._tuning.worth_asking_about and not is_in_passing:
            described += self._details_after(
                runs[[run.text for run in runs].index(wanted.text) + 1 :]
            )
            return replace(self._for_a_person(wanted, described, question), goal=goal)
        if digits := self._extension_among(words):
            return Request(digits=digits, goal=goal if goal is Goal.VOICEMAIL else None)
        if not names and not goal and (request := self._for_a_detail(words, question)):
            return request
        if not names and (command := self._command(words, intent, chance)):
            return command
        may_wait = tagging.intents[Intent.WAIT] >= self._tuning.any_doubt
        if not names and may_wait and contains(words, self._words.waiting):
            return Request(Kind.WAIT)  # What the caller must do first can sound like a reason.
        if described and (request := self._for_a_desk_or_job(described, question)):
            return replace(request, goal=goal)
        request = self._for_a_reason(words, names, tagging, intent)
        if request.kind not in (Kind.MENTION, Kind.NO_MATCH, Kind.REASON):
            return request
        # Before guessing or giving up, ask about someone whom the caller did name.
        if wanted and wanted.is_listed and wanted.wanted >= self._tuning.just_possible:
            return Request(name=wanted.text, is_doubtful=True)
        is_short = len(words) <= FEW_WORDS and request.kind is Kind.NO_MATCH
        desk = self._names.desk_among(words) if is_short else None
        return Request(name=desk, is_doubtful=True) if desk else request

    def _details_after(self, runs: list[_Run]) -> list[str]:
        """Find what the tagger missed: a detail with its preposition, just after the name."""
        if not runs or runs[0].role is not Role.OTHER:
            return []
        phrases, _ = self._finder.details_among(runs[0].text.split(), None)
        plain = (each for each in phrases if each.detail in _AFTER_A_NAME and not each.is_bare)
        return [word for phrase in plain for word in phrase.text.split()]

    def _extension_among(self, words: Sequence[str]) -> str:
        for start, word in enumerate(words, 1):
            if word in ("extension", "ext"):
                ends = range(min(start + LONGEST_EXTENSION, len(words)), start, -1)
                readings = (digits_of(words[start:end]) for end in ends)
                if len(digits := next(filter(None, readings), "")) > 1:
                    return digits
        return ""

    def _for_a_detail(self, words: Sequence[str], question: Action) -> Request | None:
        """Read an answer such as "I believe she's over in Dallas these days"."""
        if (asked := ASKED_DETAIL.get(question)) is None and question is not Action.ASK_PHONE:
            return None
        phrases, _ = self._finder.details_among(words, asked)
        answers = [each for each in phrases if each.detail is asked]
        is_plain = len(answers) == 1 and self._words.hedges.isdisjoint(words)
        return request_of(tuple(answers)) if is_plain else None

    def _for_a_person(self, wanted: _Run, described: list[str], question: Action) -> Request:
        name = wanted.text
        if not wanted.is_listed and self._names.find(name) is None:
            # The name may carry a title, or be a possessive.
            stem = name.removesuffix("s")
            guess = self._parser.guess(name.split(), Action.ASK_NAME)
            if self._names.find(stem) is not None:
                name = stem
            elif guess.name and guess.details:
                name, described = guess.name, [*described, *guess.words.values()]
        request = self._parser.with_department(
            replace(self._details(described, question), name=name)
        )
        return replace(request, is_doubtful=wanted.wanted < self._tuning.sure_of_role)

    def _details(self, described: list[str], question: Action) -> Request:
        phrases, others = self._finder.details_among(described, ASKED_DETAIL.get(question))
        others = [word for word in others if word not in self._words.detail_endings]
        if others and (rough := self._finder.rough_detail(" ".join(others), _ROUGH_DETAILS)):
            return request_of((rough, *phrases))
        return replace(request_of(phrases), has_unknown_detail=bool(others) and not phrases)

    def _for_a_desk_or_job(self, described: list[str], question: Action) -> Request | None:
        request = self._details(described, question)
        if question in ASKED_DETAIL and request.details:
            return request
        desk = self._names.desk_among(described)
        job = request.words.get(Detail.JOB, "")
        if desk and len(desk) > len(job):
            return self._parser.with_department(Request(name=desk))
        _, unknown = self._finder.details_among(described, None)
        if set(unknown) - self._words.detail_endings and request.kind is not Kind.PHONE:
            return None  # "The parking manager" is not any manager.
        if request.kind is Kind.UNCLEAR or (request.kind is Kind.PHONE and question in NAMING):
            return None
        return self._parser.with_department(request)

    def _command(self, words: Sequence[str], intent: Intent, chance: float) -> Request | None:
        if intent is Intent.YES and chance >= self._tuning.sure_of_answer:
            is_plain = len(words) > 1 and self._words.hedges.isdisjoint(words)
            return Request(answer=Kind.THANKS) if is_plain else Request(Kind.UNCLEAR)
        if intent is Intent.CANCEL and chance >= self._tuning.sure_of_answer:
            return Request(Kind.CANCEL)
        if intent is Intent.NO and chance >= self._tuning.sure_of_answer:
            return Request(answer=Kind.NO)
        if intent in _COMMANDS and chance >= self._tuning.sure_of_command:
            return Request(Kind(intent), is_finished=intent is not Intent.UNFINISHED)
        return None

    def _for_a_reason(
        self, words: Sequence[str], names: list[_Run], tagging: Tagging, intent: Intent
    ) -> Request:
        roles, goal = {run.role for run in names}, _GOALS.get(intent)
        has_a_listed_name = any(run.is_listed for run in names)
        if intent is Intent.INTRODUCTION and names:
            return Request(Kind.INTRODUCTION, is_finished=False)
        if Role.REFUSED in roles and intent is not Intent.REASON:
            return Request(Kind.REFUSAL)
        if goal and tagging.intents[intent] >= self._tuning.sure_of_answer:
            return Request(goal=goal)
        reason = {"reason": " ".join(words)}
        if desks := self._desks.matching(tagging.meaning):
            return Request(desks=desks, words=reason)
        if goal:
            return Request(goal=goal)
        if Role.MENTIONED in roles and (intent is not Intent.REASON or has_a_listed_name):
            return Request(Kind.MENTION)
        if sum(tagging.intents[each] for each in _REQUESTS) >= self._tuning.sure_of_answer:
            return Request(Kind.NO_MATCH, words=reason)
        return Request(Kind.UNCLEAR, words=reason)


def _wanted(names: list[_Run], tagging: Tagging, tuning: Tuning) -> _Run | None:
    """Return the name that is likeliest to be the wanted one."""
    asked_for = [run for run in names if run.wanted >= tuning.worth_asking_about]
    if listed := [run for run in asked_for if run.is_listed]:
        return listed[-1]  # Of two names that are both asked for, the later is a correction.
    best = max(reversed(names), key=lambda run: run.wanted, default=None)
    if best and best.is_listed and not asked_for:
        # A sentence that asks for someone must mean one of the names in it.
        asks = sum(tagging.intents[intent] for intent in (Intent.CALL, *_GOALS))
        return best._replace(wanted=max(best.wanted, asks * asks * tuning.sure_of_role))
    return best


def _runs(units: Sequence[_Unit], tagging: Tagging) -> list[_Run]:
    single, at = [], 0
    for unit in units:
        width = len(STAND_IN) if unit.is_listed else 1
        chances = tagging.roles[at : at + width].mean(axis=0)
        at += width
        as_a_name = float(chances[list(_NAME_ROLES)].sum())
        is_a_name = unit.is_listed or as_a_name > 0.5
        role = max(_NAME_ROLES if is_a_name else (Role.OTHER, Role.DETAIL), key=chances.__getitem__)
        single.append(
            _Run(role, unit.text, float(chances[Role.WANTED]) / as_a_name, unit.is_listed)
        )
    runs = []
    for (role, is_listed), group in groupby(single, key=lambda run: (run.role, run.is_listed)):
        members = list(group)
        if is_listed:
            runs += members
        else:
            wanted = sum(member.wanted for member in members) / len(members)
            runs.append(_Run(role, " ".join(member.text for member in members), wanted, False))
    return runs
