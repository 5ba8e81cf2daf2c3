"""Read a post's figures, and find every fault before any is drawn."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from gdanim.errors import SceneError
from gdanim.files import protect
from gdanim.media import check_outputs
from gdanim.options import scenefile
from gdanim.options.conflicts import Layer, overlay
from gdanim.options.delivery import Delivery
from gdanim.options.fields import commas
from gdanim.scene import Scene

SNIPPETS = "figures.md"
# A name becomes a file in the output folder, on every system; Windows keeps some names for devices.
NAME = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))\w[\w .()-]{0,79}", re.IGNORECASE)


@dataclass(frozen=True)
class Figure:
    name: str
    options: Layer
    delivery: Delivery
    files: tuple[str, ...]
    frames: int


@contextmanager
def naming(figure: str) -> Iterator[None]:
    try:
        yield
    except SceneError as error:
        raise SceneError(f"Figure {figure!r}: {error}") from None


def read_post(path: Path, folder: Path, flags: Layer) -> list[Figure]:
    shared = scenefile.read_toml(path)
    tables = shared.pop("figure", None)
    if not tables or not isinstance(tables, dict) or not all(isinstance(table, dict) for table in tables.values()):
        raise SceneError(f"{path} is not a post: it needs a [figure.NAME] table for each figure.")
    figures: list[Figure] = []
    inputs = [path]
    for name, own in tables.items():
        with naming(name):
            if not NAME.fullmatch(name):
                raise SceneError("its name must be a plain file name: letters, digits, - and _.")
            if any(name.casefold() == figure.name.casefold() for figure in figures):
                raise SceneError("its name differs from another only in case, which many disks ignore.")
            layers = [scenefile.anchored(layer, path.parent) for layer in (shared, own)]
            if (base := (shared | own).get("scene")) is not None:
                inputs.append(scenefile.locate(str(base), path.parent))
                layers.insert(0, scenefile.read_scene(inputs[-1]))
            figures.append(_figure(name, overlay(*layers, flags), folder, inputs))
    protect(inputs, [folder / file for figure in figures for file in (*figure.files, SNIPPETS)])
    return figures


def _figure(name: str, options: Layer, folder: Path, inputs: list[Path]) -> Figure:
    options.pop("scene", None)
    formats = [str(suffix).lower().lstrip(".") for suffix in commas(options.pop("formats", "gif"))]
    if odd := [suffix for suffix in formats if not suffix.isalnum()]:
        raise SceneError(f"formats: {odd[0]!r} is not a format such as gif or mp4.")
    delivery = Delivery(**{key: options.pop(key, None) for key in Delivery.model_fields})
    files = tuple(f"{name}.{suffix}" for suffix in formats)
    check_outputs([folder / file for file in files], site=delivery.site, at=delivery.at or None)
    scene = Scene(**options)
    inputs += scene.inputs
    steps = scene.film().snapshots
    if delivery.at and max(delivery.at) > steps[-1]:
        raise SceneError(f"at: there is no step {max(delivery.at)}; the last is {steps[-1]}.")
    return Figure(name, options, delivery, files, len(steps))
