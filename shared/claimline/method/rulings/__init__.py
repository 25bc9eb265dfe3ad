"""What an editor may change in a report, and how that is laid over any analysis of it."""
