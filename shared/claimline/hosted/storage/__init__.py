"""What the service stores, and how records become documents and blobs."""
