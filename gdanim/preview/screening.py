"""The saved figures of a post, as the film that `render` would write."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

from gdanim.options.source import reading_once
from gdanim.post.film import Post
from gdanim.preview.card import Save
from gdanim.preview.drawing import reel_of

FILM = ""  # what a tab calls it among the figures on its screen


@dataclass(frozen=True)
class Screening:
    saves: Mapping[str, Save] = field(default_factory=dict)
    parts: Mapping[str, bytes] = field(default_factory=dict)  # by suffix
    error: str = ""  # why it has none
    id: str = field(default_factory=lambda: uuid4().hex)

    @classmethod
    def of(cls, saves: Mapping[str, Save]) -> "Screening":
        with reading_once():
            film = Post({name: save.scene for name, save in saves.items()}).film()
            return cls(saves, {"reel": reel_of(film)})

    def is_of(self, saves: Mapping[str, Save]) -> bool:
        return list(saves) == list(self.saves) and all(save is self.saves[name] for name, save in saves.items())

    def state(self, saves: Mapping[str, Save]) -> dict[str, Any]:
        return {"id": self.id if self.parts else None, "busy": not self.is_of(saves), "error": self.error}
