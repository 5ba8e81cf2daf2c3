"""The picture in words: alt text, and a frame's numbers for the player."""

import numpy as np

from gdanim.draw.cast import Cast
from gdanim.draw.header import hypothesis, subtitle
from gdanim.draw.numbers import short, typeset

MOST_PARAMETERS = 8


@np.errstate(all="ignore")
def alt_text(cast: Cast, step: int) -> str:
    words, model = cast.words, cast.problem.model
    opening = {"title": cast.title or words.titles["function"], "steps": f"{step:,}"}
    if model:
        features = words.comma.join(cast.named(column.name) for column in model.data.x)
        x = features if len(model.data.x) > 1 else cast.look.xlabel or features
        y = (cast.look.ylabel if len(model.data.x) == 1 else None) or cast.named(model.data.y.name)
        sentences = [words.alt_data.format(x=x, y=y, rows=f"{model.data.rows:,}", **opening)]
    else:
        sentences = [words.alt_function.format(formula=subtitle(cast), **opening)]
    for actor in cast.actors:
        name = cast.full_name(actor)
        first, last = (typeset(short(cost)) for cost in actor.run.costs[[0, actor.at(step)]])
        outcome = words.outcomes[actor.run.outcome]
        sentences.append(words.alt_run.format(name=name, outcome=outcome, first=first, last=last))
    if len(cast.actors) == 1 and not (actor := cast.actors[0]).diverges:
        sentences.append(words.alt_result.format(_tidy(hypothesis(cast, actor, MOST_PARAMETERS)(actor.at(step)))))
    return words.space.join(sentences)


class Captions:
    """Call it with a step for that step's numbers, a line for each run."""

    def __init__(self, cast: Cast) -> None:
        self.cast = cast
        self.models = [hypothesis(cast, actor, MOST_PARAMETERS) for actor in cast.actors]

    def __call__(self, step: int) -> str:
        lines = []
        for actor, model in zip(self.cast.actors, self.models, strict=True):
            cost = typeset(short(actor.run.costs[actor.at(step)]))
            stopped = f" ({self.cast.words.stopped})" if step > actor.run.last else ""
            lines.append(f"{actor.name}: {_tidy(model(actor.at(step)))}, {self.cast.cost_symbol} = {cost}{stopped}")
        return "\n".join(lines)


def _tidy(text: str) -> str:
    return " ".join(text.split())
