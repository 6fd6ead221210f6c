"""The dialer against its peers, on the same recordings in one run: accuracy, CPU and memory.

Each hears the first take of every name. The dialer and the baseline also play whole calls.
"""

import json
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.programs import PEERS, Program, arguments, command, print_table, table, write_table


def first_takes(name, shared, directory, takes):
    with Program(command(name, shared), directory) as program:  # The first start fills caches.
        program.first_turn(takes[0][0])
    with Program(command(name, shared), directory) as program:
        program.first_turn(takes[0][0])
        start, cpu = time.perf_counter() - program.started, program.cpu_seconds()
        leaders = [program.first_turn(file)["belief"][:1] for file, _ in takes]
        cpu, memory = (program.cpu_seconds() - cpu) / len(takes), program.peak_megabytes()
    right = sum(
        best[0]["name"] == said for best, (_, said) in zip(leaders, takes, strict=True) if best
    )
    return {"errors": 1 - right / len(takes), "CPU": cpu, "start": start, "MB": memory}


def whole_calls(name, shared, *options):
    tool = [sys.executable, shared / "tools/scripted_calls.py", *options]
    run = [*tool, "--command", shlex.join(command(name, shared))]
    return json.loads(subprocess.run(run, capture_output=True, check=True).stdout)


def main():
    parser = arguments(__doc__)
    parser.add_argument("--channel", default="phone10", choices=["clean", "phone20", "phone10"])
    parser.add_argument("--peers", nargs="+", default=PEERS, choices=PEERS)
    parser.add_argument("--calls", type=int, default=200)
    args = parser.parse_args()
    folder = (args.shared / "data/spoken_names").resolve()
    rows = [
        r
        for r in table(folder / "manifest.csv")
        if (r["channel"], r["take"]) == (args.channel, "1")
    ]
    takes = [(folder / row["file"], row["text"]) for row in rows[: args.calls]]
    with tempfile.TemporaryDirectory() as scratch:
        directory = write_table(Path(scratch, "directory.csv"), table(folder / "directory.csv.gz"))
        results = {
            n: first_takes(n, args.shared, directory, takes) for n in ("hybrid", *args.peers)
        }
    ours = results["hybrid"]
    print_table([
        {
            "Program": name,
            "Right first": f"{1 - result['errors']:.3f}",
            "Our errors / its": f"{ours['errors'] / max(result['errors'], 1e-9):.2f}",
            "CPU a name": f"{1000 * result['CPU']:.0f} ms",
            "Our CPU / its": f"{ours['CPU'] / result['CPU']:.2f}",
            "Second start": f"{result['start']:.2f} s",
            "Peak memory": f"{result['MB']} MB",
        }
        for name, result in results.items()
    ])  # fmt: skip
    options = ("--channel", args.channel, "--calls", str(args.calls))
    print_table(
        [{"Program": n} | whole_calls(n, args.shared, *options) for n in ("hybrid", "baseline")]
    )


if __name__ == "__main__":
    main()
