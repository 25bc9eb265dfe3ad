"""What our libraries would import at every cold start only because it is installed."""

import importlib
import sys
from typing import Any

# Each module does without these when they are missing. They are there for other code.
_NOT_NEEDED_BY = {
    "requests": ("chardet",),
    "uvicorn.protocols.websockets.auto": ("websockets", "wsproto"),
}


def skip_optional_imports() -> None:
    """Import some libraries with their optional dependencies hidden, to shorten a cold start.

    Importing a name that `sys.modules` maps to None fails, as if it were not installed.
    """
    modules: dict[str, Any] = sys.modules
    # The framework then serves with uvicorn alone. gunicorn times its worker by the clock, and
    # so kills one that was only idle: between requests an instance has no processor.
    modules.setdefault("gunicorn", None)
    for module, optional in _NOT_NEEDED_BY.items():
        hidden = [name for name in optional if name not in modules]
        modules.update(dict.fromkeys(hidden))
        try:
            importlib.import_module(module)
        finally:
            for name in hidden:
                del modules[name]
