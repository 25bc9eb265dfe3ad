"""`python -m bench.drill [--seed N] [NAME ...]`. Exits 1 if anything is wrong."""

import argparse
import sys
from functools import partial

from bench.drill import stages
from bench.drill.endurance import endurance
from bench.drill.fuzzing import fuzzing
from bench.drill.limits import limits
from bench.drill.purchases import purchases
from bench.harness import run

parser = argparse.ArgumentParser(prog="python -m bench.drill")
parser.add_argument("names", nargs="*", metavar="NAME", help="the parts to run; all by default")
parser.add_argument("--seed", type=int, default=1)
given = parser.parse_args()
parts = {
    "cloud": partial(endurance, stages.cloud, given.seed),
    "local": partial(endurance, stages.local, given.seed),
    "cloud-purchases": partial(purchases, stages.cloud, given.seed),
    "local-purchases": partial(purchases, stages.local, given.seed),
    "fuzzing": partial(fuzzing, given.seed),
    "limits": limits,
}
sys.exit(run(parts, given.names))
