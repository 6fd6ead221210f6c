"""The phrases for dates, times and lengths that are too many to list in the grammar."""

from collections.abc import Iterator

from voicedialer.guide.times import MONTHS, WEEKDAYS
from voicedialer.language.numerals import cardinal, ordinal


def dates() -> Iterator[tuple[str, str]]:
    """Yield each phrase for a day of the week or month, and its value."""
    for weekday in WEEKDAYS:
        for phrase in (weekday, f"{weekday}s", f"this {weekday}", f"this coming {weekday}"):
            yield phrase, weekday
        yield f"next {weekday}", f"next {weekday}"
        yield f"last {weekday}", f"last {weekday}"
        for phrase in (f"{weekday} next week", f"next week on {weekday}"):
            yield phrase, f"{weekday} next week"
    for number in range(1, 32):
        day, count = ordinal(str(number)), cardinal(str(number))
        for lead in ("on", *WEEKDAYS):
            yield f"{lead} the {day}", f"the {number}"
        for month in MONTHS:
            day_first = (f"{day} {month}", f"{day} of {month}", f"on the {day} of {month}")
            month_first = (f"{month} {day}", f"{month} the {day}", f"{month} {count}")
            for phrase in (*day_first, *month_first, f"{count} {month}"):
                yield phrase, f"the {number} {month}"


def durations() -> Iterator[tuple[str, str]]:
    """Yield each phrase for a length of time, and its minutes."""
    for minutes in (*range(1, 100), *range(100, 200, 5)):
        counts = [cardinal(str(minutes))]
        if minutes == 100:
            counts += ["a hundred", "hundred"]
        elif minutes > 100:
            counts.append(f"a hundred and {cardinal(str(minutes - 100))}")
        for count in counts:
            for unit in ("minute", "minutes", "min", "mins"):
                yield f"{count} {unit}", str(minutes)
    for hours in range(1, 13):
        count = cardinal(str(hours))
        for unit in ("hour", "hours", "hrs"):
            yield f"{count} {unit}", str(60 * hours)
            yield f"{count} and a half {unit}", str(60 * hours + 30)
        yield f"{count} and a half hours long", str(60 * hours + 30)
    for lead, hours in (("an hour", 1), ("one hour", 1), ("two hours", 2)):
        for minutes in range(5, 60, 5):
            for joint in (" and ", " "):
                yield f"{lead}{joint}{cardinal(str(minutes))} minutes", str(60 * hours + minutes)


def clocks() -> Iterator[tuple[str, str]]:
    """Yield each phrase for a time on the clock, and its value."""
    for hour in range(24):
        said = cardinal(str(hour))
        for minute in range(60):
            minutes = cardinal(f"{minute:02}")
            value = f"{hour}:{minute:02}"
            either = f"{value}?" if 1 <= hour <= 12 else value
            ends = [minutes] if minute else [minutes, "hundred", "oclock", "ish", ""]
            for end in ends:
                if hour < 10 and end:
                    yield f"{cardinal(f'{hour:02}')} {end}", value
                if hour or end:
                    yield f"{said} {end}".strip(), either
            if 1 <= hour <= 12 and minute and minute % 5 == 0:
                yield from ((phrase, either) for phrase in _past_and_to(hour, minute))


def _past_and_to(hour: int, minute: int) -> list[str]:
    if minute == 30:
        return [f"half past {cardinal(str(hour))}", f"half {cardinal(str(hour))}"]
    if minute < 30:
        count, way, near = minute, "past", hour
    else:
        count, way, near = 60 - minute, "to", hour % 12 + 1
    amounts = [cardinal(str(count))]
    if count == 15:
        amounts.append("quarter")
    return [f"{amount} {way} {cardinal(str(near))}" for amount in amounts]
