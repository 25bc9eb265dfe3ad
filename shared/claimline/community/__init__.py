"""Suggested sources, votes, appeals and moderation: stored facts, laid over each publication."""
