"""Make the labelled recordings that `voicedialer fit` reads, in voices the adapter never heard."""

import argparse
import csv
import random
from pathlib import Path

import lines
import numpy as np
import soundfile
import speakers
from scripts import Census, spelt, table

LISTINGS = 50_000
SITES = 20
DEPARTMENTS = ["Sales", "Research", "Finance", "Legal", "Support", "Marketing", "Engineering"]
PHONES = {("office", "mobile"): 45, ("office",): 42, ("mobile",): 8, (): 5}
PADDING = 3_200


def listings(data: Path, rng: random.Random) -> list[dict[str, str]]:
    census = data / "census_names"
    first = Census(census / "first_names_female.csv", census / "first_names_male.csv", flatten=1)
    last = Census(census / "surnames.csv", flatten=1)
    sites = rng.sample(table(data / "us_cities/cities.csv")[:150], SITES)
    rows = []
    for n in range(LISTINGS):
        site, phones = rng.choice(sites), rng.choices(list(PHONES), list(PHONES.values()))[0]
        rows.append({
            "id": str(n), "first_name": first.draw(rng), "last_name": last.draw(rng),
            "city": site["city"], "state": site["state_name"],
            "department": rng.choice(DEPARTMENTS),
            "office": f"+1{212 + n // 10_000}555{n % 10_000:04}" * ("office" in phones),
            "mobile": f"+1{312 + n // 10_000}555{n % 10_000:04}" * ("mobile" in phones),
        })  # fmt: skip
    return rows


def write_table(path: Path, rows: list[dict[str, str]]) -> None:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def script(callee: dict[str, str], rng: random.Random, short_words: bool) -> list[tuple[str, str]]:
    name = f"{callee['first_name']} {callee['last_name']}"
    return [
        ("name", name),
        ("name", name),
        ("spelling", spelt(callee["last_name"], ", ")),
        ("location", f"{callee['city']}, {callee['state']}"),
        ("department", callee["department"]),
        *[("phone", rng.choice(["office", "mobile"])), ("yes", "Yes"), ("no", "No")] * short_words,
    ]


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("out", type=Path)
    cli.add_argument("voices", nargs="+", metavar="VOICE=CALLERS", help=speakers.load.__doc__)
    cli.add_argument("--data", type=Path, required=True, help="holds census_names and us_cities")
    cli.add_argument("--seed", type=int, required=True)
    args = cli.parse_args()
    rng = random.Random(args.seed)
    rows = listings(args.data, rng)
    callees = iter(rng.sample(rows, len(rows)))
    said = []
    for voice, _, count in (entry.rpartition("=") for entry in args.voices):
        speak, family = speakers.load(voice, rng), voice.partition(":")[0]
        for callee in (next(callees) for _ in range(int(count))):
            for kind, text in script(callee, rng, short_words=family != "piper"):
                speech = speakers.trimmed(speak(text, rng.uniform(0.9, 1.2)))
                said.append(({"voice": family, "id": callee["id"]}, kind, text, speech))
    noises = lines.Noises([speech for *_, speech in said], np.random.default_rng(args.seed))
    (args.out / "audio").mkdir(parents=True, exist_ok=True)
    takes, answers = [], []
    for n, (caller, kind, text, speech) in enumerate(said):
        clean = np.pad(speech, PADDING)
        noisy = lines.mixed(clean, speech.std(), noises.babble(len(clean)), rng.uniform(7, 12))
        channels = {"phone": (lines.telephone(noisy), 8_000)}
        for channel, (samples, rate) in (channels | {"clean": (clean, lines.RATE)}).items():
            row = {"file": f"audio/{n}_{channel}.flac", **caller, "text": text}
            if kind == "name":
                takes.append(row | {"channel": channel})
            elif channel == "phone":
                answers.append(row | {"kind": kind})
            else:
                continue
            soundfile.write(args.out / row["file"], samples, rate)
    for name, content in (("directory", rows), ("manifest", takes), ("answers", answers)):
        write_table(args.out / f"{name}.csv", content)


if __name__ == "__main__":
    main()
