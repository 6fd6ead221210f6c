"""The values of the day and time slots: how they are said, and what stretch of time they mean.

A day is "today", "tomorrow", a weekday, "weekend", "+2" (days), "the 26", "the 26 may" or an
ISO date. A time is "now", "next", "later", a part of the day, "+30" (minutes), "21:00", or
"9:00?" for either nine.
"""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from voicedialer.guide.numerals import cardinal, ordinal
from voicedialer.language.grammar import expand

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
PARTS = {"morning": (6, 12), "afternoon": (12, 18), "evening": (18, 24), "night": (18, 29)}
DAWN = 5
"""The hours before this belong to the night before."""
GRACE = timedelta(minutes=45)
"""At ten past nine, "at nine" is the nine just gone."""

_DAY = timedelta(days=1)


class Window(NamedTuple):
    """Programmes that are on in [start, end]. A moment has start == end; None is no end."""

    start: datetime
    end: datetime | None
    fresh: bool = False
    """Whether a programme that began before the window is left out."""


def dates() -> Iterator[tuple[str, str]]:
    """Each phrase for a day of the week or month, and its value."""
    for weekday in WEEKDAYS:
        yield from ((phrase, weekday) for phrase in expand(f"[this|next] {weekday}"))
    for number in range(1, 32):
        day = ordinal(str(number))
        yield f"on the {day}", f"the {number}"
        for month in MONTHS:
            template = f"({day} [of] {month}|{month} [the] {day})"
            yield from ((phrase, f"the {number} {month}") for phrase in expand(template))


def clocks() -> Iterator[tuple[str, str]]:
    """Each phrase for a time on the clock, and its value."""
    for hour in range(24):
        said = cardinal(str(hour))
        for minute in range(60):
            minutes = cardinal(f"{minute:02}")
            value = f"{hour}:{minute:02}"
            ends = [minutes] if minute else [minutes, "hundred", "oclock", ""]
            for end in ends:
                if hour < 10 and end:
                    yield f"{cardinal(f'{hour:02}')} {end}", value
                if hour or end:
                    yield f"{said} {end}".strip(), value + ("?" if 1 <= hour <= 12 else "")
            if 1 <= hour <= 12 and minute and minute % 5 == 0:
                yield from ((phrase, value + "?") for phrase in _past_and_to(hour, minute))


def _past_and_to(hour: int, minute: int) -> list[str]:
    if minute == 30:
        return [f"half past {cardinal(str(hour))}", f"half {cardinal(str(hour))}"]
    count, way, near = (minute, "past", hour) if minute < 30 else (60 - minute, "to", hour % 12 + 1)
    amounts = [cardinal(str(count)), *(["quarter"] if count == 15 else [])]
    return [f"{amount} {way} {cardinal(str(near))}" for amount in amounts]


def settled(clock: str | None, part: str | None) -> str | None:
    """One time from both: "nine" and "evening" make 21:00, and "one" and "night" 25:00."""
    if clock is None or part is None or not clock.endswith("?"):
        return clock or (part if part in PARTS else None)
    hours, minutes = clock.removesuffix("?").split(":")
    hour = int(hours) % 12
    if part in ("evening", "night") and hour < (DAWN if part == "night" else 1):
        hour += 24
    elif part not in ("morning", "am"):
        hour += 12
    return f"{hour}:{minutes}"


def window(day: str | None, when: str | None, now: datetime) -> Window:
    """`now` is in the viewer's zone, so the sums below are on the wall clock."""
    midnight = datetime.combine(_date(day, now.date()), time(), now.tzinfo)
    today = midnight.date() == now.date()
    if when in ("next", "later") and today:
        return Window(now + timedelta(seconds=1), None, fresh=True)
    if when and (when == "now" or when.startswith("+")):
        delay = timedelta(minutes=0 if when == "now" else int(when))
        moment = now + timedelta(days=(midnight.date() - now.date()).days) + delay
        return Window(moment, moment)
    if today and now.hour < DAWN and (when == "night" or _hour(when) >= 24):
        midnight -= _DAY
    if when and ":" in when:
        moment = _moment(when, midnight, now, any_day=day is None)
        return Window(moment, moment)
    if day is None and when is None:
        return Window(now, None)
    whole = 48 if day == "weekend" and midnight.weekday() == WEEKDAYS.index("saturday") else 24
    start, end = (midnight + timedelta(hours=h) for h in PARTS.get(when or "", (0, whole)))
    if end <= now and day is None:
        start, end = start + _DAY, end + _DAY
    under_way = start <= now < end
    return Window(now if under_way else start, end - timedelta(seconds=1), fresh=not under_way)


def _hour(when: str | None) -> int:
    return int(when.partition(":")[0]) if when and ":" in when else 0


def _moment(clock: str, midnight: datetime, now: datetime, *, any_day: bool) -> datetime:
    """The first time to come that fits. On another day, "at nine" is in the evening."""
    hours = [_hour(clock)]
    if clock.endswith("?"):
        hours = [hours[0] % 12 + 12] if midnight > now else [hours[0] % 12, hours[0] % 12 + 12]
    if any_day:
        hours.append(hours[0] + 24)
    minutes = int(clock.partition(":")[2].removesuffix("?"))
    moments = [midnight + timedelta(hours=hour, minutes=minutes) for hour in hours]
    return next((moment for moment in moments if moment >= now - GRACE), moments[-1])


def _date(day: str | None, today: date) -> date:
    if day is None or day == "today":
        return today
    if day == "tomorrow" or day.startswith("+"):
        return today + _DAY * (1 if day == "tomorrow" else int(day))
    if day[0].isdigit():
        return date.fromisoformat(day)
    wanted = ("saturday", "sunday") if day == "weekend" else (day,)
    for ahead in range(366):
        later = today + _DAY * ahead
        numbered = f"the {later.day}"
        if WEEKDAYS[later.weekday()] in wanted or day in (
            numbered,
            f"{numbered} {MONTHS[later.month - 1]}",
        ):
            break
    return later  # A date that never comes, such as 30 February, is beyond any listings.


def clock_name(moment: datetime) -> str:
    minutes = f":{moment.minute:02}" if moment.minute else ""
    return f"{(moment.hour - 1) % 12 + 1}{minutes} {'AM' if moment.hour < 12 else 'PM'}"


def moment_name(moment: datetime, now: datetime) -> str:
    """Such as "at 9 PM", "tomorrow at 9:30 AM" or "on Tuesday 8 December at 6 PM"."""
    moment = moment.astimezone(now.tzinfo)
    days = (moment.date() - now.date()).days
    near = {0: "", 1: "tomorrow "} | dict.fromkeys(range(2, 7), f"on {moment:%A} ")
    return f"{near.get(days, f'on {moment:%A} {moment.day} {moment:%B} ')}at {clock_name(moment)}"


def value_name(value: str) -> str:
    """A day or a time, for a question about it."""
    if ":" in value:
        minutes = int(value.partition(":")[2].removesuffix("?"))
        name = clock_name(datetime.min.replace(hour=_hour(value) % 24, minute=minutes))
        return name.rpartition(" ")[0] if value.endswith("?") else name
    if value.startswith("+"):
        return "the day after tomorrow" if value == "+2" else f"in {value[1:]} minutes"
    if value.startswith("the "):
        _, number, *month = value.split()
        return " of ".join([f"the {ordinal(number)}", *month])
    return value
