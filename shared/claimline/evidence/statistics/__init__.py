"""Tables as sources: reading them into series, finding the one that a claim is about, and receipts."""
