"""The services that tell what is on, and which programmes a request is about."""

from dataclasses import replace
from datetime import datetime, timedelta

from voicedialer.guide.answers import PROMPTS, Answer, Memory, Request, listed, sentences
from voicedialer.guide.criteria import Criteria
from voicedialer.guide.names import unlabelled
from voicedialer.guide.schedule import Programme
from voicedialer.guide.search import MOST_SHOWINGS, TOLD_AT_ONCE, Found, asked_windows, search
from voicedialer.guide.slots import ACTOR, CHANNEL, DAY, GENRE, SUBJECTS, TIME, TITLE, Details, Mark
from voicedialer.guide.times import DAY_MINUTES, RANGE, TimeWindow

TOLD_CHANNELS = 10


def tell(request: Request, found: Found) -> Answer:
    """Read out the first of the programmes, and remember them all."""
    told = found.programmes[: found.told]
    prompt = sentences(found.remark, *map(request.showing, told))
    return Answer(prompt, remembering(request, found), found.programmes)


def remembering(request: Request, found: Found) -> Memory:
    details = replace(request.details, unknown=(), guessed=(), position=None)
    return Memory(
        request.slots,
        details,
        found.programmes,
        told=min(found.told, len(found.programmes)),
        focus=next(iter(found.programmes), None),
        reminders=request.memory.reminders,
    )


def meant(request: Request) -> tuple[Found, Memory]:
    """Return the programmes that a request is about, and the memory to go on with.

    One that picks from the last answer leaves that answer in memory, for the next pick.
    """
    memory = request.memory
    if (picked := _picked(request)) is not None:
        focus = next(iter(picked.programmes), memory.focus)
        return picked, replace(memory, focus=focus, fact=None, has_reminded=False)
    request = with_last_title(request) if Mark.REFERS in request.details.marks else request
    found = search(request)
    return found, remembering(request, found)


def _picked(request: Request) -> Found | None:
    """Resolve "it", "the second one" and "the one on BBC Two". Any other request gives None."""
    memory, details = request.memory, request.details
    told = memory.results[: memory.told]
    if not request.slots and not details.narrows:
        if details.position is None or not told:
            return Found([memory.focus] if memory.focus else [])
        choices = memory.results if details.position >= 0 else told
        if details.position >= len(choices):
            return Found([], PROMPTS.say("not_so_many", n=str(len(told))))
        return Found([choices[details.position]])
    if request.slots.keys() == {GENRE} and details.position is not None and len(told) > 1:
        fitting = list(filter(Criteria(request).match, told))  # "The second film".
        return Found(fitting[details.position :][:1]) if fitting[details.position :] else None
    if not request.slots.keys() & {TITLE, ACTOR} and Mark.PICKS in details.marks:
        criteria = Criteria(request)
        matching = filter(criteria.match, memory.results if told else ())
        fitting = [each for each in matching if _is_at_the_time(request, each)]
        return Found(fitting[:1]) if fitting else None
    # A title that was just read out means that showing, and not the next.
    if request.slots.keys() == {TITLE} and not details.narrows and details.position is None:
        same = [each for each in told if unlabelled(each.title) == request.slots[TITLE]]
        return Found(same[:1]) if same else None
    return None


def _is_at_the_time(request: Request, programme: Programme) -> bool:
    """The day, if none is named, is the programme's own: "the one at nine" may be on Friday."""
    day = programme.start.astimezone(request.now.tzinfo).date().isoformat()
    dated = replace(request, slots={DAY: day, **request.slots})
    return any(any(request.catalogue.during([programme], each)) for each in asked_windows(dated))


def with_last_title(request: Request) -> Request:
    """Put the programme last spoken of in place of "it", unless the request names another."""
    focus, position = request.memory.focus, request.details.position
    if request.slots.keys() & SUBJECTS or focus is None:
        return request
    if position is not None and position < request.memory.told:
        focus = request.memory.results[: request.memory.told][position]
    slots = {**request.slots, TITLE: unlabelled(focus.title)}
    return replace(request, slots=slots, details=replace(request.details, position=None))


def unanswered(request: Request, found: Found) -> Answer:
    """Say why nothing was found or, if nothing was named, ask which programme is meant."""
    memory = replace(request.memory, focus=None) if found.remark else request.memory
    return Answer(found.remark, memory, missing=None if found.remark else TITLE)


def find(request: Request) -> Answer:
    details = request.details
    is_pick = details.position is not None and request.slots.keys() <= {GENRE}
    is_pick &= not details.narrows
    if is_pick or (Mark.PICKS in details.marks and TITLE not in request.slots):
        found, memory = meant(request)
        if not found.programmes:
            return unanswered(request, found)
        return replace(tell(request, found), memory=memory)
    if Mark.REFERS in details.marks and not request.slots.keys() & SUBJECTS:
        if request.memory.focus is None and not request.slots.keys() & {CHANNEL, TIME}:
            return Answer("", request.memory, missing=TITLE)
        request = with_last_title(request)
    return tell(
        request, search(request, whole=Mark.EVERY in details.marks and TITLE in request.slots)
    )


def when(request: Request) -> Answer:
    """Answer "when is it on?" about the programme last named."""
    if request.slots.keys() & SUBJECTS or request.details.narrows:
        return find(request)
    if request.slots and (request.memory.focus or TIME in request.slots):
        return find(with_last_title(request))
    found, memory = meant(replace(request, slots={}))
    if not found.programmes:
        return unanswered(request, found)
    return replace(tell(request, found), memory=memory)


def again(request: Request) -> Answer:
    """Tell the showing that follows the one last named, or the one that is on or next."""
    focus = request.memory.focus
    request = with_last_title(request)
    if not request.slots.keys() & SUBJECTS:
        return Answer("", request.memory, missing=TITLE)
    if request.slots.get(DAY) == "yesterday" or Mark.PAST in request.details.marks:
        # In "a repeat of last night's episode", the time is that of the showing that was missed.
        slots = {slot: value for slot, value in request.slots.items() if slot not in (DAY, TIME)}
        request = replace(request, slots=slots, details=Details())
    found = search(request)
    known = focus.start if focus in found.programmes and focus else request.now
    later = [each for each in found.programmes if each.start > known]
    if found.programmes and not later:
        subject = unlabelled(found.programmes[0].title)
        return Answer(PROMPTS.say("no_more_showings", subject=subject), request.memory)
    return tell(request, found._replace(programmes=later))


def after(request: Request) -> Answer:
    """Tell what follows a programme on its channel, or what begins after a time."""
    slots = request.slots
    if not slots.keys() & SUBJECTS and slots.keys() & {DAY, TIME} and slots.get(TIME) != "next":
        return _from(
            request, slots.get(CHANNEL), TimeWindow(asked_windows(request)[0].start, None, True)
        )
    if not slots.keys() & SUBJECTS and request.memory.focus is None:
        return find(replace(request, slots={**slots, TIME: "next"}))
    found = _neighbour(request)
    if not found.programmes:
        return unanswered(request, found)
    programme = found.programmes[0]
    if GENRE in slots and _is_beside_the_focus(request):  # As in "is there a film after it?".
        onwards = _day_and_time(request, programme.stop)
        onwards[TIME] += RANGE
        slots = {CHANNEL: programme.channel, **slots, **onwards}
        return find(replace(request, slots=slots, details=Details()))
    channel = (
        programme.channel if slots.keys() & SUBJECTS else slots.get(CHANNEL, programme.channel)
    )
    return _from(request, channel, TimeWindow(programme.stop, None, fresh=True), found.remark)


def before(request: Request) -> Answer:
    """Tell what precedes a programme on its channel."""
    # "What was on before it?" speaks of the past, though "it" may be on now or yet to come.
    if not request.slots.keys() & {DAY, TIME}:
        marks = request.details.marks - {Mark.PAST}
        request = replace(request, details=replace(request.details, marks=marks))
    focus = request.memory.focus
    channels = Criteria(request).channels
    if _is_beside_the_focus(request) and focus and (not channels or focus.channel in channels):
        found = Found([focus])
    else:
        found = meant(request)[0] if not channels else search(request)
    if not found.programmes:
        return unanswered(request, found)
    programme = found.programmes[0]
    moment = programme.start - timedelta(seconds=1)
    return _from(request, programme.channel, TimeWindow(moment, moment), found.remark)


def alongside(request: Request) -> Answer:
    """Tell what the other channels show as a programme begins, or "during" a stretch of time."""
    if not request.slots.keys() & {TITLE, ACTOR} and request.slots.keys() & {DAY, TIME}:
        return find(request)
    slots = {slot: value for slot, value in request.slots.items() if slot != CHANNEL}
    found = _neighbour(replace(request, slots=slots))
    if not found.programmes:
        return unanswered(request, found)
    programme = found.programmes[0]
    slots = _day_and_time(request, programme.start)
    if CHANNEL in request.slots:
        slots[CHANNEL] = request.slots[CHANNEL]
    elsewhere = Details(excluded=((CHANNEL, programme.channel),))
    request = replace(request, slots=slots, details=elsewhere)
    others = search(request)
    return tell(request, others._replace(remark=sentences(found.remark, others.remark)))


def shifted(request: Request) -> Request:
    """Put a day and a time in place of "an hour later". That is after the last time asked about."""
    memory, minutes = request.memory, request.details.shift or 0
    if memory.slots.keys() & {DAY, TIME}:
        start = asked_windows(replace(request, slots=memory.slots, details=memory.details))[0].start
    else:
        start = memory.focus.start if memory.focus and TITLE in memory.slots else request.now
    moved = _day_and_time(request, start + timedelta(minutes=minutes))
    if minutes % DAY_MINUTES == 0:
        del moved[TIME]
    slots = {**request.slots, **moved}
    return replace(request, slots=slots, details=replace(request.details, shift=None))


def _day_and_time(request: Request, moment: datetime) -> dict[str, str]:
    moment = moment.astimezone(request.now.tzinfo)
    return {DAY: moment.date().isoformat(), TIME: f"{moment:%H:%M}"}


def _is_beside_the_focus(request: Request) -> bool:
    """Tell whether "after" or "before" is said of "it", and not of something that is named."""
    is_named = bool(request.slots.keys() & {TITLE, TIME}) or request.details.position is not None
    return Mark.REFERS in request.details.marks and not is_named and bool(request.memory.focus)


def _neighbour(request: Request) -> Found:
    """Return the programme that "after" or "while" is said of. A channel alone names none."""
    if request.slots.keys() & SUBJECTS and not _is_beside_the_focus(request):
        return meant(request)[0]
    return meant(replace(request, slots={}, details=Details(position=request.details.position)))[0]


def _from(request: Request, channel: str | None, window: TimeWindow, remark: str = "") -> Answer:
    """Tell what is first in the window. A follow-up will be about the time of that programme."""
    catalogue = request.catalogue
    channels = catalogue.channels_called(channel) if channel else list(catalogue.ranks)
    firsts = (
        next(catalogue.during(catalogue.by_channel.get(c, []), window), None) for c in channels
    )
    found = [programme for programme in firsts if programme]
    if not found:
        key = "nothing_there" if channels else "no_channel"
        return Answer(PROMPTS.say(key, channel=channel or ""), request.memory)
    slots = _day_and_time(request, found[0].start)
    if channel:
        slots[CHANNEL] = channel
    return tell(
        replace(request, slots=slots, details=Details()), Found(found, remark, TOLD_AT_ONCE)
    )


def more(request: Request) -> Answer:
    """Tell the results that are left. "What else is on ITV?" is a new question."""
    memory = request.memory
    if not memory.results or not memory.slots.items() >= request.slots.items():
        return find(request)
    earlier = replace(request, slots=memory.slots, details=memory.details.updated(request.details))
    if request.details.narrows:
        return find(earlier)
    if rest := memory.results[memory.told :]:
        return tell(earlier, Found(rest, told=memory.told))
    return Answer(PROMPTS.say("no_more"), memory)


def count(request: Request) -> Answer:
    if Mark.REFERS in request.details.marks:
        request = with_last_title(request)
    found = search(request, whole=True)
    if found.remark or not found.programmes:
        return tell(request, found._replace(told=1))
    key = "count" if len(found.programmes) < MOST_SHOWINGS else "count_at_least"
    return tell(request, Found(found.programmes, PROMPTS.say(key, n=str(len(found.programmes)))))


def channels(request: Request) -> Answer:
    names = [name for name in request.catalogue.ranks if name in request.catalogue.by_channel]
    told = names[:TOLD_CHANNELS]
    if len(names) > len(told):
        told.append(PROMPTS.say("others", n=str(len(names) - len(told))))
    return Answer(PROMPTS.say("channels", names=listed(told)), request.memory)


def clock(request: Request) -> Answer:
    now = request.now
    prompt = PROMPTS.say("clock", time=request.clock(now), day=f"{now:%A} {now.day} {now:%B}")
    return Answer(prompt, request.memory)
