"""How honest the belief is: the expected calibration error of its leader, and a reliability plot.

The belief is read after the first take of each name and again after the second.
"""

import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks.programs import Program, arguments, command, print_table, table, write_table

BINS = 10


def claims(program, folder, channel):
    """The leader's probability, and whether it was the callee."""
    takes = defaultdict(list)
    for row in table(folder / "manifest.csv"):
        if row["channel"] == channel:
            takes[row["id"]].append(folder / row["file"])
    for callee, files in takes.items():
        turn = program.say(new_call=True)
        for file in files:
            if not turn["done"] and (turn := program.say(audio=file))["belief"]:
                yield turn["belief"][0]["p"], turn["belief"][0]["id"] == callee


def main():
    parser = arguments(__doc__)
    parser.add_argument("--plot", type=Path, default=Path("docs/images/reliability.png"))
    parser.add_argument("--set", type=Path, help="other callers than SHARED/data/spoken_names")
    args = parser.parse_args()
    folder, rows = (args.set or args.shared / "data/spoken_names").resolve(), []
    figure = Figure(figsize=(4.8, 4.2), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="grey", linewidth=1)
    with tempfile.TemporaryDirectory() as scratch:
        directory = write_table(Path(scratch, "directory.csv"), table(folder / "directory.csv.gz"))
        with Program(command("hybrid", args.shared), directory) as program:
            for channel in dict.fromkeys(row["channel"] for row in table(folder / "manifest.csv")):
                p, right = np.array(list(claims(program, folder, channel))).T
                bins = np.minimum((p * BINS).astype(int), BINS - 1)
                counts, claimed, true = (np.bincount(bins, w, BINS) for w in (None, p, right))
                error = np.abs(claimed - true).sum() / len(p)
                rows.append({"Channel": channel, "Beliefs": len(p), "Error": f"{error:.3f}"})
                x, y, sizes = (each[counts > 0] for each in (claimed, true, counts))
                axes.scatter(x / sizes, y / sizes, 12 * np.sqrt(sizes), alpha=0.6, label=channel)
    axes.set(xlabel="The leader's probability", ylabel="How often it was the callee")
    axes.legend(frameon=False, title="Larger dots hold more beliefs", alignment="left")
    figure.savefig(args.plot, dpi=110)
    print_table(rows)


if __name__ == "__main__":
    main()
