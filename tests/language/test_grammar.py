import pytest

from voicedialer.errors import VoiceDialerError
from voicedialer.language.grammar import expand


def test_choices_may_be_optional_and_nested():
    assert expand("(Can|could) I speak [to]") == [
        "can i speak to", "can i speak", "could i speak to", "could i speak",
    ]  # fmt: skip
    assert expand("(ring [me]|(call|dial) back)") == ["ring me", "ring", "call back", "dial back"]


def test_alternatives_that_each_have_an_option_add_and_do_not_multiply():
    template = "|".join(f"word{n} [please]" for n in range(40))
    assert len(expand(f"({template})")) == 80


def test_an_open_bracket_is_refused():
    with pytest.raises(VoiceDialerError, match="never closed"):
        expand("(switch|turn over to")
