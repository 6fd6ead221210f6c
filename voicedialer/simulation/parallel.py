"""Run seeded jobs on all cores, with a progress bar."""

import multiprocessing
import signal
from collections.abc import Callable, Sequence
from typing import TypeVar

from rich.console import Console
from rich.progress import track

Job = TypeVar("Job")
Result = TypeVar("Result")


def run_all(work: Callable[[Job], Result], jobs: Sequence[Job], description: str) -> list[Result]:
    """The results in the order of the jobs, so they don't depend on the number of cores."""
    processes = min(multiprocessing.cpu_count(), len(jobs))
    # Ctrl-C is for the parent, which then ends the workers.
    quiet = (signal.SIGINT, signal.SIG_IGN)
    with multiprocessing.get_context("spawn").Pool(processes, signal.signal, quiet) as pool:
        results = pool.imap(work, jobs)
        return list(track(results, description, len(jobs), console=Console(stderr=True)))
