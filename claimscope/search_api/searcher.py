"""One query against one store."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from claimscope.analyzers.encoders import Encoder
from claimscope.analyzers.profile import Profile
from claimscope.analyzers.space import Space
from claimscope.conditions import EVERYTHING
from claimscope.errors import InputError
from claimscope.records import Hit, Query
from claimscope.search_api import hits
from claimscope.search_api.candidates import depth_for, gather, scope
from claimscope.search_api.cutoff import Cutoff
from claimscope.search_api.filters import condition_of
from claimscope.search_api.lookup import look_up_patent
from claimscope.search_api.ranking.pool import Pool
from claimscope.search_api.ranking.probe import Probe
from claimscope.search_api.ranking.scoring import Context, score
from claimscope.search_api.subject import subject_of
from claimscope.stores.protocol import Search, Store


class Searcher:
    def __init__(self, store: Store, encoder: Encoder, space: Space | None, query: Query) -> None:
        self._store, self._encoder, self._space, self.query = store, encoder, space, query
        stored = look_up_patent(store, query.patent) if query.patent else None
        self.source = stored.patent if stored else None
        if query.hide_cited and not stored:
            raise InputError("Hiding cited art needs a patent to search for. Use exclude instead.")
        self.subject = subject_of(query, stored)
        self.cutoff = Cutoff.of(query, self.source)

    @cached_property
    def _probe(self) -> Probe:
        if not self.subject.elements:
            raise InputError("Give a claim, a text or a patent number to search for.")
        return Probe(self.subject, self._encoder, self._space)

    def search(self) -> list[Hit]:
        if not self.subject.elements and condition_of(self.query.filters) != EVERYTHING:
            return self._newest()
        pool, context = self.gathered()
        if not len(pool):
            return []
        patents = [profile.facts for profile in pool.profiles]
        found = hits.ranked(patents, score(pool, context), self.cutoff)
        found = hits.meeting_required(found, pool, self._store.get)
        if self.query.collapse_families:
            found = hits.collapsed(found, patents)
        found = hits.page(found, self.query)
        if self.query.evidence:
            found = hits.with_evidence(found, pool, self._store.get)
        return [placed.hit for placed in found]

    def gathered(self) -> tuple[Pool, Context]:
        query = self.query
        relevant, not_relevant = self._pool_of(query.relevant), self._pool_of(query.not_relevant)
        condition = scope(query, self.cutoff, self.source)
        pool = gather(
            self._store, self._probe, self._space, query, self.cutoff, condition, relevant
        )
        context = Context(
            query.mode, self.cutoff, query.citations, self.source, relevant, not_relevant
        )
        return pool, context

    def compare(self, references: Sequence[str]) -> list[Hit]:
        """Exactly these references, in this order. Those past the cut-off are flagged."""
        pool = self._pool_of(references)
        assert pool is not None
        scores = score(pool, Context("element"))
        listed = [
            hits.Placed(i, hits.hit_of(profile.facts, float(scores[i]), self.cutoff))
            for i, profile in enumerate(pool.profiles)
        ]
        shown = hits.page(listed, replace(self.query, offset=0, k=len(listed)))
        return [placed.hit for placed in hits.with_evidence(shown, pool, self._store.get)]

    def _pool_of(self, numbers: Sequence[str]) -> Pool | None:
        if not numbers:
            return None
        found = {candidate.number: candidate for candidate in self._store.candidates(numbers)}
        for number in set(numbers) - found.keys():
            stored = look_up_patent(self._store, number).patent.publication_number
            found[number] = self._store.candidates([stored])[0]
        distinct = {found[number].number: found[number] for number in numbers}
        return Pool(self._probe, list(distinct.values()), self._space, self._probe.general_idf)

    def _newest(self) -> list[Hit]:
        """Filters alone give no score, so the latest publication comes first."""
        condition = scope(self.query, self.cutoff, self.source)
        # Twice the depth leaves room for families to collapse.
        numbers = self._store.find(Search(condition, newest=2 * depth_for(self.query))).numbers
        patents = [Profile.unpack(each.profile).facts for each in self._store.candidates(numbers)]
        found = [hits.Placed(i, hits.hit_of(p, 0.0, self.cutoff)) for i, p in enumerate(patents)]
        if self.query.collapse_families:
            found = hits.collapsed(found, patents)
        return [placed.hit for placed in hits.page(found, self.query)]
