"""A patent's or a query's claims, analysed: tree, elements, terms and novelty."""

import re
from collections.abc import Sequence

from claimscope.analyzers.claim_numbers import split_claims
from claimscope.analyzers.claim_tree import TreeClaim, claim_tree, dependents_of_roots
from claimscope.analyzers.elements import elements_of, segments, spans_of
from claimscope.analyzers.elements_prose import prose_segments, sentence_starts
from claimscope.analyzers.language import is_english
from claimscope.analyzers.novelty import dependent_keywords, novelty
from claimscope.analyzers.segment_marks import TRANSITION, mark
from claimscope.analyzers.segment_technical import technical_spans
from claimscope.analyzers.segmenter import shipped_segmenter
from claimscope.analyzers.terms import find_terms
from claimscope.records import Analysis, Claim, Patent, Term

_CLAIM_CUE = re.compile(rf" (?:{TRANSITION}|having|containing) ")
_PARAGRAPH_BREAK = re.compile(r"(?<=\.)[ \t\r]*+\n\s*+(?=[A-Z])")


def analyze_patent(patent: Patent, terms: bool = True) -> Analysis:
    """A patent with an English abstract and foreign claims gets abstract terms and a claim tree.

    Without `terms`, novelty is of single words only, and it takes half the time.
    """
    tree = claim_tree(patent.claims)
    claim_texts = [claim.text.text for claim in tree]
    english_claims = bool(tree) and is_english(claim_texts[:3])
    abstract = patent.abstract if is_english([patent.abstract]) else ""
    if not english_claims and not abstract:
        prose = patent.description[:3] or [patent.abstract, *claim_texts[:3]]
        english = is_english(prose if any(prose) else [patent.title])
        return Analysis(_bare(tree), english=english)
    texts = [abstract, *(claim_texts if english_claims else [])]
    in_abstract, *in_claims = find_terms(texts) if terms else [[] for _ in texts]
    return Analysis(_analysed(tree, in_claims) if english_claims else _bare(tree), in_abstract)


def analyze_text(text: str) -> Analysis:
    """One or several pasted claims. Free text comes back as one claim, its clauses the elements."""
    tree = _pasted_claims(text)
    texts = [claim.text.text for claim in tree]
    if not is_english(texts[:3]):
        return Analysis(_bare(tree), english=False)
    terms = find_terms(texts)
    if len(tree) == 1 and not _is_claim(tree[0]):
        marked = mark(tree[0].text, [])
        elements = elements_of(marked, prose_segments(marked))
        prose = Claim(1, texts[0], elements=elements, terms=terms[0])
        prose.novelty.extend(novelty(prose, []))
        return Analysis([prose])
    return Analysis(_analysed(tree, terms))


def _pasted_claims(text: str) -> list[TreeClaim]:
    pieces = split_claims(text)
    if len(pieces) == 1 and len(paragraphs := _PARAGRAPH_BREAK.split(text.strip())) > 1:
        unnumbered = claim_tree(paragraphs)
        if any(claim.references for claim in unnumbered[1:]):
            return unnumbered
    return claim_tree(pieces)


def _is_claim(claim: TreeClaim) -> bool:
    if claim.text.prefix or claim.references:
        return True
    return len(sentence_starts(claim.text)) == 1 and bool(_CLAIM_CUE.search(claim.text.line))


def _bare(tree: Sequence[TreeClaim]) -> list[Claim]:
    return [Claim(claim.number, claim.text.text, claim.depends_on) for claim in tree]


def _analysed(tree: Sequence[TreeClaim], terms: Sequence[list[Term]]) -> list[Claim]:
    segmenter = shipped_segmenter()
    claims = []
    for node, own_terms in zip(tree, terms, strict=True):
        claim = mark(node.text, node.references)
        parts = segments(claim, segmenter.cuts(claim))
        claims.append(
            Claim(
                node.number,
                claim.text.text,
                node.depends_on,
                spans_of(claim, parts),
                elements_of(claim, parts),
                own_terms,
                technical_spans=technical_spans(claim, parts),
            )
        )
    keywords = [dependent_keywords(claim) if claim.depends_on else [] for claim in claims]
    for root, dependents in dependents_of_roots(claims).items():
        claims[root].novelty.extend(novelty(claims[root], [keywords[d] for d in dependents]))
    return claims
