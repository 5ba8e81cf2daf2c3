"""The options that change the picture and none of the numbers."""

import re
from datetime import date, datetime
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator

from gdanim.draw.panels import PANELS
from gdanim.draw.theme import THEMES
from gdanim.draw.words import LANGUAGES, NOTATIONS
from gdanim.options.fields import ALONE, Options, Written, commas, one_of

MIN_SIDE, MAX_SIDE = 100, 4096


def _size(value: Any) -> tuple[int, int]:
    text = "x".join(map(str, value)) if isinstance(value, tuple | list) else str(value)
    if not (match := re.fullmatch(r"\s*(\d{1,9})\s*[xX×,]\s*(\d{1,9})\s*", text)):
        raise ValueError(f"must be WIDTHxHEIGHT in pixels, such as 960x540, not {value!r}.")
    size = int(match[1]), int(match[2])
    if not MIN_SIDE <= min(size) <= max(size) <= MAX_SIDE:
        raise ValueError(f"each side runs from {MIN_SIDE} pixels to the limit of {MAX_SIDE}, not {text}.")
    return size


def _days_if_date(value: Any) -> Any:
    if isinstance(value, date) or (isinstance(value, str) and re.match(r"\d{4}-\d\d-\d\d", value)):
        moment = datetime.fromisoformat(str(value)).replace(tzinfo=None)
        return (moment - datetime(1970, 1, 1)).total_seconds() / 86400
    return value


def _rising(limits: tuple[float, ...]) -> tuple[float, ...]:
    if len(limits) != 2 or not 1e-13 * max(map(abs, limits)) < limits[1] - limits[0] < 1e300:
        raise ValueError("must be two numbers, the lower first, such as 0,50.")
    return limits


def _no_repeats(panels: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(panels))


Point = Annotated[tuple[Annotated[float, BeforeValidator(_days_if_date)], ...], BeforeValidator(commas)]
Limits = Annotated[Point, AfterValidator(_rising)]
Text = Annotated[str, Field(max_length=500, coerce_numbers_to_str=True)]


class Look(Options):
    panels: Annotated[
        tuple[Annotated[str, PlainValidator(one_of(PANELS))], ...], BeforeValidator(commas), AfterValidator(_no_repeats)
    ] = Field((), description=f"Any of {', '.join(PANELS)}. Default: what suits the problem.")
    compare: Annotated[str, PlainValidator(one_of(("columns", "overlay")))] | None = Field(
        None, description="columns or overlay. Default: columns for a few rates or scalings, else overlay."
    )
    residuals: bool | None = Field(None, description="Draw the residuals in fit. Default: on for few points.")
    predict: Annotated[Point | None, ALONE] = Field(
        None, description="An x, or a value for each feature, at which fit and the summary give the model's answer."
    )
    size: Annotated[tuple[int, int], PlainValidator(_size), Written(lambda size: "{}x{}".format(*size))] = Field(
        (960, 540), description="WIDTHxHEIGHT in pixels. Default: 960x540."
    )
    hold: float = Field(1.5, ge=0, le=600, description="Extra seconds on the last frame.")
    loop: bool = Field(True, description="Repeat for ever, or play once. Default: loop.")
    fps: float | None = Field(
        None, ge=0.02, le=1000, description="Frames a second, evenly timed. Default: timed for a reader."
    )
    title: Text | None = Field(None, description="Shown as typed. Default: from the problem.")
    xlabel: Text | None = Field(None, description="Shown as typed. Default: the name of the x column.")
    ylabel: Text | None = Field(None, description="Shown as typed. Default: the name of the y column.")
    xlim: Limits | None = Field(
        None, description="LOW,HIGH of the data in fit, or of a function's window. Default: from the data."
    )
    ylim: Limits | None = Field(None, description="LOW,HIGH, like xlim.")
    cost_axis: Annotated[str, PlainValidator(one_of(("log", "linear")))] | None = Field(
        None, description="log or linear. Default: whichever reads better."
    )
    theme: Annotated[str, PlainValidator(one_of(THEMES))] = Field("light", description="light or dark.")
    lang: Annotated[str, PlainValidator(one_of(LANGUAGES))] = Field(
        "en", description="The language of the picture and its alt text: en or ja."
    )
    notation: Annotated[str, PlainValidator(one_of(NOTATIONS))] = Field(
        "theta", description="theta writes θ, α and J; w writes w, η and C."
    )
