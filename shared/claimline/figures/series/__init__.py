"""Claims against tables: what a claim asks of a series, and what the cells answer."""
