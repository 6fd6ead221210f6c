"""Silence is consent only when it has been earned. Otherwise a question says what differs."""

import pytest

from tests.dialer.calls import agreeing, company, sample, say, talk
from voicedialer.api import Heard, Hypothesis


def goes_through_on_silence(*turns, dialer=None):
    call = (dialer or sample()).call()
    say(call, *turns)
    while not call.turn.done:
        say(call, "")
    return call.turn.action == "transfer"


@pytest.mark.parametrize(
    "words",
    ["Susan Clark", "could I speak to Susan Clark please", "Clark, Susan", "Sue Clark",
     "Bob Miller", "Peggy Holloway",
     "Susan Clark in Seattle", "Susan Clark from Research at the office", "Anita Kapoor",
     "reception", "extension four one one four", "4114#"],
)  # fmt: skip
def test_a_plain_request_for_a_listed_name_goes_through(words):
    assert talk(words).silence_is_consent
    assert goes_through_on_silence(words)


@pytest.mark.parametrize(
    "words",
    ["Kevin Brooks said he'd be late", "Susan Clark cancel", "anyone but Susan Clark",
     "bad reception", "don't call Susan Clark", "Susan Clark no", "no Susan Clark",
     "hi it's Susan Clark", "it's Susan Clark", "Susan Clark's assistant",
     "Susan Clark Omar Haddad", "Susan Clark in", "Clark", "front"],
)  # fmt: skip
def test_words_that_are_left_over_get_a_question(words):
    turn = talk(words)
    assert not turn.done
    assert not goes_through_on_silence(words)


@pytest.mark.parametrize(
    ("turns", "remark"),
    [
        (["Susan Clark in Dallas"], "Susan Clark is in Seattle. Is that right?"),
        (["Susan Clark in Paris"], "Susan Clark is in Seattle"),
        (["Susan Clark", "yes, in Dallas"], "Susan Clark is in Seattle"),
        (["Susan Clark from Legal"], "Susan Clark works in Research"),
        (["Laura Bennett the recruiter"], "Laura Bennett is listed as Accountant"),
        (["Kevin Brooks at home"], "I can call Kevin Brooks, on the mobile"),
        (["Kevin Brooks", "yes, at the office"], "I can call Kevin Brooks, on the mobile"),
        (["Susan Clarkson"], "The closest name that I have is Susan Clark"),
    ],
)
def test_the_question_says_what_differs(turns, remark):
    turn = talk(*turns)
    assert turn.action == "confirm"
    assert remark in turn.prompt
    assert not goes_through_on_silence(*turns)
    assert agreeing(*turns).action == "transfer"


@pytest.mark.parametrize(
    ("said", "listed"),
    [
        ("Tom Baker", "Tom|Becker"),
        ("Rebecca Stone", "Rebecca|Stoner"),
        ("Joan Hale", "John|Hale"),
        ("Helen Marsh", "Ellen|Marsh"),
        ("Ian Hale", "John|Hale"),
        ("Carla Hale", "Karla|Hale"),
        ("Gary Hale", "Gareth|Hale"),
        ("Jonathan Hale", "John|Hale"),
        ("Mary Hale", "Marilyn|Hale"),
    ],
)
def test_another_name_is_never_put_through_on_silence(said, listed):
    dialer = company(listed, "Maria|Garcia")
    assert not goes_through_on_silence(said, dialer=dialer)
    assert not goes_through_on_silence([said, listed.replace("|", " ")], dialer=dialer)


@pytest.mark.parametrize(
    ("unbiased", "action"), [("susan clark", "announce"), ("suzy park", "confirm")]
)
def test_a_name_that_only_the_directory_suggested_needs_a_yes(unbiased, action):
    heard = Heard((Hypothesis("susan clark"),), "moonshine", unbiased)
    assert sample().call().respond(heard).action == action


def test_a_learned_name_leads_to_a_question_and_never_takes_a_listed_one():
    dialer = company(("Caoimhe|Doyle", {"learned_names": "quiver dial;ann lee"}), "Ann|Lee")
    turn = talk(["quiver dial"], dialer=dialer)
    assert (turn.action, turn.listing) == ("confirm", "0")
    assert talk("Ann Lee", dialer=dialer).belief[0].p > 0.99
    assert talk("Ann Lee", dialer=dialer).listing == "1"


def test_a_no_operator_ending_is_one_rule_like_the_others():
    turn = say(sample().call(operator=False), "operator")
    assert turn.action == "goodbye"
    assert list(turn.allowed) == ["goodbye"]
    assert turn.ruled_out["operator"] == "This line has no operator"
    assert "goodbye" not in turn.ruled_out
