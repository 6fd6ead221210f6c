"""Picks a file's reader by what the file holds, since names and endings can't be relied on."""

import io
import re
from collections.abc import Iterator

from voicedialer.directory import limits
from voicedialer.directory.entries import Entry, Remark, SourceError
from voicedialer.directory.formats import delimited, voicemail
from voicedialer.directory.formats.encoding import encoding_of
from voicedialer.directory.settings import DirectorySettings

_TELLING_CHARACTERS = 65_536
_FORMATS = "CSV, TSV, .xlsx, vCard, LDIF or voicemail.conf"
_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_BINARY = re.compile(r"[\x00-\x08]")
_VCARD = re.compile(r"^BEGIN:VCARD\s*$", re.IGNORECASE | re.MULTILINE)
_LDIF = re.compile(r"^dn:", re.IGNORECASE | re.MULTILINE)
_VOICEMAIL = re.compile(r"^[ \t]*(\[general\]|\d+[ \t]*=>?[^,\n]*,)", re.IGNORECASE | re.MULTILINE)


def read(source: str, file: io.BytesIO, settings: DirectorySettings) -> Iterator[Entry | Remark]:
    data = file.getvalue()
    if data.startswith(_OLD_OFFICE):
        raise SourceError("is an .xls workbook or has a password; save it as plain .xlsx or CSV")
    if data.startswith(_ZIP):
        from voicedialer.directory.formats import workbook

        yield from workbook.read(source, file)
        return
    text = io.TextIOWrapper(file, encoding_of(data, settings.encoding))
    try:
        yield from _read_text(source, text, data, settings)
    except UnicodeError:
        raise SourceError("mixes encodings, or needs the setting directory.encoding") from None
    finally:
        text.detach()


def _read_text(
    source: str, text: io.TextIOWrapper, data: bytes, settings: DirectorySettings
) -> Iterator[Entry | Remark]:
    start = text.read(_TELLING_CHARACTERS)
    text.seek(0)
    if not start.strip():
        raise SourceError("is empty")
    if _VCARD.search(start):
        from voicedialer.directory.formats import vcard

        limits.check_entries(data.count(b"BEGIN:VCARD"))
        return vcard.read(source, text, settings.encoding)
    if _LDIF.search(start):
        from voicedialer.directory.formats import ldif

        limits.check_entries(data.count(b"\ndn:"))
        return ldif.read(source, text)
    if _BINARY.search(start.partition("\n")[0]):
        raise SourceError(f"is not {_FORMATS}")
    delimiter = delimited.delimiter(start)
    if delimiter is None and _VOICEMAIL.search(start):
        limits.check_entries(data.count(b"=>"))
        return voicemail.read(source, text, settings.voicemail_contexts)
    return delimited.read(source, text, delimiter or ",", data.count(b"\n"))
