import importlib.util
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest

from tests.programs import need
from voicedialer.dialog import RATE
from voicedialer.errors import VoiceDialerError
from voicedialer.speech.settings import SpeechSettings
from voicedialer.speech.voices import CachedVoice, load_voice, sentences


@pytest.fixture
def voice():
    need("espeak-ng")
    return load_voice(SpeechSettings())


@pytest.mark.parametrize(
    "pieces",
    [
        ["I found two.", "Which one do you want?"],
        ["Sorry. Who was that?"],
        ["Calling Dr. J. Smith in St. Louis.", "Say stop to cancel."],
        [],
    ],
)
def test_sentences(pieces):
    assert sentences(" ".join(pieces)) == pieces


def test_a_sentence_is_made_once_and_starts_at_once():
    made = []

    def synthesise(text):
        made.append(text)
        return np.pad(np.ones(100, np.float32), 5000)

    voice = CachedVoice(synthesise)
    assert voice.speak("Not found. Who else?")[0] > 0
    voice.speak("Who else?")
    assert made == ["Not found.", "Who else?"]


def test_no_utterance_is_lost_or_swapped_between_threads(voice):
    texts = ["Calling " + "Maria Gonzalez " * (1 + n % 2 * 3) + str(n) for n in range(20)]
    with ThreadPoolExecutor(4) as pool:
        seconds = [len(audio) / RATE for audio in pool.map(voice.speak, texts)]
    assert 1 < min(seconds[::2]) <= max(seconds[::2]) < min(seconds[1::2])


def test_odd_text_is_only_text(voice):
    assert len(voice.speak("Ann\0 [[ Łukasz <b>")) > len(voice.speak("Ann"))
    assert not voice.speak("...").any()


def test_a_dead_engine_is_replaced_and_none_is_left_behind():
    need("espeak-ng")

    def children():
        return set(psutil.Process().children()) - others

    others = set(psutil.Process().children())
    voice = load_voice(SpeechSettings())
    (worker,) = children()
    worker.kill()
    assert voice.speak("Still here.").any()
    del voice
    assert not children()


def test_a_missing_engine_says_what_to_install(tmp_path, monkeypatch):
    (tmp_path / "pyttsx3.py").write_text("raise RuntimeError('no espeak')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(VoiceDialerError, match="no system voice: "):
        load_voice(SpeechSettings())


def test_an_unknown_voice_lists_the_choices():
    with pytest.raises(VoiceDialerError, match="no voice 'siri': use system, piper"):
        load_voice(SpeechSettings(voice="siri"))


def test_piper_speaks_or_says_how_to_install_it():
    settings = SpeechSettings(voice="piper")
    if importlib.util.find_spec("piper"):
        assert 1 < len(load_voice(settings).speak("Who would you like to call?")) / RATE < 4
    else:
        with pytest.raises(VoiceDialerError, match=r"voicedialer\[piper\]"):
            load_voice(settings)
