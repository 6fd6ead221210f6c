"""The services that set, list and cancel reminders."""

from collections.abc import Sequence
from dataclasses import replace

from voicedialer.guide.answers import PROMPTS, Answer, Memory, Request
from voicedialer.guide.browsing import meant
from voicedialer.guide.names import unlabelled
from voicedialer.guide.numerals import key
from voicedialer.guide.schedule import Programme
from voicedialer.guide.times import Window, window


def identity(programme: Programme) -> str:
    """What makes two reminders the same one, though the description may have changed."""
    return f"{programme.start.timestamp():.0f} {programme.channel} {programme.title}"


def _coming(request: Request) -> list[Programme]:
    coming = (p for p in request.memory.reminders if p.stop > request.now)
    return sorted(coming, key=lambda programme: programme.start)


def remind(request: Request) -> Answer:
    found, remark = meant(request)
    if not found:
        return Answer(remark, request.memory, missing=None if remark else "title")
    if remark or (request.slots and not request.slots.keys() & {"title", "channel"}):
        # It is not plain which programme is wanted, so the guide names one and sets nothing.
        prompt = f"{remark} {request.showing(found[0])} {PROMPTS.say('say_remind')}".strip()
        return Answer(prompt, replace(request.memory, results=found, told=1), found)
    programme = found[0]
    if programme.start <= request.now:
        same = {"title": unlabelled(programme.title)}
        if "channel" in request.slots:
            same["channel"] = programme.channel
        found = request.catalogue.find(same, window(None, "next", request.now))
        if not found:
            return Answer(f"{request.showing(programme)} {PROMPTS.say('begun')}", request.memory)
        programme = found[0]
    reminders = request.memory.reminders
    known = identity(programme) in map(identity, reminders)
    reminders += () if known else (programme,)
    prompt = PROMPTS.say("already_set" if known else "set", showing=request.showing(programme))
    slots = request.slots or request.memory.slots
    return Answer(prompt, Memory(slots, found, 1, reminders=reminders), [programme])


def recite(request: Request) -> Answer:
    if not (coming := _coming(request)):
        return Answer(PROMPTS.say("no_reminders"), request.memory)
    heading = PROMPTS.say("one_reminder" if len(coming) == 1 else "reminders", n=str(len(coming)))
    prompt = " ".join([heading, *map(request.showing, coming)])
    return Answer(prompt, Memory({}, coming, len(coming), False, request.memory.reminders), coming)


def forget(request: Request) -> Answer:
    """The first reminder that fits. If the caller names none, the one just spoken of."""
    if not (coming := _coming(request)):
        return Answer(PROMPTS.say("no_reminders"), request.memory)
    slots, memory = request.slots, request.memory
    if slots:
        asked = window(slots.get("day"), slots.get("time"), request.now)
        fitting = [programme for programme in coming if _fits(programme, request, asked)]
        # "Cancel Doctors" is not about Junior Doctors while Doctors has a reminder.
        fitting.sort(key=lambda p: key(unlabelled(p.title)) != key(slots.get("title", "")))
        if not fitting:
            return Answer(PROMPTS.say("no_such_reminder"), memory)
    else:
        spoken_of = {identity(programme) for programme in memory.results[: memory.told]}
        fitting = [programme for programme in coming if identity(programme) in spoken_of]
        if len(fitting) != 1:
            return Answer("", memory, missing="title")
    prompt = PROMPTS.say("cancelled", showing=request.showing(fitting[0]))
    return _without(request, fitting[:1], prompt)


def _fits(programme: Programme, request: Request, asked: Window) -> bool:
    return (
        key(request.slots.get("title", "")) in key(programme.title)
        and request.slots.get("channel", programme.channel) == programme.channel
        and asked.start < programme.stop
        and (asked.end is None or programme.start <= asked.end)
    )


def forget_all(request: Request) -> Answer:
    coming = _coming(request)
    return _without(request, coming, PROMPTS.say("all_cancelled" if coming else "no_reminders"))


def _without(request: Request, dropped: Sequence[Programme], prompt: str) -> Answer:
    kept = tuple(programme for programme in request.memory.reminders if programme not in dropped)
    return Answer(prompt, Memory({}, dropped, len(dropped), reminders=kept), dropped)


def export(request: Request) -> Answer:
    coming = _coming(request)
    if coming and request.calendar:
        return Answer(PROMPTS.say("exported", file=request.calendar), request.memory, coming)
    return Answer(PROMPTS.say("not_kept" if coming else "no_reminders"), request.memory)
