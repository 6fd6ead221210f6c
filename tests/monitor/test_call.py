"""The `call` command, on the real dialer."""

import os
import subprocess
import termios
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from threading import Thread

import pytest

from tests.calllog.scripts import past_calls, put_through
from tests.monitor.looking import enter, sees, showing
from tests.programs import VOICEDIALER, voicedialer
from tests.soundcard import SoundCard, until
from tests.speaking import spoken
from voicedialer.api import Dialer
from voicedialer.calllog.settings import LogSettings
from voicedialer.cli.commands import call
from voicedialer.settings import load_settings

LEAVE_SCREEN = b"\x1b[?1049l"


@contextmanager
def terminal(*arguments, **environment):
    """The command in a terminal, which it must leave as it found it."""
    ours, theirs = os.openpty()
    modes, output = termios.tcgetattr(theirs), bytearray()

    def read():
        with suppress(OSError):
            while data := os.read(ours, 65536):
                output.extend(data)

    Thread(target=read, daemon=True).start()
    environment = os.environ | {"COLUMNS": "80", "LINES": "24"} | environment
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    process = subprocess.Popen([VOICEDIALER, *arguments], env=environment, **streams)
    try:
        yield process, output, partial(os.write, ours)
        process.wait(120)
        until(lambda: LEAVE_SCREEN in output)
        assert termios.tcgetattr(theirs) == modes
    finally:
        process.kill()
        os.close(theirs)
        os.close(ours)


def test_a_spoken_name_is_shown_and_logged_and_ctrl_c_leaves_all_clean(tmp_path):
    with SoundCard() as card:
        settings = card.environment | {"VOICEDIALER_LOG__FOLDER": str(tmp_path)}
        with terminal(**settings) as (process, output, press):
            until(lambda: b"listening" in output, "the speech model")
            card.say(spoken("Margaret Holloway"))
            until(lambda: b"Margaret Holloway" in output, "the name")
            press(b"\x03")
        assert (process.returncode, card.streams()) == (0, 0)
    assert b"ALSA" not in output
    [logged] = past_calls(LogSettings(folder=tmp_path))
    answered = next(each for each in logged.logged if each.turn.belief)
    assert (answered.spoken, answered.turn.belief[0].name) == (True, "Margaret Holloway")


def test_a_missing_directory_closes_the_screen_with_its_cause():
    with terminal("--typed", "--directory", "nowhere.csv") as (process, output, _):
        until(lambda: b"nowhere.csv" in output.partition(LEAVE_SCREEN)[2])
    assert (process.returncode, b"Traceback" in output) == (1, False)


def test_without_a_terminal_it_is_plain_text():
    result = voicedialer(typed="susan clark\nyes\n")
    assert "\x1b" not in result.stdout
    assert result.stdout.splitlines()[-1] == "Susan Clark · office · (206) 555-0114"


@pytest.mark.parametrize(("dial", "dials"), [(True, True), (True, False), (False, True)])
def test_only_a_transfer_is_dialled_and_only_if_asked_and_allowed(monkeypatch, dial, dials):
    dialled = []
    monkeypatch.setattr(call, "hand_off", dialled.append)
    monkeypatch.setattr(Dialer, "dials", dials)
    transfer = put_through("Ann Lee", "+12145550100")[-1]
    with call.dialer_service(load_settings(), dial, print) as service:
        assert service.conclude(replace(transfer, action="announce")) == ""
        assert "(214) 555-0100" in service.conclude(transfer)
    assert dialled == ["tel:+12145550100"] * (dial and dials)


async def test_a_changed_directory_is_announced_and_used(tmp_path):
    file = tmp_path / "people.csv"
    file.write_text("first_name,last_name,office\nAnn,Lee,+12145550100\nBo,Kerr,+12145550101\n")
    settings = load_settings(directory={"sources": [str(file)]})
    async with showing(partial(call.dialer_service, settings, False)) as (app, pilot):
        await sees(app, "2 listings")
        file.write_text(file.read_text() + "Cyrus,Tagg,+12145550102\n")
        await sees(app, "the directory changed", "3 listings")
        await pilot.press("ctrl+n")
        await enter(pilot, "cyrus tagg")
        await sees(app, "Cyrus Tagg", "turn 2 of 2")
        await enter(pilot, "yes")
        await sees(app, "Cyrus Tagg · office · (214) 555-0102")
