"""Publishing reports, and finding and reading them."""
