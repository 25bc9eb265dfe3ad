"""Money: what users pay, and what the operator spends."""
