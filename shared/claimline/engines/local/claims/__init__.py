"""The first pass with no model: from a transcript to sentences, and from those to claims."""
