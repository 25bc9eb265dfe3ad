"""The `claimline` process. It imports nothing slow until Ctrl-C can be caught."""

import gc
import os
import sys

_INTERRUPTED = 130
# Python's 700 has it search everything imported so far for garbage, hundreds of times a start.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # A Windows console or a C locale cannot print every quotation, but must not crash on one.
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    try:
        from claimline.cli.app import run

        code = run(sys.argv[1:] or ["--help"])
    except KeyboardInterrupt:
        code = _INTERRUPTED
    if code == _INTERRUPTED:
        message = "claimline: Interrupted. Finished work is kept; run it again to go on."
        print(message, file=sys.stderr, flush=True)
        # Work is saved by now. A normal exit would wait for calls still in flight.
        os._exit(code)
    # Or Python searches every object for garbage several times on its way out.
    gc.freeze()
    sys.exit(code)


if __name__ == "__main__":
    main()
