"""What is known of languages: detection, sentences, stems and negation."""

from claimline.language.detection import detect, name_of

__all__ = ["detect", "name_of"]
