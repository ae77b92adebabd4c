"""A patent laid out for a terminal."""

from itertools import zip_longest

from claimscope.records import Patent
from claimscope.search_api.exports.wording import printable


def patent_text(patent: Patent) -> str:
    cited = [c.publication_number + " (examiner)" * bool(c.by_examiner) for c in patent.citations]
    facts = {
        "Priority": patent.priority_date,
        "Filed": patent.filing_date,
        "Published": patent.publication_date,
        "Application": patent.application_number,
        "Claims priority from": "; ".join(patent.priority_numbers),
        "Family": patent.family_id,
        "Assignees": "; ".join(patent.assignees),
        "Inventors": "; ".join(patent.inventors),
        "IPC": "; ".join(patent.ipc),
        "CPC": "; ".join(patent.cpc),
        "Cites": "; ".join(cited),
    }
    paragraphs = [
        f"[{number}] {text}" if number else text
        for number, text in zip_longest(patent.paragraph_numbers, patent.description)
    ]
    sections = {
        "Abstract": [patent.abstract] if patent.abstract else [],
        "Claims": patent.claims,
        "Description": paragraphs,
    }
    head = [f"{patent.publication_number}  {patent.title}".strip()]
    blocks = ["\n".join(head + [f"{name}: {value}" for name, value in facts.items() if value])]
    for name, texts in sections.items():
        blocks += [name.upper(), *texts] if texts else []
    return printable("\n\n".join(blocks))
