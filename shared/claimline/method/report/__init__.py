"""The records of a report: passages, sources, cards and transcripts."""
