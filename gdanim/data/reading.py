"""What the user overrules about how a table is read."""

from dataclasses import dataclass

from gdanim.errors import SceneError


@dataclass(frozen=True)
class Reading:
    """Whatever is None is read from the file."""

    sheet: str | int | None = None
    encoding: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    transpose: bool | None = None

    def refuse(self, cause: str, *options: str) -> None:
        """Stop if an option is given that means nothing for this file."""
        for option in options:
            if getattr(self, option) is not None:
                raise SceneError(f"{cause}, so it has no {option}. Leave out --{option}.")
