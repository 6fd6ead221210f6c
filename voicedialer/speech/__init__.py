"""Recognisers, endpointing and voices."""
