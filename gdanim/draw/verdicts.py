"""What a picture concludes, in words."""

from gdanim.draw.picture import Picture
from gdanim.draw.runs import StyledRun, steps_in_words
from gdanim.draw.style.numbers import among, brief
from gdanim.numbers import round_down
from gdanim.recording.run import ARRIVED, Verdict


def verdict_words(picture: Picture, styled: StyledRun) -> list[str]:
    """In full and in short, or nothing."""
    run = styled.run
    if run.verdict is None or not picture.shows("verdict"):
        return []
    if picture.recording.sweep == "momentum" and not styled.diverges:  # the graph of their costs compares them
        return []
    has_ended = run.verdict in ARRIVED or (run.verdict is Verdict.NEVER_ARRIVES and run.no_optimum)
    if picture.recording.story.about_ends and has_ended and not run.called:
        return []
    if run.arrival is not None:
        steps = steps_in_words(picture.say, run.arrival)
        if styled.diverges:
            return [picture.say("gets away", steps=steps)] * 2
        return [words + afterwards(picture, styled) for words in (picture.say("arrives", steps=steps), steps)]
    full = picture.say(f"verdict {run.called or run.verdict.value}")
    short = picture.say(f"short {run.called or run.verdict.value}", or_else=full)
    if run.place:
        point = f"({', '.join(brief(value, 3) for value in run.place)})" if run.place[1:] else brief(run.place[0], 3)
        has_rank = run.called or run.verdict is Verdict.LOCAL_MINIMUM
        full = picture.say("verdict at" if has_rank else "minimum at", verdict=short, point=point)
        short = short if has_rank else picture.say("to", point=point)
    if run.trajectory.cut_short and run.verdict is not Verdict.DIVERGES:  # its marker is not at the header's step
        full = picture.say("stops at", verdict=full, step=f"{run.last:,}")
    return [full, short]


def afterwards(picture: Picture, styled: StyledRun) -> str:
    """What takes the shine off an arrival."""
    word = "local minimum" if styled.run.verdict is Verdict.LOCAL_MINIMUM else styled.run.called
    return picture.say("comma") + picture.say(word) if word in ("local minimum", "then hovers") else ""


def critical_words(picture: Picture) -> str:
    """The rate above which descent diverges, where the picture is about that and it holds for all its runs."""
    about_rates = picture.recording.story.names == ("lr",) if picture.comparison else picture.runs[0].diverges
    if not about_rates or picture.recording.sweep or not picture.shows("verdict"):
        return ""
    rate, *others = {styled.run.critical_lr for styled in picture.runs}
    if others or not rate:
        return ""
    number = among(round_down(rate, 3), [styled.run.settings.get("lr", 0) for styled in picture.runs])
    return picture.say("diverges above", rate=f"{picture.notation.rate} = {number}")
