"""The default engine: Moonshine, searched through the phrases that a dialog expects."""
