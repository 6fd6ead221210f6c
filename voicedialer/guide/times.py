"""The values of the day and time slots, what stretches of time they mean, and how they are told.

A day is "today", "tomorrow", "yesterday", "+2" or "-2" (days), a weekday, "next friday", "last
friday", "friday next week", "the 26", "the 26 may" or an ISO date. "weekend" and "week" are several
days, and also take "next" and "last".

A time is "now", "next", "later", "earlier", a part of the day, "+30" or "-30" (minutes), "21:00",
or "9:00?" for either nine. A range is two of the last three with ".." between them, and either end
may be left open.
"""

from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from voicedialer.language.numerals import ordinal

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

RANGE = ".."
DAY_MINUTES = 24 * 60

_DAY = timedelta(days=1)
_SECOND = timedelta(seconds=1)
_NEAR_DAYS = {"today": 0, "tomorrow": 1, "yesterday": -1}
_SATURDAY = WEEKDAYS.index("saturday")


class TimeWindow(NamedTuple):
    """Programmes that are on in [start, end]. A moment has start == end; None is no end."""

    start: datetime
    end: datetime | None
    fresh: bool = False
    """Whether a programme that began before the window is left out."""

    @property
    def is_stretch(self) -> bool:
        return self.end is not None and self.end > self.start


def settled(clock: str | None, part: str | None) -> str | None:
    """Return one time from both: "nine" and "evening" make 21:00, and "one" and "night" 25:00."""
    if clock is None or part is None or not clock.endswith("?"):
        return clock or (part if part in PARTS else None)
    hours, minutes = clock.removesuffix("?").split(":")
    hour = int(hours) % 12
    if part in ("evening", "night") and hour < (DAWN if part == "night" else 1):
        hour += 24
    elif part not in ("morning", "am"):
        hour += 12
    return f"{hour}:{minutes}"


def within(clock: str, stretch: str) -> str:
    """Return the time that lies nearest to the start of a range: "one" at lunchtime is 13:00."""
    if not clock.endswith("?"):
        return clock
    hours = (_hour(clock) % 12 + half for half in (0, 12, 24))
    hour = min(hours, key=lambda each: abs(each - _hour(stretch)))
    return f"{hour}:{clock.partition(':')[2].removesuffix('?')}"


def lies_in(when: str, part: str | None) -> bool:
    """Tell whether a time on the clock can be in this part of the day."""
    if part not in PARTS or ":" not in when or RANGE in when:
        return False
    return PARTS[part][0] <= _hour(settled(when, part)) < PARTS[part][1]


def windows(
    day: str | None, when: str | None, now: datetime, past: bool = False
) -> list[TimeWindow]:
    """Return the window of each day that is meant, in order.

    `now` is in the viewer's zone, so the sums below are on the wall clock. With `past`, the viewer
    asked what was on, so a weekday or an hour is the last such and not the next.
    """
    if day is None and when is None:
        return [TimeWindow(now, None)]
    dates = _dates(day or "today", now.date(), past)
    return [_window(each, when, now, any_day=day is None, past=past) for each in dates]


def _window(day: date, when: str | None, now: datetime, *, any_day: bool, past: bool) -> TimeWindow:
    midnight = datetime.combine(day, time(), now.tzinfo)
    is_today = day == now.date()
    if when in ("next", "later") and is_today:
        return TimeWindow(now + _SECOND, None, fresh=True)
    if when == "earlier" and is_today:
        return TimeWindow(midnight, now, fresh=True)
    if when and (when == "now" or when[0] in "+-"):
        first, _, last = when.replace("now", "0").partition(RANGE)
        base = now + (day - now.date())
        start, end = (base + timedelta(minutes=int(each)) for each in (first, last or first))
        return TimeWindow(start, end, fresh=end > start)
    if is_today and now.hour < DAWN and (when == "night" or _hour(when) >= 24):
        midnight -= _DAY
    if when and RANGE in when:
        start, end = _range(when, midnight, now, any_day=any_day, past=past)
    elif when and ":" in when:
        moments = _moments(when, midnight, now, any_day=any_day, past=past)
        moment = next((each for each in moments if past or each >= now - GRACE), moments[-1])
        return TimeWindow(moment, moment)
    else:
        start, end = (midnight + timedelta(hours=hour) for hour in PARTS.get(when or "", (0, 24)))
        if any_day and end <= now and not past:
            start, end = start + _DAY, end + _DAY
    if start < now < end:
        return TimeWindow(start, now, fresh=True) if past else TimeWindow(now, end - _SECOND)
    return TimeWindow(start, end - _SECOND, fresh=True)


def _hour(when: str | None) -> int:
    hour, colon, _ = (when or "").partition(":")
    return int(hour) if colon and hour.isdigit() else 0


def _on_the_clock(clock: str, midnight: datetime) -> list[datetime]:
    """Return the one or two moments of a day that this time may be."""
    hours = [_hour(clock) % 12, _hour(clock) % 12 + 12] if clock.endswith("?") else [_hour(clock)]
    minutes = int(clock.partition(":")[2].removesuffix("?"))
    return [midnight + timedelta(hours=hour, minutes=minutes) for hour in hours]


def _moments(
    clock: str, midnight: datetime, now: datetime, *, any_day: bool, past: bool
) -> list[datetime]:
    """Return the moments that may be meant, nearest first. On another day, nine is 9 PM."""
    moments = _on_the_clock(clock, midnight)
    if not midnight <= now < midnight + _DAY:
        return moments[-1:]
    if past:
        gone = [moment for moment in reversed(moments) if moment <= now]
        return gone or [moments[-1] - _DAY if any_day else moments[0]]
    return [*moments, moments[0] + _DAY] if any_day else moments


def _range(
    when: str, midnight: datetime, now: datetime, *, any_day: bool, past: bool
) -> tuple[datetime, datetime]:
    """Return the first such range that is not over. One with no end runs until dawn."""
    first, _, last = when.partition(RANGE)
    if first:
        starts = _moments(first, midnight, now, any_day=any_day, past=past)
        if not last and first.endswith("?") and not past:
            # At noon, "after nine" is not about this morning.
            starts = [start for start in starts if start > now or start.hour >= 12] or starts[-1:]
        ranges = [(start, _first_after(start, last or f"{DAWN}:00")) for start in starts]
    else:
        ends = _moments(last, midnight, now, any_day=any_day, past=past)
        ranges = [(midnight, end) for end in ends]
    return next(((start, end) for start, end in ranges if past or end > now), ranges[-1])


def _first_after(start: datetime, clock: str) -> datetime:
    midnight = start.replace(hour=0, minute=0)
    days = (midnight - _DAY, midnight, midnight + _DAY)
    return min(moment for day in days for moment in _on_the_clock(clock, day) if moment > start)


def _dates(day: str, today: date, past: bool) -> list[date]:
    if day in _NEAR_DAYS:
        return [today + _DAY * _NEAR_DAYS[day]]
    if day[0] in "+-":
        return [today + _DAY * int(day)]
    if day[0].isdigit():
        return [date.fromisoformat(day)]
    if day.startswith("the "):
        return [_numbered_date(day, today, past)]
    words = day.split()
    past = past or words[0] == "last"
    monday = today - _DAY * today.weekday()
    if words[0] in WEEKDAYS or words[-1] in WEEKDAYS:
        return [_weekday_date(words, today, past)]
    if words[-1] == "weekend":
        saturday = monday + _DAY * _SATURDAY
        is_weekend = today >= saturday
        if words[0] == "last" or (past and not is_weekend):
            saturday -= 7 * _DAY
        elif words[0] == "next":
            saturday += 7 * _DAY
        return [each for each in (saturday, saturday + _DAY) if past or each >= today]
    first = {"next": monday + 7 * _DAY, "last": monday - 7 * _DAY}.get(words[0])
    if first is None and past:
        return [monday + _DAY * n for n in range(today.weekday() + 1)]
    return [(first or today) + _DAY * n for n in range(7)]


def _weekday_date(words: list[str], today: date, past: bool) -> date:
    weekday = next(WEEKDAYS.index(word) for word in words if word in WEEKDAYS)
    ahead = weekday - today.weekday()
    if words[-1] == "week":
        return today + _DAY * (ahead + 7)
    if ahead == 0:
        return today + _DAY * {"next": 7, "last": -7}.get(words[0], 0)
    return today - _DAY * (-ahead % 7) if past else today + _DAY * (ahead % 7)


def _numbered_date(day: str, today: date, past: bool) -> date:
    """A date that never comes, such as 30 February, ends up beyond any listings."""
    for distance in range(366):
        each = today - _DAY * distance if past else today + _DAY * distance
        if day in (f"the {each.day}", f"the {each.day} {MONTHS[each.month - 1]}"):
            break
    return each


def clock_name(moment: datetime) -> str:
    minutes = f":{moment.minute:02}" if moment.minute else ""
    return f"{(moment.hour - 1) % 12 + 1}{minutes} {'AM' if moment.hour < 12 else 'PM'}"


def moment_name(moment: datetime, now: datetime) -> str:
    """Such as "at 9 PM", "tomorrow at 9:30 AM" or "on Tuesday 8 December at 6 PM"."""
    moment = moment.astimezone(now.tzinfo)
    days, clock = (moment.date() - now.date()).days, f"at {clock_name(moment)}"
    if days == 0:
        return clock
    if abs(days) == 1:
        return f"{'tomorrow' if days == 1 else 'yesterday'} {clock}"
    if 0 < days < 7:
        return f"on {moment:%A} {clock}"
    return f"on {moment:%A} {moment.day} {moment:%B} {clock}"


def value_name(value: str) -> str:
    """Put a day or a time into words, for a question about it."""
    first, is_range, last = value.partition(RANGE)
    if is_range and value.startswith("+"):
        return f"in the next {last[1:]} minutes"
    if is_range and value.startswith("-"):
        return f"in the last {first[1:]} minutes"
    if is_range and first and last:
        return f"from {value_name(first)} to {value_name(last)}"
    if is_range:
        return f"after {value_name(first)}" if first else f"before {value_name(last)}"
    if ":" in value:
        name = clock_name(_on_the_clock(value, datetime.min)[0])
        return name.rpartition(" ")[0] if value.endswith("?") else name
    if value.startswith("+"):
        return "the day after tomorrow" if value == "+2" else f"in {value[1:]} minutes"
    if value.startswith("-"):
        return "the day before yesterday" if value == "-2" else f"{value[1:]} minutes ago"
    if value.startswith("the "):
        _, number, *month = value.split()
        return " of ".join([f"the {ordinal(number)}", *month])
    return value
