"""Train the adapter that suits Moonshine to names on noisy lines, from synthesise.py's folder."""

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

BATCH_SECONDS = 26
LEARNING_RATE = 6e-4
WARM_UP = 40
DEAF_EVERY = 6
"""Every so many steps, text alone teaches the model to state its taste in words when deaf."""
NOISE_ALONE = 0.02
REPEATS = {"kokoro": 3}
"""Kokoro is slow to synthesise but has the most voices, so its lines are used more often."""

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


def degraded(speech: np.ndarray, length: int, noises: lines.Noises, rng: np.random.Generator):
    """The speech somewhere in `length` samples, as a random room and line would deliver it."""
    before = rng.integers(length - len(speech) + 1)
    audio = np.pad(speech, (before, length - len(speech) - before))
    audio = lines.microphone(lines.room(audio, rng) if rng.random() < 0.25 else audio, rng)
    level = audio[before : before + len(speech)].std() or 0.05
    snr_db = rng.uniform(4, 16) if rng.random() < 0.62 else rng.uniform(16, 50)
    audio = lines.mixed(audio, level, noises.any(length), snr_db)
    audio *= rng.uniform(0.1, 0.9) / np.abs(audio).max()
    if rng.random() < 0.68:
        narrow = lines.telephone(audio, rng.uniform(150, 380), rng.uniform(3200, 3800))
        audio = np.resize(soxr.resample(narrow, 8_000, lines.RATE), length)
    margin = rng.integers(2_000)  # The recogniser pads with zeros.
    audio[: min(margin, before)] = 0
    audio[max(length - margin, before + len(speech)) :] = 0
    return audio * (rng.uniform(0.35, 0.65) / max(np.abs(audio).max(), 1e-6))


def batches(data: list[Line], rng: np.random.Generator) -> Iterator[tuple[torch.Tensor, list]]:
    noises = lines.Noises([samples for samples, _ in data], rng)
    while True:
        pool = [
            (
                soxr.resample(data[n][0], lines.RATE * rng.uniform(0.84, 1.18), lines.RATE),
                data[n][1],
            )
            for n in rng.choice(len(data), 200, replace=False)
        ]
        pool = [(0 * s, []) if rng.random() < NOISE_ALONE else (s, tokens) for s, tokens in pool]
        pool.sort(key=lambda line: -len(line[0]))
        groups = []
        while pool:
            length = (len(pool[0][0]) + rng.integers(3_000, 10_000)) // 3_072 * 3_072 + 1_536
            size = max(BATCH_SECONDS * lines.RATE // length, 2)
            groups.append((length, pool[:size]))
            pool = pool[size:]
        for length, group in (groups[n] for n in rng.permutation(len(groups))):
            audio = np.array([degraded(s, length, noises, rng) for s, _ in group], np.float32)
            yield torch.from_numpy(audio), [tokens for _, tokens in group]


def loss_of(network: Network, audio: torch.Tensor | None, texts: list[list[int]]) -> torch.Tensor:
    """The negative log likelihood of the texts, summed."""
    inputs = pad_sequence([torch.tensor([START, *t]) for t in texts], batch_first=True)
    targets = pad_sequence([torch.tensor([*t, END]) for t in texts], True, -1)
    heard = None if audio is None else network.encode(audio)
    logits = network.decode(inputs, heard, targets >= 0)
    return torch.nn.functional.cross_entropy(logits, targets[targets >= 0], reduction="sum")


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("speech", type=Path)
    cli.add_argument("out", type=Path)
    cli.add_argument("--steps", type=int, required=True)
    cli.add_argument("--seed", type=int, default=1)
    cli.add_argument("--resume", type=Path, help="an adapter to go on from")
    cli.add_argument("--bfloat16", action="store_true", help="faster on a CPU that has it")
    cli.add_argument("--strength", type=float, default=1, help="the share of the change to keep")
    args = cli.parse_args()
    torch.manual_seed(args.seed)
    torch.set_flush_denormal(True)  # Sharp attention makes many, and they are slow.
    rng = np.random.default_rng(args.seed)
    data = read_lines(args.speech)
    network = Network(weights.published(), torch.bfloat16 if args.bfloat16 else torch.float32)
    for name, change in (np.load(args.resume) if args.resume else {}).items():
        network.changes[name].data = torch.tensor(change).float()
    optimiser = torch.optim.AdamW(network.changes.values(), betas=(0.9, 0.98), fused=True)
    losses, began = [], time.process_time()
    for step, (audio, texts) in zip(range(1, args.steps + 1), batches(data, rng), strict=False):
        pace = min(step / WARM_UP, 1, 1.5 * (1 - step / args.steps) + 0.02)
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * pace
        loss = loss_of(network, audio, texts)
        losses.append(loss.item() / len(texts))
        if step % DEAF_EVERY == 0:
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
            scales = {
                name: args.strength if name.endswith(":up") else 1 for name in network.changes
            }
            kept = {
                name: change.detach() * scales[name] for name, change in network.changes.items()
            }
            np.savez(args.out, **{name: change.half().numpy() for name, change in kept.items()})


if __name__ == "__main__":
    main()
