"""Links, descriptions, captions and media."""
