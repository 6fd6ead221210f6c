"""CSV and TSV: ours, Outlook's, Google's, Thunderbird's and Entra ID's."""

import csv
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TextIO

from voicedialer.directory import limits
from voicedialer.directory.entries import Entry, Origin, Remark, SourceError
from voicedialer.directory.formats import table

# The tab wins a tie, so that a lone column of "Last, First" stays whole.
_DELIMITERS = "\t,;|"


def delimiter(start: str) -> str | None:
    """The delimiter that makes the best header of one of the first lines, if any makes one."""
    lines = [line for line in start.split("\n") if line.strip(_DELIMITERS + " ")]

    def score(candidate: str) -> int:
        rows = csv.reader(lines, delimiter=candidate, skipinitialspace=True)
        return max(map(table.header_score, islice(rows, table.HEADER_WITHIN)), default=0)

    best = max(_DELIMITERS, key=score)
    return best if score(best) else None


def read(source: str, text: TextIO, delimiter: str, lines: int) -> Iterator[Entry | Remark]:
    if lines > limits.ENTRIES:  # Counting is far quicker than making listings.
        filled = (cells for _, cells in _rows(text, delimiter) if any(cells))
        limits.check_entries(sum(1 for _ in islice(filled, 1, limits.ENTRIES + 2)))
        text.seek(0)
    unfinished = False
    cut_off: list[Remark] = []

    def watched_lines() -> Iterator[str]:
        nonlocal unfinished
        for line in text:
            unfinished = not line.endswith("\n")
            yield line

    def whole_rows() -> Iterator[table.Row]:
        widths: list[int] = []
        for line, cells in _rows(watched_lines(), delimiter):
            # Only after two rows of one width is a narrower one unlikely to be a habit.
            if unfinished and len(widths) == 2 and 0 < len(cells) < widths[0] == widths[1]:
                message = "Skipped: the file ends in the middle of this row."
                cut_off.append(Remark(Origin(source, line), "cut_off", message))
            else:
                widths = [*widths[-1:], len(cells)]
                yield line, cells

    yield from table.read(source, whole_rows())
    yield from cut_off


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[table.Row]:
    # Without `strict`, an unclosed quote would swallow the people below it in silence.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        reason = "has a quotation mark that is not closed at the end of its cell"
        if "field limit" in str(error):
            reason = f"has a cell of over {csv.field_size_limit():,} characters, or {reason}"
        raise SourceError(reason, line) from None
