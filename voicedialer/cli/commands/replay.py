"""`voicedialer replay`"""

from pathlib import Path
from typing import Annotated

import typer

from voicedialer.api import Dialer
from voicedialer.channels import console, jsonlines
from voicedialer.cli import options
from voicedialer.cli.opening import dialer_settings

app = typer.Typer()


@app.command()
def replay(
    files: Annotated[
        list[Path], typer.Argument(help="One recording for each of the caller's turns.")
    ],
    directory: options.Sources = None,
    manager: options.ManagerName = None,
    policy: options.PolicyFile = None,
    engine: options.EngineName = None,
    model: options.ModelFolder = None,
    settings: options.SettingsFile = None,
    json: options.Json = False,
) -> None:
    """Make a call from recordings."""
    dialer = Dialer(dialer_settings(settings, directory, manager, policy, engine, model))
    if json:
        console.replay(dialer.call(), dialer.recognizer, files, jsonlines.write)
    else:
        console.replay(dialer.call(), dialer.recognizer, files)
