"""Lets a test read as a conversation."""

from functools import cache

from voicedialer.api import Dialer, Heard, load_settings
from voicedialer.channels.console import typed_turn
from voicedialer.directory.listings import Directory, Listing


@cache
def sample(manager="hybrid", **rules):
    """The dialer of the shipped, made-up company."""
    return Dialer(load_settings(dialer={"manager": manager}, rules=rules))


def company(*people):
    """Each person is "First|Last", or that and a dictionary of other columns."""
    listings = []
    for n, person in enumerate(people):
        name, more = (person, {}) if isinstance(person, str) else person
        first, last = name.split("|")
        columns = {"id": str(n), "office": f"+1214555{n:04}"} | more
        listings.append(Listing(first_name=first, last_name=last, **columns))
    return Dialer(load_settings(), Directory.of(listings))


def say(call, *turns):
    """A string is typed as in `chat`, and a list is another recogniser's N-best list."""
    for said in turns:
        call.respond(Heard.ranked(said) if isinstance(said, list) else typed_turn(said))
    return call.turn


def talk(*turns, dialer=None):
    return say((dialer or sample()).call(), *turns)


def agreeing(*turns, dialer=None):
    """Say these, and then yes to whatever is offered."""
    call = (dialer or sample()).call()
    turn = say(call, *turns)
    assert turn.action in ("confirm", "announce"), turn.prompt
    return say(call, "yes")
