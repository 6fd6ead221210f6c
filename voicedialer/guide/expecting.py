"""What the recogniser should listen for: everyday phrases around one name from the listings."""

from voicedialer.guide.catalogue import Catalogue
from voicedialer.guide.names import unlabelled
from voicedialer.guide.numerals import cardinal, in_digits
from voicedialer.guide.understanding import commands
from voicedialer.guide.vocabulary import Vocabulary
from voicedialer.listening import Listening, Pattern, Phrases, Slot
from voicedialer.text import written

BREADTH = 4
"""Titles are common words, which the model hears well, so a narrow search finds them."""
TYPICAL_NAME = -12.0
"""Of a title, a channel or an actor: see Phrases.typical."""


def listenings(catalogue: Catalogue, vocabulary: Vocabulary) -> tuple[Listening, Listening]:
    """For a request, and for the answer to a yes or no question."""
    forms = vocabulary.forms
    # A recogniser may write "BBC two", "BBC 2" or "BBC2".
    numbered = {in_digits(form) for form in forms["channel"]}
    channels = forms["channel"] | numbered | {form.replace(" ", "") for form in numbered}
    numbers = [f"{n}" for n in range(60)] + [f"{n:02}" for n in range(10)]
    clock = [*numbers, *map(cardinal, numbers), "oclock", "half", "past", "quarter"]
    clock += [f"{number}{half}" for number in numbers for half in ("am", "pm")]
    everyday = Phrases.of([*forms["everyday"], *forms["genre"], *channels, *clock])
    titles = set(map(unlabelled, catalogue.by_title))
    spellings = [*forms["title"], *titles, *map(written, titles)]
    names = Phrases.of([*spellings, *forms["actor"], *channels], TYPICAL_NAME)
    around = Slot(everyday, optional=True, repeats=True)
    command = Slot(Phrases.of(commands()))
    patterns = (
        Pattern((command,)),
        Pattern((Slot(everyday, repeats=True),)),
        Pattern((around, Slot(names), around)),
    )
    corrections = (Pattern((command, around)), Pattern((command, around, Slot(names), around)))
    request = Listening(patterns, breadth=BREADTH)
    return request, Listening(patterns + corrections, answer="short", breadth=BREADTH)
