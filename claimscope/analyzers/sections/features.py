"""What the perceptron sees of a sentence besides its vector: wording, layout and place."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, compress
from typing import TypeVar

from claimscope.analyzers.sections.headings import heads_part_of_description, section_headed
from claimscope.analyzers.sections.numbering import ClaimStart
from claimscope.analyzers.sections.sentences import PARAGRAPH_NUMBER, Gap, Sentence
from claimscope.analyzers.words import STOP_WORDS

OPENING_WORDS = 14
_Item = TypeVar("_Item")
_CUES = {
    "claim_reference": re.compile(r"\bclaims? \d|preceding claim"),
    "claim_words": re.compile(r"\b(?:wherein|said|comprising)\b"),
    "figure": re.compile(r"\bfig"),
    "invention": re.compile(r"invention|disclosure"),
    "relates": re.compile(r"\b(?:relates|pertains|directed|concerns)\b"),
    "filing": re.compile(r"\b(?:ser\. no|filed|priority|pat\. no|government)"),
    "numeral": re.compile(r"[a-z] \d\d\d?[ ,.]"),
    "disclosed": re.compile(r"\b(?:is|are) (?:also )?(?:disclosed|provided|described)"),
    "known_art": re.compile(
        r"\b(?:known|prior art|conventional|typically|widely|recent|ha(?:s|ve) been)"
    ),
    "field": re.compile(
        r"relates generally|generally relates|field of|more (?:particularly|specifically)"
    ),
    "scope": re.compile(r"\b(?:scope|spirit|appended)\b"),
}


def _size(count: float) -> int:
    """0, 1, 2, 3, then two steps for each doubling."""
    return min(int(count * count).bit_length(), 24)


def features(
    sentences: Sequence[Sentence], words: Sequence[list[str]], claims: Sequence[ClaimStart]
) -> list[list[str]]:
    headings = [section_headed(sentence.text) for sentence in sentences]
    columns = (
        map(_wording, sentences, words, headings),
        _layout(sentences, words, headings),
        _claim_context(sentences, claims),
        _shared_words(sentences, words, claims),
    )
    return [[name for part in parts for name in part] for parts in zip(*columns, strict=True)]


def _wording(sentence: Sentence, words: list[str], heading: str) -> list[str]:
    text = sentence.text
    case = "upper" if text.isupper() else "capital" if text[0].isupper() else "other"
    ending = "word" if text[-1].isalnum() else text[-1]
    lower = text[:400].lower()
    return [
        "bias",
        f"heading={heading or heads_part_of_description(text)}",
        f"length={_size(len(words))}",
        f"shape={case} {ending} {min(len(words) // 4, 4)}",
        f"numbered={bool(PARAGRAPH_NUMBER.match(text))}",
        f"last={words[-1]}",
        f"prose={min(sum(word in STOP_WORDS for word in words[:40] if len(word) > 1), 5)}",
        *(f"opens={' '.join(words[:count])}" for count in range(1, min(len(words), 4) + 1)),
        *(f"has={word}" for word in dict.fromkeys(words[:OPENING_WORDS])),
        *(name for name, cue in _CUES.items() if cue.search(lower)),
    ]


def _layout(
    sentences: Sequence[Sentence], words: Sequence[list[str]], headings: list[str]
) -> Iterator[list[str]]:
    """A gap means more in a text that has few of its kind, so gaps are paired with the style."""
    before = [0, *accumulate(map(len, words))]
    gaps = [*(sentence.gap for sentence in sentences), Gap.BLANK_LINE]
    style = max(gap for gap in Gap if gaps[1:-1].count(gap) >= len(sentences) // 30)
    named = " ".join(sorted({"abstract", "claims"}.intersection(headings)))
    last_heading, heading_at, paragraphs, breaks = "", 0, 0, 0
    for place, gap in enumerate(gaps[:-1]):
        opens = place > 0 and gap >= min(style, Gap.ROOM_LEFT) > Gap.SPACE
        prose_ended = place > 0 and sentences[place - 1].text.endswith(".")
        paragraphs += opens and prose_ended
        breaks += opens
        since = _size((before[place] - before[heading_at]) / 10)
        yield [
            f"gap={gap} {style}",
            f"gaps={gap} {gaps[place + 1]} {style}",
            f"place={_size(place)} {named}",
            f"left={_size(len(sentences) - place - 1)} {named}",
            f"words_before={_size(before[place] / 10)}",
            f"words_through={min(before[place + 1] // 15, 22)} {named}",
            f"words_left={_size((before[-1] - before[place + 1]) / 10)}",
            f"total={_size(before[-1] / 100)} {min(place, 2)}",
            f"under={last_heading} {since}",
            f"paragraph={last_heading} {min(paragraphs, 4)} {opens} {style}",
            f"block={last_heading} {min(breaks, 5)} {opens} {named}",
        ]
        if headings[place]:
            last_heading, heading_at, paragraphs, breaks = headings[place], place, 0, 0


def _claim_context(
    sentences: Sequence[Sentence], claims: Sequence[ClaimStart]
) -> Iterator[list[str]]:
    offsets = [claim.offset for claim in claims]
    ends = [sentence.end for sentence in sentences]
    if not claims:
        yield from (["run=none"] for _ in sentences)
        return
    first, last = bisect_right(ends, offsets[0]), bisect_right(ends, offsets[-1])
    run = sentences[first : last + 1]
    citing = sum(bool(_CUES["claim_reference"].search(s.text.lower())) for s in run)
    # Numbered headings and lists make runs too, but long ones that cite no claim.
    kind = f"{min(citing, 2)} {min(len(run) // len(claims), 3)}"
    announced = first > 0 and section_headed(sentences[first - 1].text) == "claims"
    ended = False
    for place, sentence in enumerate(sentences):
        opens = bisect_left(offsets, sentence.end) > bisect_left(offsets, sentence.start)
        if place < first:
            where = f"before {min(first - place, 3)}"
        elif place > last:
            where = f"after {min(place - last, 4)} {ended}"
        else:
            where = f"{place == first} {place == last} {opens}"
        yield [f"run={where}", f"run={where} {kind}", f"run={where} {announced}"]
        ended |= place >= last and sentence.text.endswith(".") and len(sentence.text) > 8


def _shared_words(
    sentences: Sequence[Sentence], words: Sequence[list[str]], claims: Sequence[ClaimStart]
) -> Iterator[list[str]]:
    """An abstract retells the claims, and a description's opening does not."""
    start, end = (claims[0].offset, claims[-1].offset) if claims else (0, -1)
    in_claims = [sentence.end > start and sentence.start <= end for sentence in sentences]
    triples = [set(zip(row, row[1:], row[2:], strict=False)) for row in words]
    claim_words = set().union(*compress(words, in_claims))
    claim_triples = set().union(*compress(triples, in_claims))
    counts = Counter(chain.from_iterable(triples))
    repeated = {triple for triple, count in counts.items() if count > 1}
    title = set(words[0]) - STOP_WORDS
    recent: list[set[str]] = []
    claimed = 0
    for row, phrases in zip(words, triples, strict=True):
        content = set(row) - STOP_WORDS
        claimed_before, claimed = claimed, _tenths(content, claim_words)
        yield [
            f"claimed={claimed if claims else ''}",
            f"claimed_change={(claimed - claimed_before) // 2}",
            f"claimed_phrases={_tenths(phrases, claim_triples) if claims else ''}",
            f"repeated_phrases={_tenths(phrases, repeated)}",
            f"recent={_tenths(content, set().union(*recent))}",
            f"of_title={_tenths(title, content)}",
        ]
        recent = [*recent[-2:], content]


def _tenths(items: set[_Item], known: set[_Item]) -> int:
    return 10 * len(items & known) // max(len(items), 1)
