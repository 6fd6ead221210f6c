"""Seconds from answer to transfer: by voice, against Asterisk's own Directory() by keypad.

    python -m benchmarks.phone_directory FOLDER [--callers 30] [--hurried]

FOLDER holds the spoken_names data set, and `.ci/asterisk` must have been run. The same callers ask
for the same people among 1,000, through one Asterisk with the shipped dial plan.

A keying caller presses three letters of the surname, and then, as soon as each name has been read,
* to pass it or 1 to take it. Every name is recorded, which spares Directory() from spelling it. A
speaking caller hears each prompt out and consents by silence. With --hurried both kinds begin one
second into the opening prompt, and the speaking one talks over later prompts too.
"""

import argparse
import asyncio
import csv
import json
import random
import re
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile
import soxr

from benchmarks.phone_callers import Caller, read_errands, reading_prompts
from harness import asterisk as pbx
from harness.sip_phone import Phone
from harness.sip_programs import worker
from harness.speaking import spoken
from voicedialer.calllog.reader import Reader
from voicedialer.calllog.settings import LogSettings
from voicedialer.dialog import RATE
from voicedialer.speech.frames import FRAME_SECONDS, frames
from voicedialer.speech.voices import tidy

PEOPLE = 1000
FIRST_EXTENSION = 2000
VOICE, KEYPAD = "411", "412"
PHONES_HOST, FIRST_PORT = "127.0.0.3", 6000
SECONDS_BETWEEN_CALLERS = 1
LONGEST_CALL_SECONDS = 75
REACTION_SECONDS = 0.4
"""The time from the end of a prompt to the first word or key."""
KEY_FRAMES = frames(0.1)

DIGITS = str.maketrans("abcdefghijklmnopqrstuvwxyz", "22233344455566677778889999")
COLUMNS = ("id", "first_name", "last_name", "city", "state", "department", "extension")


def staff(listings, errands):
    """The callees among other people, each with an extension. No two have the same name."""
    others = random.Random(0).sample(list(listings.values()), 2 * PEOPLE)
    by_name = {}
    for listing in [*(errand.listing for errand in errands), *others]:
        by_name.setdefault(name_of(listing), listing)
    people = list(by_name.values())[:PEOPLE]
    random.Random(1).shuffle(people)
    return {
        person["id"]: person | {"extension": str(FIRST_EXTENSION + number)}
        for number, person in enumerate(people)
    }


def name_of(person):
    return f"{person['first_name']} {person['last_name']}"


def first_keys(person):
    return re.sub("[^a-z]", "", person["last_name"].lower())[:3].translate(DIGITS)


def record_names(folder, people, callees):
    """Record the name of everyone whom Directory() may read to these callers."""
    wanted = set(map(first_keys, callees))
    for person in people:
        if first_keys(person) in wanted:
            mailbox = folder / "voicemail" / "default" / person["extension"]
            mailbox.mkdir(parents=True)
            sound = soxr.resample(tidy(spoken(name_of(person))), RATE, 8000)
            soundfile.write(mailbox / "greet.wav", sound, 8000)


class Race:
    def __init__(self, asterisk, options):
        self._asterisk, self._options = asterisk, options
        self._output = ""

    async def follow_output(self):
        while True:
            self._output = self._asterisk.output
            await asyncio.sleep(0.05)

    async def call(self, name, number, delay, behave, line=None):
        """The extension that was reached and the seconds that it took, or None and None."""
        await asyncio.sleep(delay)
        phone = await Phone(pbx.ADDRESS, PHONES_HOST, user=name, paced=True).open()
        phone.target, phone.muted = f"sip:{number}@{pbx.ADDRESS[0]}", line is not None
        sdp = phone.sdp(laws="0")
        if line:
            host, port = line.getsockname()
            sdp = re.sub(r"m=audio \d+", f"m=audio {port}", phone.sdp(laws="0", host=host))
        assert (await phone.invite(sdp)).kind == 200
        began, behaving = time.monotonic(), asyncio.create_task(behave(phone))
        transfer = re.compile(rf'\[(\d+)@from-voicedialer:1\] Dial\("PJSIP/{name}-')
        while not (found := transfer.search(self._output)) and not phone.received("BYE"):
            if time.monotonic() - began > LONGEST_CALL_SECONDS:
                break
            await asyncio.sleep(0.05)
        seconds = time.monotonic() - began
        behaving.cancel()
        await phone.request("BYE")
        phone.close()
        return (found[1], seconds) if found else (None, None)

    async def speak(self, caller):
        due = time.monotonic()
        while True:
            caller.tick()
            due += FRAME_SECONDS
            await asyncio.sleep(due - time.monotonic())

    async def key(self, phone, callee):
        if self._options.hurried:
            await asyncio.sleep(1)
        else:
            await self._opening_prompt_ends(phone)
        gap = frames(self._options.seconds_a_key) - KEY_FRAMES
        phone.hold_keys(first_keys(callee), KEY_FRAMES, gap)
        # Each name is followed by the instructions, and their start shows that it is over.
        played = re.compile(rf"<PJSIP/{phone.user}-\w+> Playing '(?:\S+/(\d+)/greet|dir-instr)\.")
        answered = 0
        while True:
            sounds = played.findall(self._output)
            if len(sounds) > answered and sounds[-1] == "":
                answered = len(sounds)
                await asyncio.sleep(REACTION_SECONDS)
                phone.hold_keys("1" if sounds[-2] == callee["extension"] else "*", KEY_FRAMES)
            await asyncio.sleep(0.05)

    async def _opening_prompt_ends(self, phone):
        """Asterisk sends no packets while it plays nothing."""
        await phone.hear(frames(1))
        packets = 0
        while packets < len(phone.heard):
            packets = len(phone.heard)
            await asyncio.sleep(REACTION_SECONDS / 2)


async def run(asterisk, callers, options):
    race = Race(asterisk, options)
    following = asyncio.create_task(race.follow_output())
    by_voice, by_keypad = [], []
    for number, caller in enumerate(callers):
        delay, callee = number * SECONDS_BETWEEN_CALLERS, caller.errand.listing
        by_voice.append(
            race.call(caller.name, VOICE, delay, lambda _, c=caller: race.speak(c), caller.line)
        )
        by_keypad.append(
            race.call(f"keying{number}", KEYPAD, delay, lambda p, c=callee: race.key(p, c))
        )
    results = await asyncio.gather(asyncio.gather(*by_voice), asyncio.gather(*by_keypad))
    following.cancel()
    return results


def summary(results, callees):
    pairs = list(zip(results, callees, strict=True))
    times = [seconds for (reached, seconds), callee in pairs if reached == callee["extension"]]
    elsewhere = [
        reached for (reached, _), each in pairs if reached not in (None, each["extension"])
    ]
    wrong = sum(0 <= int(reached) - FIRST_EXTENSION < PEOPLE for reached in elsewhere)
    return {
        "reached": len(times),
        "to_the_operator": len(elsewhere) - wrong,
        "wrong": wrong,
        "median_seconds": round(float(np.median(times)), 1),
        "mean_seconds": round(float(np.mean(times)), 1),
    }


def measure(folder, options):
    listings, errands = read_errands(options.data, options.channel, options.callers)
    people = staff(listings, errands)
    callers = [
        Caller(
            f"speaking{number}",
            replace(errand, listing=people[errand.listing["id"]], phone="office"),
            people,
            hurried=options.hurried,
        )
        for number, errand in enumerate(errands)
    ]
    callees = [caller.errand.listing for caller in callers]
    with (folder / "staff.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(people.values())
    record_names(folder / "pbx", people.values(), callees)
    names = [f"{kind}{number}" for kind in ("speaking", "keying") for number in range(len(callers))]
    phones = "".join(pbx.phone_at(name, PHONES_HOST, FIRST_PORT) for name in names)
    mailboxes = "".join(f"{each['extension']} => 0,{name_of(each)}\n" for each in people.values())
    keypad = f"exten => {KEYPAD},1,Directory(default,from-voicedialer)\n"
    account = {
        "VOICEDIALER_SIP__REGISTRAR": pbx.ADDRESS[0],
        "VOICEDIALER_SIP__PASSWORD": pbx.PASSWORD,
    }
    with (
        pbx.asterisk(folder / "pbx", phones, keypad, mailboxes) as asterisk,
        worker(
            folder, "--directory", folder / "staff.csv", "--max-calls", 100, **account
        ) as dialer,
    ):
        dialer.says("registered as")
        asterisk.says("voicedialer is now Reachable")
        with Reader(LogSettings(folder=folder)) as log, reading_prompts(log, callers):
            results = asyncio.run(run(asterisk, callers, options))
    for caller, (reached, _) in zip(callers, results[0], strict=True):
        if reached != caller.errand.listing["extension"]:
            said = [([h.text for h in turn.heard[:2]], turn.prompt) for turn in caller.turns]
            print(name_of(caller.errand.listing), "was not reached:", said, file=sys.stderr)
    voice, keypad = (summary(each, callees) for each in results)
    ratios = {
        key: round(voice[f"{key}_seconds"] / keypad[f"{key}_seconds"], 2)
        for key in ("median", "mean")
    }
    return {"callers": len(callers), "voice": voice, "keypad": keypad, "ratio": ratios}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--channel", default="phone10", choices=["clean", "phone20", "phone10"])
    parser.add_argument("--callers", type=int, default=30)
    parser.add_argument(
        "--seconds-a-key", type=float, default=0.8, help="to find and press a letter"
    )
    parser.add_argument("--hurried", action="store_true")
    options = parser.parse_args()
    if not pbx.is_isolated():
        sys.exit(pbx.run_isolated([sys.executable, "-m", __spec__.name, *sys.argv[1:]]).returncode)
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps(measure(Path(folder), options)))


if __name__ == "__main__":
    main()
