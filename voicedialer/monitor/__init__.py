"""Screens. They show turn records and decide nothing."""
