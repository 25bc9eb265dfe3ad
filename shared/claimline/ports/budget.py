"""The deadline and spending cap that every outbound call inherits."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from claimline.errors import OutOfTime, OverBudget
from claimline.method.messages import message
from claimline.method.report.report import Usage


class Meter:
    """Counts the model calls, searches and money that one run has used, across its threads.

    What it adds also goes on `total`, the meter of several runs, whose cap holds as well.
    """

    def __init__(
        self, cap_usd: float | None = None, used: Usage | None = None, total: "Meter | None" = None
    ) -> None:
        self.total = total
        self.cap_usd = cap_usd
        self.used = used or Usage()
        self._lock = threading.Lock()

    def add(self, usage: Usage) -> None:
        with self._lock:
            self.used += usage
        if self.total:
            self.total.add(usage)


class Budget:
    def __init__(self, seconds: float = math.inf, meter: Meter | None = None) -> None:
        self._ends = time.monotonic() + seconds
        self.meter = meter or Meter()

    @property
    def remaining(self) -> float:
        return self._ends - time.monotonic()

    def within(self, seconds: float) -> "Budget":
        """Return a budget for one step, with the same meter and no later a deadline."""
        return Budget(min(seconds, self.remaining), self.meter)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stop the deadline's clock inside the `with` block, for one-off work that should not count
        against it.
        """
        began = time.monotonic()
        try:
            yield
        finally:
            self._ends += time.monotonic() - began

    def timeout(self, at_most: float = math.inf) -> float:
        """Return the seconds that the next call may take.

        Raises `OutOfTime` when there are none.
        """
        remaining = self.remaining
        if remaining <= 0:
            raise OutOfTime(message("time_limit", "The time limit was reached."))
        return min(at_most, remaining)

    def afford(self, estimate_usd: float = 0.0) -> None:
        """Raise `OverBudget` if spending this much would pass the cap.

        Call it before anything that costs money.
        """
        for meter in filter(None, (self.meter, self.meter.total)):
            cap, spent = meter.cap_usd, meter.used.cost_usd
            if cap is not None and spent + estimate_usd > cap:
                raise OverBudget(
                    message(
                        "cost_cap",
                        "Stopped at the cost cap of ${cap}, with ${spent} spent. Raise "
                        "CLAIMLINE_COST_CAP_USD to go on.",
                        cap=f"{cap:g}",
                        spent=f"{spent:.4f}",
                    )
                )

    def spend(self, usage: Usage) -> None:
        self.meter.add(usage)
