"""The store of turn records."""
