"""How many of the digits that real people spoke are heard right at the dialer's greeting."""

from rapidfuzz.distance import Levenshtein

from benchmarks.programs import arguments, print_table, table
from voicedialer.api import Dialer, load_settings, read_recording
from voicedialer.directory.generate import generate

SETS = {"fsdd": ("digit",), "an4": ("digits", "phone_number")}


def main():
    data = arguments(__doc__).parse_args().shared / "data"
    dialer, rows = Dialer(load_settings(), generate(50_000, 1)), []
    listening, parse = dialer.call().listening, dialer.domain.understanding.parse
    for name, kinds in SETS.items():
        pairs = []
        for clip in table(data / name / "manifest.csv"):
            if clip["kind"] in kinds:
                heard = dialer.recognizer.recognize(
                    read_recording(data / name / clip["file"]), listening
                )
                texts = (clip["text"], heard.hypotheses[0].text)
                pairs.append([parse(text, "ask_name").digits for text in texts])
        errors = sum(Levenshtein.distance(*pair) for pair in pairs)
        rows.append({
            "Set": name,
            "Recordings": len(pairs),
            "Digits right": f"{1 - errors / sum(len(said) for said, _ in pairs):.3f}",
            "Wholly right": f"{sum(said == got for said, got in pairs) / len(pairs):.3f}",
        })  # fmt: skip
    print_table(rows)


if __name__ == "__main__":
    main()
