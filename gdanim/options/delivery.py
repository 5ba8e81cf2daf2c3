"""The options that fit a file to where it is going."""

import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PlainValidator

from gdanim.media.sites import SITES
from gdanim.media.variants import VARIANTS
from gdanim.options.fields import OneOf, Options, commas

UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "ki": 2**10, "mi": 2**20}


def _byte_count(value: Any) -> int:
    match = re.fullmatch(r"(\d{1,12}(?:\.\d+)?) *(|k|m|g|ki|mi)b?", str(value).strip().lower())
    if not match or not (count := round(float(match[1]) * UNITS[match[2]])):
        raise ValueError(f"must be a size such as 2MB or 500kB, not {value!r}.")
    return count


def _any_number(value: Any) -> Any:
    """An empty list lets one figure of a post do without what the others share."""
    return () if isinstance(value, list | tuple) and not value else commas(value)


def _steps(value: Any) -> tuple[int, ...] | Literal["all"]:
    words = [str(step).strip().lower() for step in _any_number(value)]
    if words == ["all"]:
        return "all"
    if odd := [word for word in words if not re.fullmatch(r"\+?\d{1,9}(\.0*)?", word)]:
        raise ValueError(f"must be whole steps such as 0,10,50, or the word all, not {odd[0][:40]!r}.")
    return tuple(sorted({int(float(word)) for word in words}))


class Delivery(Options):
    max_size: Annotated[int, PlainValidator(_byte_count)] | None = Field(
        None, description="The most bytes in a file, such as 2MB or 500kB (powers of ten)."
    )
    site: Annotated[str, PlainValidator(OneOf(SITES))] | None = Field(
        None, description=f"Meet the limits of {', '.join(SITES)}."
    )
    embed: Annotated[str, PlainValidator(OneOf(("markdown", "html")))] | None = Field(
        None, description="Print a snippet to paste: markdown or html."
    )
    link_prefix: str | None = Field(
        None, description="Put this before the file's name in a snippet, in place of its folder, such as /img/."
    )
    variants: Annotated[tuple[Annotated[str, PlainValidator(OneOf(VARIANTS))], ...], BeforeValidator(_any_number)] = (
        Field((), description="Also write a dark or a phone version, or both. The reader's browser then chooses.")
    )
    at: Annotated[tuple[int, ...] | Literal["all"], PlainValidator(_steps)] = Field(
        (), description="The steps that a .png, .svg or .pdf shows, or all for every snapshot. Default: the last."
    )
