"""Gathers key presses into one caller turn."""

from voicedialer.speech.frames import frames
from voicedialer.turns import Keys

ANSWERS = frozenset("012")
"""Alone, these are the operator, yes and no."""
ANSWER_WAIT = frames(0.8)
"""After one of them, when a short answer is expected."""
FIRST_KEY_WAIT = frames(2.0)
"""After one of them otherwise, when it is more likely to begin an extension or a name."""
NEXT_KEY_WAIT = frames(3.0)
MOST_KEYS = 40


class Keypad:
    def __init__(self) -> None:
        self.pressed = ""
        self._waited = 0

    def press(self, key: str) -> Keys | None:
        self.pressed += key
        self._waited = 0
        return self._take() if key == "#" or len(self.pressed) >= MOST_KEYS else None

    def wait(self, *, short_answer: bool) -> Keys | None:
        """Let one frame pass."""
        self._waited += 1
        lone_wait = ANSWER_WAIT if short_answer else FIRST_KEY_WAIT
        patience = lone_wait if self.pressed in ANSWERS else NEXT_KEY_WAIT
        return self._take() if self._waited >= patience else None

    def _take(self) -> Keys:
        keys, self.pressed = self.pressed, ""
        return Keys(keys if keys in ANSWERS or keys.endswith("#") else f"{keys}#")
