"""Ways to look into a picture: the artists of its figure, its marks, and what an editor would object to."""

import itertools
import re

import numpy as np
from matplotlib.text import Text as FigureText

from gdanim.draw.composition import compose
from gdanim.draw.contents import contents_of
from gdanim.draw.moment import Moment
from gdanim.draw.page.marks import Text
from gdanim.draw.picture import Picture

UNLIKE_PEOPLE = re.compile(r"\de[-+−]?\d|\d{10}|\b(nan|inf)\b|[+−] −|(?<![\w.])−0(\.0+)?(?![\d.])|(?<![\w)])-\d")


def axes_of(figure, name):
    return [axes for axes in figure.axes if axes.get_label() == name]


def lines(artist, gid):
    """The points of each line or set of markers that has this name."""
    return [each.get_xydata() for each in artist.findobj(lambda each: each.get_gid() == gid)]


def texts(artist):
    return [text.get_text() for text in artist.findobj(FigureText) if text.get_text()]


def words(figure):
    return " | ".join(texts(figure))


def pixels(figure):
    figure.canvas.draw()
    return np.asarray(figure.canvas.buffer_rgba())[..., :3]


class Layout:
    """A scene laid out, to be read as marks. That is far quicker than to make its figures."""

    def __init__(self, scene, recording=None):
        with np.errstate(all="ignore"):
            self.picture = Picture(recording or scene.record(), scene)
            self.composition = compose(self.picture, contents_of(self.picture), scene.size, {})
        self.page, self.panels = self.composition.page, self.composition.panels

    def marks(self, time=None):
        moment = Moment.at(self.picture, self.picture.recording.steps if time is None else time)
        with np.errstate(all="ignore"):
            return [mark for part in self.composition.parts for mark in part.marks(moment)]

    def texts(self, time=None):
        return [mark for mark in self.marks(time) if isinstance(mark, Text) and mark.text.strip()]

    def words(self, time=None):
        return " | ".join(text.text for text in self.texts(time))

    def faults(self, smallest=16, share=0.45):
        """Small, cut or colliding type, numbers as no one writes them, and plots that leave the page empty."""
        steps, page, found = self.picture.recording.snapshots, self.page.box, set()
        slack = max(1, 0.5 / self.page.zoom)  # each text starts on a whole pixel
        for step in {steps[0], steps[min(2, len(steps) - 1)], steps[len(steps) // 2], steps[-1]}:
            shown = self.texts(step)
            for text in shown:
                if text.size * self.page.zoom < smallest - 0.01:
                    found.add(f"{text.text} is small")
                if not page.holds(text.box.corners).all():
                    found.add(f"{text.text} is cut")
                if UNLIKE_PEOPLE.search(text.text):
                    found.add(f"{text.text} is a machine's number")
            for a, b in itertools.combinations(shown, 2):
                if a.box.grown(-slack).overlaps(b.box.grown(-slack)):
                    found.add(f"{a.text} hits {b.text}")
        covered = sum(panel.box.width * panel.box.height for panel in self.panels) / (page.width * page.height)
        return sorted(found) + ([f"the plots cover {covered:.0%}"] if covered < share else [])
