import pytest

from tests.dialer.calls import company, sample, say, talk
from voicedialer.api import Dialer, Heard, Hypothesis, load_settings

PROMPTS = [
    [], ["Susan Clark"], ["Clark"], ["John Smith"], ["Alice Johnson"], ["let me spell it"],
    ["hold on"], ["what's Susan Clark's extension"],
]  # fmt: skip


@pytest.mark.parametrize("before", PROMPTS)
@pytest.mark.parametrize(
    "words", ["My husband is not breathing", "no, I'm having chest pain", "emergency", "911#"]
)
def test_an_emergency_is_answered_at_any_prompt(before, words):
    turn = talk(*before, words)
    assert (turn.action, turn.done, turn.handover) == ("emergency", True, "emergency")
    assert "dial 911" in turn.prompt
    assert turn.number is None


@pytest.mark.parametrize(
    "words",
    ["the kitchen is on fire", "there's a man with a knife in the lobby", "I want to end my life",
     "Susan Clark has collapsed and won't wake up", "nine one one", "call an ambulance",
     "I need a doctor"],
)  # fmt: skip
def test_each_kind_of_emergency(words):
    assert talk(words).action == "emergency"


@pytest.mark.parametrize(("score", "is_emergency"), [(-2.8, True), (-7.0, False)])
def test_an_emergency_need_not_lead_the_list(score, is_emergency):
    hypotheses = (Hypothesis("its anna margency", -2.0), Hypothesis("its an emergency", score))
    turn = sample().call().respond(Heard(hypotheses, "moonshine"))
    assert (turn.action == "emergency") is is_emergency


@pytest.mark.parametrize(
    "words",
    ["my emergency contact", "the fire drill", "it's not an emergency I just need Susan Clark",
     "I'm dying to speak to Omar Haddad", "my laptop died"],
)  # fmt: skip
def test_what_only_sounds_like_one(words):
    assert talk(words).action != "emergency"


def test_a_listing_s_name_does_not_hide_an_emergency():
    dialer = company(
        ("|Radiology", {"aliases": "imaging"}), "|Stroke Unit", "|Emergency Department"
    )
    assert talk("I'm having chest pain", dialer=dialer).action == "emergency"
    assert talk("emergency", dialer=dialer).action == "emergency"
    assert talk("the emergency department", dialer=dialer).listing == "2"


def test_a_site_has_its_own_number_phrases_and_advice():
    british = Dialer(load_settings(directory={"region": "GB"}))
    assert "dial 999" in talk("112#", dialer=british).prompt
    own = {
        "phrases": ["Code Blue"],
        "number": "2222",
        "advice": "Ring {number} for the crash team.",
    }
    turn = talk("we have a code blue on ward 4", dialer=Dialer(load_settings(emergency=own)))
    assert turn.prompt.startswith("Ring 2222 for the crash team.")
    assert "2 2 2 2" in turn.speech


def test_an_extension_is_not_taken_for_another_country_s_number():
    dialer = company(("Ann|Lee", {"extension": "112"}), ("Bo|Ng", {"extension": "911"}))
    assert talk("112#", dialer=dialer).listing == "0"
    assert talk("911#", dialer=dialer).action == "emergency"


def test_with_nobody_to_take_it_the_advice_is_given_twice_and_nothing_is_promised():
    turn = say(sample().call(operator=False), "I need an ambulance")
    assert turn.prompt.count("dial 911") == 2
    assert "stay on the line" not in turn.prompt
    assert "Goodbye" not in turn.prompt


def test_an_emergency_is_heard_after_a_failed_transfer_and_survives_another():
    call = sample().call()
    say(call, "Susan Clark", "yes")
    call.transfer_failed("busy")
    assert say(call, "please she's not breathing").action == "emergency"
    assert "dial 911" in call.transfer_failed("unanswered").prompt


def test_a_manager_without_rules_still_answers_an_emergency():
    assert talk("fire", dialer=sample("pomdp")).action == "emergency"
