"""The first pass: an input is loaded and cut into passages."""
