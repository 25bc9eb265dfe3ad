"""`python -m extension`: the packages for Chrome and Firefox, in dist/."""

import shutil
from pathlib import Path

from extension.build import BROWSERS, build

for browser in BROWSERS:
    folder = build(browser, Path("dist") / f"claimline-{browser}")
    print(shutil.make_archive(str(folder), "zip", folder))
