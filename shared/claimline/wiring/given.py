"""Wires one check against the caller's own sources: nothing else is searched, nothing is kept."""

from claimline.backends.local.nowhere import NoBlobs, NoStore
from claimline.evidence.library.given import GivenSources
from claimline.method.ids import digest
from claimline.pipeline.second_pass.reading import Reading
from claimline.pipeline.second_pass.verifying import Verifier
from claimline.ports.storage import Blobs, Transaction
from claimline.wiring.components import Components


class GivenComponents(Components):
    """The parts of a check against sources that the caller gives.

    It shares the engine and its loaded models with `base`.
    """

    def __init__(self, base: Components, sources: object) -> None:
        given = GivenSources(sources, base.policy, base.clock())
        reading = Reading(policy=given, clock=base.clock, library=given.document)
        vars(self).update(
            vars(base),
            engine=base.engine,
            library=None,
            archive=None,
            providers=[given],
            verifier=Verifier(
                engine=base.engine,
                providers=[given],
                reading=reading,
                blobs=self.blobs,
                ranker=base.ranker,
            ),
        )

    @property
    def blobs(self) -> Blobs:
        return NoBlobs()

    @property
    def store(self) -> Transaction:
        return NoStore()

    @property
    def fingerprint(self) -> str:
        """Return a constant, since no result is stored under it."""
        return digest(GivenSources.name)
