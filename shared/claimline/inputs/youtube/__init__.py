"""What YouTube will say about a video without our downloading it."""
