"""From one transcript to its request: by the grammar where it can, and else by the tagger."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from voicedialer.dialer.actions import Action
from voicedialer.dialer.acts import Kind
from voicedialer.dialer.understanding.desks import Desks
from voicedialer.dialer.understanding.emergencies import Emergencies
from voicedialer.dialer.understanding.names import Names
from voicedialer.dialer.understanding.parsing import ASKED_DETAIL, Parser
from voicedialer.dialer.understanding.phrases import PhraseFinder
from voicedialer.dialer.understanding.requests import Request
from voicedialer.dialer.understanding.sentences import SentenceReader
from voicedialer.dialer.understanding.spelling import is_prose
from voicedialer.dialer.understanding.tagger import load_tagger
from voicedialer.dialer.understanding.topics import Detail, Topic
from voicedialer.dialer.understanding.tuning import Tuning
from voicedialer.dialer.understanding.vocabulary import vocabulary
from voicedialer.language.commands import contains

LONGEST_GARBLED_NAME = 3
"""So many words that mean nothing to the grammar may still be one misheard name."""
LONGEST_BY_GRAMMAR = 60
"""The grammar reads no more words than this, which leaves room to spell a name by examples."""

_EMERGENCY = Request(Kind.EMERGENCY, emergency=1.0)


class TranscriptReader:
    def __init__(
        self,
        names: Names,
        topics: Mapping[Detail, Topic],
        desks: Desks,
        finder: PhraseFinder,
        emergencies: Emergencies,
        tuning: Tuning,
    ) -> None:
        self._names, self._emergencies, self._tuning = names, emergencies, tuning
        self._parser = Parser(names, topics, finder, desks.by_department)
        self._sentences = SentenceReader(names, desks, finder, self._parser, tuning)
        self.read = lru_cache(1024)(self._read)

    def is_an_emergency_number(self, digits: str) -> bool:
        """A 9 or a 0 may come first, since callers dial that for an outside line."""
        public = self._emergencies.number
        if digits == public:
            return True
        is_known = digits in (*self._emergencies.well_known, f"9{public}", f"0{public}")
        return is_known and not len(self._names.with_extension(digits))

    def _read(self, text: str, question: Action, is_likely: bool = True) -> Request:
        """Read a folded text that answers the question.

        The tagger takes a millisecond or two, so it is spared a short text that is not likely.
        """
        if not (words := text.split()):
            return Request()
        if self._emergencies.has_a_phrase(text):
            return _EMERGENCY
        if len(words) > LONGEST_BY_GRAMMAR:
            return self._sentences.read(words, question)
        if parsed := self._parser.parse(words, question):
            if self.is_an_emergency_number(parsed.digits):
                return _EMERGENCY
            if is_likely and self._may_hide_an_emergency(parsed, question):
                return self._checked_for_an_emergency(parsed, words, question)
            return parsed
        guess = self._parser.guess(words, question)
        is_short = len(guess.name.split()) <= LONGEST_GARBLED_NAME
        is_short = is_short and not self._has_a_name_and_more(guess.name.split())
        if is_short and not is_likely:
            return guess
        sentence = self._sentences.read(words, question)
        if guess.letters and self._is_more_than_a_spelling(words, sentence):
            return sentence
        if not guess.name:
            return replace(guess, emergency=sentence.emergency)
        if not is_short:
            return sentence
        if sentence.kind is Kind.NAME:
            says_more = sentence.goal or sentence.details or sentence.phone
            if says_more or self._names.is_a_desk(sentence.name):
                return sentence
            return replace(guess, emergency=sentence.emergency)
        is_plainly_a_name = self._names.is_a_full_name(guess.name)
        if is_plainly_a_name or (sentence.kind is Kind.INTRODUCTION and len(words) > 2):
            return sentence
        # The words may be what they seem, or a misheard name. The evidence for each will settle it.
        return replace(sentence, command=sentence.kind, name=guess.name)

    def _checked_for_an_emergency(
        self, parsed: Request, words: Sequence[str], question: Action
    ) -> Request:
        chance = self._sentences.read(words, question).emergency
        if chance >= self._tuning.despite_grammar:
            return _EMERGENCY
        # Words that give only a job or a title name nobody, and are worth the advice.
        is_worth_advice = not parsed.name and chance >= self._tuning.advice_from
        return (
            replace(parsed, emergency=self._tuning.enough_for_advice) if is_worth_advice else parsed
        )

    def _is_more_than_a_spelling(self, words: Sequence[str], sentence: Request) -> bool:
        """Callers also spell their own names, or a name that they have just said in full."""
        if self._names.is_a_full_name(sentence.name):
            return True
        is_their_own = contains(words, vocabulary().introductions)
        return is_their_own or is_prose(words, load_tagger().vocabulary)

    def _may_hide_an_emergency(self, parsed: Request, question: Action) -> bool:
        """Where the Stroke Unit is listed, the grammar takes "it's a stroke" as a call to it."""
        if parsed.name:
            return " " not in parsed.name and not self._names.in_full(parsed.name)
        return bool(parsed.details) and question not in ASKED_DETAIL

    def _has_a_name_and_more(self, words: Sequence[str]) -> bool:
        pairs = (" ".join(words[start : start + 2]) for start in range(len(words) - 1))
        return len(words) > 2 and any(
            self._names.is_a_full_name(name) for pair in pairs for name in (pair, pair[:-1])
        )
