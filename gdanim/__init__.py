"""Turn gradient descent into animations.

>>> from gdanim import Scene
>>> clip = Scene(x=[1, 2, 3], y=[2.1, 3.9, 6.2]).save("line.gif")
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gdanim.errors import SceneError
    from gdanim.media import Clip
    from gdanim.post.film import Post
    from gdanim.recorder import Recorder
    from gdanim.scene import Scene

__all__ = ["Clip", "Post", "Recorder", "Scene", "SceneError"]

_HOMES = {
    "Clip": "gdanim.media",
    "Post": "gdanim.post.film",
    "Recorder": "gdanim.recorder",
    "Scene": "gdanim.scene",
    "SceneError": "gdanim.errors",
}


def _imported(name: str) -> object:
    # Late, so that the command sets up its process before numpy loads.
    if name not in _HOMES:
        raise AttributeError(f"module 'gdanim' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


if not TYPE_CHECKING:  # which would take any name for one of ours
    __getattr__ = _imported
