"""The picture in words: alt text, and a frame's numbers for the player."""

from functools import cached_property

import numpy as np

from gdanim.draw.counter import counter_at
from gdanim.draw.hypothesis import Words, hypotheses
from gdanim.draw.legend import verdict_words
from gdanim.draw.moment import Moment
from gdanim.draw.picture import Picture
from gdanim.draw.runs import StyledRun, shared_settings
from gdanim.draw.style.numbers import brief


class Description:
    def __init__(self, picture: Picture, panels: tuple[str, ...]) -> None:
        self.picture, self.panels, self.say = picture, panels, picture.say

    @cached_property
    def _models(self) -> dict[StyledRun, list[Words]]:
        return {styled: hypotheses(self.picture, styled)[:1] for styled in self.picture.runs}

    @np.errstate(all="ignore")
    def alt(self, time: float) -> str:
        picture, say = self.picture, self.say
        if picture.look.alt is not None:
            return picture.look.alt
        moment = Moment.at(picture, time)
        *others, last = (say(f"alt {self._kind(name)}", or_else=name) for name in self.panels)
        shown = say("comma").join(others) + say("and") + last if others else last
        sentences = [say("alt title", title=picture.title.rstrip(".。")) if picture.title else ""]
        sentences += [
            self._subject(max(state.step for state in moment.states.values())),
            say("alt panels", panels=shown),
        ]
        if picture.comparison and (shared := shared_settings(picture.recording, say, picture.notation)):
            sentences.append(say("alt shared", settings=say("comma").join(shared)))
        if picture.recording.sweep:
            sentences.append(say("alt sweep", first=picture.runs[0].name, last=picture.runs[int(time)].name))
        for styled, state in moment.states.items():
            name = self._name(styled)
            costs = {"first": brief(styled.run.costs[0]), "last": brief(state.cost)}
            sentences.append(say("alt run" if state.step else "alt start", name=name, **costs))
            sentences += [
                say("alt verdict", verdict=words) for words in verdict_words(picture, styled)[:1] if state.step
            ]
            if state.validation is not None:
                sentences.append(say("alt held out", cost=brief(state.validation)))
            if len(moment.states) == 1 and not styled.diverges and state.step:
                sentences += [say("alt result", model=model(state)) for model in self._models[styled]]
        return say("between sentences").join(filter(None, sentences))

    def _name(self, styled: StyledRun) -> str:
        return self.say("comma").join(filter(None, [styled.name, styled.details]))

    def _kind(self, panel: str) -> str:
        data = self.picture.data
        if panel != "fit" or data is None or len(data.x) == 1:
            return panel
        return "boundary" if len(data.x) == 2 and data.y.classes else "parity"

    def _subject(self, steps: int) -> str:
        picture, look = self.picture, self.picture.look
        if (data := picture.data) is None:
            return self.say("alt function", formula=picture.function_titles[0], steps=f"{steps:,}")
        names = [picture.name_of(column.name) for column in data.x]
        x = self.say("comma").join(names if len(names) <= 6 else [*names[:5], "…"])
        y = picture.name_of(data.y.name)
        if len(names) == 1:
            x, y = look.xlabel or x, look.ylabel or y
        return self.say("alt data", x=x, y=y, rows=f"{data.rows:,}", steps=f"{steps:,}")

    @np.errstate(all="ignore")
    def counter(self, time: float) -> str:
        _, now, out_of = counter_at(self.picture, Moment.at(self.picture, time))
        return now + out_of

    @np.errstate(all="ignore")
    def caption(self, time: float) -> str:
        """A line for each run. One that is not at the counter's step says where it is."""
        lines, moment = [], Moment.at(self.picture, time)
        counter = counter_at(self.picture, moment)
        for styled, state in moment.states.items():
            parts = [
                *(model(state) for model in self._models[styled]),
                f"{self.picture.cost_symbol} = {brief(state.cost)}",
                *([] if state.validation is None else [f"{self.say('held out')} {brief(state.validation)}"]),
                *([] if counter.counts(state.step) else [f"{self.say('step')} {state.step:,}"]),
            ]
            stopped = (
                f" ({self.say('stopped')})" if styled.run.trajectory.cut_short and state.step == styled.run.last else ""
            )
            lines.append(f"{self._name(styled)}: {', '.join(parts)}{stopped}")
        return "\n".join(lines)
