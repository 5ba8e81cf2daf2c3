"""What the user overrules about how a table is read."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reading:
    """Whatever is None is read from the file."""

    sheet: str | int | None = None
    encoding: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
