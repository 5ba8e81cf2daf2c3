"""What a picture is to say, from its lesson and the settings of its runs."""

from collections.abc import Sequence

from gdanim.fit.descent.setup import Setup
from gdanim.lessons.lesson import Lesson
from gdanim.lessons.plan import differing
from gdanim.options.settings import SETTINGS, Request
from gdanim.recording.recording import Story


def story_of(
    lesson: Lesson, asked: Sequence[Request], requests: Sequence[Request], setups: Sequence[Setup], about: str | None
) -> Story:
    """A run's name has the fewest settings that tell it from the others."""
    requests = [request | {"lr": setup.lr} for request, setup in zip(requests, setups, strict=True)]
    differ = differing(requests)
    names = [about] if about else []
    for name in differ:
        if _kinds(requests, [*names, name]) > _kinds(requests, names):
            names.append(name)
    given = next((each for each, setup in zip(requests, setups, strict=True) if setup.optimizer), requests[0])
    unusual = [name for name, setting in SETTINGS.items() if given[name] not in (None, *setting.usual)]
    unsaid = ("start", "lr") if lesson.about_ends else ("start",)  # the picture shows a start
    return Story(
        question=lesson.question(setups) if lesson.question else about or "",
        panels=lesson.panels(setups),
        columns=lesson.columns(setups),
        colours=lesson.colours(setups),
        names=tuple(names),
        details=tuple(name for name in differ if name not in (*names, *unsaid)),
        shared=tuple(name for name in unusual if name not in (*differ, "model", *unsaid)),
        remark=lesson.remark(setups, all(request["lr"] == "good" for request in asked)),
        about_ends=lesson.about_ends,
    )


def _kinds(requests: Sequence[Request], names: Sequence[str]) -> int:
    return len({repr([request.get(name) for name in names]) for request in requests})
