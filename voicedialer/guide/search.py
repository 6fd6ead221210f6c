"""Find the programmes that a request asks for, and say where they fall short of it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import chain, islice, product, takewhile
from typing import NamedTuple

from voicedialer.guide.answers import PROMPTS, Request, listed, sentences
from voicedialer.guide.criteria import Criteria
from voicedialer.guide.genres import Match
from voicedialer.guide.names import unlabelled
from voicedialer.guide.schedule import Programme
from voicedialer.guide.slots import ACTOR, CHANNEL, DAY, GENRE, SUBJECTS, TIME, TITLE, Mark
from voicedialer.guide.times import DAWN, RANGE, TimeWindow, moment_name, windows

MOST_RESULTS = 12
MOST_SHOWINGS = 200
"""For a request that is about all of them, such as a reminder for a series."""
TOLD_AT_ONCE = 3
TOLD_OF_A_RANGE = 8


class Found(NamedTuple):
    programmes: Sequence[Programme]
    """Best first."""
    remark: str = ""
    """What to say first if they are not quite what was asked for, or if there are none."""
    told: int = 1
    """How many of them make the answer."""


def search(request: Request, *, whole: bool = False) -> Found:
    """With `whole`, every showing is kept, where otherwise the first few titles are."""
    request, remark = _with_listed_channels(request)
    if remark and CHANNEL not in request.slots:
        return Found([], remark)
    asked = asked_windows(request)
    if lack := _what_the_listings_lack(request, asked):
        return Found([], sentences(remark, lack))
    position = request.details.position
    whole = whole or position is not None
    if request.slots.keys() & SUBJECTS or (
        request.details.narrows and not _only_rules_out_channels(request)
    ):
        found = _showings(request, asked, whole)
    else:
        found = _lineups(request, asked, whole)
    if position is not None and found.programmes:
        found = _at_position(request, found, position)
    return found._replace(remark=sentences(remark, found.remark))


def asked_windows(request: Request) -> list[TimeWindow]:
    days: Sequence[str | None] = request.values(DAY) or [None]
    times: Sequence[str | None] = request.values(TIME) or [None]
    is_past, now = Mark.PAST in request.details.marks, request.now
    if _is_about_the_latest(request):
        return [TimeWindow(min(request.catalogue.begins, now), now)]
    return sorted(
        (each for day in days for time in times for each in windows(day, time, now, is_past)),
        key=lambda window: window.start,
    )


def _is_about_the_latest(request: Request) -> bool:
    """Tell whether the request is about the past, and names no day or time in it."""
    return Mark.PAST in request.details.marks and not request.slots.keys() & {DAY, TIME}


def _is_told_backwards(request: Request) -> bool:
    """What was on "until nine" begins with what ended then, and not with the morning."""
    is_until = request.slots.get(TIME, "").startswith(RANGE)
    return _is_about_the_latest(request) or (is_until and Mark.PAST in request.details.marks)


def _only_rules_out_channels(request: Request) -> bool:
    details = request.details
    others = tuple(each for each in details.excluded if each[0] != CHANNEL)
    return not replace(details, excluded=others).narrows


def _with_listed_channels(request: Request) -> tuple[Request, str]:
    """Take out each channel that has no programmes, and say so. A region becomes its network."""
    catalogue, kept, remarks = request.catalogue, [], []
    for name in request.values(CHANNEL):
        channels = catalogue.channels_called(name)
        if any(channel in catalogue.by_channel for channel in channels):
            kept.append(name)
            continue
        remarks.append(PROMPTS.say("empty_channel" if channels else "no_channel", channel=name))
        if channels and (network := catalogue.network(name)):
            kept.append(network)
    if not remarks:
        return request, ""
    slots = {slot: value for slot, value in request.slots.items() if slot != CHANNEL}
    others = [each for each in request.details.alternatives if each[0] != CHANNEL]
    if kept:
        slots[CHANNEL] = kept[0]
        others += [(CHANNEL, name) for name in kept[1:]]
    details = replace(request.details, alternatives=tuple(others))
    return replace(request, slots=slots, details=details), sentences(*remarks)


def _what_the_listings_lack(request: Request, asked: Sequence[TimeWindow]) -> str:
    catalogue, marks = request.catalogue, request.details.marks
    if all(window.start >= catalogue.ends for window in asked):
        return PROMPTS.say("too_late", when=moment_name(catalogue.ends, request.now))
    if all(window.end and window.end < catalogue.begins for window in asked):
        return PROMPTS.say("too_early", when=moment_name(catalogue.begins, request.now))
    if Mark.REPEAT in marks and not catalogue.marks_repeats:
        return PROMPTS.say("no_repeats_marked")
    if Mark.SUBTITLED in marks and not catalogue.marks_subtitles:
        return PROMPTS.say("no_subtitles_marked")
    return ""


def _lineups(request: Request, asked: Sequence[TimeWindow], whole: bool) -> Found:
    """Answer "what's on?", for one channel, a few, or all."""
    catalogue, criteria = request.catalogue, Criteria(request)
    channels = [
        c for c in catalogue.ranks if c in catalogue.by_channel and criteria.allows_channel(c)
    ]
    is_range = RANGE in request.slots.get(TIME, "")
    is_named = CHANNEL in request.slots
    # A named channel's evening is all of its programmes; everyone's evening is the first of each.
    takes_all = whole or is_range or (is_named and any(window.is_stretch for window in asked))
    found: list[Programme] = []
    is_about_the_latest = _is_about_the_latest(request)
    for window in asked:
        if is_about_the_latest:
            window = window._replace(start=max(window.start, request.now - timedelta(days=1)))
        if TIME not in request.slots and window.fresh and window.start.hour == 0:
            window = window._replace(
                start=window.start.replace(hour=DAWN)
            )  # Where a TV day starts.
        lineups = [_on_channel(request, channel, window) for channel in channels]
        if takes_all:
            wanted = lineups if is_named or whole else lineups[:TOLD_OF_A_RANGE]
            found += catalogue.merged([list(islice(each, MOST_SHOWINGS)) for each in wanted])
        else:
            found += [first for lineup in lineups for first in islice(lineup, 1)]
    found = list(dict.fromkeys(found))
    if _is_told_backwards(request):
        found = [each for each in reversed(found) if each.stop <= request.now]
    if takes_all:
        told = TOLD_OF_A_RANGE if is_range and is_named else TOLD_AT_ONCE + 2 * is_range
    else:
        told = min(len(found), TOLD_OF_A_RANGE) if is_named else TOLD_AT_ONCE
    if len(channels) == 1 and not whole and not takes_all:
        # What follows is kept for "what else?", and is the answer if the channel is off the air.
        onwards = TimeWindow(found[-1].stop if found else asked[0].start, None, fresh=True)
        following = list(islice(_on_channel(request, channels[0], onwards), MOST_RESULTS))
        if following and not found:
            return Found(following, PROMPTS.say("not_then"))
        found += following
    return Found(found, "" if found else PROMPTS.say("nothing"), told)


def _on_channel(request: Request, channel: str, window: TimeWindow) -> Iterator[Programme]:
    """Yield what begins in the window or, if nothing does, what runs through it."""
    catalogue, programmes = request.catalogue, request.catalogue.by_channel[channel]
    if window.end is None and not window.fresh and request.details.position is None:
        window = TimeWindow(window.start, window.start)
    if next(catalogue.during(programmes, window), None) is None and window.is_stretch:
        window = window._replace(fresh=False)
    return catalogue.during(programmes, window)


def _showings(request: Request, asked: Sequence[TimeWindow], whole: bool) -> Found:
    """Search as asked, then at a later time, and then on another channel."""
    pools, remark = _pools(request)
    here, now = Criteria(request), request.now
    later = [TimeWindow(max(asked[0].start, now), None)]
    onwards = [TimeWindow(now, None)]
    attempts = [(here, asked, ""), (here, later, "not_then"), (here, onwards, "not_then")]
    if asked[0].is_stretch and asked[0].fresh and RANGE not in request.slots.get(TIME, ""):
        attempts.insert(1, (here, [each._replace(fresh=False) for each in asked], ""))
    if CHANNEL in request.slots:
        slots = {slot: value for slot, value in request.slots.items() if slot != CHANNEL}
        anywhere = Criteria(replace(request, slots=slots))
        attempts += [(anywhere, asked, "not_there"), (anywhere, onwards, "not_there")]
    for criteria, during, shortfall in attempts:
        for pool, least in product(pools, (Match.SURE, Match.DESCRIBED)):
            candidates = _candidates(request, pool, during, is_as_asked=not shortfall)
            fitting = (each for each in candidates if criteria.match(each) >= least)
            if found := _first_few(request, fitting, whole):
                keys = [shortfall, "by_description" if least == Match.DESCRIBED else ""]
                remark = sentences(remark, *(PROMPTS.say(key) for key in keys if key))
                return Found(found, remark, _told(request))
    return _nothing_fits(request, pools, here, asked)


def _pools(request: Request) -> tuple[list[list[Programme]], str]:
    """Return the programmes with the title and the person, in tiers, and a remark on them."""
    catalogue, remarks = request.catalogue, []
    pools = [catalogue.programmes]
    if titles := request.values(TITLE):
        tiers = {title: catalogue.titled(title) for title in titles}
        for title in titles:
            if not tiers[title]:
                tiers[title] = [catalogue.mentioning(title)]
                key = "only_mentioned" if tiers[title][0] else "not_listed"
                remarks.append(PROMPTS.say(key, subject=title))
        depth = max(map(len, tiers.values()))
        pools = [catalogue.merged([each[n] for each in tiers.values()]) for n in (0, -1)[:depth]]
    if people := request.values(ACTOR):
        featuring = {id(each) for person in people for each in catalogue.featuring(person)}
        pools = [[each for each in pool if id(each) in featuring] for pool in pools]
    return pools, sentences(*remarks)


def _candidates(
    request: Request, pool: Sequence[Programme], during: Sequence[TimeWindow], *, is_as_asked: bool
) -> Iterator[Programme]:
    catalogue, marks = request.catalogue, request.details.marks
    for window in during:
        programmes = catalogue.during(pool, window)
        if is_as_asked and Mark.FINISHED in marks and window.end:
            deadline = window.end + timedelta(seconds=1)
            programmes = iter([each for each in programmes if each.stop <= deadline])
        if is_as_asked and _is_told_backwards(request):
            yield from reversed(list(programmes))
            continue
        # Of those that are already under way, the main channels' come first.
        under_way, first_to_come = [], []
        for programme in programmes:
            if programme.start > window.start:
                first_to_come.append(programme)
                break
            under_way.append(programme)
        under_way.sort(key=lambda programme: catalogue.ranks[programme.channel])
        yield from chain(under_way, first_to_come, programmes)


def _first_few(request: Request, programmes: Iterable[Programme], whole: bool) -> list[Programme]:
    """A search for one title gives its showings, and any other gives each title once."""
    if whole or len(request.values(TITLE)) == 1:
        return list(dict.fromkeys(islice(programmes, MOST_SHOWINGS if whole else MOST_RESULTS)))
    firsts: dict[str, Programme] = {}
    for programme in takewhile(lambda _: len(firsts) < MOST_RESULTS, programmes):
        firsts.setdefault(unlabelled(programme.title), programme)
    return list(firsts.values())


def _told(request: Request) -> int:
    titles = request.values(TITLE)
    if Mark.EVERY in request.details.marks or RANGE in request.slots.get(TIME, ""):
        return TOLD_OF_A_RANGE if titles else TOLD_AT_ONCE + 2
    return max(len(titles), len(request.values(DAY))) if titles else TOLD_AT_ONCE


def _nothing_fits(
    request: Request, pools: list[list[Programme]], criteria: Criteria, asked: Sequence[TimeWindow]
) -> Found:
    catalogue = request.catalogue
    subjects = [listed(values, "or") for slot in SUBJECTS if (values := request.values(slot))]
    subjects += request.details.topics
    subject = listed(subjects or [""])
    if request.slots.keys() & {TITLE, ACTOR} and not request.details.narrows:
        shown = [each for each in pools[-1] if criteria.match(each) == Match.SURE]
        if shown:
            remark = PROMPTS.say("no_more_showings", subject=" with ".join(subjects))
            return Found([], sentences(remark, request.showing(shown[-1])))
    remark = PROMPTS.say("none_with_all" if len(subjects) > 1 else "not_listed", subject=subject)
    if request.details.narrows and not request.details.topics:
        remark = PROMPTS.say("nothing_fits")
    candidates = (each for window in asked for each in catalogue.during(pools[-1], window))
    mention = next((each for each in candidates if criteria.match(each)), None)
    if mention and GENRE in request.slots:
        remark = sentences(remark, PROMPTS.say("mentioned", showing=request.showing(mention)))
    return Found([], remark)


def _at_position(request: Request, found: Found, position: int) -> Found:
    if position >= len(found.programmes):
        return Found([], PROMPTS.say("not_so_many", n=str(len(found.programmes))))
    remark = found.remark
    if _is_about_the_latest(request):
        position = -1 - position  # These are in order from the latest back.
    elif not request.slots.keys() & {DAY, TIME}:
        remark = sentences(remark, PROMPTS.say("in_these_listings"))
    return Found([found.programmes[position]], remark)
