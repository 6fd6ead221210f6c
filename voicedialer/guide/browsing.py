"""The services that tell what is on."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from voicedialer.guide.answers import PROMPTS, Answer, Memory, Request
from voicedialer.guide.catalogue import SUBJECTS
from voicedialer.guide.names import unlabelled
from voicedialer.guide.schedule import Programme
from voicedialer.guide.times import PARTS, Window, moment_name, window

TOLD_AT_ONCE = 3
LONGEST_DESCRIPTION = 400


def search(request: Request) -> tuple[list[Programme], str]:
    """The programmes, best first, and what to say if they are not quite what was asked for."""
    slots, catalogue, now = request.slots, request.catalogue, request.now
    channel = slots.get("channel")
    if channel and channel not in catalogue.by_channel:
        known = channel in catalogue.channels
        remark = PROMPTS.say("empty_channel" if known else "no_channel", channel=channel)
        if network := catalogue.network(channel):
            found, more = search(replace(request, slots={**slots, "channel": network}))
            return found, f"{remark} {more}".strip()
        return [], remark
    asked = window(slots.get("day"), slots.get("time"), now)
    if slots.keys() & SUBJECTS:
        return _showings(request, asked)
    if asked.start >= catalogue.ends:
        return [], PROMPTS.say("too_late", when=moment_name(catalogue.ends, now))
    if asked.end is None and not asked.fresh:
        asked = Window(now, now)
    if asked.end and asked.end < catalogue.begins:
        return [], PROMPTS.say("too_early", when=moment_name(catalogue.begins, now))
    found = catalogue.lineup(channel, asked) if channel else catalogue.across(asked)
    if not found:
        return [], PROMPTS.say("nothing")
    return found, PROMPTS.say("not_then") if asked.end and found[0].start > asked.end else ""


def _showings(request: Request, asked: Window) -> tuple[list[Programme], str]:
    slots, catalogue = request.slots, request.catalogue
    anywhere = {slot: value for slot, value in slots.items() if slot != "channel"}
    onwards = Window(request.now, None)
    attempts = [
        (slots, asked, ""),
        (slots, Window(max(asked.start, request.now), None), PROMPTS.say("not_then")),
        (slots, onwards, PROMPTS.say("not_then")),
        (anywhere, asked, PROMPTS.say("not_there")),
        (anywhere, onwards, PROMPTS.say("not_there")),
    ]
    for wanted, during, remark in attempts:
        if found := catalogue.find(wanted, during):
            guessed = slots.keys() & SUBJECTS == {"genre"} and not catalogue.by_genre
            return found, f"{PROMPTS.say('by_titles')} {remark}".strip() if guessed else remark
    subject = ", ".join(slots[slot] for slot in SUBJECTS if slot in slots)
    if catalogue.latest(slots):
        return [], PROMPTS.say("no_more_showings", subject=subject)
    lacking = slots.keys() & SUBJECTS == {"genre"} and not catalogue.by_genre
    return [], PROMPTS.say("no_genres" if lacking else "not_listed", subject=subject)


def tell(request: Request, found: Sequence[Programme], remark: str = "") -> Answer:
    """One channel or title at one time has one best answer. A wider question gets a few."""
    narrow = request.slots.keys() & {"channel", "title"} and request.slots.get("time") not in PARTS
    told = found[: 1 if narrow else TOLD_AT_ONCE]
    prompt = " ".join([remark, *map(request.showing, told)]).strip()
    memory = Memory(request.slots, found, len(told), reminders=request.memory.reminders)
    return Answer(prompt, memory, found)


def find(request: Request) -> Answer:
    return tell(request, *search(request))


def when(request: Request) -> Answer:
    """ "When is it on?" is about the programme last named."""
    if request.slots.keys() & SUBJECTS:
        return find(request)
    if not request.memory.results:
        return Answer("", request.memory, missing="title")
    title = unlabelled(request.memory.results[0].title)
    return find(replace(request, slots={**request.slots, "title": title}))


def meant(request: Request) -> tuple[Sequence[Programme], str]:
    """The programmes that the request names or, if it names none, those of the last answer."""
    return search(request) if request.slots else (request.memory.results, "")


def describe(request: Request) -> Answer:
    found, remark = meant(request)
    if not found and "title" in request.slots:
        found = request.catalogue.latest(request.slots)
    if not found:
        return Answer(remark, request.memory, missing=None if remark else "title")
    programme = found[0]
    text = programme.description
    if len(text) > LONGEST_DESCRIPTION:
        text = text[:LONGEST_DESCRIPTION]
        text = text[: text.rfind(". ") + 1] or text.rpartition(" ")[0] + "..."
    episode = PROMPTS.say("episode", episode=programme.episode) if programme.episode else ""
    parts = [remark, request.showing(programme), episode, text or PROMPTS.say("no_description")]
    if programme.actors:
        parts.append(PROMPTS.say("cast", actors=", ".join(programme.actors[:TOLD_AT_ONCE])))
    slots = request.slots or request.memory.slots
    memory = Memory(slots, found, 1, bool(request.slots), request.memory.reminders)
    return Answer(" ".join(filter(None, parts)), memory, found)


def after(request: Request) -> Answer:
    """What follows a programme on its channel, or what begins after a time."""
    slots, now = request.slots, request.now
    if slots.keys() & SUBJECTS:
        named, remark = search(request)
        if not named:
            return tell(request, [], remark)
        channel, moment = named[0].channel, named[0].stop
    elif slots.keys() & {"day", "time"} and slots.get("time") != "next":
        asked = window(slots.get("day"), slots.get("time"), now)
        channel, moment = slots.get("channel", ""), asked.start
    elif request.memory.results:
        last = request.memory.results[0]
        channel, moment = slots.get("channel", last.channel), last.stop
    else:
        return find(replace(request, slots={**slots, "time": "next"}))
    onwards = Window(moment, None, fresh=True)
    catalogue = request.catalogue
    found = catalogue.lineup(channel, onwards) if channel else catalogue.across(onwards)
    if not found:
        return Answer(PROMPTS.say("nothing_after"), request.memory)
    return _at(request, found, one_channel=bool(channel))


def before(request: Request) -> Answer:
    """What precedes a programme on its channel."""
    found, remark = meant(request)
    if not found:
        return Answer(remark, request.memory, missing=None if remark else "title")
    moment = found[0].start - timedelta(seconds=1)
    return _at(
        request, request.catalogue.lineup(found[0].channel, Window(moment, None)), one_channel=True
    )


def _at(request: Request, found: Sequence[Programme], *, one_channel: bool) -> Answer:
    """A follow-up such as "what about BBC Two?" will be about the time of these programmes."""
    start = found[0].start.astimezone(request.now.tzinfo)
    slots = {"day": start.date().isoformat(), "time": f"{start:%H:%M}"}
    if one_channel:
        slots["channel"] = found[0].channel
    return tell(replace(request, slots=slots), found)


def more(request: Request) -> Answer:
    """The results that have not been read out. "What else is on ITV?" is a new question."""
    memory = request.memory
    if not memory.slots.items() >= request.slots.items() or not memory.results:
        return find(request)
    if rest := memory.results[memory.told :]:
        return tell(replace(request, slots=memory.slots), rest)
    return Answer(PROMPTS.say("no_more"), memory)
