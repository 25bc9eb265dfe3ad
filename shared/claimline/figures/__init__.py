"""Numbers, units, dates and arithmetic, with no I/O and no model."""
