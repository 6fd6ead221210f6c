"""Made-up requests about a real schedule, each with the programmes that would be right.

The answers are worked out here from the schedule alone, with none of the guide's search.
"""

import re
from collections import defaultdict
from datetime import datetime, timedelta
from random import Random
from typing import NamedTuple

# Only the development phrasings may be looked at while the grammar or its costs are changed.
PHRASINGS = {
    "development": {
        "now": [
            "what's on {channel}",
            "what is on {channel} right now",
            "{channel} now please",
            "what are they showing on {channel} at the moment",
            "tell me what {channel} has on now",
            "which programme is currently on {channel}",
            "I'd like to know what's playing on {channel}",
        ],
        "next": [
            "what's on next on {channel}",
            "what's coming up on {channel}",
            "what comes on next on {channel}",
            "what's the next programme on {channel}",
            "what does {channel} have next",
        ],
        "time": [
            "what's on {channel} {time}",
            "{time} on {channel}",
            "what's on {time} on {channel}",
            "what will {channel} be showing {time}",
            "could you check {channel} {time} for me",
            "what can I watch on {channel} {time}",
            "{time} what's on {channel}",
        ],
        "title": [
            "when is {title} on",
            "what time is {title}",
            "find {title}",
            "{title}",
            "when can I catch {title}",
            "what time does {title} start",
            "I want to watch {title}",
            "do you know when {title} is on",
            "which channel shows {title}",
            "I'm looking for {title}",
        ],
        "both": [
            "when is {title} on {channel}",
            "is {title} on {channel}",
            "when does {channel} show {title}",
            "I'm after {title} on {channel}",
        ],
        "about": [
            "what is {title} about",
            "tell me about {title}",
            "what happens in {title}",
            "give me a summary of {title}",
        ],
    },
    "held-out": {
        "now": [
            "what's {channel} showing right now",
            "can you tell me what's on {channel} at the moment",
            "if I switch to {channel} now what will I see",
            "which show is on {channel} just now",
        ],
        "next": [
            "what's up next on {channel}",
            "tell me the next show on {channel}",
            "what is {channel} showing next",
        ],
        "time": [
            "what's scheduled for {channel} {time}",
            "is there anything on {channel} {time}",
            "on {channel} what's on {time}",
            "what have they got on {channel} {time}",
        ],
        "title": [
            "when are they showing {title}",
            "any idea when {title} is on",
            "what time's {title} on",
            "where can I watch {title}",
            "look for {title} please",
            "is {title} on any time soon",
        ],
        "both": ["what time is {title} on {channel}", "does {channel} have {title}"],
        "about": ["what's the story of {title}", "can you describe {title} for me"],
    },
}
HOURS = "twelve one two three four five six seven eight nine ten eleven".split()  # noqa: SIM905
MISSPELT = 0.2
"""The share of typed titles, of those with eight letters or more, that lose or swap a letter."""


class Case(NamedTuple):
    kind: str
    text: str
    now: datetime
    right: set[tuple[str, str, datetime]]
    """The title, channel and start of each programme that may come first."""


def said_title(title):
    return re.sub(r"^New: *| \(\d{4}\)$|[ :]*\.{2,}$", "", title)


def said_channel(name):
    return re.sub(
        r" ?\+1", " plus one", re.sub(r" (UK|HD)\b", "", re.sub("! ?", " ", name))
    ).strip()


def said_time(moment, now, rng):
    hour, half = moment.hour % 12, moment.minute == 30
    if rng.random() < 0.5:
        clock = f"{hour or 12}{':30' * half} {'am' if moment.hour < 12 else 'pm'}"
        return f"at {clock}" + " tomorrow" * (moment.date() > now.date())
    clock = rng.choice(["half past {}", "{} thirty"] if half else ["{}", "{} o'clock"])
    part = "morning" if moment.hour < 12 else "afternoon" if moment.hour < 18 else "evening"
    today = "tonight" if part == "evening" else f"this {part}"
    day = f"tomorrow {part}" if moment.date() > now.date() else today
    return f"at {clock.format(HOURS[hour])} {day}"


def misspelt(title, rng):
    letters = [n for n in range(1, len(title) - 1) if title[n : n + 2].isalpha()]
    if len(title) < 8 or not letters or rng.random() > MISSPELT:
        return title
    n = rng.choice(letters)
    return title[:n] + title[n + 1] + rng.choice(["", title[n]]) + title[n + 2 :]


def cases(schedule, phrasings, count, seed, typed):
    """Each title and channel is as likely as any other, so rare and foreign ones count in full."""
    rng = Random(f"{phrasings} {seed}")
    by_channel, by_title = defaultdict(list), defaultdict(list)
    for programme in sorted(schedule.programmes, key=lambda p: p.start):
        by_channel[programme.channel].append(programme)
        by_title[said_title(programme.title).lower()].append(programme)
    second_day = min(p.start for p in schedule.programmes).replace(hour=0, minute=0) + timedelta(1)
    templates = [(kind, t) for kind, some in PHRASINGS[phrasings].items() for t in some]
    made = []
    while len(made) < count:
        kind, template = rng.choice(templates)
        now = second_day + timedelta(minutes=rng.randrange(7 * 60, 20 * 60))
        moment = second_day + timedelta(days=rng.randrange(2), minutes=30 * rng.randrange(14, 48))
        if kind in ("now", "next", "time"):
            lineup = by_channel[rng.choice(sorted(by_channel))]
            at = moment if kind == "time" else now
            right = [p for p in lineup if p.start <= at < p.stop and at >= now]
            right = [p for p in lineup if p.start > now][:1] if kind == "next" else right
        else:
            coming = [p for p in by_title[rng.choice(sorted(by_title))] if p.stop > now]
            if coming and kind == "both":
                channel = rng.choice(coming).channel
                coming = [p for p in coming if p.channel == channel]
            right = [p for p in coming if p.start <= max(coming[0].start, now)]
        if right:
            title = said_title(right[0].title)
            text = template.format(
                title=misspelt(title, rng).lower() if typed else title,
                channel=said_channel(right[0].channel),
                time=said_time(moment, now, rng),
            )
            made.append(Case(kind, text, now, {(p.title, p.channel, p.start) for p in right}))
    return made
