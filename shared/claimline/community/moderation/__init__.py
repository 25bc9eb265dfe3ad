"""Cases, what moderators do about them, and what the public is told of it."""
