"""Each manager on recorded calls, beside what the simulator predicts for such callers."""

import tempfile
from pathlib import Path

from benchmarks.programs import arguments, print_table, table, write_table
from benchmarks.race import whole_calls
from voicedialer.api import Dialer, load_settings
from voicedialer.dialer.managers import load_manager
from voicedialer.simulation.dialer.caller import SCRIPTED
from voicedialer.simulation.dialer.dialogs import PAPER_REWARDS, World
from voicedialer.simulation.dialer.error_model import load_error_model
from voicedialer.simulation.dialer.people import people

SIMULATED = 2_000


def main():
    parser = arguments(__doc__)
    parser.add_argument("--managers", nargs="+", default=["hybrid", "handcrafted", "pomdp"])
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        listings = table(args.shared / "data/spoken_names/directory.csv.gz")
        file = write_table(Path(scratch, "directory.csv"), listings)
        domain = Dialer(load_settings(directory={"sources": [str(file)]})).domain
    errors = load_error_model()
    on_the_phone = tuple(each for each in errors.exemplars if each.channel == "phone")
    errors = errors.model_copy(update={"exemplars": on_the_phone})
    world, rows = (
        World(people(domain, errors, SIMULATED, 3, unlisted=0), PAPER_REWARDS, SCRIPTED),
        [],
    )
    for name in args.managers:
        predicted = world.score(load_manager(name), SIMULATED, 3)
        measured = whole_calls(name, args.shared, "--channel", "phone10")
        rows.append({
            "Manager": name,
            "Completed": measured["completed"],
            "Predicted": f"{predicted.completed:.3f}",
            "Wrong transfers": measured["wrong_transfer"],
            "Turns": measured["system_turns"],
            "Turns predicted": f"{predicted.turns:.2f}",
        })  # fmt: skip
    print_table(rows)


if __name__ == "__main__":
    main()
