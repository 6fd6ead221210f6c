"""Rows under a header, whether from a CSV file or a sheet of a workbook."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from voicedialer.directory import limits
from voicedialer.directory.entries import Entry, Origin, Remark, SourceError, Values
from voicedialer.directory.fields import NAME_FIELDS, YES, Field, field_of, phone_field, squash

HEADER_WITHIN = 30
"""How many rows, not counting empty ones, are searched for the header."""
_PLAINLY_A_HEADER = 3

Row = tuple[int, Sequence[str]]
"""The line on which a row starts, and its cells."""

# Google's columns come in groups: "Phone 2 - Value" is what "Phone 2 - Label" says it is.
_GROUPED = re.compile(r"((?:phone|address)\d+)(value|city|region|type|label)")
_GROUPED_PLACES: dict[str, Field] = {"city": "city", "region": "state"}
_SEVERAL = " ::: "
_PHONES: set[Field] = {"office", "phone", "main", "mobile", "extension"}


class NoHeaderError(SourceError):
    pass


def header_score(cells: Sequence[str]) -> int:
    """How many fields the cells would head; 0 if none of those is a name."""
    fields = _fields(cells)
    return len(fields) if fields & NAME_FIELDS else 0


def _fields(cells: Sequence[str]) -> set[Field]:
    return {known[1] for cell in cells if cell and (known := field_of(cell))}


def read(source: str, rows: Iterator[Row], sheet: str = "") -> Iterator[Entry | Remark]:
    filled = (row for row in rows if "".join(row[1]).strip())
    top = list(islice(filled, HEADER_WITHIN))
    scores = [header_score(cells) for _, cells in top]
    if not any(scores):
        raise NoHeaderError(_what_is_lacking(top), top[0][0] if top else None)
    # Below a header, cells such as "mobile" and "department" are values.
    at = next((at for at, score in enumerate(scores) if score >= _PLAINLY_A_HEADER), None)
    at = scores.index(max(scores)) if at is None else at
    header_line, header = top[at]
    for line, _ in top[:at]:
        yield Remark(Origin(source, line, sheet), "left_out", "This row is above the header.")
    if any(header[limits.COLUMNS :]):
        reason = f"has more than {limits.COLUMNS:,} columns, which is the limit"
        raise SourceError(reason, header_line)
    layout = _Layout(header[: limits.COLUMNS])
    for line, cells in chain(top[at + 1 :], filled):
        origin = Origin(source, line, sheet)
        if len(cells) > layout.width and "".join(cells[layout.width :]).strip():
            reason = f"it has {len(cells)} cells, and the header {layout.width}"
            yield Remark(origin, "skipped", f"Skipped: {reason}. Is a comma not in quotes?")
        elif cells != header:
            yield Entry(origin, layout.values(cells))
    if unread := layout.unread():
        message = f"These columns are not used: {', '.join(unread)}."
        yield Remark(Origin(source, header_line, sheet), "left_out", message)


def _what_is_lacking(top: list[Row]) -> str:
    if not top:
        return "is empty"
    fields = _fields([cell for _, cells in top for cell in cells])
    names = 'no column of names (headed "first_name" and "last_name", or "name")'
    phones = 'none of phone numbers ("office", "mobile" or "extension")'
    return f"has {names}" if fields & _PHONES else f"has {names} and {phones}"


class _Layout:
    """Which column holds what."""

    def __init__(self, header: Sequence[str]) -> None:
        self._header = header
        self.width = len(header)
        plain = [squash(cell) for cell in header]
        known = {at: found for at, cell in enumerate(header) if (found := field_of(cell))}
        phones = [at for at, (_, field) in known.items() if field in ("office", "phone")]
        if "office" in plain and len(phones) > 1:  # Then "Office" is a room, and 101 no extension.
            del known[plain.index("office")]
        self._columns = [(at, known[at][1]) for at in sorted(known, key=known.__getitem__)]
        self._flags = [at for at, field in self._columns if field == "hidden"]
        self._opt_in = any(field == "visible" for _, field in self._columns)

        groups = {
            at: m.groups() for at, name in enumerate(plain) if (m := _GROUPED.fullmatch(name))
        }
        labels = {group: at for at, (group, part) in groups.items() if part in ("type", "label")}
        self._labelled = [
            (at, labels.get(group), part)
            for at, (group, part) in groups.items()
            if at not in labels.values()
        ]
        self._unread = [at for at in range(self.width) if at not in known and at not in groups]
        self._unread_filled: set[int] = set()

    def values(self, cells: Sequence[str]) -> Values:
        values: Values = {}
        if (given := len(cells)) < self.width:
            # A row that is a cell short may have its "hidden" mark in the column before.
            if any(at >= given for at in self._flags) and cells[-1].strip().lower() in YES:
                values["hidden"] = [f"{cells[-1]}, in the wrong column"]
            cells = [*cells, *[""] * (self.width - given)]
        for at, field in self._columns:
            if value := cells[at].strip():
                values.setdefault(field, []).append(value)
        for at, label_at, part in self._labelled:
            kind = phone_field("" if label_at is None else cells[label_at])
            if (value := cells[at].strip()) and (part == "value" or kind != "home"):
                values.setdefault(_GROUPED_PLACES.get(part, kind), []).extend(value.split(_SEVERAL))
        if self._opt_in:  # Where people are ticked to be listed, a blank is not a tick.
            values.setdefault("visible", [""])
        if self._unread:
            self._unread_filled.update([at for at in self._unread if cells[at]])
        return values

    def unread(self) -> list[str]:
        """The columns that held something and are not read."""
        return [self._header[at] or f"column {at + 1}" for at in sorted(self._unread_filled)]
