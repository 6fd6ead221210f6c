"""Alembic's scripts, which bring a log of any earlier release up to date."""
