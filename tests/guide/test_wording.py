"""The guide answers the question that was asked, or says that it can't."""

from dataclasses import replace
from datetime import timedelta
from functools import cache

import pytest

from tests.guide.viewing import NOW, THURSDAY, say
from voicedialer.guide.call import Guide, GuideCall
from voicedialer.guide.genres import is_film, year_of
from voicedialer.guide.schedule import Programme, Schedule

SPORT, FILM = {"genres": ("Sport",)}, {"genres": ("Drama",), "year": 1984, "actors": ("Al Fox",)}
QUIZ = {"presenters": ("Ann Lee",), "is_repeat": True}
# The channel, the hours from Thursday's midnight, the minutes, the title and the description.
LISTINGS = [
    ("BBC1", -3, 60, "Old Money", "A family falls out.", {}),
    ("BBC1", 17, 60, "Pointless", "A quiz show.", QUIZ),
    ("BBC1", 19, 90, "Watchdog", "Consumer complaints.", {}),
    ("BBC1", 20.5, 30, "Flat Nine", "The goat is found.", {"genres": ("Sitcom",)}),
    ("BBC1", 21, 60, "Doctor Who", "To his horror, the Doctor is late.", {"genres": ("Drama",)}),
    ("BBC1", 22, 30, "Weather", "The forecast for the weekend.", {"genres": ("News",)}),
    ("BBC1", 41, 45, "Pointless", "A quiz show.", QUIZ),
    ("BBC1", 60, 60, "Live Snooker", "A former football star plays.", SPORT),
    ("BBC1", 70, 90, "Match of the Day", "Highlights from the Premier League.", SPORT),
    ("BBC2", 19, 120, "Matchmaker Santa", "A baker finds love. Festive drama.", FILM),
    ("BBC2", 21, 60, "Late Laughs", "Sketches.", {"genres": ("Comedy",)}),
    ("BBC2", 22, 100, "Reservoir Dogs", "Six robbers suspect each other. Crime thriller.", FILM),
    ("BBC2", 24, 130, "The Cellar", "Something lives below. Horror, starring Al Fox.", FILM),
    ("BBC2", 44, 60, "Best Friends", "Rescue dogs find new owners and learn to trust.", {}),
    ("ITV1", 21, 30, "Harbour Street", "The ferry is late.", {"genres": ("Soap",)}),
]


@cache
def guide():
    programmes = []
    for channel, hours, minutes, title, about, more in LISTINGS:
        start = THURSDAY + timedelta(hours=hours)
        stop = start + timedelta(minutes=minutes)
        programmes.append(Programme(title, channel, start, stop, description=about, **more))
    return Guide(Schedule({name: [name] for name in ("BBC1", "BBC2", "ITV1")}, programmes))


def ask(script):
    return say(GuideCall(guide(), lambda: NOW), *script.split("|"))


@pytest.mark.parametrize(
    ("script", "titles"),
    [
        ("Is there any football on this weekend?", "Match of the Day"),
        ("any horror films?", "The Cellar"),
        ("anything about dogs", "Best Friends"),
        ("an eighties thriller", "Reservoir Dogs"),
        ("A comedy that's not on BBC One", "Late Laughs"),
        ("what's on at nine apart from the BBC", "Harbour Street"),
        ("anything but soaps or drama at nine", "Late Laughs"),
        ("any comedy|not on BBC Two", "Flat Nine"),
        ("soap or comedy at nine", "Late Laughs, Harbour Street"),
        ("What did I miss last night?", "Old Money"),
        ("did I miss Pointless", "Pointless"),
        ("Between eight and ten", "Flat Nine, Doctor Who, Late Laughs, Harbour Street"),
        ("BBC One 8-10pm", "Flat Nine, Doctor Who"),
        ("BBC One from ten to eleven", "Weather"),
        ("films after ten", "Reservoir Dogs, The Cellar"),
        ("a film that finishes by eleven", "Matchmaker Santa"),
        ("a comedy under 45 minutes", "Flat Nine"),
        ("a film longer than two hours", "The Cellar"),
        ("any films|the last one", "The Cellar"),
        ("any films|the second film", "Reservoir Dogs"),
        ("any sport tomorrow|and the day after", "Live Snooker, Match of the Day"),
        ("what's just finished on BBC One", "Pointless, Old Money"),
        ("what was on before Doctor Who", "Flat Nine"),
        ("what's on BBC Two now|is there a film after it", "Reservoir Dogs, The Cellar"),
        ("what's next on BBC One|next", "Doctor Who"),
        ("a film of a hundred minutes or less", "Reservoir Dogs"),
        ("what's on at nine|what's the one on ITV about", "Harbour Street"),
        ("what's on at nine|how long is the second one|and the third?", "Harbour Street"),
        ("what's on at the same time as Doctor Who", "Late Laughs, Harbour Street"),
        (
            "what was on BBC One two hours ago",
            "Pointless, Watchdog, Flat Nine, Doctor Who, Weather",
        ),
        ("any game shows", "Pointless"),
        ("what's on at nine|what's the comedy one about", "Late Laughs"),
        ("what's on BBC One, no, ITV at nine", "Harbour Street"),
    ],
)
def test_just_the_programmes_that_fit_are_found(script, titles):
    turn = ask(script)
    assert ", ".join(result["title"] for result in turn.results) == titles, turn.prompt


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("when is Pointless on|when does it finish?", "It finishes at 5:45 PM."),
        ("who presents Pointless?", "presented by Ann Lee"),
        ("who presents Watchdog?", "don't say who presents it"),
        ("how long is The Cellar", "2 hours and 10 minutes"),
        ("how long until Doctor Who", "in 1 hour and 50 minutes"),
        ("how long does Watchdog last", "1 hour and 30 minutes"),
        ("what time is Watchdog over", "It finishes at 8:30 PM."),
        ("how long have I got before Doctor Who starts", "in 1 hour and 50 minutes"),
        ("who does Pointless these days", "Ann Lee"),
        ("remind me when Doctor Who is about to start", "Reminder set."),
        ("till what time is Watchdog on", "It finishes at 8:30 PM."),
        ("what's on BBC Two|what's next", "Late Laughs is on BBC2"),
        ("is Pointless a repeat", "It is a repeat."),
        ("what year was The Cellar made", "1984"),
        ("how many films are there", "I found 3."),
        ("what's on BBC One at nine, gadzooks", 'I didn\'t understand "gadzooks". Doctor Who'),
        ("any football tonight", "Not at that time. Match of the Day"),
        ("is The Cellar more than two hours long", "2 hours and 10 minutes"),
        ("is Pointless on anywhere besides BBC1", "Nothing"),
        ("let me know when Doctor Who comes on", "Reminder set"),
        ("give me ten minutes' warning before Doctor Who", "10 minutes"),
        ("put the subtitles on", "can't help"),
        ("ring my daughter and tell her Pointless is on", "can't help"),
    ],
)
def test_the_answer_gives_the_fact_or_the_shortfall(script, words):
    assert words in ask(script).prompt


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("What's on BBC Three?", "can't find a channel called BBC Three"),
        ("what's on ITV 7", "can't find a channel"),
        ("what's on channel 9", "can't find a channel"),
        ("what's on ITV +1", "can't find a channel"),
        ("when is Doctor Foster on", "can't find Doctor Foster"),
        ("when is Game of Thrones on", "can't find Game Of Thrones"),
        ("anything about knitting", "can't find knitting"),
        ("any films|the fifth one", "aren't that many"),
        ("what was on last Monday", "The listings begin yesterday"),
        ("anything with subtitles", "don't say which programmes have subtitles"),
        ("record Doctor Who", "can't help with that"),
        ("what's the capital of France", "didn't understand"),
    ],
)
def test_what_cannot_be_answered_gets_no_programme(script, words):
    turn = ask(script)
    assert words in turn.prompt
    assert not turn.results


def test_one_word_of_a_title_is_said_to_be_only_the_nearest():
    assert "nearest name. Best Friends" in ask("when is Friends on").prompt


def test_a_first_name_that_is_also_a_verb_is_not_dropped():
    assert ask("any Al Fox films").results
    assert not ask("any Will Fox films").results


@pytest.mark.parametrize(
    ("script", "left"),
    [
        ("remind me about Doctor Who|and Late Laughs too", "Doctor Who, Late Laughs"),
        ("remind me about Doctor Who|what about Late Laughs", "Doctor Who"),
        ("BBC One between eight and ten|remind me about both", "Flat Nine, Doctor Who"),
        ("remind me about Doctor Who and Late Laughs|take the Doctor Who one off", "Late Laughs"),
        ("remind me about Doctor Who|turn the Doctor Who reminder off", ""),
        ("remind me about Doctor Who|I don't need the Doctor Who one|no", "Doctor Who"),
    ],
)
def test_reminders_in_free_wording(script, left):
    turn = ask(f"{script}|start over|list my reminders")
    assert ", ".join(each["title"] for each in turn.results) == left


@pytest.mark.parametrize(
    ("channel", "about", "year"),
    [
        ("Old TV", "1975. Action. Director: Al Fox.", 1975),
        ("Old TV", "Spy film starring Al Fox and Ann Lee, 1981. A code is lost.", 1981),
        ("Movies 24", "A baker finds love.", None),
    ],
)
def test_a_film_is_known_in_listings_with_no_categories(channel, about, year):
    programme = Programme("Ransom", channel, NOW, NOW + timedelta(minutes=90), description=about)
    assert is_film(programme)
    assert year_of(programme) == year
    assert not is_film(replace(programme, channel="Old TV", description="The hits of 1975."))


@pytest.mark.parametrize(
    ("script", "title"),
    [
        ("BBC One at nine|and an hour later", "Weather"),
        ("BBC One at nine|BBC Two?", "Late Laughs"),
        ("BBC One 9", "Doctor Who"),
        ("BBC Two tomorrow at nine|no, tonight", "Late Laughs"),
    ],
)
def test_a_few_words_are_enough_for_a_channel_and_a_time(script, title):
    assert ask(script).prompt.startswith(f"{title} is on")
