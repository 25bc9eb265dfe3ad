"""Checking one claim, or the claims around one moment of a video."""
