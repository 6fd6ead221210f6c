"""One module a command. Each exports a Typer `app`."""
