"""A finished report, cut down or compared for one kind of reader."""
