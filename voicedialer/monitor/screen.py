"""The main screen: speak or type to a dialog, and watch it think."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.events import Print
from textual.widgets import Footer, Input, Label

from voicedialer.monitor.figures import LONGEST_TEXT, QUIET, SYSTEM, plain
from voicedialer.monitor.line import Line
from voicedialer.monitor.turn_view import TurnScreen
from voicedialer.monitor.window import Caption, run_window, show_captions

LOOK_SECONDS = 0.05
_METER = "▁▂▂▃▄▄▅▆▇█"


def show_screen(title: str, line: Line) -> None:
    """Run until the user quits. An error that stops the line is raised once the screen is gone."""
    try:
        run_window(lambda: CallScreen(title, line))
    finally:
        line.close()
    if line.failure:
        raise line.failure


class CallScreen(TurnScreen):
    BINDINGS: ClassVar = [Binding("ctrl+n", "new_call", "New call", priority=True)]

    def __init__(self, title: str, line: Line) -> None:
        super().__init__()
        self._heading = title
        self._line = line
        self._progress = ""
        self._input = Input(compact=True, max_length=LONGEST_TEXT, select_on_focus=False)

    def compose(self) -> ComposeResult:
        yield Horizontal(Caption(id="title"), Caption(id="state"), id="top")
        yield self.view
        yield Caption(id="notices")
        yield Caption(id="conclusion")
        yield Horizontal(Label("»"), self._input, id="entry")
        yield Footer()

    def on_mount(self) -> None:
        self._input.focus()
        self.begin_capture_print()
        self._look()
        self.set_interval(LOOK_SECONDS, self._look)
        self.call_after_refresh(self._line.open)  # Loading would hold up the first frame.

    def on_print(self, event: Print) -> None:
        """The first run fetches the speech model, whose progress bar has nowhere else to go."""
        if "%" in event.text:
            self._progress = "fetching the model: " + event.text.rpartition(": ")[2].strip()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self._input.clear()
        self._line.dismiss()
        self._line.enter(event.value)
        self.view.select(len(self.view.turns))

    def action_new_call(self) -> None:
        self._line.dismiss()
        self._line.start_over()

    def _look(self) -> None:
        line = self._line
        if line.failure:
            self.app.exit()
        if self._input.value:
            line.hold()  # A half-typed "no" must not pass for the silence that is consent.
        self.view.show(line.turns)
        progress = [self._progress] if line.loading_model and self._progress else []
        show_captions(
            self,
            title=Text.assemble((self._heading, f"bold {SYSTEM}"), plain(f"  {line.about}", QUIET)),
            state=self._state(),
            notices=Text("\n").join(map(plain, [*line.notices, *progress])),
            conclusion=plain(line.conclusion or ""),
        )
        self._input.placeholder = self._hint()

    def _state(self) -> Text:
        line = self._line
        if line.conclusion is not None:
            return Text("call ended", QUIET)
        if line.loading_model:
            return Text("loading the speech model…", "yellow")
        if not line.hears:
            return Text("typed words only", QUIET) if line.turns else Text("loading…", "yellow")
        lit = round(line.level * len(_METER))
        return Text.assemble("listening ", (_METER[:lit], "green"), (_METER[lit:], "bright_black"))

    def _hint(self) -> str:
        line = self._line
        if line.conclusion is not None:
            return "Press Enter for a new call, or type its first words"
        if line.turns and line.turns[-1].action == "announce":
            return "Press Enter to go ahead, or type no"
        return f"{'Speak, or type' if line.hears else 'Type'} words, or keypad digits and #"
