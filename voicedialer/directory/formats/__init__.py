"""One reader a format. Each yields entries, and remarks on what it could not make an entry of."""
