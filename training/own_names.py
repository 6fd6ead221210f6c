"""List the nicknames that are more likely to be somebody's own name, by the US census.

Whoever asks for a Gary hardly means a Gareth, though a table of nicknames links the two. Whoever
asks for a Peggy may well mean a Margaret.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from nicknames import NickNamer
from scripts import table

from voicedialer.dialer.understanding.short_forms import OWN_NAMES

LEAST_PERCENT = 0.02
"""The census says too little about rarer names."""
SHARE_WHO_SHORTEN = 0.75
"""At most so many of a name's bearers go by any one of its nicknames."""


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("--data", type=Path, required=True, help="holds census_names")
    args = cli.parse_args()
    percent: Counter[str] = Counter()
    for sex in ("female", "male"):
        for row in table(args.data / f"census_names/first_names_{sex}.csv"):
            percent[row["name"].lower()] += float(row["percent"])
    nicknames, own_names = NickNamer(), {}
    for short in sorted(name for name in percent if percent[name] >= LEAST_PERCENT):
        longer = (name for name in nicknames.canonicals_of(short) if len(name) > len(short))
        if rarer := sorted(n for n in longer if SHARE_WHO_SHORTEN * percent[n] < percent[short]):
            own_names[short] = " ".join(rarer)
    OWN_NAMES.write_text(json.dumps(own_names, indent=0) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
