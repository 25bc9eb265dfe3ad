"""The library's series as one source policy sees them."""

from collections.abc import Callable
from functools import cached_property, lru_cache

from claimline.evidence.library._index import Index
from claimline.evidence.library._retrieval import Vectors
from claimline.evidence.statistics.catalogue import Catalogue, Entry
from claimline.evidence.statistics.matching import Claim
from claimline.language.places import is_country
from claimline.ports.evidence import Table

_BY_WORDS, _BY_MEANING = 8, 6
_KEPT_IN_MEMORY = 64
# What a name's words are worth, as a cosine, and how close a series must be to be shown.
_WORDS_WEIGHT = 0.25
_NEAR = 0.4


class SeriesView:
    """Searches the table series in the library's index, and is valid until that changes."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._listed = {each.id: each for each in index.series_listed()}
        self._vectors: dict[str, Vectors] = {}
        self.table: Callable[[int], Table] = lru_cache(_KEPT_IN_MEMORY)(index.table)
        self.addresses = {each.canonical for each in self._listed.values()}

    def at(self, canonical: str) -> list[Table]:
        return [
            self.table(each.id) for each in self._listed.values() if each.canonical == canonical
        ]

    def about(
        self, claim: Claim, meaning: tuple[str, bytes] | None, may_cite: Callable[[str], bool]
    ) -> list[Table]:
        """Find the series that best match a claim, the closest first.

        `meaning` is an embedder's name and the claim's vector.
        """
        countries = list(filter(is_country, claim.places))

        def usable(key: int) -> bool:
            listed = self._listed[key]
            has_a_place = not (countries and listed.places) or any(
                c in listed.places for c in countries
            )
            return has_a_place and may_cite(listed.canonical)

        hits = self._catalogue.closest(claim.stems, _BY_WORDS, usable)
        cosines = dict(self._stored(meaning[0]).nearest(meaning[1])) if meaning else {}
        by_meaning = (key for key in cosines if usable(key))
        keys = [*hits, *(key for key, _ in zip(by_meaning, range(_BY_MEANING), strict=False))]
        shares = {key: hits[key].share if key in hits else 0.0 for key in keys}
        weight = _WORDS_WEIGHT if meaning else 2 * _NEAR
        scores = {key: cosines.get(key, 0.0) + weight * share for key, share in shares.items()}
        near = [key for key in scores if scores[key] >= _NEAR or shares[key] == 1]
        return [self.table(key) for key in sorted(near, key=lambda key: -scores[key])]

    @cached_property
    def _catalogue(self) -> Catalogue[int]:
        return Catalogue({
            key: Entry(frozenset(each.needed.split()), frozenset(each.allowed.split()))
            for key, each in self._listed.items()
        })  # fmt: skip

    def _stored(self, embedder: str) -> Vectors:
        if embedder not in self._vectors:
            self._vectors[embedder] = Vectors(dict(self._index.series_vectors(embedder)))
        return self._vectors[embedder]
