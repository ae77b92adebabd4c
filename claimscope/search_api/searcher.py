"""One query against one store."""

from collections.abc import Sequence
from functools import cached_property, partial

from claimscope.analyzers.encoders import Encoder
from claimscope.analyzers.profile import Profile
from claimscope.analyzers.space import Space
from claimscope.conditions import EVERYTHING, And, Condition, Not
from claimscope.errors import InputError
from claimscope.records import Hit, Query
from claimscope.search_api import hits
from claimscope.search_api.candidates import DEPTHS, gather, scope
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
        self._texts = partial(store.get, terms=False)
        self._verdicts: dict[str, bool] = {}

    @cached_property
    def _probe(self) -> Probe:
        if not self.subject.elements:
            raise InputError("Give a claim, a text or a patent number to search for.")
        return Probe(self.subject, self._encoder, self._space)

    def search(self) -> list[Hit]:
        if not self.subject.elements and condition_of(self.query.filters) != EVERYTHING:
            return self._newest()
        query, found = self.query, list[hits.Placed]()
        stop = query.offset + query.k
        remote = self.cutoff.remote
        for part in (Not(remote), remote) if remote else (EVERYTHING,):
            for depth in DEPTHS if len(found) < stop else ():
                shown = len(found)
                pool, context = self.gathered(depth, part)
                if len(pool):
                    found = hits.continued(found, self._ranked(pool, context, stop + shown))
                if len(pool) < depth:
                    break
                found = found[: max(depth, shown)]
                if len(found) >= stop:
                    break
        found = found[query.offset : stop]
        if query.evidence:
            found = hits.with_evidence(found, self._texts)
        return hits.numbered((each.hit for each in found), query.offset)

    def gathered(
        self, depth: int = DEPTHS[0], part: Condition = EVERYTHING
    ) -> tuple[Pool, Context]:
        query = self.query
        relevant, not_relevant = self._pool_of(query.relevant), self._pool_of(query.not_relevant)
        context = Context(
            query.mode, self.cutoff, query.citations, self.source, relevant, not_relevant
        )
        condition = And((*scope(query, self.cutoff, self.source).parts, part))
        return gather(self._store, self._probe, self._space, context, condition, depth), context

    def compare(self, references: Sequence[str]) -> list[Hit]:
        """Exactly these references, in this order. Those past the cut-off are flagged."""
        pool = self._pool_of(references)
        assert pool is not None
        listed = hits.placed(pool, score(pool, Context("element")), self.cutoff)
        return hits.numbered(each.hit for each in hits.with_evidence(listed, self._texts))

    def _ranked(self, pool: Pool, context: Context, enough: int) -> list[hits.Placed]:
        found = hits.best_first(hits.placed(pool, score(pool, context), self.cutoff))
        found = hits.meeting_required(found, self._texts, enough, self._verdicts)
        return hits.one_a_family(found) if self.query.collapse_families else found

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
        stop = self.query.offset + self.query.k
        # Families collapse, so more than a page is taken, and more again if that was too few.
        for depth in (2 * stop + 20, 10 * DEPTHS[-1]):
            numbers = self._store.find(Search(condition, newest=depth)).numbers
            profiles = [Profile.unpack(c.profile) for c in self._store.candidates(numbers)]
            found = [hits.hit_of(profile.facts, 0.0, self.cutoff) for profile in profiles]
            if self.query.collapse_families:
                found = list(hits.collapsed(found, profiles).values())
            if len(found) >= stop or len(numbers) < depth:
                break
        return hits.numbered(found[self.query.offset : stop], self.query.offset)
