"""The tuned numbers of understanding. `training/tune.py` fits them, and `policies/` holds them."""

from dataclasses import dataclass

from voicedialer.storage.tuned import Tuned


@dataclass(frozen=True)
class Tuning(Tuned):
    FILE = "understanding.json"

    # What the recogniser listens for, in nats.
    expected_yes: float
    """How much likelier a yes is after an offer than in the speech model's training."""
    expected_no: float
    expected_phone: float
    """The same for a phone, a spelling, and a place or a department, each after its question."""
    expected_spelling: float
    expected_detail: float
    key_word: float
    """How much likelier a job, a department or a word such as "voicemail" is in a call."""
    padding: float
    """What a phrase that fits anywhere, such as "well", costs in the search."""

    # How an N-best list is weighed.
    expected_boost: float
    """The kind of answer that was asked for counts so many times its share of the list."""
    sure: float
    """The share of the list that an answer or a command needs before it is acted on."""
    contradicted: float
    """A yes is not taken if more than this share of the list says no."""
    wordless: float
    """Nor if more than this share is for no words at all."""
    sure_despite_the_sound: float
    """The share that a yes needs if the sound alone favours another word, such as "guess"."""
    everyday_words: float
    """The odds that a name needs before words that make sense as they are will be taken for it."""
    stray_words: float
    """A few spoken words that make no request need only these odds, as misheard names look so."""
    clear_share: float
    """The share of its list that a spoken name needs before silence can be consent to it."""

    # How the tagger's probabilities are read.
    worth_asking_about: float
    """A name is offered if it is at least this likely to be the wanted one."""
    just_possible: float
    """This is enough for a listed name in a sentence that asks for nobody else."""
    sure_of_role: float
    """If the name is less likely than this, the offer says that not all was followed."""
    sure_of_command: float
    """A command needs only this probability if it costs the caller little when it was not meant."""
    sure_of_answer: float
    """A yes, a no, a goodbye or a goal needs this. So does a request that is to match nothing."""

    # Emergencies. Missing one is the worse error.
    emergency_boost: float
    """What the odds of the hypotheses that are plainly an emergency are multiplied by."""
    emergency_from: float
    """The probability from which a turn is taken for an emergency."""
    advice_from: float
    """From here up, a caller is at least told which number to dial if it is one."""
    any_doubt: float
    """This probability is enough in a sentence with an alarming phrase. So it is for a wait."""
    despite_grammar: float
    """How sure of an emergency the tagger must be, if the words also ask for a listing."""

    # Reasons.
    least_similarity: float
    """A desk whose reasons are less like the caller's than this is never offered for it."""
    name_handicap: float
    """A desk's name says less than a reason does, so as an example its cosine is this much less."""
    sharpness: float
    """A desk's log odds against "nobody listed" rise by this for each unit of similarity."""
    subject_focus: float
    """The log odds that a sentence shares an example's subject rise by this with their cosine."""
    subject_floor: float
    """At this cosine the example's subject is as likely as one that there are no examples of."""
    subject_pull: float
    """How far a sentence is moved towards its subjects, where its own vector has length 1."""

    @property
    def enough_for_advice(self) -> float:
        """A chance of an emergency that earns the advice even if it has only half of its list."""
        return 2 * self.advice_from
