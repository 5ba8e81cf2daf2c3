"""The whole lesson on one table or function, written as an ordinary post."""

from gdanim.explain.walk import Unexplainable, Walk
from gdanim.options.source import reading_once
from gdanim.post.film import Post
from gdanim.scene import Scene

__all__ = ["Unexplainable", "explain"]


@reading_once()
def explain(scene: Scene) -> Post:
    """The scene gives a table with one x, or a function of one or two variables, and the look of the film."""
    walk = Walk.of(scene)
    from gdanim.explain.chapters import of_a_function, of_a_table  # matplotlib loads here

    return Post(of_a_table(walk) if walk.run.fit else of_a_function(walk))
