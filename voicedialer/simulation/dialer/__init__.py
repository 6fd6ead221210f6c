"""Simulated callers for the dialer, and the training and experiments that they make possible."""
