"""From an input to a report: first pass, search, read, judge."""
