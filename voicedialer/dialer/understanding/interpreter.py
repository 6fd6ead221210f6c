"""From a caller's turn to its act: what kind it is, and the evidence that it carries."""

from dataclasses import replace

from voicedialer.dialer.actions import DEFINITIONS, NAMING, OFFERS, Action
from voicedialer.dialer.acts import NAMES_A_CALLEE, Act, Kind
from voicedialer.dialer.callees import Callees
from voicedialer.dialer.understanding import likelihoods
from voicedialer.dialer.understanding.calibration import Calibration
from voicedialer.dialer.understanding.desks import Desks
from voicedialer.dialer.understanding.emergencies import Emergencies
from voicedialer.dialer.understanding.evidence import Floats
from voicedialer.dialer.understanding.keys import KeypadInterpreter
from voicedialer.dialer.understanding.names import Names
from voicedialer.dialer.understanding.naming import Naming
from voicedialer.dialer.understanding.nbest import NBestReading
from voicedialer.dialer.understanding.phrases import PhraseFinder
from voicedialer.dialer.understanding.requests import Request
from voicedialer.dialer.understanding.topics import Detail
from voicedialer.dialer.understanding.transcripts import TranscriptReader
from voicedialer.dialer.understanding.tuning import Tuning
from voicedialer.errors import VoiceDialerError
from voicedialer.text import fold
from voicedialer.turns import CallerTurn, Heard, Keys, Silence

STRAY_IS_NO = 0.1
"""How much a hypothesis that is neither yes nor no counts against a yes."""
SHORTEST_SURE_REASON = 6
"""Fewer spoken words that match nothing may be a misheard name, so the caller gets another try."""

_ABOUT_SOMEONE = (Kind.INTRODUCTION, Kind.MENTION, Kind.REFUSAL)
_MAY_BE_A_NAME = frozenset(Kind) - {Kind.NAME, Kind.SPELLING, Kind.EXTENSION, Kind.YES}


class Interpreter:
    def __init__(
        self,
        names: Names,
        callees: Callees,
        calibration: Calibration,
        emergencies: Emergencies,
        tuning: Tuning,
    ) -> None:
        self.names, self._callees, self._calibration = names, callees, calibration
        self._tuning = tuning
        self.desks = Desks(callees.directory, callees.topics[Detail.DEPARTMENT], tuning)
        self.finder = PhraseFinder(callees.topics, callees.phone_labels)
        self.transcripts = TranscriptReader(
            names, callees.topics, self.desks, self.finder, emergencies, tuning
        )
        self.naming = Naming(names, callees, self.desks.by_digit, tuning.clear_share)
        typed = calibration.of("typed")
        self._keys = KeypadInterpreter(names, callees, self.desks.by_digit, self.transcripts, typed)

    def act(self, said: CallerTurn, question: Action) -> Act:
        """`question` is the system's action that the caller is answering."""
        match said:
            case Silence():
                return Act(Kind.SILENCE)
            case Keys(keys):
                return self._keys.act(keys, question)
            case Heard():
                return self._heard(said, question)
        raise VoiceDialerError(f"a caller's turn is Heard, Keys or Silence, not {type(said)}")

    def read(self, heard: Heard, question: Action) -> NBestReading:
        return NBestReading.of(heard, question, self.transcripts)

    def _heard(self, heard: Heard, question: Action) -> Act:
        reading = self.read(heard, question)
        emergency = sum(request.emergency * share for request, share in reading.shares)
        if max(emergency, self._outright_emergency(reading)) >= self._tuning.emergency_from:
            words = {"emergency": fold(heard.hypotheses[0].text)}
            return Act(Kind.EMERGENCY, heard.source, request=words)
        act = self._likeliest(heard, reading, question)
        if question not in NAMING and self._is_stray(act, heard):
            kind = Kind.NO if act.says_no else Kind.UNCLEAR
            act = Act(kind, heard.source, says_no=act.says_no)
        return replace(act, may_be_emergency=emergency >= self._tuning.advice_from)

    def _outright_emergency(self, reading: NBestReading) -> float:
        """The share of the list that is plainly an emergency, with its odds raised.

        The recogniser favours names, so that "an emergency" can lose to "Anna Margency".
        """
        share = reading.by_kind().get(Kind.EMERGENCY, 0.0)
        raised = share * self._tuning.emergency_boost
        return raised / (raised + max(1 - share, 0))

    def _likeliest(self, heard: Heard, reading: NBestReading, question: Action) -> Act:
        shares, expected = reading.by_kind(), DEFINITIONS[question].expects
        if question in OFFERS:
            shares[Kind.YES] += shares.pop(Kind.THANKS, 0.0)
        boosted = expected if expected is not Kind.YES else None
        kind = max(
            shares, key=lambda k: shares[k] * (self._tuning.expected_boost if k is boosted else 1)
        )
        if kind in _MAY_BE_A_NAME and (as_a_name := self._misheard_name(kind, heard, reading)):
            return as_a_name
        is_sure = shares[kind] >= self._tuning.sure or kind is boosted or kind in NAMES_A_CALLEE
        if not is_sure or kind is Kind.EMERGENCY:
            return Act(Kind.UNCLEAR, heard.source)
        act = self._of_kind(kind, heard, reading)
        if kind is not Kind.YES:
            return act
        yes, no = shares[Kind.YES], _share_of_no(reading)
        unbiased = reading.unbiased
        sounds_otherwise = unbiased is not None and not _is_of_kind(unbiased, Kind.YES)
        is_another_word = sounds_otherwise and yes < self._tuning.sure_despite_the_sound
        if (
            no > self._tuning.contradicted
            or reading.wordless > self._tuning.wordless
            or is_another_word
        ):
            return Act(Kind.UNCLEAR, heard.source)
        slip = self._calibration.of(heard.source).slip
        return replace(act, yes_odds=yes / (no + STRAY_IS_NO * max(1 - yes - no, 0) + slip))

    def _misheard_name(self, kind: Kind, heard: Heard, reading: NBestReading) -> Act | None:
        """Take everyday words for a name if they sound enough like one: "carry on walker"."""
        best = next(request for request, _ in reading.requests if request.kind is kind)
        share = sum(share for request, share in reading.shares if request.name)
        is_a_sentence_about_someone = kind in _ABOUT_SOMEONE and not best.name
        if (
            best.is_explained
            or is_a_sentence_about_someone
            or share < 1 / self._tuning.everyday_words
        ):
            return None
        act = self._of_kind(Kind.NAME, heard, reading)
        is_stray = heard.traits.is_speech and kind in (Kind.NO_MATCH, Kind.UNCLEAR) and best.name
        needed = (
            self._tuning.stray_words
            if is_stray
            else max([self._tuning.everyday_words, *dict(best.desks).values()])
        )
        if act.callee and share * self.naming.odds(act.callee) > needed:
            return replace(act, is_explained=False, says_no=act.says_no and kind is not Kind.NO)
        return None

    def _of_kind(self, kind: Kind, heard: Heard, reading: NBestReading) -> Act:
        fitted = self._calibration.of(heard.source)
        alike = [(r, share) for r, share in reading.shares if _is_of_kind(r, kind)]
        best = alike[0][0]
        is_first = best is reading.requests[0][0]
        callee = self.naming.evidence(kind, best, reading, fitted)
        if kind is Kind.JOB and callee is None:
            kind = Kind.DETAIL
        given = [(request.details, share) for request, share in alike]
        act = Act(
            kind,
            heard.source,
            says_no=_share_of_no(reading) >= self._tuning.sure,
            goal=best.goal,
            callee=callee,
            named=self.naming.named(best),
            is_a_whole_name=kind is Kind.NAME and (" " in best.name or not heard.traits.is_speech),
            refused=frozenset(self.names.in_full(best.words.get("refused", ""))),
            fingerprint=_fingerprint(heard),
            details=likelihoods.of_details(given, self._callees.topics, fitted.slip),
            has_unknown_detail=best.has_unknown_detail,
            phone=self._phone(alike, fitted.slip),
            is_explained=best.is_explained and is_first,
            is_doubtful=best.is_doubtful
            or _may_be_misheard(kind, heard, is_sure=alike[0][1] >= self._tuning.sure),
            request=_parts(kind, best),
        )
        if act.callee and is_first:
            rows = self.naming.named_in_full(best, heard.traits)
            is_clear = bool(rows) and self.naming.is_clear(rows, reading, heard.traits)
            act = replace(act, named_in_full=rows, is_clear=is_clear)
        return replace(act, narrowing=self._narrowing(act, best, fitted.slip))

    def _phone(self, alike: list[tuple[Request, float]], slip: float) -> Floats | None:
        if not any(request.phone for request, _ in alike):
            return None
        labels = self._callees.phone_labels
        said = (
            (((labels.index(request.phone), 1.0),) if request.phone else (), share)
            for request, share in alike
        )
        return likelihoods.of_values(said, len(labels), slip)

    def _narrowing(self, act: Act, best: Request, slip: float) -> Act | None:
        alone = replace(act, callee=None, named=frozenset(), named_in_full=frozenset())
        if act.kind is Kind.JOB:
            return replace(alone, kind=Kind.DETAIL)
        if act.kind is not Kind.NAME or not best.as_department:
            return None
        given = [({**best.details, Detail.DEPARTMENT: best.as_department}, 1.0)]
        details = likelihoods.of_details(given, self._callees.topics, slip)
        return replace(
            alone, kind=Kind.DEPARTMENT, details=details, request={"department": best.name}
        )

    def _is_stray(self, act: Act, heard: Heard) -> bool:
        """Tell whether words that nobody asked for are too unlike a request to be a new one."""
        if act.kind is Kind.NO_MATCH:
            return True
        if act.kind not in (Kind.NAME, Kind.SPELLING, Kind.EXTENSION):
            return False
        is_one_typed_word = (
            not heard.traits.is_speech and len(heard.hypotheses[0].text.split()) == 1
        )
        if is_one_typed_word and not act.named:
            return True
        return act.callee is None or self.naming.odds(act.callee) < 1


def _is_of_kind(request: Request, kind: Kind) -> bool:
    if kind is Kind.NAME:
        return bool(request.name)
    return request.kind is kind or (kind is Kind.YES and request.kind is Kind.THANKS)


def _share_of_no(reading: NBestReading) -> float:
    return sum(share for request, share in reading.shares if request.answer is Kind.NO)


def _may_be_misheard(kind: Kind, heard: Heard, *, is_sure: bool) -> bool:
    fewest = SHORTEST_SURE_REASON if heard.traits.is_speech else 2
    is_short = len(heard.hypotheses[0].text.split()) < fewest
    return kind is Kind.NO_MATCH and (is_short or not is_sure)


def _fingerprint(heard: Heard) -> str:
    if heard.traits.scores_leaders:
        return f"{heard.hypotheses[0].text} {heard.hypotheses[0].score:.2f}"
    return "|".join(fold(each.text) for each in heard.hypotheses)


def _parts(kind: Kind, request: Request) -> dict[str, str]:
    parts = {
        "wanted": request.name if kind is Kind.NAME else "",
        "spelt": request.letters[0] if request.letters else "",
        "extension": request.digits,
        "phone": request.phone,
        **request.words,
    }
    if kind is Kind.NAME:
        parts.pop("reason", None)
    return {str(part): words for part, words in parts.items() if words}
