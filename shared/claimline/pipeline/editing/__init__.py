"""Making an editor's rulings, keeping them, and holding them to today's sources."""
