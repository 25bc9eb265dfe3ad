"""`python -m extension`: the packages for Chrome and Firefox, in dist/."""

import argparse
import shutil
from pathlib import Path

from extension.build import BROWSERS, build, firefox_id

parser = argparse.ArgumentParser(prog="python -m extension", description=__doc__)
parser.add_argument(
    "--firefox-id", help="The add-on's id. Default: a random one, made once and kept in .firefox-id"
)
try:
    id = firefox_id(parser.parse_args().firefox_id, Path(".firefox-id"))
except ValueError as error:
    parser.error(str(error))
for browser in BROWSERS:
    folder = build(browser, Path("dist") / f"claimline-{browser}", id)
    print(shutil.make_archive(str(folder), "zip", folder))
print(f"The Firefox add-on's id is {id}. Every update needs the same one.")
