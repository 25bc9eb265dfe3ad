"""`python -m bench.features PAIRS [INTERFACE ...]`: a part of the table, or a quicker one."""

import sys

from bench.features import features
from bench.harness import run

if __name__ == "__main__":
    pairs, *names = sys.argv[1:] or ["1"]
    sys.exit(run({"features": lambda: features(int(pairs), *names)}, []))
