"""Fits the index's own vector space once it holds enough patents, and gives each its vector."""

from collections.abc import Iterator, Sequence

from claimscope.analyzers.enriched import Int8s
from claimscope.analyzers.space import Space
from claimscope.runtime import undisturbed
from claimscope.stores.protocol import Candidate, Store

FEWEST_PATENTS = 300
SAMPLE_SIZE = 5000
PAGE = 250


class Fitting:
    """Use it inside `store.writing`."""

    def __init__(self, store: Store) -> None:
        self._store = store
        state = store.state()
        self.has_space = bool(state and state.space_id)
        self._space: Space | None = None

    def vectors(self, profiles: Sequence[bytes]) -> Sequence[Int8s | None]:
        return self._projected(profiles) if self.has_space else [None] * len(profiles)

    def prepare(self, coming: int) -> None:
        """Does the slow import that a fit needs, while the workers are still busy."""
        if not self.has_space and coming >= FEWEST_PATENTS:
            import scipy.sparse  # noqa: F401

    def complete(self) -> None:
        """Safe to repeat: it also finishes what a killed run began."""
        if not self.has_space:
            self._fit()
        while self.has_space and (numbers := self._store.unfitted(SAMPLE_SIZE)):
            for page in self._pages(numbers):
                vectors = self._projected([found.profile for found in page])
                self._store.put_fitted({f.number: v for f, v in zip(page, vectors, strict=True)})

    @undisturbed()
    def _projected(self, profiles: Sequence[bytes]) -> list[Int8s]:
        return [self._loaded().project(profile) for profile in profiles]

    def _fit(self) -> None:
        kept = self._store.space()  # Another writer may have fitted one meanwhile.
        if kept is None:
            sample = self._store.unfitted(SAMPLE_SIZE)
            if len(sample) < FEWEST_PATENTS:
                return
            profiles = [found.profile for page in self._pages(sample) for found in page]
            kept = self._store.keep_space(Space.fit(profiles).to_bytes())
        self._space, self.has_space = Space.from_bytes(kept), True

    def _loaded(self) -> Space:
        if self._space is None:
            self._fit()
        assert self._space is not None
        return self._space

    def _pages(self, numbers: Sequence[str]) -> Iterator[list[Candidate]]:
        for start in range(0, len(numbers), PAGE):
            yield self._store.candidates(numbers[start : start + PAGE])
