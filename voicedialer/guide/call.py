"""One caller's dialog with the guide: tracker, meta-action selector and service provider."""

import copy
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import Any, Self

from voicedialer.guide import times
from voicedialer.guide.answers import PROMPTS, Memory, Request
from voicedialer.guide.calendar import Calendar
from voicedialer.guide.catalogue import SUBJECTS, Catalogue
from voicedialer.guide.expecting import listenings
from voicedialer.guide.fitted import load_rules, load_weights
from voicedialer.guide.parsing import Parser
from voicedialer.guide.schedule import Schedule
from voicedialer.guide.services import Services, standard_services
from voicedialer.guide.summary import (
    ACTIONS,
    INTENTION,
    REPEAT,
    SLOTS,
    SUBMIT,
    MetaAction,
    Summariser,
    accepted,
)
from voicedialer.guide.tracker import INITIAL, Belief, Evidence, Question, leader, likeliest
from voicedialer.guide.understanding import FAINTEST, REQUEST, UNCLEAR, Understander, Understood
from voicedialer.guide.vocabulary import Vocabulary
from voicedialer.listening import Listening
from voicedialer.policy.actor_critic import GibbsPolicy
from voicedialer.turns import CallerTurn, Candidate, Heard, Keys, Silence, Turn

MOST_QUESTIONS = 3
"""About one request. After that the guide lets the caller start afresh."""
MOST_SILENCES = 3
PLAIN_YES = 0.9
SHOWN_RESULTS = 5
SHOWN_BARS = 10
RIVAL = 0.15
"""When two values are each this likely, a request for their slot names them."""

_KEYS = {"1": "yes", "2": "no"}


class Guide:
    """What all calls about one schedule share. It does not change."""

    def __init__(self, schedule: Schedule, services: Services | None = None) -> None:
        self.services = services or standard_services()
        self.arguments = {name: service.arguments for name, service in self.services.items()}
        self.catalogue = Catalogue(schedule)
        cues = {name: service.cues for name, service in self.services.items()}
        self._vocabulary = Vocabulary(self.catalogue, cues)
        self.understander = Understander(Parser(self._vocabulary), list(self.services))
        self.rules = load_rules()
        self.summariser = Summariser()
        self.policy = GibbsPolicy(load_weights())

    @cached_property
    def listenings(self) -> tuple[Listening, Listening]:
        return listenings(self.catalogue, self._vocabulary)


class GuideCall:
    """A `Dialog`. `now` gives the time in the viewer's zone, and `calendar` keeps reminders."""

    def __init__(
        self,
        guide: Guide,
        now: Callable[[], datetime],
        calendar: Calendar | None = None,
    ) -> None:
        self._guide, self._now, self._calendar = guide, now, calendar
        self._memory = Memory(reminders=calendar.reminders if calendar else ())
        self._belief = INITIAL
        self._question = Question()
        self._questions = self._silences = 0
        self.turn = _turn("greet", PROMPTS.say("greet"))

    @property
    def listening(self) -> Listening:
        return self._guide.listenings[self._question.value is not None]

    def fork(self) -> Self:
        return copy.copy(self)

    def is_complete(self, heard: Heard) -> bool:
        kind, evidence = self._guide.understander.understand(heard, self._question)
        named = {slot for slot, values in evidence.informed.items() if max(values.values()) > 0.5}
        if kind == REQUEST:
            return bool(named & {"channel", *SUBJECTS}) and {"day", "time"} <= named
        return kind not in (UNCLEAR, "no")

    def respond(self, said: CallerTurn) -> Turn:
        after = self.fork()
        after._take(said)
        # A reminder is kept before it is promised. Every turn does this, so that the turn that
        # takes the place of an abandoned fork undoes what the fork wrote.
        if self._calendar:
            self._calendar.keep(after._memory.reminders, self._now())
        vars(self).update(vars(after))
        return self.turn

    def _take(self, said: CallerTurn) -> None:
        self._silences = self._silences + 1 if isinstance(said, Silence) else 0
        if isinstance(said, Keys) and said.keys.rstrip("#") in _KEYS:
            said = Heard.typed(_KEYS[said.keys.rstrip("#")])
        if isinstance(said, Heard):
            understood = self._guide.understander.understand(said, self._question)
            turn = replace(self._reply(understood), heard=said.hypotheses)
            self.turn = replace(turn, understood=understood.kind)
        elif isinstance(said, Keys):
            self.turn = _turn("repeat", PROMPTS.say("keys"), understood=UNCLEAR)
        elif self._silences >= MOST_SILENCES:
            self.turn = _turn("goodbye", PROMPTS.say("goodbye"), done=True, understood="silence")
        elif self._question.slot:
            self.turn = replace(self.turn, heard=(), understood="silence")
        else:
            self.turn = _turn("repeat", PROMPTS.say("silence"), understood="silence")

    def _reply(self, understood: Understood) -> Turn:
        kind, evidence = understood
        if kind == "cancel":
            return _turn("goodbye", PROMPTS.say("goodbye"), done=True)
        if kind == "repeat":
            return self.turn
        if kind in ("help", "start_over", "thanks"):
            return self._afresh(kind)
        if (kind in ("yes", "no") and not self._question.value) or (
            kind == "waive" and self._question.slot in (None, INTENTION)
        ):
            return self._afresh("start_over")
        if kind == UNCLEAR:
            if self._questions >= MOST_QUESTIONS:
                return self._afresh("give_up")
            self._questions += 1
            return self.turn if self._question.slot else _turn("repeat", PROMPTS.say("repeat"))
        if kind == REQUEST:
            # The goal may have drifted, so a whole request drops the slots that it doesn't name.
            self._belief = {s: v for s, v in self._belief.items() if s in evidence.informed}
        return self._track(evidence)

    def _track(self, evidence: Evidence) -> Turn:
        guide, asked = self._guide, self._question
        self._belief = belief = guide.rules.update(self._belief, asked, evidence)
        odds = guide.policy.probabilities(guide.summariser.features(belief, guide.arguments))
        action = ACTIONS[int(odds.argmax())]
        if asked.slot and evidence.no > 0.5 and not likeliest(belief[asked.slot]):
            action = MetaAction("request", asked.slot)  # A bare no leaves the slot to be filled.
        elif (intention := leader(belief.get(INTENTION, {}))) is None:
            action = REPEAT
        elif action == SUBMIT and guide.services[intention].needs_yes:
            agreed = asked == (INTENTION, intention) and evidence.yes > PLAIN_YES
            action = SUBMIT if agreed else MetaAction("confirm", INTENTION)
        summary = guide.summariser.summarise(belief, guide.arguments)
        return replace(
            self._submit() if action == SUBMIT else self._ask(action),
            belief=_bars(belief),
            features=dict(zip(SLOTS, summary, strict=True)),
            allowed={str(each): float(p) for each, p in zip(ACTIONS, odds, strict=True) if p},
        )

    def _ask(self, action: MetaAction) -> Turn:
        if self._questions >= MOST_QUESTIONS:
            return self._afresh("give_up")
        self._questions += 1
        self._question = slot, value = action.question(self._belief)
        if value is None:
            prompt = PROMPTS.say(f"request_{slot}" if slot else "repeat")
            rivals = [
                _shown(slot, v) for v, p in self._belief.get(slot or "", {}).items() if p > RIVAL
            ]
            if len(rivals) > 1 and slot != INTENTION:
                prompt = PROMPTS.say("either", question=prompt, first=rivals[0], second=rivals[1])
        elif slot == INTENTION:
            prompt = self._guide.services[value].question
        else:
            prompt = PROMPTS.say("confirm", value=_shown(slot, value))
        return _turn(action.kind, prompt, mentions=(slot,) if slot else ())

    def _submit(self) -> Turn:
        guide, now = self._guide, self._now()
        slots = accepted(self._belief, guide.arguments)
        service = guide.services[slots.pop(INTENTION)]
        file = str(self._calendar.path) if self._calendar else None
        answer = service.answer(Request(slots, self._memory, guide.catalogue, now, file))
        if answer.missing:
            return self._ask(MetaAction("request", answer.missing))
        self._memory = answer.memory
        self._reset()
        results = tuple(
            {
                "title": programme.title,
                "channel": programme.channel,
                "start": programme.start.astimezone(now.tzinfo).isoformat(),
                "stop": programme.stop.astimezone(now.tzinfo).isoformat(),
            }
            for programme in answer.results[: max(SHOWN_RESULTS, answer.memory.told)]
        )
        return _turn("submit", answer.prompt, results=results)

    def _afresh(self, prompt: str) -> Turn:
        self._reset()
        return _turn("repeat", PROMPTS.say(prompt))

    def _reset(self) -> None:
        self._belief, self._question, self._questions = INITIAL, Question(), 0


def _turn(action: str, prompt: str, **fields: Any) -> Turn:
    return Turn(action=action, prompt=prompt, speech=prompt, **fields)


def _shown(slot: str | None, value: str) -> str:
    return times.value_name(value) if slot in ("day", "time") else value


def _bars(belief: Belief) -> tuple[Candidate, ...]:
    bars = [
        Candidate(f"{slot}={value}", _shown(slot, value), p, slot)
        for slot, values in belief.items()
        for value, p in values.items()
        if p >= FAINTEST
    ]
    return tuple(sorted(bars, key=lambda bar: -bar.p)[:SHOWN_BARS])
