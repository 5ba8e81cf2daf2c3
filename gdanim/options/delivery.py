"""The options that fit a file to where it is going."""

import re
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, PlainValidator

from gdanim.media import SITES
from gdanim.options.fields import Options, commas, one_of

UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "ki": 2**10, "mi": 2**20}


def _byte_count(value: Any) -> int:
    match = re.fullmatch(r"(\d{1,12}(?:\.\d+)?) *(|k|m|g|ki|mi)b?", str(value).strip().lower())
    if not match or not (count := round(float(match[1]) * UNITS[match[2]])):
        raise ValueError(f"must be a size such as 2MB or 500kB, not {value!r}.")
    return count


class Delivery(Options):
    max_size: Annotated[int, PlainValidator(_byte_count)] | None = Field(
        None, description="The most bytes in a file, such as 2MB or 500kB (powers of ten)."
    )
    site: Annotated[str, PlainValidator(one_of(SITES))] | None = Field(
        None, description=f"Meet the limits of {', '.join(SITES)}."
    )
    embed: Annotated[str, PlainValidator(one_of(("markdown", "html")))] | None = Field(
        None, description="Print a snippet to paste: markdown or html."
    )
    at: Annotated[tuple[Annotated[int, Field(ge=0)], ...], BeforeValidator(commas)] = Field(
        (), description="The steps that a .png shows. Default: the last."
    )
