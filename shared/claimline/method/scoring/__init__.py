"""From sources and votes to colours, score, risk and their explanations."""
