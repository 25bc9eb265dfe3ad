"""Placing claims in what was said, and following one claim between texts."""
