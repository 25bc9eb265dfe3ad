"""Claimline: an open fact-checker for video. No colour without a receipt."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from claimline.errors import ClaimlineError
    from claimline.python_api import (
        Batch,
        Card,
        Claimline,
        Report,
        Stopped,
        check,
        check_text,
        claim,
        export,
    )

__all__ = [
    "Batch",
    "Card",
    "Claimline",
    "ClaimlineError",
    "Report",
    "Stopped",
    "check",
    "check_text",
    "claim",
    "export",
]

if not TYPE_CHECKING:  # Or a type checker would accept any misspelt name.

    def __getattr__(name):
        """Imported on first use, since every command and cloud function passes through here."""
        if name not in __all__:
            raise AttributeError(f"module 'claimline' has no attribute {name!r}")
        return getattr(import_module("claimline.python_api"), name)

    def __dir__():
        return sorted({*globals(), *__all__})
