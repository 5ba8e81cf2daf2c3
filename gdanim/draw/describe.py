"""The picture in words: alt text, and a frame's numbers for the player."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from gdanim.draw.hypothesis import Words, hypotheses
from gdanim.draw.moment import Moment
from gdanim.draw.panels.coefficients import count_of_zeros, scaled_weights
from gdanim.draw.panels.weights import Shown
from gdanim.draw.picture import Picture
from gdanim.draw.runs import StyledRun, shared_settings
from gdanim.draw.style.numbers import brief
from gdanim.draw.verdicts import verdict_words
from gdanim.recording.run import State

MOST_PARAMETERS = 4  # of a model that is read out


class Description:
    def __init__(self, picture: Picture, panels: tuple[str, ...]) -> None:
        self.picture, self.panels, self.say = picture, panels, picture.say

    @cached_property
    def _models(self) -> dict[StyledRun, list[Words]]:
        return {styled: hypotheses(self.picture, styled, whole=True)[:1] for styled in self.picture.runs}

    @np.errstate(all="ignore")
    def alt(self, time: float) -> str:
        picture, say = self.picture, self.say
        if picture.look.alt is not None:
            return picture.look.alt
        moment, title = Moment.at(picture, time), picture.title.rstrip(".。")
        heading = title if title.endswith(("?", "？", "!", "！")) else title and say("alt sentence", words=title)
        outcome = (
            self._of_a_sweep if picture.recording.sweep else self._of_several if picture.comparison else self._of_one
        )
        sentences = [
            heading,
            *(say("alt sentence", words=words) for words in (self._shown(), outcome(moment)) if words),
        ]
        return say("between sentences").join(filter(None, sentences))

    def _shown(self) -> str:
        picture, say = self.picture, self.say
        panels = self._listed([say(f"alt {self._kind(name)}", or_else=name) for name in self.panels])
        settings = shared_settings(picture.recording, say, picture.notation) if picture.shows("numbers") else []
        asides = say("semicolon").join(filter(None, [say("comma").join(settings), picture.remark, picture.help]))
        shown = say("alt shown", subject=self._subject(), panels=panels)
        return say("alt aside", words=shown, aside=asides) if asides else shown

    def _of_one(self, moment: Moment) -> str:
        ((styled, state),) = moment.states.items()
        parts = [self._verdict(styled)] if moment.final else []
        parts += [] if styled.diverges and any(parts) else [self._result(styled, state)]
        words = self.say("alt joint").join(filter(None, parts))
        return words and self.say("alt one", when=self._when(moment), what=words)

    def _of_several(self, moment: Moment) -> str:
        """Their verdicts or, where those do not tell them apart, what each has reached."""
        said = {styled: self._verdict(styled) if moment.final else "" for styled in moment.states}
        if len(set(said.values())) == 1 and self.picture.shows("numbers"):
            said = {styled: self._result(styled, state) for styled, state in moment.states.items()}
        if not any(said.values()):
            return self.say("alt names", names=self._listed([self.say("quoted", name=each.name) for each in said]))
        order = sorted(said, key=lambda styled: np.inf if styled.run.arrival is None else styled.run.arrival)
        runs = [self.say("alt run", name=styled.name, what=said[styled]) for styled in order if said[styled]]
        return self.say("alt several", when=self._when(moment), runs=self._listed(runs))

    def _of_a_sweep(self, moment: Moment) -> str:
        ((styled, state),) = moment.states.items()
        sweep = self.say("alt sweep", first=self.picture.runs[0].name, last=styled.name)
        is_of_a_penalty = self.picture.recording.sweep in ("l1", "l2")
        if (
            self.picture.recording.sweep == "l1"
            and moment.final
            and self.picture.shows("verdict")
            and (kept := self._kept)
        ):
            end = self.say("alt kept", names=self._listed(kept))
        else:
            what = self._result(styled, state) if is_of_a_penalty else self._verdict(styled)
            end = what and self.say("alt run", name=styled.name, what=what)
        return self.say("semicolon").join(filter(None, [sweep, end]))

    @property
    def _kept(self) -> list[str]:
        """The last few weights that a lasso path names."""
        return list(Shown(self.picture, self.picture.runs).names.values())[:3] if "weights" in self.panels else []

    def _when(self, moment: Moment) -> str:
        unit, now, *_ = self.picture.clock.counter(moment.time)
        return f"{self.say(unit)} {now}"

    def _verdict(self, styled: StyledRun) -> str:
        """As what is said after the run's name."""
        words, run = verdict_words(self.picture, styled), styled.run
        if not words or run.verdict is None or run.arrival is not None:
            return "".join(words[:1])
        return self.say(f"alt verdict {run.called or run.verdict.value}", or_else=words[0])

    def _result(self, styled: StyledRun, state: State) -> str:
        if not self.picture.shows("numbers"):
            return ""
        if state.index >= styled.gone:
            return self._verdict(styled)
        if "coefficients" in self.panels:
            weights = scaled_weights(styled, state)
            largest = self.say("alt largest", weight=self.picture.amount(np.abs(weights).max(), 2))
            return self.say("alt zeros", zeros=zeros) if (zeros := count_of_zeros(self.picture, weights)) else largest
        is_a_network = styled.run.fit and styled.run.fit.form.layers
        if len(styled.run.parameters) <= MOST_PARAMETERS and not is_a_network and (models := self._models[styled]):
            return self.say("alt model", model=models[0](state))
        first, last = (self.picture.amount(cost) for cost in (styled.run.costs[0], state.cost))
        return self.say("alt costs", first=first, last=last)

    def _listed(self, items: Sequence[str]) -> str:
        *others, last = items or [""]
        return self.say("comma").join(others) + self.say("and") + last if others else last

    def _kind(self, panel: str) -> str:
        data = self.picture.data
        if panel != "fit" or data is None or len(data.x) == 1:
            return panel
        return "boundary" if len(data.x) == 2 and data.labels else "parity"

    def _subject(self) -> str:
        picture, look = self.picture, self.picture.look
        if (data := picture.data) is None:
            return picture.function_titles[-1] if picture.recording.function else self.say("alt training")
        names = [picture.name_of(column.name) for column in data.x]
        x = self.say("comma").join(names if len(names) <= 6 else [*names[:5], "…"])
        y = picture.name_of(data.y.name)
        if len(names) == 1:
            x, y = look.xlabel or x, look.ylabel or y
        return self.say("alt data", x=x, y=y)

    @np.errstate(all="ignore")
    def counter(self, time: float) -> str:
        _, now, out_of, towards = self.picture.clock.counter(time)
        return now + (towards or out_of)

    @np.errstate(all="ignore")
    def caption(self, time: float) -> str:
        """A line for each run. One that is not at the counter's step says where it is."""
        lines, moment = [], Moment.at(self.picture, time)
        counter = self.picture.clock.counter(moment.time)
        for styled, state in moment.states.items():
            parts = self._numbers(styled, state) if self.picture.shows("numbers") else []
            parts += [] if counter.counts(state.step) else [f"{self.say('step')} {state.step:,}"]
            parts += [self.say("stopped")] * (styled.run.trajectory.cut_short and state.step == styled.run.last)
            name = self.say("comma").join(filter(None, [styled.name, styled.details])) * self.picture.comparison
            lines.append(": ".join(filter(None, [name, ", ".join(filter(None, parts))])))
        return "\n".join(lines)

    def _numbers(self, styled: StyledRun, state: State) -> list[str]:
        cost = self.picture.cost_of(styled, state, 4)
        if state.index >= styled.gone:
            return [f"{self.picture.cost_title} {cost}"]
        held_out = [] if state.validation is None else [f"{self.say('held out')} {brief(state.validation)}"]
        return [*(model(state) for model in self._models[styled]), cost, *held_out]
