"""What the system says: the [prompts] table of a grammar file."""

from voicedialer.language import grammar
from voicedialer.text import printable


class Prompts:
    def __init__(self, name: str) -> None:
        self._templates: dict[str, str] = grammar.load(name)["prompts"]

    def __contains__(self, key: str) -> bool:
        return key in self._templates

    def say(self, key: str, /, **values: str) -> str:
        """The values are inserted as they are: braces in a name stay braces."""
        return printable(self._templates[key].format(**values))

    def fixed(self) -> list[str]:
        """The prompts that have nothing to fill in, which a voice can prepare ahead."""
        return [template for template in self._templates.values() if "{" not in template]
