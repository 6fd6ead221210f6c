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
        measured = whole_calls(name, args.shared, "--channel", "phone10")
        alike = world.at_error_rate(1 - measured["first_try"], SIMULATED, 3)
        scores = [each.score(load_manager(name), SIMULATED, 3) for each in (world, alike)]
        predictions = [f"{score.completed:.3f} in {score.turns:.2f}" for score in scores]
        rows.append({
            "Manager": name,
            "Wrong transfers": measured["wrong_transfer"],
            "Completed, in turns": f"{measured['completed']:.3f} in {measured['system_turns']:.2f}",
            "Simulated": predictions[0],
            "Simulated at the same first-take error rate": predictions[1],
        })  # fmt: skip
    print_table(rows)


if __name__ == "__main__":
    main()
