"""Fit the calibration and the error model to labelled calls."""
