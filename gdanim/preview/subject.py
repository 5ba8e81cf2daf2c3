"""What the command line asked to see, and the text that draws a figure of it again."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gdanim.numbers import flag_value
from gdanim.options import scenefile
from gdanim.options.conflicts import Layer, overlay
from gdanim.options.tomltext import to_toml
from gdanim.post.figures import Figure
from gdanim.preview.tryout import still_standing
from gdanim.scene import Scene


@dataclass(frozen=True)
class Subject:
    """A figure goes by its source, which is what `gdanim render` takes for its SCENE."""

    source: str | None
    options: Layer  # of the flags
    typed: Mapping[str, Sequence[str]]  # the words of each flag, by option

    @property
    def file(self) -> Path | None:
        """The TOML file that the author edits."""
        match = scenefile.FIGURE_OF_POST.fullmatch(self.source or "")
        path = Path(match[1] if match else self.source or "")
        return path if path.suffix.lower() == ".toml" else None

    def sources(self) -> dict[str, str | None]:
        """Of each figure, by name."""
        names = scenefile.figure_names(Path(self.source)) if self.source else []
        if names:
            return {name: f"{self.source}:{name}" for name in names}
        return {scenefile.read(self.source).name if self.source else self.load(None, {}).name: self.source}

    def after_save(self, before: Layer, after: Layer) -> "Subject":
        """The author's last word holds: a flag gives way to a later save that sets the same thing."""
        return replace(self, options=still_standing(self.options, before, after))

    def load(self, source: str | None, tried: Layer) -> Scene:
        """The page's options are laid on just as flags are, so that `command` gives the same scene."""
        options = overlay(self.options, tried)
        scene = Scene(**options) if source is None else Scene.load(source, **options)
        Figure.of(scene, {})  # refuses what its post could not publish
        return scene

    def command(self, source: str | None, tried: Layer, output: str) -> str:
        words = ["gdanim", "render", *([] if source is None else [source])]
        for name in sorted(overlay(self.options, tried), key=list(Scene.model_fields).index):
            words += _flags(name, tried[name]) if name in tried else self.typed[name]
        return shlex.join([*words, "-o", output])

    def toml(self, source: str | None, scene: Scene) -> str:
        """To paste into the author's file: a whole scene, or the whole table of a figure in a post."""
        text = scene.to_toml(self.file.parent if self.file else Path())
        if not scenefile.FIGURE_OF_POST.fullmatch(source or ""):
            return text
        is_bare = scene.name.isascii() and scene.name.replace("-", "_").isidentifier()
        key = scene.name if is_bare else f'"{scene.name}"'
        return f"[figure.{key}]\n{text}{to_toml(scene.publishing)}"


def _flags(name: str, value: object) -> list[str]:
    """A start or a column may have commas of its own, so its flag is repeated."""
    values = value if name in ("start", "x") and isinstance(value, list) else [value]
    return [word for each in values for word in (f"--{name.replace('_', '-')}", flag_value(each))]
