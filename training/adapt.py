"""Train the adapter that suits Moonshine to names on noisy lines, from a folder of speech."""

import argparse
import csv
import time
from collections.abc import Iterator
from pathlib import Path

import lines
import numpy as np
import soundfile
import soxr
import torch
from network import Network
from tokenizers import Tokenizer
from torch.nn.utils.rnn import pad_sequence

from voicedialer.speech.moonshine import weights
from voicedialer.speech.moonshine.shape import END, START

BATCH_SECONDS = 18
LEARNING_RATE = 6e-4
WARM_UP = 40
TEXT_EVERY = 6
"""Every so many steps, text alone trains the internal language model that the search subtracts."""
NOISE_ALONE = 0.015
ROOMS = 100
REPLAYED = 1_100
REPEATS = {"kokoro": 3}
"""Kokoro has many voices and foreign sounds but is slow, so each of its lines is used more."""
# Each kind of line: its share, and the least and most decibels by which speech exceeds the noise.
CHANNELS = {
    "quiet": (0.14, 20, 50),
    "noisy": (0.26, 5, 15),
    "mobile": (0.21, 7, 22),
    "speakerphone": (0.27, 12, 30),
    "talker": (0.12, 7, 16),
}

Line = tuple[np.ndarray, list[int]]


def read_lines(folder: Path) -> list[Line]:
    tokenizer = Tokenizer.from_file(str(weights.fetch("tokenizer.json")))
    result = []
    for manifest in sorted(folder.glob("*.csv")):
        for file, family, _, written in csv.reader(manifest.read_text().splitlines()):
            samples = soundfile.read(folder / file, dtype="float32")[0]
            tokens = tokenizer.encode(written, add_special_tokens=False).ids
            result += [(samples, tokens)] * REPEATS.get(family, 1)
    return result


class Degrader:
    """Delivers speech as a random room, microphone and line would."""

    def __init__(self, speech: list[np.ndarray], rng: np.random.Generator) -> None:
        self._rng = rng
        self._noises, self._rooms = lines.Noises(speech, rng), lines.Rooms(ROOMS, rng)

    def degraded(self, speech: np.ndarray, length: int) -> np.ndarray:
        """The speech, somewhere in `length` samples."""
        rng = self._rng
        channel = rng.choice(list(CHANNELS), p=[share for share, *_ in CHANNELS.values()])
        before = rng.integers(length - len(speech) + 1)
        audio = np.pad(speech, (before, length - len(speech) - before))
        audio = self._rooms.heard(audio) if channel == "speakerphone" else audio
        audio = lines.microphone(audio, rng) if rng.random() < 0.6 else audio
        level = audio[before : before + len(speech)].std() or 0.05
        snr_db = rng.uniform(*CHANNELS[channel][1:])
        audio = lines.mixed(audio, level, self._noise(channel, length), snr_db)
        audio *= rng.uniform(0.1, 0.9) / np.abs(audio).max()
        if channel == "mobile" or rng.random() < (0.35 if channel == "quiet" else 0.88):
            narrow = lines.telephone(audio, rng.uniform(150, 380), rng.uniform(3200, 3800))
            narrow = lines.mobile(narrow, rng) if channel == "mobile" else narrow
            audio = np.resize(soxr.resample(narrow, lines.TELEPHONE_RATE, lines.RATE), length)
        margin = rng.integers(2_000)  # The recogniser pads with zeros.
        audio[: min(margin, before)] = 0
        audio[max(length - margin, before + len(speech)) :] = 0
        return audio * (rng.uniform(0.35, 0.65) / max(np.abs(audio).max(), 1e-6))

    def _noise(self, channel: str, length: int) -> np.ndarray:
        if channel == "talker":
            return self._noises.talker(length)
        if self._rng.random() < (0.2 if channel == "mobile" else 0.8):
            return self._noises.babble(length)
        return self._noises.household(length)


def batches(data: list[Line], rng: np.random.Generator) -> Iterator[tuple[torch.Tensor, list]]:
    """Each line once in each pass, at a random speed, in batches of like length."""
    degrader = Degrader([samples for samples, _ in data], rng)
    while True:
        for numbers in np.array_split(rng.permutation(len(data)), max(len(data) // 300, 1)):
            pool = []
            for samples, tokens in (data[n] for n in numbers):
                samples = soxr.resample(samples, lines.RATE * rng.uniform(0.86, 1.16), lines.RATE)
                pool.append((0 * samples, []) if rng.random() < NOISE_ALONE else (samples, tokens))
            pool.sort(key=lambda line: -len(line[0]))
            groups = []
            while pool:
                length = (len(pool[0][0]) + rng.integers(3_000, 9_000)) // 3_072 * 3_072 + 1_536
                size = max(BATCH_SECONDS * lines.RATE // length, 2)
                groups.append((length, pool[:size]))
                pool = pool[size:]
            for length, group in (groups[n] for n in rng.permutation(len(groups))):
                audio = np.array([degrader.degraded(s, length) for s, _ in group], np.float32)
                yield torch.from_numpy(audio), [tokens for _, tokens in group]


def loss_of(network: Network, audio: torch.Tensor | None, texts: list[list[int]]) -> torch.Tensor:
    """The negative log likelihood of the texts, summed."""
    inputs = pad_sequence([torch.tensor([START, *t]) for t in texts], batch_first=True)
    targets = pad_sequence([torch.tensor([*t, END]) for t in texts], True, -1)
    heard = None if audio is None else network.encode(audio)
    logits = network.decode(inputs, heard, targets >= 0)
    return torch.nn.functional.cross_entropy(logits, targets[targets >= 0], reduction="sum")


def save(network: Network, start: dict[str, np.ndarray], strength: float, out: Path) -> None:
    """Keeping only a share of the change since the start makes the model forget less."""
    kept = {}
    for name, parameter in network.changes.items():
        now = parameter.detach().numpy()
        # Without an earlier adapter, scaling one factor of each product scales the change.
        before = start.get(name, 0 if name.endswith(":up") else now)
        kept[name] = (strength * now + (1 - strength) * before).astype(np.float16)
    np.savez(out, **kept)


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("speech", type=Path)
    cli.add_argument("out", type=Path)
    cli.add_argument("--steps", type=int, required=True)
    cli.add_argument("--seed", type=int, default=1)
    cli.add_argument("--resume", type=Path, help="an adapter to go on from")
    cli.add_argument("--replay", type=Path, help="earlier speech, of which a sample is mixed in")
    cli.add_argument("--rate", type=float, default=LEARNING_RATE, help="the learning rate")
    cli.add_argument(
        "--strength", type=float, default=1, help="the share of this run's change to keep"
    )
    cli.add_argument(
        "--bfloat16", action="store_true", help="over twice as fast, where the processor has it"
    )
    args = cli.parse_args()
    torch.manual_seed(args.seed)
    torch.set_flush_denormal(True)  # Sharp attention makes many, and they are slow.
    rng = np.random.default_rng(args.seed)
    data = read_lines(args.speech)
    if args.replay:
        earlier = read_lines(args.replay)
        data += [earlier[n] for n in rng.permutation(len(earlier))[:REPLAYED]]
    network = Network(weights.published(), torch.bfloat16 if args.bfloat16 else torch.float32)
    start = dict(np.load(args.resume)) if args.resume else {}
    for name, change in start.items():
        network.changes[name].data = torch.tensor(change).float()
    optimiser = torch.optim.AdamW(network.changes.values(), betas=(0.9, 0.98), fused=True)
    losses, began = [], time.process_time()
    for step, (audio, texts) in zip(range(1, args.steps + 1), batches(data, rng), strict=False):
        pace = min(step / WARM_UP, 1, 1.5 * (1 - step / args.steps) + 0.02)
        optimiser.param_groups[0]["lr"] = args.rate * pace
        with torch.autocast("cpu", enabled=args.bfloat16):
            loss = loss_of(network, audio, texts)
            losses.append(loss.item() / len(texts))
            if step % TEXT_EVERY == 0:
                sample = [data[n][1] for n in rng.integers(len(data), size=24)]
                loss = loss + 0.3 * loss_of(network, None, sample)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.changes.values(), 100)
        optimiser.step()
        optimiser.zero_grad()
        if step % 50 == 0 or step == args.steps:
            seconds = time.process_time() - began
            print(
                f"step {step}: {np.mean(losses[-50:]):.2f} nats a line, {seconds:.0f} s", flush=True
            )
            save(network, start, args.strength, args.out)


if __name__ == "__main__":
    main()
