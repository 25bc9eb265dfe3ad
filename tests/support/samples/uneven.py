"""A long fictional report whose passages start between whole seconds, as real ones do."""

import random

from claimline.method.scoring.conclude import conclude
from tests.support.samples.reports import report, varied_passages


def uneven(count):
    kinds, lengths = [each for each in varied_passages() if not each.repeat_of], random.Random(1)
    passages, start = [], 0.0
    for n in range(count):
        kind = kinds[n % len(kinds)]
        end = round(start + lengths.uniform(1.1, 14), 2)
        claim = kind.claim and f"{kind.claim[:-1]} (number {n})."
        passages.append(kind.but(id=f"p{n}", start=start, end=end, claim=claim))
        start = end
    draft = report()
    return conclude(draft.but(passages=tuple(passages), video=draft.video.but(duration=start)))
