"""The controller: business rules that nominate actions. A policy picks only among those."""

from collections.abc import Callable
from typing import NamedTuple

from voicedialer.dialer.situation import MOST_TURNS, Situation
from voicedialer.dialer.state import OFFERS

NAMING = ("ask_name", "spell")
SPLITTING = ("ask_location", "ask_department")
QUESTIONS = (*NAMING, *SPLITTING, "ask_phone", *OFFERS)
ENDINGS = ("transfer", "no_number", "not_listed", "operator", "goodbye")
ACTIONS = (*QUESTIONS, *ENDINGS)
GIVING_UP = ("not_listed", "operator")
ABOUT_A_LISTING = ("ask_phone", *OFFERS, "transfer", "no_number")

WORTH_OFFERING = 0.02
LIKELY = 0.8
WORTH_STAYING = 0.2
SURE = 0.9
CERTAIN = 0.97
SURE_OF_PHONE = 0.98
WORTH_ASKING = 0.04
PLACE_PREFERENCE = 1.1
"""Callers know a colleague's place more often than the department, so it wins a near tie."""


class Rule(NamedTuple):
    text: str
    actions: tuple[str, ...]
    applies: Callable[[Situation], object]


def _can_split(s: Situation) -> bool:
    return any(s.gains[q] >= WORTH_ASKING and not s.asked.get(q) for q in SPLITTING)


def _is_weaker(s: Situation, question: str, other: str) -> bool:
    gains = s.gains | {"ask_location": PLACE_PREFERENCE * s.gains["ask_location"]}
    return gains[other] > gains[question] and not s.asked.get(other)


def _asked_enough(question: str) -> Callable[[Situation], object]:
    return lambda s: s.asked.get(question, 0) >= 2 or question in s.unknown


# fmt: off
DEMANDS = (
    # The first of these that applies leaves only its action.
    Rule("A caller can always reach the operator", ("operator",), lambda s: s.kind == "operator"),
    Rule("A caller can always cancel", ("goodbye",), lambda s: s.kind == "cancel"),
    Rule("Three silences go to the operator", ("operator",), lambda s: s.silences >= 3),
    Rule("Every call ends", ("operator",), lambda s: s.turns >= MOST_TURNS),
    Rule("A call begins by asking the name", ("ask_name",), lambda s: not s.last),
    Rule("A caller may spell", ("spell",), lambda s: s.kind == "spell"),
    Rule("Namesakes whom nothing tells apart go to the operator", ("operator",),
         lambda s: s.has_twin and s.p_twins >= LIKELY),
)

BANS = (
    Rule("No listing has been heard of", (*ABOUT_A_LISTING, *SPLITTING), lambda s: not s.p),
    Rule("The leader is too unlikely to offer", ABOUT_A_LISTING, lambda s: s.p < WORTH_OFFERING),
    Rule("Nothing tells the leader from a namesake", ABOUT_A_LISTING, lambda s: s.has_twin),
    Rule("Namesakes are settled by a question", (*ABOUT_A_LISTING, *NAMING),
         lambda s: s.p_name >= LIKELY and s.p < LIKELY * s.p_name and _can_split(s)),
    Rule("The caller has refused enough listings", QUESTIONS,
         lambda s: s.refusals >= s.site.max_offers and not s.consent),

    Rule("Transfer only with the caller's consent", ("transfer",), lambda s: not s.consent),
    Rule("Transfer only when sure", ("transfer",), lambda s: s.p < SURE),
    Rule("The listing has no number", ("transfer", "announce"), lambda s: not s.phones),
    Rule("Never guess the phone", ("announce",), lambda s: not s.phone_known),
    Rule("Never guess the phone", ("transfer",),
         lambda s: s.p_phone < SURE_OF_PHONE and not s.phone_agreed),
    Rule("This site asks for an explicit yes", ("announce",), lambda s: s.site.explicit_yes),
    Rule("Announce only a likely callee", ("announce",), lambda s: s.p < LIKELY),
    Rule("One spoken word may be a noise, and needs a yes", ("announce",), lambda s: s.is_scant),
    Rule("Speech that is not a yes stops an announced transfer", ("announce",),
         lambda s: s.interrupted),
    Rule("Another phone than the one asked for needs a yes", ("announce",),
         lambda s: s.lacks_wanted_phone),
    Rule("Offer one listing four times at most", OFFERS, lambda s: s.offered >= 4),
    Rule("The name is clear", NAMING, lambda s: s.p_name >= SURE),
    Rule("Of two likely listings, one is offered first", NAMING,
         lambda s: s.p + s.p_runner_up >= CERTAIN and not s.offered and not s.has_twin),
    Rule("The callee is clear", SPLITTING, lambda s: s.p >= SURE),
    Rule("The caller has agreed", (*OFFERS, "ask_phone", "operator"),
         lambda s: s.consent and s.p >= SURE and (s.phone_agreed or len(s.phones) < 2)),
    Rule("The listing has a number", ("no_number",), lambda s: s.phones),
    Rule("Say that there is no number only when sure", ("no_number",), lambda s: s.p < SURE),

    Rule("There is no choice of phone", ("ask_phone",), lambda s: len(s.phones) < 2),
    Rule("The phone is known", ("ask_phone",), lambda s: s.p_phone >= SURE_OF_PHONE),
    Rule("Ask the phone twice at most", ("ask_phone",),
         lambda s: s.asked.get("ask_phone", 0) >= 2),
    Rule("The place would settle nothing", ("ask_location",),
         lambda s: s.gains["ask_location"] < WORTH_ASKING),
    Rule("The department would settle nothing", ("ask_department",),
         lambda s: s.gains["ask_department"] < WORTH_ASKING),
    Rule("The department splits them better", ("ask_location",),
         lambda s: _is_weaker(s, "ask_location", "ask_department")),
    Rule("The place splits them better", ("ask_department",),
         lambda s: _is_weaker(s, "ask_department", "ask_location")),
    *(Rule("That has been asked enough", (q,), _asked_enough(q)) for q in (*SPLITTING, "spell")),
    Rule("The name has been tried enough", NAMING, lambda s: s.tries >= s.site.max_tries),

    Rule("Ask for the spelling before giving up", GIVING_UP,
         lambda s: not (s.spellings or s.asked.get("spell")) and s.tries < s.site.max_tries),
    Rule("The caller asked again for a refused listing", GIVING_UP, lambda s: s.insisted),
    Rule("A likely callee has not been offered", GIVING_UP,
         lambda s: s.p >= WORTH_STAYING and not s.offered),
    Rule("The callee is probably listed", ("not_listed",), lambda s: s.p_unlisted < LIKELY),
    Rule("Say so if the callee is not listed", ("operator",),
         lambda s: s.p_unlisted >= LIKELY and s.takes + s.spellings),
    Rule("No name has been heard", ("not_listed",), lambda s: not s.takes + s.spellings),
    Rule("Only the caller cancels", ("goodbye",), lambda s: True),
)
# fmt: on


def _demand(s: Situation) -> Rule | None:
    return next((rule for rule in DEMANDS if rule.applies(s)), None)


def _sooner_than_confirming(s: Situation) -> str:
    return "no_number" if not s.phones else "announce" if s.phone_known else "ask_phone"


def ruled_out(s: Situation) -> dict[str, str]:
    """Each action that is not allowed, with the first rule that says so. One is always left."""
    if demand := _demand(s):
        return {action: demand.text for action in ACTIONS if action not in demand.actions}
    banned: dict[str, str] = {}
    for text, actions, applies in BANS:
        if applies(s):
            for action in actions:
                banned.setdefault(action, text)
    wants_it_again = s.kind in ("repeat", "help")
    if s.p >= CERTAIN and not wants_it_again and _sooner_than_confirming(s) not in banned:
        banned.setdefault("confirm", "A callee this certain needs no yes")
    again = "confirm" if s.last == "announce" else s.last
    if wants_it_again and again not in banned:
        return {
            action: "The caller asked to hear it again" for action in ACTIONS if action != again
        }
    if len(banned) == len(ACTIONS):
        del banned["operator"]
    return banned


def unruled(s: Situation) -> dict[str, str]:
    """The paper's "POMDP" controller: any action at any time, until the call has to end."""
    return ruled_out(s) if s.turns >= MOST_TURNS or s.kind in ("operator", "cancel") else {}
