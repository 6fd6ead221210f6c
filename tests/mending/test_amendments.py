import json
import queue
from contextlib import closing
from dataclasses import replace

import pytest
import soundfile
from typer.testing import CliRunner

from tests.calllog.scripts import eventually
from voicedialer.api import Dialer, Heard, load_settings
from voicedialer.calllog.database import Database
from voicedialer.calllog.settings import LogSettings
from voicedialer.cli.commands.mend import app
from voicedialer.directory import watch
from voicedialer.directory.listings import Directory, Listing
from voicedialer.errors import VoiceDialerError
from voicedialer.mending import following as module
from voicedialer.mending import store
from voicedialer.mending.amendments import Change, Identity, find_rows
from voicedialer.mending.following import following, mended

STAFF = """first_name,last_name,city,extension
Siobhan,Kelly,Dallas,4101
John,Smith,Boston,4102
John,Smith,Dallas,4103
Rebecca,Stone,Boston,4104
"""
BOSTON = Listing(
    id="john-smith", first_name="John", last_name="Smith", city="Boston", extension="1"
)
DALLAS = replace(BOSTON, id="john-smith-2", city="Dallas", extension="2")
ANN = Listing(id="7", first_name="Ann", last_name="Lee", city="Boston", extension="3")


@pytest.fixture
def site(tmp_path, monkeypatch):
    (tmp_path / "staff.csv").write_text(STAFF)
    monkeypatch.setenv("VOICEDIALER_DIRECTORY__SOURCES", str(tmp_path / "staff.csv"))
    monkeypatch.setenv("VOICEDIALER_LOG__FOLDER", str(tmp_path / "log"))
    monkeypatch.setattr(module, "POLL_SECONDS", 0.02)
    monkeypatch.setattr(watch, "POLL_SECONDS", 0.02)
    return load_settings()


def mend(*arguments):
    result = CliRunner().invoke(app, ["mend", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def offered(dialer, words):
    return dialer.call().respond(Heard.typed(words)).listing


def test_changes_reach_a_running_dialer_survive_a_reload_and_can_be_undone(site, tmp_path):
    dialer, problems = Dialer(site), []
    with following(site.directory, site.log, dialer.use, problems.append, dialer.directory):
        assert not site.log.home.exists()
        mend("alias", "siobhan kelly", "Vonnie Marchetti")
        mend("hide", "Rebecca Stone")
        eventually(lambda: len(dialer.directory) == 3)
        eventually(lambda: offered(dialer, "Vonnie Marchetti") == "siobhan-kelly")
        (tmp_path / "staff.csv").write_text(STAFF + "Ann,Lee,Boston,4105\n")
        eventually(lambda: offered(dialer, "Ann Lee"))
        assert offered(dialer, "Vonnie Marchetti") == "siobhan-kelly"
        assert "Stone" not in dialer.directory.columns["last_name"]
        mend("undo", 2)
        eventually(lambda: offered(dialer, "Rebecca Stone"))
    assert problems == []
    assert [each["in_force"] for each in json.loads(mend("list", "--json"))] == [True, False]
    assert "Undone" in mend("list")


def test_the_latest_pronunciation_is_the_one_that_is_spoken(site, tmp_path):
    for respelling in ("shiv-awn kelly", "sho-von kelly", "shiv-awn kelly", "shiv-awn kelly"):
        mend("pronunciation", "Siobhan Kelly", respelling)
    assert len(json.loads(mend("list", "--json"))) == 3
    dialer = Dialer(site)
    dialer.use(mended(Directory(dialer.directory.columns, "export"), site.log))
    assert "shivawn kelly" in dialer.call().respond(Heard.typed("Siobhan Kelly")).speech
    mend("say", "Siobhan Kelly", tmp_path / "name.wav")
    assert soundfile.info(tmp_path / "name.wav").duration > 0.5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["hide", "John Smith"], r"john-smith \(Boston\); john-smith-2 \(Dallas\)"),
        (["hide", "Nobody"], "no listing"),
        (["alias", "john-smith", "rebecca STONE"], "name of another listing"),
        (["alias", "john-smith", "a;b"], "one alias at a time"),
        (["reason", "john-smith", " ?"], "at least one letter"),
        (["reason", "john-smith", "a" * 201], "200 characters"),
        (["undo", 10**30], "no change"),
        (["forget", 1], "nothing that was learned"),
    ],
)
def test_a_bad_change_is_refused_with_its_cause(site, arguments, cause):
    with pytest.raises(VoiceDialerError, match=cause):
        mend(*arguments)
    assert mend("list") == "Nothing is changed.\n"


@pytest.mark.parametrize(
    ("person", "later", "row"),
    [
        (BOSTON, [replace(DALLAS, id="john-smith"), replace(BOSTON, id="john-smith-2")], 1),
        (BOSTON, [replace(DALLAS, id="john-smith")], None),
        (BOSTON, [DALLAS, replace(BOSTON, city="Austin")], 1),
        (ANN, [replace(BOSTON, id="7"), replace(ANN, id="8", city="Austin", extension="9")], 1),
        (ANN, [replace(ANN, last_name="Kerr", city="Austin")], 0),
        (ANN, [replace(ANN, id="ann-kerr", last_name="Kerr")], 0),
        (ANN, [replace(ANN, id="8", first_name="Bo", last_name="Kerr")], None),
    ],
)
def test_a_change_follows_its_person_through_a_new_export(person, later, row):
    first = [BOSTON, DALLAS, ANN]
    identity = Identity.of(Directory.of(first), first.index(person))
    assert find_rows(Directory.of(later), [identity]).get(identity) == row


def test_the_last_listing_cannot_be_hidden(settings):
    export = Directory.of([BOSTON, ANN])
    with closing(Database(settings)) as database:
        store.amend(database, export, 0, Change.HIDE, "")
        with pytest.raises(VoiceDialerError, match="last listing"):
            store.amend(database, export, 1, Change.HIDE, "")
    assert mended(export, settings).columns["id"] == ["7"]


def test_someone_stays_hidden_when_a_worker_starts_without_its_database(tmp_path, site):
    log, export = LogSettings(folder=tmp_path / "log"), Directory.of([BOSTON, ANN])
    with closing(Database(log)) as database:
        store.amend(database, export, 1, Change.HIDE, "")
    assert len(mended(export, log)) == 1
    (log.home / "calls.db").write_text("damaged " * 999)
    problems = queue.Queue()
    current = mended(export, log)
    assert len(current) == 1
    with following(site.directory, log, lambda directory: None, problems.put, current):
        assert "seen before" in problems.get(timeout=120)
