"""Tells from their names which columns hold which fields."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from importlib.resources import files

from claimscope.errors import InputError

_NOT_LETTERS = re.compile(r"[\W_]+")
# PatentsView holds only US documents, and leaves the country out.
_US_ONLY = {"patentid", "pgpubid", "patenttitle", "patentdate", "patentabstract"}
_MAP_SYNONYMS = {"priority_numbers": "priorities"}


def plain(name: str) -> str:
    return _NOT_LETTERS.sub("", name.casefold())


_LINES = (files(__package__) / "columns.tsv").read_text("utf-8").splitlines()
_ROWS = [line.split("\t") for line in _LINES if not line.startswith("#")]
NAMES = {role.lstrip("+"): [plain(name) for name in names.split(",")] for role, names in _ROWS}
# These are gathered from all their columns. Any other role has one column.
GATHERED = {role.lstrip("+") for role, _ in _ROWS if role.startswith("+")}
_ROLE_OF = {name: role for role, names in NAMES.items() for name in names}


def role_of(name: str) -> str | None:
    return _ROLE_OF.get(plain(name))


@dataclass(frozen=True, slots=True)
class Layout:
    """`columns` gives each role's columns, as the file spells them."""

    columns: dict[str, list[str]]
    country: str
    commas_part_names: bool


def layout_of(names: Iterable[str], column_map: Mapping[str, str]) -> Layout:
    spelt = {plain(name): name for name in reversed(list(names))}
    mapped = {_mapped_role(field): plain(column) for field, column in column_map.items()}
    columns = {}
    for role, known in NAMES.items():
        wanted = [name for name in known if name not in mapped.values()]
        if mapped.get(role) in spelt:
            wanted = [mapped[role]]
        if found := [spelt[name] for name in dict.fromkeys(wanted) if name in spelt]:
            columns[role] = found if role in GATHERED else found[:1]
    country = "US" if _US_ONLY & spelt.keys() else ""
    return Layout(columns, country, commas_part_names="inventorauthor" in spelt)


def check_columns(names: list[str], column_map: Mapping[str, str]) -> None:
    listed = ", ".join(f'"{name[:40]}"' for name in names[:40] if name)
    known = set(map(plain, names))
    for field, column in column_map.items():
        if plain(column) not in known:
            raise InputError(
                f'--map {field}={column}: there is no column "{column}". The columns are {listed}.'
            )
    if "publication_number" not in layout_of(names, column_map).columns:
        raise InputError(
            f"No column is known to hold the publication number. The columns are {listed}. "
            "Name it with --map publication_number=COLUMN."
        )


def _mapped_role(field: str) -> str:
    role = _MAP_SYNONYMS.get(field, field)
    if role not in NAMES:
        raise InputError(f'--map: there is no field "{field}". Use one of {", ".join(NAMES)}.')
    return role
