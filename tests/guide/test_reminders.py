from datetime import timedelta

import icalendar
import pytest

from tests.guide.viewing import THURSDAY, call, first, say
from voicedialer.errors import VoiceDialerError
from voicedialer.guide.calendar import Calendar

DENTIST = """BEGIN:VCALENDAR
VERSION:2.0
BEGIN:VEVENT
UID:dentist
SUMMARY:Dentist
DTSTART:20260306T090000Z
END:VEVENT
END:VCALENDAR
"""


@pytest.fixture
def file(tmp_path):
    return tmp_path / "reminders.ics"


def events(file):
    return icalendar.Calendar.from_ical(file.read_bytes()).walk("VEVENT")


def titles(file):
    return [event["summary"] for event in events(file)]


def test_reminders_outlast_the_call_as_icalendar(file):
    say(call(Calendar(file)), "remind me about law and order", "when is QI on", "remind me")
    event = events(file)[0]
    assert (event["summary"], event["location"]) == ("New: Law & Order", "BBC1 HD")
    assert event.decoded("dtstart") == THURSDAY + timedelta(hours=21)
    assert event.walk("VALARM")
    later = call(Calendar(file))
    assert "You have 2 reminders" in say(later, "what are my reminders").prompt
    assert "already" in say(later, "set a reminder for QI").prompt
    assert str(file) in say(later, "export my reminders").prompt
    say(later, "cancel the QI reminder")
    assert titles(file) == ["New: Law & Order"]
    assert say(later, "cancel all my reminders").action == "confirm"
    say(later, "no", "never mind")
    assert titles(file) == ["New: Law & Order"]
    say(later, "delete my reminders", "yes please")
    assert titles(file) == []


def test_a_programme_that_has_begun_gets_its_next_showing():
    assert first(say(call(), "remind me about the one show")) == "The One Show, BBC1 HD, Fri 19:00"


def test_nothing_is_set_or_cancelled_on_a_guess(file):
    viewer = call(Calendar(file))
    assert "say: remind me" in say(viewer, "remind me about QI on channel five").prompt
    assert not file.exists()
    say(viewer, "remind me", "remind me about Friends", "list my reminders")
    assert say(viewer, "cancel that").prompt == "Which programme?"
    assert "no reminder for that" in say(viewer, "Newsnight").prompt
    assert "no reminder for that" in say(viewer, "cancel my reminders for Zorblax").prompt
    say(viewer, "cancel all my reminders for tomorrow")
    assert titles(file) == ["QI"]


def test_other_events_and_other_calls_are_left_alone(file):
    file.write_text(DENTIST)
    one, other = call(Calendar(file)), call(Calendar(file))
    say(one, "remind me about QI")
    say(other, "remind me about Friends", "cancel that", "remind me about Newsnight")
    assert titles(file) == ["Dentist", "QI", "Newsnight"]


def test_what_an_abandoned_fork_wrote_is_undone(file):
    viewer = call(Calendar(file))
    say(viewer, "remind me about QI", "remind me about Friends")
    say(viewer.fork(), "cancel that")
    say(viewer.fork(), "cancel my reminders for QI")
    assert titles(file) == ["Friends"]


def test_a_reminder_that_cannot_be_kept_is_not_promised(tmp_path):
    (tmp_path / "file").touch()
    viewer = call(Calendar(tmp_path / "file" / "reminders.ics"))
    with pytest.raises(VoiceDialerError, match="can't write the reminders"):
        say(viewer, "remind me about QI")
    assert "no reminders" in say(viewer, "list my reminders").prompt


def test_a_file_that_is_no_calendar_is_refused(file):
    file.write_text("shopping list")
    with pytest.raises(VoiceDialerError, match="can't read the reminders"):
        Calendar(file)
