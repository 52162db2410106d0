"""A table of compounds, with their formulas or masses."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from molmass import ELEMENTS, Formula, FormulaError

from regionwise.core.errors import InputError, examples
from regionwise.io.numbers import NumberParser
from regionwise.io.text import MISSING, SUMS, column_key, open_table

# In order of preference. With them, a SwissLipids table is read as it is.
_NAMES = ("abbreviation", "name", "common_name", "compound", "compound_name", "id")
_FORMULAS = ("formula", "chemical_formula", "molecular_formula", "sum_formula", "formula_ph7_3")
_CHARGES = ("charge", "formal_charge", "charge_ph7_3")
_MASSES = ("exact_mass_neutral_form", "monoisotopic_mass", "monoisotopic_weight", "exact_mass", "neutral_mass", "mass")
_ADDUCTS = ("adduct", "adducts", "precursor_type", "precursor_adduct")
_PLAIN = re.compile(r"([A-Z][a-z]?\d*|\[\d+[A-Z][a-z]?\]\d*|\(|\)\d*)+")
_CHARGE = r"(?P<charge>[-+]\d?|\d[-+])"
# C5H14NO(1+), [C5H14NO]+, "C5H14NO 1+", and PubChem's C5H14NO+ and C6H5O7-3. In C7H16NO2+, the 2 counts oxygen.
_SIGNED = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<atoms>.+?) ?\({_CHARGE}\)",
        rf"\[(?P<atoms>.+)\] ?{_CHARGE}",
        r"(?P<atoms>\S+) (?P<charge>\d[-+])",
        r"(?P<atoms>.+?)(?P<charge>[-+]\d?)",
    )
]
_HYDROGEN = Formula("H").monoisotopic_mass


class _Molecule(NamedTuple):
    formula: str
    mass: float
    charge: int  # as written in the formula itself
    is_odd: bool  # its atoms have an odd number of electrons, which no ordinary neutral molecule has


class _Row(NamedTuple):
    line: int
    name: str
    molecule: _Molecule
    charge: int  # from the column


def read_compounds(path: Path) -> pd.DataFrame:
    """`name, formula, mass, charge`. A formula outranks a mass, which may be an average one.

    `charge` is 1 or -1 for a compound that is an ion by itself. `mass` is always a neutral molecule's: such a cation
    has lost a proton for it, and such an anion has gained one.
    """
    table = open_table(path, {*_NAMES, *_FORMULAS, *_MASSES})
    keys = table.keys
    names, formulas, charges, masses = (
        [keys.index(key) for key in known if key in keys] for known in (_NAMES, _FORMULAS, _CHARGES, _MASSES)
    )
    if not (formulas or masses):
        raise InputError(f"{path} has no column 'formula' or 'mass' (its header reads {examples(table.header, 8)})")
    is_at_ph = bool(formulas) and keys[formulas[0]] == "formula_ph7_3" and "charge_ph7_3" in keys
    charges = [keys.index("charge_ph7_3")] if is_at_ph else charges[:1]
    parser, rows, unread = NumberParser(path, table.separator), [], []
    for line, cells in table.rows():
        name, formula, charge = (_first(cells, columns) for columns in (names, formulas, charges))
        if column_key(name) in SUMS:
            continue
        name = name.split(" | ")[0]
        if molecule := _molecule(formula):
            if (stated := _charge(charge)) is None:
                raise InputError(f"{path}, line {line}: the charge {charge!r} is not a whole number")
            rows.append(_Row(line, name or molecule.formula, molecule, stated))
        elif (given := _first(cells, masses[:1])) and (
            mass := parser.parse([given], line, [table.header[masses[0]]])[0]
        ) > 0:
            rows.append(_Row(line, name or f"{mass:.4f}", _Molecule("", mass, 0, False), 0))
        elif formula:
            unread.append(formula)
    parser.finish()
    if not rows:
        raise InputError(f"{path} has no formula or mass that can be read {examples(unread)}".strip())
    is_own = is_at_ph or _are_own_charges(rows, path, has_adducts=bool(set(_ADDUCTS) & set(keys)))
    forms = [(row.name, *form) for row in rows for form in _forms(row.molecule, row.charge, is_own, is_at_ph)]
    compounds = pd.DataFrame(forms, columns=["name", "formula", "mass", "charge"]).drop_duplicates()
    compounds.attrs["unread"] = unread
    return compounds


def _are_own_charges(rows: list[_Row], path: Path, has_adducts: bool) -> bool:
    """Whether the column gives the charges of the formulas as they are written, and not those of their adducts.

    An odd charge tells: it belongs to a formula only if that has an odd number of electrons.
    """
    charged = [row for row in rows if row.charge and not row.molecule.charge]
    fits = [row.molecule.is_odd for row in charged if row.charge % 2]
    even = [row for row in charged if row.charge % 2 == 0]
    if even and not has_adducts and (not fits or len(set(fits)) > 1):
        raise InputError(
            f"{path}, line {even[0].line}: the charge {even[0].charge} could be that of {even[0].molecule.formula} or "
            "that of its adduct; give neutral formulas, and remove the column of charges"
        )
    return all(fits) and not has_adducts


def _forms(molecule: _Molecule, stated: int, is_own: bool, is_at_ph: bool) -> Iterator[tuple[str, float, int]]:
    """The formula, neutral mass and charge of each form in which a compound is looked for."""

    def as_ion(charge: int) -> tuple[str, float, int]:
        return molecule.formula, molecule.mass - charge * _HYDROGEN, charge

    if abs(molecule.charge) == 1 and not is_at_ph:
        yield as_ion(molecule.charge)
    elif charge := molecule.charge or (stated if is_own else 0):
        if charge == 1 and not is_at_ph:  # a formula does not tell choline from a protonated amine
            yield as_ion(1)
        with suppress(ValueError):  # it has no proton to lose
            yield *_neutral(molecule.formula, charge), 0
    elif molecule.is_odd:
        yield from map(as_ion, [stated] if abs(stated) == 1 else [1, -1])
    else:
        yield as_ion(0)


def _first(cells: list[str], columns: list[int]) -> str:
    return next((cells[column] for column in columns if cells[column].casefold() not in MISSING), "")


def _plain(text: str) -> str:
    """Without subscripts, superscripts and typographic minus signs."""
    return unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "-")


@cache
def _charge(cell: str) -> int | None:
    """Of `1`, `-2.0`, `2+` or `+`. None if it is none of these."""
    text = _plain(cell).replace(" ", "").casefold()
    text = {"positive": "+", "pos": "+", "negative": "-", "neg": "-", "neutral": "", "none": ""}.get(text, text)
    if not (parts := re.fullmatch(r"([-+]?)(\d*)(?:[.,]0+)?([-+]?)", text)):
        return None
    return int(parts[2] or bool(text)) * (-1 if "-" in text else 1)


@cache
def _molecule(cell: str) -> _Molecule | None:
    """Classes such as `C8H16NO6PR2` have no mass."""
    atoms, charge = _plain(cell), 0
    if signed := next(filter(None, (pattern.fullmatch(atoms) for pattern in _SIGNED)), None):
        atoms, charge = signed["atoms"], _charge(signed["charge"]) or 0
    atoms = atoms.replace(" ", "")
    if _PLAIN.fullmatch(atoms) and all(symbol in ELEMENTS for symbol in re.findall("[A-Z][a-z]?", atoms)):
        with suppress(FormulaError, ValueError):
            parsed = Formula(atoms)
            counts = [
                (ELEMENTS[symbol], int(n or 1)) for symbol, n in re.findall(r"([A-Z][a-z]?)]?(\d*)", parsed.formula)
            ]
            has_metal = any(element.block in "df" for element, _ in counts)  # whose electrons need not pair
            is_odd = sum(element.number * n for element, n in counts) % 2 == 1 and not has_metal
            return _Molecule(parsed.formula, parsed.monoisotopic_mass, charge, is_odd)
    return None


@cache
def _neutral(formula: str, charge: int) -> tuple[str, float]:
    """A charged form becomes neutral by protons."""
    hydrogens = Formula(f"H{abs(charge)}")
    parsed = Formula(formula) - hydrogens if charge > 0 else Formula(formula) + hydrogens
    return parsed.formula, parsed.monoisotopic_mass
