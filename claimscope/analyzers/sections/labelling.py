"""Labels sentences: the perceptron's scores, overruled where the text leaves no doubt."""

from bisect import bisect_right

import numpy as np

from claimscope.analyzers.sections.decoding import LABELS, SECTION_OF, Labels, best_labels
from claimscope.analyzers.sections.headings import heads_part_of_description, section_headed
from claimscope.analyzers.sections.model import section_model
from claimscope.analyzers.sections.numbering import claim_run
from claimscope.analyzers.sections.sentences import Sentence, is_prose

_CERTAIN = 1e6
_TITLE_WITHIN = 10
_SECTIONS = np.array(SECTION_OF)
_OTHER, _DESCRIPTION = LABELS.index("other"), LABELS.index("description_M")


def labels_for(
    text: str, sentences: list[Sentence], abstract_needs_heading: bool = False
) -> Labels:
    scores = section_model().scores(text, sentences)
    headings = [section_headed(sentence.text) for sentence in sentences]
    if abstract_needs_heading and "abstract" not in headings:
        scores[:, _SECTIONS == "abstract"] -= _CERTAIN
    if "title" in headings[: min(len(headings) - 1, _TITLE_WITHIN)]:
        scores[headings.index("title") + 1, _SECTIONS == "title"] += _CERTAIN
    parts = [heads_part_of_description(sentence.text) for sentence in sentences]
    scores[np.ix_(parts, _SECTIONS == "title")] -= _CERTAIN
    run = claim_run(text, sentences)
    if any(parts) and not run and "abstract" not in headings:
        scores[parts.index(True) :, _SECTIONS == "abstract"] -= _CERTAIN
    if run:
        ends = [sentence.end for sentence in sentences]
        first, last = (bisect_right(ends, claim.offset) for claim in (run[0], run[-1]))
        if first and headings[first - 1] == "claims":
            scores[first, _SECTIONS == "claims"] += _CERTAIN
        # Pages of OCR'd drawings after the claims look like tables, and would outvote them.
        for place in range(last + 1, len(sentences)):
            if len(run) > 2 and not is_prose(sentences[place].text):
                scores[place, _OTHER] = max(scores[place, _OTHER], scores[place, _DESCRIPTION] - 1)
    return best_labels(scores)
