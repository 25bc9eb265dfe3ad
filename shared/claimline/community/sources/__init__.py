"""The sources that readers suggest, and their votes on every source."""
