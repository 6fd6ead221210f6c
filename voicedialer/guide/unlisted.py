"""Decide what the words are that the vocabulary lacks, so that none is dropped.

By its neighbours, a stretch of them is a topic to search for, or a title, a channel or a person
that the listings may lack. Any other stays unknown, and the guide says that it did not understand.
"""

from collections.abc import Iterator, Sequence

from voicedialer.guide import signs
from voicedialer.guide.parsing import Segment
from voicedialer.guide.vocabulary import NAMES, Meaning, Role

LONGEST_TOPIC = 4
MOST_FIRST_WORDS = 2

_INSIDE_A_NAME = frozenset({"of", "the", "a", "in", "my", "and", "got"})
_NUMBERS = frozenset({"one", "two", "three", "four", "five"})
_ALSO_FIRST_NAMES = frozenset({"will", "may"})
_TIMES = frozenset({Role.DAY, Role.PART_OF_DAY, Role.PART_OF_TODAY, Role.PART_OF_YESTERDAY})


def with_unlisted(
    words: Sequence[str], segments: Sequence[Segment], asked: Role | None
) -> list[Segment]:
    """Return the segments, with each stretch of unknown words joined and given its role."""
    joined = list(_joined(words, list(_without_stray_numbers(words, segments))))
    joined = [
        _title_or_topic(words, each, joined) if each.role == Role.TITLE else each for each in joined
    ]
    return [
        _with_role(words, each, joined, asked) if each.role == Role.UNKNOWN else each
        for each in joined
    ]


def _without_stray_numbers(words: Sequence[str], segments: Sequence[Segment]) -> Iterator[Segment]:
    """A bare number is a time in "nine tonight" and "nine to ten", but not in "series three"."""
    for n, segment in enumerate(segments):
        if segment.role == Role.CLOCK and segment.meaning.is_doubtful and len(segments) > 1:
            before = [each for each in segments[:n] if each.end == segment.start]
            after = [each for each in segments[n + 1 :] if each.start == segment.end]
            is_dated = any(each.role in _TIMES for each in (*before, *after))
            # A name has one number at most, so in "BBC One 8" the second is the hour.
            is_dated |= any(
                each.role == Role.CHANNEL and words[each.end - 1] in _NUMBERS for each in before
            )
            if not is_dated and not any(each.value in ("to", "until", "or") for each in after):
                segment = _as(segment, Role.UNKNOWN, "number")
        yield segment


def _joined(words: Sequence[str], segments: Sequence[Segment]) -> Iterator[Segment]:
    """Join unknown words to each other, and to the parts of names that they touch."""
    last: Segment | None = None
    for segment in segments:
        if segment.role == Role.LINK and last and _is_inside_a_name(words, last, segment):
            continue
        if last and (role := _joint_role(words, last, segment)):
            last = Segment(last.start, segment.end, Meaning(0, role, is_doubtful=True))
            if role == Role.CHANNEL:
                last = _as(last, role, _text(words, last).title())
            continue
        if last:
            yield last
        last = segment
    if last:
        yield last


def _is_inside_a_name(words: Sequence[str], last: Segment, link: Segment) -> bool:
    """As "and" is in "when is Pride and Prejudice on"."""
    is_title = Role.TITLE in signs.led_to(words[: last.start], "unlisted_after")
    is_joint = link.start == last.end and _text(words, link) in _INSIDE_A_NAME
    return last.is_shaky and is_title and is_joint and not signs.holds(words, "of_reminders")


def _joint_role(words: Sequence[str], left: Segment, right: Segment) -> Role | None:
    gap = words[left.end : right.start]
    if left.role == Role.CHANNEL and not gap:
        # "BBC Seven", "ITV plus one" and "Sky Cinema" are not the channels that they begin with.
        is_suffix = right.value == "number" or words[right.start] == "plus"
        # A part that fits one channel, as "Sky" may, is no more than a guess at it.
        is_guess = left.meaning.is_part and left.meaning.is_doubtful
        is_suffix |= is_guess and (
            right.role in (Role.GENRE, Role.TITLE) or right.value == "at_most"
        )
        if is_suffix or (left.meaning.is_part and right.role == Role.UNKNOWN):
            return Role.CHANNEL
    if left.is_shaky and right.is_shaky and len(gap) <= 2 and _INSIDE_A_NAME.issuperset(gap):
        return None if gap and Role.CHANNEL in (left.role, right.role) else Role.UNKNOWN
    if (
        left.role == Role.TITLE
        and right.role == Role.UNKNOWN
        and list(gap) in (["of"], ["of", "the"])
    ):
        return Role.UNKNOWN  # "The capital of France" is not about the drama Capital.
    # "Planet Earth" is not Planet Dinosaur, with a topic.
    roles = {left.role, right.role}
    if not gap and roles == {Role.TITLE, Role.GENRE} and (left.is_shaky or right.is_shaky):
        is_title = Role.TITLE in signs.led_to(words[: left.start], "unlisted_after")
        if is_title and right.value != "film" and not signs.holds(words, "indefinite"):
            return Role.UNKNOWN
    return None


def _title_or_topic(words: Sequence[str], title: Segment, segments: Sequence[Segment]) -> Segment:
    """In "anything about the moon" and "island documentaries", the words are no title."""
    before, after, text = words[: title.start], words[title.end :], _text(words, title)
    others = {each.role for each in segments if each is not title}
    is_indefinite = signs.holds(before, "indefinite") or Role.GENRE in others
    if is_indefinite and signs.led_to(before, "topic_after"):
        return _as_topic(title, text)
    if not title.meaning.is_part:
        return title
    is_in_many_titles = title.value == text.title()
    if (is_in_many_titles and is_indefinite) or signs.begins(after, "programmes"):
        return _as_topic(title, text)
    # Among unknown words, one that happens to be in a title is most likely chance.
    if Role.UNKNOWN in others and Role.TITLE not in signs.led_to(before, "unlisted_after"):
        return _as(title, Role.UNKNOWN, text)
    return title


def _with_role(
    words: Sequence[str], segment: Segment, segments: Sequence[Segment], asked: Role | None
) -> Segment:
    if segment.start > 1 and words[segment.start - 1] in _ALSO_FIRST_NAMES:
        # No verb follows "any" or "with", so in "any Will Smith films" this one is a name.
        is_name = bool(signs.led_to(words[: segment.start - 1], "unlisted_after") - {Role.TITLE})
        segment = segment._replace(start=segment.start - is_name)
    before, after, text = words[: segment.start], words[segment.end :], _text(words, segment)
    others = {each.role for each in segments if each is not segment}
    leads = signs.led_to(before, "unlisted_after")
    is_indefinite = signs.holds(before, "indefinite") or Role.GENRE in others
    if before[-1:] == ["channel"] and (segment.value == "number" or "on" in before[-2:]):
        return _as(segment, Role.CHANNEL, f"channel {text}".title())
    is_asked_about = before[-1:] == ["whats"] and after[:1] in (["in"], ["on"])
    role = None
    if segment.value == "number":
        role = Role.CHANNEL if before[-1:] == ["on"] and Role.CHANNEL not in others else None
    elif asked and not before:
        role = asked if asked in (Role.TITLE, Role.CHANNEL, Role.ACTOR, Role.GENRE) else None
    elif after[:1] == ["channel"] or (before[-1:] == ["on"] and Role.TITLE in others):
        role = Role.CHANNEL
    elif Role.ACTOR in leads or (after[:1] == ["in"] and Role.TITLE in leads) or is_asked_about:
        role = Role.ACTOR if Role.TITLE not in others else None
    elif not before and signs.holds(after, "of_a_person") and not others & NAMES:
        role = Role.ACTOR
    elif Role.CHANNEL in leads:
        role = Role.CHANNEL
    elif Role.TITLE in others:
        role = None
    elif (Role.TITLE in leads or signs.begins(after, "after_a_title")) and not is_indefinite:
        role = Role.TITLE
    elif _is_topic(segment, segments, after, leads):
        return _as_topic(segment, text)
    elif not is_indefinite and (whole := _with_first_words(words, segment, segments)):
        return _as(whole, Role.TITLE, _text(words, whole).title())
    is_one_of_two = not {"or", "and"}.isdisjoint((*before[-1:], *after[:1]))
    if role is None or (role in others and not is_one_of_two):
        return _as(segment, Role.UNKNOWN, text)
    return _as(segment, role, text if role == Role.GENRE else text.title())


def _with_first_words(
    words: Sequence[str], segment: Segment, segments: Sequence[Segment]
) -> Segment | None:
    """A title may begin with words that were taken for fillers, as "Game of Thrones" does."""
    earliest = max((each.end for each in segments if each.end <= segment.start), default=0)
    for start in range(max(earliest, segment.start - MOST_FIRST_WORDS), segment.start):
        if Role.TITLE in signs.led_to(words[:start], "unlisted_after"):
            return segment._replace(start=start)
    return None


def _is_topic(
    segment: Segment, segments: Sequence[Segment], after: Sequence[str], leads: set[Role]
) -> bool:
    if segment.end - segment.start > LONGEST_TOPIC:
        return False
    others = [each for each in segments if each is not segment]
    is_adjective = signs.begins(after, "programmes") or any(
        each.role == Role.GENRE and each.start == segment.end for each in others
    )
    is_alone = segment.start == 0 and all(each.role in (*_TIMES, Role.CLOCK) for each in others)
    return bool(leads & {Role.GENRE, Role.TITLE}) or is_adjective or (is_alone and bool(others))


def _as_topic(segment: Segment, text: str) -> Segment:
    return _as(segment, Role.GENRE, text.removeprefix("the ").removeprefix("a "))


def _as(segment: Segment, role: Role, value: str) -> Segment:
    return segment._replace(meaning=Meaning(0, role, value))


def _text(words: Sequence[str], segment: Segment) -> str:
    return " ".join(words[segment.start : segment.end])
