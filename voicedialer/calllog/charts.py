"""A report as five bar charts, which the terminal prints and matplotlib draws."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from voicedialer.calllog.report import LISTED, Report
from voicedialer.errors import VoiceDialerError
from voicedialer.text import printable

MOST_TURNS = 12
"""Longer calls share the last bar."""
REPLY_BAR_MILLISECONDS = 250
REPLY_BARS = 10
LONGEST_LABEL = 30
FORMATS = (".png", ".svg", ".pdf")


@dataclass(frozen=True, slots=True)
class Bar:
    label: str
    count: int
    note: str = ""


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    bars: Sequence[Bar]


def charts(report: Report) -> list[Chart]:
    """The charts of a report that has at least one call."""
    misheard = [
        Bar(each.name, each.misheard, f"of {each.calls}, as: {', '.join(each.heard_as)}")
        for each in report.misheard
    ]
    return [
        Chart(
            f"Calls: {report.outcomes.total():,}, of which {report.completion:.1%} put through",
            [Bar(*each) for each in report.outcomes.most_common()],
        ),
        Chart(
            f"System turns in a call: mean {report.mean_turns:.1f}",
            [
                Bar(f"{turns}{'+' * (turns == MOST_TURNS)}", calls)
                for turns, calls in _histogram(report.turns, 1, MOST_TURNS)
            ],
        ),
        _replies(report),
        Chart("Names most often misheard", misheard),
        Chart(
            "Requests that matched nobody",
            [Bar(*each) for each in report.unmatched.most_common(LISTED)],
        ),
    ]


def draw(report: Report, path: Path) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    if path.suffix.lower() not in FORMATS:
        raise VoiceDialerError(f"the name of a plot must end in one of {', '.join(FORMATS)}")
    figure = Figure(figsize=(14, 8), layout="constrained")
    places = figure.subplot_mosaic("aabbcc;dddeee")
    for axes, chart in zip(places.values(), charts(report), strict=True):
        rows = range(len(chart.bars))
        drawn = axes.barh(rows, [bar.count for bar in chart.bars], color="#3b82c4")
        axes.bar_label(drawn, padding=3)
        labels = [printable(bar.label)[:LONGEST_LABEL] for bar in chart.bars]
        axes.set_yticks(rows, labels, parse_math=False)
        axes.set_ylim(max(len(rows), LISTED // 2) - 0.5, -0.5)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, nbins=5))
        axes.set_title(chart.title, loc="left", fontsize="medium", fontweight="bold")
        axes.spines[["top", "right"]].set_visible(False)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # It is drawn as a box.
        figure.savefig(path)


def _replies(report: Report) -> Chart:
    if not report.reply_milliseconds:
        return Chart("Reply time", [])
    width = REPLY_BAR_MILLISECONDS / 1000
    bars = [
        Bar(f"{bar * width:.2f}" + ("+" if bar == REPLY_BARS else f"-{(bar + 1) * width:.2f}"), n)
        for bar, n in _histogram(report.reply_milliseconds, REPLY_BAR_MILLISECONDS, REPLY_BARS)
    ]
    median, slow = report.reply_seconds(0.5), report.reply_seconds(0.95)
    return Chart(f"Reply time: median {median:.2f} s, 95% {slow:.2f} s", bars)


def _histogram(counts: Counter[int], width: int, last: int) -> list[tuple[int, int]]:
    bars: Counter[int] = Counter()
    for value, count in counts.items():
        bars[min(value // width, last)] += count
    return [(bar, bars[bar]) for bar in range(min(bars), max(bars) + 1)]
