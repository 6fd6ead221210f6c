"""`voicedialer chat`"""

import typer

from voicedialer.api import Dialer
from voicedialer.channels import console, jsonlines
from voicedialer.cli import options
from voicedialer.cli.opening import dialer_settings
from voicedialer.directory.watch import watching

app = typer.Typer()


@app.command()
def chat(
    directory: options.Sources = None,
    manager: options.ManagerName = None,
    policy: options.PolicyFile = None,
    engine: options.EngineName = None,
    model: options.ModelFolder = None,
    settings: options.SettingsFile = None,
    json: options.Json = False,
) -> None:
    """Make a call in plain text. An empty line is silence; 4110# is keyed."""
    dialer = Dialer(dialer_settings(settings, directory, manager, policy, engine, model))
    if json:
        with watching(dialer.settings.directory, dialer.use, console.complain, dialer.directory):
            jsonlines.serve(dialer.call, lambda: dialer.recognizer)
    else:
        console.converse(dialer.call())
