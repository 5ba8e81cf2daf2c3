"""The picture in words: alt text, and a frame's numbers for the player."""

from gdanim.draw.cast import Actor, Cast
from gdanim.draw.header import hypothesis, subtitle
from gdanim.draw.numbers import short, typeset

MOST_PARAMETERS = 8


def alt_text(cast: Cast) -> str:
    words, model = cast.words, cast.problem.model
    opening = {"title": cast.title or words.titles["function"], "steps": f"{cast.recording.steps:,}"}
    if model:
        x = cast.look.xlabel or ", ".join(column.name for column in model.data.x)
        y = cast.look.ylabel or model.data.y.name
        sentences = [words.alt_data.format(x=x, y=y, rows=f"{model.data.rows:,}", **opening)]
    else:
        sentences = [words.alt_function.format(formula=subtitle(cast), **opening)]
    for actor in cast.actors:
        first, last = (typeset(short(cost)) for cost in actor.run.costs[[0, -1]])
        outcome = words.outcomes[actor.run.outcome]
        sentences.append(words.alt_run.format(name=_full_name(actor), outcome=outcome, first=first, last=last))
    if len(cast.actors) == 1 and (actor := cast.actors[0]).run.outcome.status != "diverged":
        sentences.append(words.alt_result.format(_tidy(hypothesis(cast, actor, MOST_PARAMETERS)(actor.run.last))))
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


def _full_name(actor: Actor) -> str:
    return ", ".join(filter(None, [actor.name, actor.details]))


def _tidy(text: str) -> str:
    return " ".join(text.split())
