"""Audit, backup and evaluation."""
