"""The types of the keywords, for editors. docs/make_options.py writes this file from the option fields."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypedDict


class SceneOptions(TypedDict, total=False):
    data: Any
    x: Any
    y: Any
    where: str | Iterable[Any] | None
    sheet: str | int | None
    encoding: str | None
    delimiter: str | None
    decimal: str | None
    transpose: bool | None
    replay: Any
    model: str | Iterable[Any] | None
    cost: str | Iterable[Any] | None
    l2: float | str | Iterable[Any] | None
    l1: float | str | Iterable[Any] | None
    optimizer: Any
    momentum: float | str | Iterable[Any] | None
    beta2: float | str | Iterable[Any] | None
    weight_decay: float | str | Iterable[Any] | None
    clip: float | str | Iterable[Any] | None
    schedule: str | Iterable[Any] | None
    noise: float | str | Iterable[Any] | None
    batch: int | str | Iterable[Any] | None
    shuffle: bool | None
    tol: float | str | Iterable[Any] | None
    scale: str | Iterable[Any] | None
    start: Any
    lr: float | str | Iterable[Any] | None
    label: str | Iterable[Any] | None
    function: Any
    steps: int | None
    epochs: int | None
    validation: float | None
    sweep: Literal["l2", "l1", "momentum", "lr"] | None
    seed: int | None
    every: int | None
    max_frames: int | None
    panels: str | Iterable[Any] | None
    compare: Literal["columns", "overlay"] | None
    residuals: bool | None
    predict: float | str | Iterable[Any] | None
    size: int | str | Iterable[Any] | None
    text_scale: float | None
    smooth: bool | None
    hold: float | None
    loop: bool | None
    fps: float | None
    title: str | None
    subtitle: str | None
    note: Mapping[int, str] | str | Iterable[str] | None
    alt: str | None
    xlabel: str | None
    ylabel: str | None
    xlim: float | str | Iterable[Any] | None
    ylim: float | str | Iterable[Any] | None
    window: float | str | Iterable[Any] | None
    view: float | str | Iterable[Any] | None
    hide: str | Iterable[Any] | None
    add: str | Iterable[Any] | None
    cost_axis: Literal["log", "linear"] | None
    theme: Literal["light", "dark"] | None
    color: str | Iterable[Any] | None
    background: str | None
    font: str | None
    lang: Literal["en", "ja"] | None
    notation: Literal["theta", "w", "wb"] | None
    rename: Mapping[str, str] | str | Iterable[str] | None


class DeliveryOptions(TypedDict, total=False):
    max_size: int | str | None
    site: Literal["zenn", "qiita", "hatena", "github", "x", "wordpress"] | None
    embed: Literal["markdown", "html"] | None
    link_prefix: str | None
    variants: str | Iterable[Any] | None
    at: int | str | Iterable[Any] | None
