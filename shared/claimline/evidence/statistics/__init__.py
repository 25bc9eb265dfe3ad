"""Tables as sources: reading them, finding the series that a claim is about, and receipts."""
