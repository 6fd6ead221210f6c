"""The TV guide's dialog."""
