import pytest

from voicedialer.channels.handoff import hand_off
from voicedialer.errors import VoiceDialerError


@pytest.fixture
def opener(tmp_path, monkeypatch):
    """Installs a script as the only opener there is."""
    monkeypatch.setenv("PATH", str(tmp_path))

    def install(script):
        for name in ("xdg-open", "open"):
            (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
            (tmp_path / name).chmod(0o700)

    return install


def test_the_link_reaches_the_opener_whole(opener, tmp_path):
    opener(f'echo "$#" "$1" > {tmp_path}/opened')
    hand_off("tel:+12145550100;ext=12")
    assert (tmp_path / "opened").read_text() == "1 tel:+12145550100;ext=12\n"


@pytest.mark.parametrize("script", [None, "exit 3"])
def test_a_missing_handler_is_named(opener, script):
    if script:
        opener(script)
    with pytest.raises(VoiceDialerError, match="no program opens tel: links"):
        hand_off("tel:+12145550100")


@pytest.mark.parametrize("link", ["notes.txt", "--help", "tel:1 2"])
def test_nothing_else_is_opened(opener, link):
    with pytest.raises(VoiceDialerError, match="not a tel: or sip: address"):
        hand_off(link)
