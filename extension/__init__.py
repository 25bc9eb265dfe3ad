"""The browser extension's source, and its build."""
