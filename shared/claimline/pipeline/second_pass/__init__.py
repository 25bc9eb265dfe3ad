"""The second pass: each claim is searched for, and its sources read and judged."""
