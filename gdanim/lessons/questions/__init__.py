"""The lessons, a file for each question. A file's `LESSON` is found by the settings that it is about."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from gdanim.lessons.lesson import Lesson


def lesson_about(setting: str | None) -> Lesson:
    """For runs that differ in this setting, or in nothing."""
    if setting is None:
        return next(lesson for lesson in _lessons() if not lesson.about)
    return next((lesson for lesson in _lessons() if setting in lesson.about), Lesson((setting,)))


@cache
def _lessons() -> list[Lesson]:
    return [import_module(f"{__name__}.{module.name}").LESSON for module in iter_modules(__path__)]
