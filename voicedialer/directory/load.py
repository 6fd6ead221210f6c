"""From the settings' sources to a directory."""

import csv
from pathlib import Path

from voicedialer.directory import numbers
from voicedialer.directory.listings import COLUMNS, PHONES, Directory, Listing
from voicedialer.directory.settings import DirectorySettings


def load_directory(settings: DirectorySettings) -> Directory:
    listings: list[Listing] = []
    for source in settings.sources:
        with Path(source).open(encoding="utf-8-sig", newline="") as file:
            for row in csv.DictReader(file):
                values = {name: (row.get(name) or "").strip() for name in COLUMNS}
                values["id"] = values["id"] or str(len(listings))
                for phone in PHONES:
                    values[phone] = values[phone] and numbers.parse(values[phone], settings.region)
                if not row.get("hidden"):
                    listings.append(Listing(**values))
    return Directory.of(listings)
