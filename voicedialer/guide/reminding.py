"""The services that set, list and cancel reminders. They change only the call's memory."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from voicedialer.guide.answers import PROMPTS, Answer, Memory, Request, sentences
from voicedialer.guide.browsing import meant, unanswered, with_last_title
from voicedialer.guide.calendar import NOTICE, Reminder
from voicedialer.guide.criteria import Criteria
from voicedialer.guide.genres import Match
from voicedialer.guide.names import unlabelled
from voicedialer.guide.schedule import Programme
from voicedialer.guide.search import TOLD_OF_A_RANGE, Found, asked_windows, search
from voicedialer.guide.slots import ACTOR, CHANNEL, DAY, TIME, TITLE, Details, Mark
from voicedialer.language.numerals import key


def remind(request: Request) -> Answer:
    """Set a reminder for each title that is named, unless it is in doubt which is wanted."""
    titles, memory = request.values(TITLE), request.memory
    if Mark.ALL_OF_THEM in request.details.marks and not request.slots and memory.told > 1:
        return _remind_of_those_told(request)
    if len(titles) < 2:
        return _remind_of_one(request)
    others = tuple(each for each in request.details.alternatives if each[0] != TITLE)
    request, answers = replace(request, details=replace(request.details, alternatives=others)), []
    for title in titles:
        answers.append(_remind_of_one(replace(request, slots={**request.slots, TITLE: title})))
        request = replace(request, memory=answers[-1].memory)
    return _together(answers)


def _remind_of_those_told(request: Request) -> Answer:
    answers = []
    for position in range(request.memory.told):
        marks = request.details.marks - {Mark.EVERY}
        details = replace(request.details, position=position, marks=marks)
        answers.append(_remind_of_one(replace(request, details=details)))
        request = replace(request, memory=answers[-1].memory)
    return _together(answers)


def _together(answers: Sequence[Answer]) -> Answer:
    prompt = sentences(*(answer.prompt for answer in answers))
    return Answer(prompt, answers[-1].memory, [each for one in answers for each in one.results])


def _remind_of_one(request: Request) -> Answer:
    found, memory = meant(request)
    if not found.programmes:
        return unanswered(request, found)
    programme = found.programmes[0]
    if _is_in_doubt(request, found):
        prompt = sentences(found.remark, request.showing(programme), PROMPTS.say("say_remind"))
        return Answer(prompt, replace(memory, told=1), found.programmes)
    is_series = Mark.EVERY in request.details.marks
    wanted = [programme]
    if is_series or programme.start <= request.now:
        wanted = _later_showings(request, programme)
    if not wanted:
        return Answer(sentences(request.showing(programme), PROMPTS.say("begun")), memory)
    return _set(replace(request, memory=memory), wanted if is_series else wanted[:1])


def _is_in_doubt(request: Request, found: Found) -> bool:
    details, slots = request.details, request.slots
    if found.remark or details.unknown or details.guessed:
        return True
    is_pinned = TITLE in slots or {CHANNEL, TIME} <= slots.keys()
    return len(found.programmes) > 1 and not is_pinned


def _later_showings(request: Request, programme: Programme) -> list[Programme]:
    """Return the showings to come, on the programme's own channel if it has any."""
    slots = {**request.slots, TITLE: unlabelled(programme.title)}
    details = replace(request.details, position=None, marks=request.details.marks - {Mark.PAST})
    if Mark.EVERY not in details.marks:
        slots = {slot: value for slot, value in slots.items() if slot not in (DAY, TIME)}
    found = search(replace(request, slots=slots, details=details), whole=True)
    later = [each for each in found.programmes if each.start > request.now and not found.remark]
    return [each for each in later if each.channel == programme.channel] or later


def _set(request: Request, programmes: Sequence[Programme]) -> Answer:
    memory, minutes = request.memory, request.details.notice
    notice = NOTICE if minutes is None else timedelta(minutes=minutes)
    known = {reminder.programme.identity for reminder in memory.reminders}
    added = [Reminder.of(each, notice) for each in programmes if each.identity not in known]
    showing = request.showing(programmes[0])
    if not added:
        prompt = PROMPTS.say("already_set", showing=showing)
    elif Mark.EVERY in request.details.marks:
        prompt = PROMPTS.say("series_set", n=str(len(programmes)), showing=showing)
    else:
        prompt = PROMPTS.say("set", showing=showing)
    if added and minutes is not None:
        prompt = sentences(prompt, PROMPTS.say("notice", n=str(minutes)))
    reminders = (*memory.reminders, *added)
    memory = replace(memory, focus=programmes[0], has_reminded=True, reminders=reminders)
    return Answer(prompt, memory, programmes)


def recite(request: Request) -> Answer:
    if Mark.REFERS in request.details.marks:
        request = with_last_title(request)
    programmes = [reminder.programme for reminder in _fitting(request)]
    if not programmes:
        return _none_fits(request)
    count = len(programmes)
    heading = PROMPTS.say("one_reminder" if count == 1 else "reminders", n=str(count))
    told = programmes[:TOLD_OF_A_RANGE]
    memory = Memory(
        results=programmes,
        told=len(told),
        focus=told[0] if count == 1 else None,
        reminders=request.memory.reminders,
    )
    return Answer(sentences(heading, *map(request.showing, told)), memory, programmes)


def forget(request: Request) -> Answer:
    """Cancel the first reminder that fits or, if none is named, the one just spoken of."""
    details = request.details
    if not request.slots and not details.narrows:
        return _forget_unnamed(request)
    fitting = _fitting(request)
    if not fitting:
        return _none_fits(request)
    if Mark.EVERY in details.marks:
        return _cancel(request, fitting)
    if details.position is not None:
        chosen = fitting[details.position :][:1]
        return _cancel(request, chosen) if chosen else _none_fits(request)
    firsts: dict[str, Reminder] = {}
    for reminder in fitting:
        firsts.setdefault(unlabelled(reminder.programme.title), reminder)
    if len(firsts) > max(len(request.values(TITLE)), 1):
        return Answer("", request.memory, missing=TITLE)
    answer = _cancel(request, list(firsts.values()))
    if left := len(fitting) - len(firsts):
        return replace(
            answer, prompt=sentences(answer.prompt, PROMPTS.say("still_set", n=str(left)))
        )
    return answer


def _forget_unnamed(request: Request) -> Answer:
    coming, memory, position = _coming(request), request.memory, request.details.position
    if not coming:
        return _none_fits(request)
    if position is not None and not memory.results:
        spoken_of = [reminder.programme for reminder in coming[position:][:1]]
    else:
        spoken_of = list(meant(request)[0].programmes)
    identities = {programme.identity for programme in spoken_of}
    chosen = [reminder for reminder in coming if reminder.programme.identity in identities]
    if not chosen and not spoken_of and position is None and len(coming) == 1:
        chosen = coming
    return _cancel(request, chosen[:1]) if chosen else Answer("", memory, missing=TITLE)


def forget_all(request: Request) -> Answer:
    fitting = _fitting(request)
    return _cancel(request, fitting) if fitting else _none_fits(request)


def _cancel(request: Request, dropped: Sequence[Reminder]) -> Answer:
    kept = tuple(reminder for reminder in request.memory.reminders if reminder not in dropped)
    programmes = [reminder.programme for reminder in dropped]
    if len(dropped) == 1:
        prompt = PROMPTS.say("cancelled", showing=request.showing(programmes[0]))
    elif len(dropped) == len(_coming(request)):
        prompt = PROMPTS.say("all_cancelled")
    else:
        prompt = PROMPTS.say("some_cancelled", n=str(len(dropped)))
    memory = replace(request.memory, focus=programmes[0], has_reminded=False, reminders=kept)
    return Answer(prompt, memory, programmes)


def export(request: Request) -> Answer:
    programmes = [reminder.programme for reminder in _coming(request)]
    if programmes and request.calendar:
        return Answer(PROMPTS.say("exported", file=request.calendar), request.memory, programmes)
    return Answer(PROMPTS.say("not_kept" if programmes else "no_reminders"), request.memory)


def _none_fits(request: Request) -> Answer:
    key = "no_such_reminder" if _coming(request) else "no_reminders"
    return Answer(PROMPTS.say(key), request.memory)


def _coming(request: Request) -> list[Reminder]:
    coming = (each for each in request.memory.reminders if each.programme.stop > request.now)
    return sorted(coming, key=lambda reminder: reminder.programme.start)


def _fitting(request: Request) -> list[Reminder]:
    """Return the reminders to come that fit the request, earliest first."""
    criteria = Criteria(request)
    fitting = [each for each in _coming(request) if _fits(request, criteria, each.programme)]
    if TITLE not in request.slots:
        return fitting
    chosen: list[Reminder] = []
    for title in map(key, request.values(TITLE)):
        holding = [each for each in fitting if title in key(each.programme.title)]
        # "Cancel Doctors" is not about Junior Doctors while Doctors has a reminder.
        chosen += [e for e in holding if key(unlabelled(e.programme.title)) == title] or holding
    return [reminder for reminder in fitting if reminder in chosen]


def _fits(request: Request, criteria: Criteria, programme: Programme) -> bool:
    """The calendar keeps no genres or credits, so those are looked up in the listings."""
    catalogue = request.catalogue
    showings = catalogue.by_title.get(programme.title, [])
    listed = next((each for each in showings if each.identity == programme.identity), programme)
    people = {*listed.actors, *listed.presenters, *listed.directors}
    if ACTOR in request.slots and people.isdisjoint(request.values(ACTOR)):
        return False
    is_in_time = any(
        window.start < max(programme.stop, programme.start + timedelta(seconds=1))
        and (window.end is None or programme.start <= window.end)
        for window in asked_windows(
            replace(request, details=Details(alternatives=request.details.alternatives))
        )
    )
    return is_in_time and criteria.match(listed) > Match.MENTION
