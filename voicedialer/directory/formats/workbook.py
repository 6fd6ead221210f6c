"""Excel workbooks: every visible sheet that has a column of names."""

import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import openpyxl

from voicedialer.directory import limits
from voicedialer.directory.entries import Entry, Origin, Remark, SourceError
from voicedialer.directory.formats import table

_LAST_ROW = 1_048_576
# A program that writes formulas and can't work them out sets this. Their saved values are void.
_STALE = re.compile(rb'fullCalcOnLoad="(1|true)"')
_UNCALCULATED = "#UNCALCULATED"
# openpyxl lets through whatever its zip and XML parsers and its own type checks raise.
_DAMAGE = (
    zipfile.BadZipFile, zlib.error, OSError, EOFError, SyntaxError, LookupError, ValueError,
    TypeError, RuntimeError,
)  # fmt: skip

# It warns of the styles and extensions that it drops, and only cells are wanted here.
warnings.filterwarnings("ignore", module="openpyxl")


def read(source: str, file: io.BytesIO) -> Iterator[Entry | Remark]:
    try:
        with zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_BYTES:
                limit = limits.UNPACKED_BYTES // limits.MEGABYTE
                raise SourceError(f"unpacks to more than {limit:,} MB, which is the limit")
            is_stale = _STALE.search(archive.read("xl/workbook.xml"))
        with closing(openpyxl.load_workbook(file, read_only=True, data_only=not is_stale)) as book:
            yield from _sheets(source, book.worksheets)
    except _DAMAGE:
        raise SourceError("is damaged or half written, or is not an .xlsx workbook") from None


def _sheets(source: str, sheets: list[Any]) -> Iterator[Entry | Remark]:
    headless: list[SourceError] = []
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    for sheet in sheets:
        part = f"sheet {sheet.title}" if len(sheets) > 1 else ""
        if sheet not in visible:
            yield Remark(Origin(source, 1, part), "left_out", "This sheet is hidden.")
            continue
        try:
            yield from map(_calculated, table.read(source, _rows(sheet), part))
        except table.NoHeaderError as error:
            headless.append(error)
            if line := error.origin.line:
                yield Remark(Origin(source, line, part), "left_out", f"This sheet {error.reason}.")
    if headless and len(headless) == len(visible):
        raise headless[0]


def _calculated(item: Entry | Remark) -> Entry | Remark:
    """Read as a blank, a formula in "hidden" would list someone who is meant not to be."""
    if isinstance(item, Entry) and any(_UNCALCULATED in each for each in item.values.values()):
        reason = "has a formula that was never calculated. Open it in a spreadsheet and save it"
        raise SourceError(reason, item.origin.line)
    return item


def _rows(sheet: Any) -> Iterator[table.Row]:
    sheet.reset_dimensions()  # Some programs record too few rows, and the rest would be lost.
    for line, cells in enumerate(sheet.iter_rows(), 1):
        if line > _LAST_ROW:
            raise SourceError(f"has a sheet of more than {_LAST_ROW:,} rows")
        yield line, [_text(cell) for cell in cells]


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if cell.data_type == "f":
        return _UNCALCULATED
    if type(value) in (int, float) and value == int(value):
        # Under a format such as 0000, the cell shows leading zeros that its value lacks.
        mask = cell.number_format
        return str(int(value)).zfill(mask.count("0") if not mask.strip("0 -()\\") else 0)
    return str(value)
