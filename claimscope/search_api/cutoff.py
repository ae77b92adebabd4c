"""Which publications a search date admits, and how each one stands to it."""

from dataclasses import dataclass

from claimscope.conditions import EVERYTHING, And, Condition, MayBeDated, Not, Or
from claimscope.dates import FIRST_DAY, LAST_DAY, bounds, date_of, days
from claimscope.records import DateField, Patent, Query, Status

# Three years, as a difference of YYYYMMDD days.
_USUAL_PENDENCY = 3_00_00


@dataclass(frozen=True, slots=True)
class Cutoff:
    """Art must be dated before a day that lies from `earliest` to `latest`.

    `filing` is the searched patent's filing day; only a patent's own cut-off has one, and only
    then is later art admitted.
    """

    date: str | None = None
    field: DateField = "publication"
    earliest: int = LAST_DAY
    latest: int = LAST_DAY
    filing: int | None = None

    @classmethod
    def of(cls, query: Query, source: Patent | None) -> "Cutoff":
        if query.before:
            day = days(query.before)[0]
            return cls(query.before, query.date_field, day, day)
        if source is None:
            return cls()
        date = min(filter(None, [source.priority_date, source.filing_date]), default=None)
        # With neither date, the priority date can be any day up to publication.
        earliest, latest = days(date) if date else (FIRST_DAY, bounds(source, "priority")[1])
        filing = max(latest, days(source.filing_date)[1]) if source.filing_date else latest
        later_art = filing if query.date_field == "publication" else None
        return cls(date or source.publication_date, query.date_field, earliest, latest, later_art)

    @property
    def condition(self) -> Condition:
        if self.latest == LAST_DAY:
            return EVERYTHING
        if self.filing is None:
            return MayBeDated(self.field, FIRST_DAY, self.latest - 1)
        # A record with a filing date and no priority date claims no priority.
        claims_priority = Not(MayBeDated("priority", FIRST_DAY, FIRST_DAY))
        return Or(
            (
                MayBeDated("publication", FIRST_DAY, self.filing - 1),
                MayBeDated("filing", FIRST_DAY, self.latest - 1),
                And((claims_priority, MayBeDated("priority", FIRST_DAY, self.latest - 1))),
            )
        )

    @property
    def remote(self) -> Condition | None:
        """Later art that is admitted only for want of a filing date, and is hardly early enough."""
        if self.filing is None or self.latest == LAST_DAY:
            return None
        unlikely_from = max(self.filing, self.latest + _USUAL_PENDENCY)
        undated = MayBeDated("filing", FIRST_DAY, FIRST_DAY)
        return And((undated, Not(MayBeDated("publication", FIRST_DAY, unlikely_from))))

    def rules_out(self, patent: Patent) -> bool:
        return bounds(patent, self.field)[0] >= self.latest

    def status(self, patent: Patent) -> tuple[Status | None, str]:
        """The flag and its reason."""
        if self.earliest == LAST_DAY:
            return None, ""
        first, last = bounds(patent, self.field)
        if last < self.earliest:
            return "prior_art", ""
        if first < self.latest:
            return "uncertain_date", self._doubt(patent)
        if self.filing is not None:
            filed = min(filter(None, [patent.priority_date, patent.filing_date]), default=None)
            if filed and days(filed)[1] < self.earliest:
                return "filed_earlier", (
                    "Filed before the cut-off but published after it: "
                    "see 35 USC 102(a)(2) and Article 54(3) EPC."
                )
            if last < self.filing:
                return "published_after_priority", (
                    "Published between the priority and filing dates: "
                    "prior art only if the priority claim fails."
                )
            if first < self.filing:
                return "uncertain_date", self._doubt(patent)
            if days(filed)[0] < self.latest:
                return (
                    "uncertain_date",
                    "Published after the cut-off, but may have been filed before it.",
                )
        return "after_cutoff", f"Its {self.field} date is not before the cut-off: not prior art."

    def _doubt(self, patent: Patent) -> str:
        own = date_of(patent, self.field)
        if own is None:
            return f"It has no {self.field} date, and its other dates do not settle it."
        if len(own) < len("2001-01-01"):
            return f"Its {self.field} date is known only as {own}."
        return "The searched patent's priority date is not fully known."
