"""The operator's screens: every worker's calls, and any one of them turn by turn."""

from collections import Counter
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.screen import Screen
from textual.widgets import DataTable, Footer, Input, Label

from voicedialer.calllog.entries import LIVE
from voicedialer.calllog.reader import Summary
from voicedialer.calllog.report import COMPLETED
from voicedialer.monitor import printouts
from voicedialer.monitor.figures import LONGEST_TEXT, QUIET, SYSTEM, plain
from voicedialer.monitor.turn_view import TurnScreen
from voicedialer.monitor.watcher import Sighting, Watcher
from voicedialer.monitor.window import Caption, show_captions

LOOK_SECONDS = 0.1
FIXED_WIDTHS = {"Started": 16, "Outcome": 11, "Turns": 5, "Time": 5}
WORKER_FROM_WIDTH = 110
"""Narrower screens leave the worker to the call's own page."""


class Calls(DataTable[Text], can_focus=False):
    def __init__(self) -> None:
        super().__init__(cursor_type="row", cursor_foreground_priority="renderable")
        self._calls: list[Summary] = []
        self._drawn: dict[str, dict[str, Text]] = {}

    @property
    def chosen(self) -> str | None:
        return self._calls[self.cursor_row].id if self._calls else None

    def show(self, calls: list[Summary]) -> None:
        """The cursor stays on its call as others come and go, unless it is at the top."""
        rows = {call.id: self._cells(call) for call in calls}
        if list(rows) == list(self._drawn):
            for call, row in rows.items():
                for name, cell in row.items():
                    if cell != self._drawn[call][name]:
                        self.update_cell(call, name, cell)
        else:
            self._rebuild(rows)
        self._calls, self._drawn = calls, rows

    def on_resize(self) -> None:
        self._drawn = {}
        self.show(self._calls)

    def _cells(self, call: Summary) -> dict[str, Text]:
        worker = (
            {"Worker": plain(call.worker, QUIET)} if self.size.width >= WORKER_FROM_WIDTH else {}
        )
        return printouts.cells(call) | worker

    def _rebuild(self, rows: dict[str, dict[str, Text]]) -> None:
        kept, scrolled = self.chosen if self.cursor_row else None, self.scroll_y
        self.clear(columns=True)
        names = list(next(iter(rows.values()), {}))
        spare = self.size.width - sum(FIXED_WIDTHS.values()) - 2 * len(names) - 1
        for name in names:
            share = max(1, spare // (len(names) - len(FIXED_WIDTHS)))
            self.add_column(name, width=FIXED_WIDTHS.get(name, share), key=name)
        for call, row in rows.items():
            self.add_row(*row.values(), key=call)
        self.scroll_y = self.scroll_target_y = scrolled
        if kept in rows:
            self.move_cursor(row=self.get_row_index(kept))


class Overview(Screen[None]):
    BINDINGS: ClassVar = [
        Binding("up", "move(-1)", "Choose", key_display="↑↓", priority=True),
        Binding("down", "move(1)", show=False, priority=True),
        Binding("pageup", "move(-20)", show=False, priority=True),
        Binding("pagedown", "move(20)", show=False, priority=True),
        Binding("enter", "open", "Open", priority=True),
        Binding("escape", "clear", "Clear search"),
    ]

    def __init__(self, watcher: Watcher) -> None:
        super().__init__()
        self._watcher = watcher
        self._shown: Sighting = watcher.latest
        self._calls = Calls()
        hint = "Search by caller, name, number or outcome"
        self._search = Input(placeholder=hint, compact=True, max_length=LONGEST_TEXT)

    def compose(self) -> ComposeResult:
        yield Horizontal(Caption(id="title"), Caption(id="state"), id="top")
        yield Horizontal(Label("/"), self._search, id="entry")
        yield self._calls
        yield Caption(id="notices")
        yield Footer()

    def on_mount(self) -> None:
        self._search.focus()
        self._watcher.start()
        self.set_interval(LOOK_SECONDS, self._look)

    def on_unmount(self) -> None:
        self._watcher.stop()

    def on_screen_resume(self) -> None:
        self._watcher.follow(None)

    def on_input_changed(self, event: Input.Changed) -> None:
        self._watcher.search(event.value)
        self._calls.move_cursor(row=0)

    def on_data_table_row_selected(self) -> None:
        self.action_open()

    def action_move(self, rows: int) -> None:
        self._calls.move_cursor(row=max(0, self._calls.cursor_row + rows))

    def action_clear(self) -> None:
        self._search.clear()

    def action_open(self) -> None:
        if call := self._calls.chosen:
            self._watcher.follow(call)
            self.app.push_screen(CallPage(self._watcher, call))

    def _look(self) -> None:
        sighting = self._watcher.latest
        if sighting is self._shown or not self.is_current:
            return
        self._shown = sighting
        self._calls.show(sighting.calls)
        live = sum(call.live for call in sighting.calls)
        nothing = "" if sighting.calls else "No logged call matches."
        show_captions(
            self,
            title=Text.assemble(("monitor", f"bold {SYSTEM}"), "  ", _totals(sighting.today)),
            state=Text(f" ● {live} live", "bold yellow" if live else QUIET),
            notices=plain(sighting.problem or nothing),
        )


class CallPage(TurnScreen):
    BINDINGS: ClassVar = [Binding("escape", "app.pop_screen", "All calls")]

    def __init__(self, watcher: Watcher, call: str) -> None:
        super().__init__()
        self._watcher = watcher
        self._call = call

    def compose(self) -> ComposeResult:
        yield Horizontal(Caption(id="title"), Caption(id="state"), id="top")
        yield self.view
        yield Caption(id="notices")
        yield Footer()

    def on_mount(self) -> None:
        self.set_interval(LOOK_SECONDS, self._look)

    def _look(self) -> None:
        sighting = self._watcher.latest
        show_captions(self, notices=plain(sighting.problem))
        if (call := sighting.opened) and call.summary.id == self._call:
            self.view.show(call.turns)
            reply = call.logged[self.view.position].reply_seconds if call.logged else None
            state = Text("" if reply is None else f" replied in {reply:.2f} s")
            show_captions(self, title=printouts.heading(call.summary), state=state)


def _totals(today: Counter[str]) -> Text:
    over = today.total() - today[LIVE]
    share = f" ({today[COMPLETED] / over:.0%})" if over else ""
    others = [f"{n:,} {name}" for name, n in today.most_common() if name not in (LIVE, COMPLETED)]
    return Text.assemble(
        f"Calls today: {today.total():,} · {today[COMPLETED]:,} put through{share}",
        plain("".join(f" · {each}" for each in others), QUIET),
    )
