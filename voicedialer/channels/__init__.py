"""Channels carry turns between a caller and a dialog."""
