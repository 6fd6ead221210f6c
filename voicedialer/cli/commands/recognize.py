"""`voicedialer recognize`"""

from dataclasses import asdict
from json import dumps
from pathlib import Path
from typing import Annotated

import typer

from voicedialer.api import Dialer, Heard, read_recording
from voicedialer.cli import options
from voicedialer.cli.opening import dialer_settings

app = typer.Typer()


@app.command()
def recognize(
    file: Annotated[Path, typer.Argument(help="A recording of one utterance.")],
    directory: options.Sources = None,
    engine: options.EngineName = None,
    model: options.ModelFolder = None,
    settings: options.SettingsFile = None,
    json: options.Json = False,
) -> None:
    """Print the N-best list of one recording, with log scores."""
    audio = read_recording(file)
    dialer = Dialer(dialer_settings(settings, directory, engine=engine, model=model))
    heard = dialer.recognizer.recognize(audio, dialer.call().listening)
    hypotheses = heard.hypotheses if isinstance(heard, Heard) else ()
    if json:
        print(dumps([asdict(each) for each in hypotheses]))
    else:
        lines = [f"{each.score:7.2f}  {each.text or '(no words)'}" for each in hypotheses]
        print("\n".join(lines) or "(silence)")
