"""Sets the little TeX that the rules are written in, without matplotlib's slow mathtext."""

import re
from typing import NamedTuple

import numpy as np

from gdanim.draw.page.marks import Line, Mark
from gdanim.draw.page.text import CENTRE, SMALL, Typesetter
from gdanim.draw.style.notation import SUBSCRIPTS
from gdanim.recording.equation import SUPERSCRIPTS

STACKED = re.compile(r"\\frac\{([^{}]*)\}\{([^{}]*)\}|_(\w)")
PLAIN = {r"\sum": "Σ", r"\,": " ", "\\ ": " ", r"\hat s": "ŝ", r"\hat v": "v̂", "-": "−"}


class Piece(NamedTuple):
    text: str
    under: str = ""  # a fraction's denominator
    lowered: bool = False


def pieces_of(tex: str) -> list[Piece]:
    tex = re.sub(r"\^\{?(-?\d+)\}?", lambda power: power[1].translate(SUPERSCRIPTS), tex)
    tex = re.sub(r"_(\d)", lambda index: index[1].translate(SUBSCRIPTS), tex)
    tex = re.sub(r"\\mathrm\{(\w+)\}", r"\1", tex).replace(r"\,/\,", " / ")
    for command, plain in PLAIN.items():
        tex = tex.replace(command, plain)
    tex = re.sub(r"\\sqrt\{([^{}]*)\}", lambda root: f"√({root[1]})" if " " in root[1] else f"√{root[1]}", tex)
    tex = re.sub(r"\\(?!frac)([a-z]+)", r"\1", tex)  # \log, \cosh and other functions
    pieces: list[Piece] = []
    done = 0
    for match in STACKED.finditer(tex):
        own = Piece(match[3], lowered=True) if match[3] else Piece(match[1], match[2])
        pieces, done = [*pieces, Piece(tex[done : match.start()]), own], match.end()
    return [piece for piece in (*pieces, Piece(tex[done:])) if piece.text]


def is_tall(pieces: list[Piece]) -> bool:
    return any(piece.under for piece in pieces)


def flattened(pieces: list[Piece]) -> list[Piece]:
    """With its fractions on one line."""
    forms = (f"{p.text}/{p.under}" if "∂" in p.text else f"({p.text}/{p.under})" for p in pieces)
    return [Piece(form) if piece.under else piece for piece, form in zip(pieces, forms, strict=True)]


def width_of(pieces: list[Piece], type_: Typesetter, size: float) -> float:
    return sum(_width(piece, type_, size) for piece in pieces)


def set_pieces(pieces: list[Piece], type_: Typesetter, x: float, y: float, colour: str, size: float) -> list[Mark]:
    marks: list[Mark] = []
    for piece in pieces:
        width = _width(piece, type_, size)
        if piece.under:
            bar = (round((y - 0.3 * size) * type_.zoom) + 0.5) / type_.zoom
            marks.append(type_.set(piece.text, x + width / 2, bar - 0.3 * size, colour, size, align=CENTRE))
            marks.append(Line(np.array([(x + 1, bar), (x + width - 1, bar)]), colour, 1))
            marks.append(type_.set(piece.under, x + width / 2, bar + 0.92 * size, colour, size, align=CENTRE))
        else:
            marks.append(type_.set(piece.text, x, y + 5 * piece.lowered, colour, SMALL if piece.lowered else size))
        x += width
    return marks


def _width(piece: Piece, type_: Typesetter, size: float) -> float:
    if piece.under:
        return max(type_.width(piece.text, size), type_.width(piece.under, size)) + 6
    return type_.width(piece.text, SMALL if piece.lowered else size)
