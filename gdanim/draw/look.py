"""The options that change the picture and none of the numbers."""

import math
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import date, datetime
from difflib import get_close_matches
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator

from gdanim.draw.panels import CHOICES
from gdanim.draw.style.languages import LANGUAGES
from gdanim.draw.style.notation import NOTATIONS
from gdanim.draw.style.theme import THEMES
from gdanim.options.fields import ALONE, REPEATED, OneOf, Options, Written, commas, several

MIN_SIDE, MAX_SIDE = 100, 4096
SIZES = {"slide": (1920, 1080), "square": (1080, 1080), "phone": (720, 900), "card": (1200, 630)}
HIDDEN = ("title", "numbers", "verdict", "optimum", "future", "ghosts", "gradient", "labels", "step")
ADDED = ("field", "components", "velocity", "step", "tries", "basins", "squares")
LONGEST_TEXT = 500


def _size(value: Any) -> tuple[int, int]:
    text = "x".join(map(str, value)) if isinstance(value, tuple | list) else str(value)
    if text.strip().lower() in SIZES:
        return SIZES[text.strip().lower()]
    if not (match := re.fullmatch(r"\s*(\d{1,9})\s*[xX×,]\s*(\d{1,9})\s*", text)):
        raise ValueError(f"must be WIDTHxHEIGHT in pixels, such as 960x540, or {', '.join(SIZES)}, not {value!r}.")
    size = int(match[1]), int(match[2])
    if not MIN_SIDE <= min(size) <= max(size) <= MAX_SIDE:
        raise ValueError(f"each side runs from {MIN_SIDE} pixels to the limit of {MAX_SIDE}, not {text}.")
    return size


def _written_size(size: tuple[int, int]) -> str:
    return next((name for name, named in SIZES.items() if named == size), "{}x{}".format(*size))


def _colour(value: Any) -> str:
    """As it was typed, or as #rrggbb if it was given as numbers."""
    if isinstance(value, str) and re.fullmatch(r"#[0-9a-fA-F]{6}", value):
        return value
    from matplotlib.colors import CSS4_COLORS, is_color_like, to_hex, to_rgba

    colour = commas(value) if isinstance(value, str) and "," in value else value
    with suppress(TypeError, ValueError):
        colour = colour if isinstance(colour, str) else tuple(map(float, colour))
    if not is_color_like(colour):
        near = get_close_matches(str(value).lower(), CSS4_COLORS, 1)
        raise ValueError(f"{value!r:.40} is not a colour. " + (f"Did you mean {near[0]}?" if near else "Try #3ea8ff."))
    if to_rgba(colour)[3] < 1:
        raise ValueError(f"{value!r} is transparent, and a clip has only solid colours.")
    return colour if isinstance(colour, str) else to_hex(colour)


def _colours(value: Any) -> Any:
    """Three or four numbers are one colour."""
    values = commas(value)
    return (values,) if all(isinstance(each, int | float) for each in values) else values


def _notes(value: Any) -> dict[int, str]:
    """From a table of steps, or from texts such as "3:It overshoots"."""
    if isinstance(value, Mapping):
        pairs: list[Any] = [(str(step), text) for step, text in value.items()]
    else:
        pairs = [(*re.split("[:：]", str(each), maxsplit=1), None)[:2] for each in several(value)]
    notes: dict[int, str] = {}
    for step, text in pairs:
        if not re.fullmatch(r"\s*\d{1,9}\s*", step) or not isinstance(text, str):
            raise ValueError(f'give a step and its words, as in "3:It overshoots", not {step!r:.40}.')
        if int(step) in notes or len(text) > LONGEST_TEXT:
            raise ValueError(f"step {int(step)} can have one note, of at most {LONGEST_TEXT} characters.")
        notes[int(step)] = text.strip()
    return dict(sorted(notes.items()))


def _renamings(value: Any) -> dict[str, str]:
    """From a table, or from texts such as "best fit=OLS"."""
    if isinstance(value, Mapping):
        pairs: list[Any] = list(value.items())
    else:
        pairs = [(*str(each).split("=", 1), None)[:2] for each in several(value)]
    renamed: dict[str, str] = {}
    for old, new in pairs:
        if not (old := str(old).strip()) or not isinstance(new, str):
            raise ValueError(f'give a phrase and your words for it, as in "best fit=OLS", not {old!r:.40}.')
        if old in renamed or max(len(old), len(new)) > LONGEST_TEXT:
            raise ValueError(f"{old!r:.40} can have one new name, of at most {LONGEST_TEXT} characters.")
        renamed[old] = new.strip()
    return renamed


def _days_if_date(value: Any) -> Any:
    if isinstance(value, date) or (isinstance(value, str) and re.match(r"\d{4}-\d\d-\d\d", value)):
        moment = datetime.fromisoformat(str(value)).replace(tzinfo=None)
        return (moment - datetime(1970, 1, 1)).total_seconds() / 86400
    return value


def _rising(limits: tuple[float, ...]) -> tuple[float, ...]:
    if len(limits) != 2 or not 1e-13 * max(map(abs, limits)) < limits[1] - limits[0] < 1e300:
        raise ValueError("must be two numbers, the lower first, such as 0,50.")
    return limits


def _window(sides: tuple[float, ...]) -> tuple[float, ...]:
    try:
        return _rising(sides[:2]) + _rising(sides[2:])
    except ValueError:
        raise ValueError("must be LEFT,RIGHT,BOTTOM,TOP, each pair the lower first, such as -1,7,-4,4.") from None


def _view(value: Any) -> tuple[float, ...] | str:
    if isinstance(value, str) and value.strip().lower() == "orbit":
        return "orbit"
    with suppress(TypeError, ValueError):
        azimuth, elevation = map(float, commas(value))
        if math.isfinite(azimuth) and 0 <= elevation <= 90:
            return azimuth, elevation
    raise ValueError("must be orbit, or AZIMUTH,ELEVATION in degrees with the elevation from 0 to 90, such as -60,40.")


def _any_of(choices: Collection[str]) -> PlainValidator:
    def choose(value: Any) -> tuple[str, ...]:
        return () if value in ([], ()) else tuple(dict.fromkeys(map(OneOf(choices), commas(value))))

    return PlainValidator(choose)


Point = Annotated[tuple[Annotated[float, BeforeValidator(_days_if_date)], ...], BeforeValidator(commas)]
Numbers = Annotated[tuple[float, ...], BeforeValidator(commas)]
Colour = Annotated[str, PlainValidator(_colour)]
Limits = Annotated[Point, AfterValidator(_rising)]
Text = Annotated[str, Field(max_length=LONGEST_TEXT, coerce_numbers_to_str=True)]


class Look(Options):
    panels: Annotated[tuple[str, ...], _any_of(CHOICES)] = Field(
        (), description=f"Any of {', '.join(CHOICES)}. Default: what suits the problem."
    )
    compare: Annotated[str, PlainValidator(OneOf(("columns", "overlay")))] | None = Field(
        None, description="columns or overlay. Default: columns for a few rates, scalings or models, else overlay."
    )
    residuals: bool | None = Field(None, description="Draw the residuals in fit. Default: on for few points.")
    predict: Annotated[Point | None, ALONE] = Field(
        None, description="An x, or a value for each feature, at which fit and the summary give the model's answer."
    )
    size: Annotated[tuple[int, int], PlainValidator(_size), Written(_written_size)] = Field(
        (960, 540), description=f"WIDTHxHEIGHT in pixels, or {', '.join(SIZES)}. Default: 960x540."
    )
    text_scale: float = Field(1, ge=0.25, le=4, description="Multiplies the size of all type.")
    smooth: bool | None = Field(
        None,
        description="Glide between steps and let the view follow. Default: on, unless every, fps or max_frames is set.",
    )
    hold: float = Field(
        1.5, ge=0, le=600, description="Extra seconds on the last frame. Default: time to read it, or 1.5 with fps."
    )
    loop: bool = Field(True, description="Repeat for ever, or play once. Default: loop.")
    fps: float | None = Field(
        None, ge=0.02, le=1000, description="Frames a second, evenly timed. Default: timed for a reader."
    )
    title: Text | None = Field(None, description="Shown as typed. Default: from the problem.")
    subtitle: Text | None = Field(None, description="A line under the title, as for a source.")
    note: Annotated[dict[int, str], PlainValidator(_notes), REPEATED] = Field(
        {},
        description='Words under the picture from a step on, as "3:It overshoots". The clip waits while they are read. '
        "Default: none.",
    )
    alt: Annotated[str, Field(max_length=2000)] | None = Field(
        None, description="Your own alt text. Default: what is shown, and how it ends."
    )
    xlabel: Text | None = Field(None, description="Shown as typed. Default: the name of the x column.")
    ylabel: Text | None = Field(None, description="Shown as typed. Default: the name of the y column.")
    xlim: Limits | None = Field(
        None, description="LOW,HIGH of the data in fit, or of a function's window. Default: from the data."
    )
    ylim: Limits | None = Field(None, description="LOW,HIGH, like xlim.")
    window: Annotated[Numbers, AfterValidator(_window)] | None = Field(
        None, description="LEFT,RIGHT,BOTTOM,TOP of contour and surface. Default: from the path."
    )
    view: Annotated[tuple[float, ...] | str, PlainValidator(_view)] | None = Field(
        None,
        description="AZIMUTH,ELEVATION of surface in degrees, or orbit to turn it. Default: one that shows the path.",
    )
    hide: Annotated[tuple[str, ...], _any_of(HIDDEN)] = Field((), description=f"Any of {', '.join(HIDDEN)}.")
    add: Annotated[tuple[str, ...], _any_of(ADDED)] = Field(
        (),
        description="On the contours: field (the gradient everywhere), components (the gradient split by "
        "axis), velocity (momentum's share of the step), step (the step as a share of the gradient), tries (each "
        "step as a guess, with its cost) or basins (each place tinted by the minimum that a start there reaches). "
        "In fit: squares (each error as a square).",
    )
    cost_axis: Annotated[str, PlainValidator(OneOf(("log", "linear")))] | None = Field(
        None, description="log or linear. Default: whichever reads better."
    )
    theme: Annotated[str, PlainValidator(OneOf(THEMES))] = Field("light", description="light or dark.")
    color: Annotated[tuple[Colour, ...], BeforeValidator(_colours), ALONE] = Field(
        (), description="Any matplotlib colour, for all runs or one for each. Default: the theme's."
    )
    background: Colour | None = Field(
        None, description="Any matplotlib colour. The colours of text and contours adapt to it. Default: the theme's."
    )
    font: Text | None = Field(
        None, description="An installed family, or a .ttf, .otf or .ttc file. Default: Source Sans Pro."
    )
    lang: Annotated[str, PlainValidator(OneOf(LANGUAGES))] = Field(
        "en", description=f"The language of the picture and its alt text: {' or '.join(LANGUAGES)}."
    )
    notation: Annotated[str, PlainValidator(OneOf(NOTATIONS))] = Field(
        "theta", description="theta writes θ, α and J; w writes w, η and C; wb writes w, b, α and J."
    )
    rename: Annotated[dict[str, str], PlainValidator(_renamings), REPEATED] = Field(
        {},
        description='Your words for a phrase, a column, a class or a parameter, as "best fit=OLS". Empty words take it '
        "out. Default: none.",
    )
