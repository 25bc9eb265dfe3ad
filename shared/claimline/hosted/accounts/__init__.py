"""Accounts, with their credits, keys, tokens and quotas."""
