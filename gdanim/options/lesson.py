"""What the lesson of `explain` takes from its scene. It sets all else itself, chapter by chapter."""

from gdanim.options.source import Source

LESSON_OPTIONS = (
    *(name for name in Source.model_fields if name != "replay"),
    *("model", "function", "start", "lr", "size", "text_scale", "loop", "subtitle", "alt", "xlabel", "ylabel"),
    *("theme", "color", "background", "font", "lang", "notation", "rename"),
)
