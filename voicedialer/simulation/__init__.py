"""Simulated callers, and the fitting and experiments that use them."""
