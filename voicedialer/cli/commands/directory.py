"""`voicedialer directory`: the administrator's tools."""

import csv
import json
import sys
from pathlib import Path
from typing import Annotated, Any, TextIO

from typer import Argument, Exit, Option, Typer

from voicedialer.cli.finding import find
from voicedialer.cli.options import Json, SettingsFile, Sources
from voicedialer.directory import limits
from voicedialer.directory.entries import Remark, SourceError
from voicedialer.directory.listings import COLUMNS
from voicedialer.errors import VoiceDialerError
from voicedialer.settings import load_settings
from voicedialer.text import printable

app = Typer()
tools = Typer(no_args_is_help=True, help="Check a directory, search it, or make one up.")
app.add_typer(tools, name="directory")
tools.command()(find)


@tools.command()
def check(
    files: Annotated[
        list[str] | None,
        Argument(
            metavar="[FILE]...", help="Files or LDAP URLs. Without any, those of the settings."
        ),
    ] = None,
    as_json: Json = False,
    strict: Annotated[bool, Option("--strict", help="Exit with 1 if there is a problem.")] = False,
    sources: Sources = None,
    settings_file: SettingsFile = None,
) -> None:
    """Count the listings, and give the line and reason for each that callers could not reach."""
    from voicedialer.directory.check import check

    named = [*(files or ()), *(sources or ())]
    settings = load_settings(settings_file, directory={"sources": named or None}).directory
    try:
        report = check(settings)
    except SourceError as error:
        if as_json:
            problem = _as_json(Remark(error.origin, "skipped", str(error)))
            print(json.dumps({"listings": 0, "problems": [problem], "notes": []}))
        raise
    if as_json:
        problems, notes = (list(map(_as_json, each)) for each in (report.problems, report.notes))
        print(json.dumps({"listings": report.listings, "problems": problems, "notes": notes}))
    else:
        for label, remarks in (("note", report.notes), ("problem", report.problems)):
            for origin, _, message in remarks:
                print(printable(f"{origin}: {label}: {message}"))
        counts = report.listings, len(report.problems), len(report.notes)
        print("Listings: {:,}. Problems: {:,}. Notes: {:,}.".format(*counts))
    if not report.listings or (strict and report.problems):
        raise Exit(1)


def _as_json(remark: Remark) -> dict[str, Any]:
    return {**remark.origin._asdict(), "kind": remark.kind, "message": remark.message}


@tools.command()
def generate(
    size: Annotated[int, Argument(min=1, max=limits.ENTRIES, help="How many listings.")],
    seed: Annotated[int, Option(help="The same seed gives the same people.")] = 0,
    output: Annotated[
        Path | None, Option(help="A new file to write, in place of standard output.")
    ] = None,
) -> None:
    """Write a made-up company as CSV."""
    from voicedialer.directory.generate import generate

    def write(file: TextIO) -> None:
        columns = generate(size, seed).columns.values()
        csv.writer(file, lineterminator="\n").writerows([COLUMNS, *zip(*columns, strict=True)])

    if output is None:
        write(sys.stdout)
        return
    try:
        with output.open("x", encoding="utf-8") as file:  # Never over a real directory.
            write(file)
    except OSError as error:
        raise VoiceDialerError(f"{output} can't be written ({error.strerror})") from None
