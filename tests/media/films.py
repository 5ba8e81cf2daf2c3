"""Made-up films, and readers of the files written from them."""

from dataclasses import replace

import av
import numpy as np
from matplotlib.figure import Figure
from PIL import Image, ImageSequence

from gdanim.media.film import Film, Stage, Vectors

WHITE, ORANGE, GREEN = (255, 255, 255), (213, 94, 0), (0, 158, 115)
HOSTILE = '</script></title><img src=x onerror="boom()">](x.html) & "q" $frames\n\n日本語'
WORDS = {"play": "Play", "pause": "Pause", "back": "Back", "forward": "Next", "step": "Step", "full screen": "Fill"}


def picture(step, size):
    """Soft blue bands, an orange ring that moves, and a green one that only step 7 shows."""
    width, height = size
    y, x = np.ogrid[0 : 1 : height * 1j, 0 : 1 : width * 1j]
    shade = np.floor(12 * (x + y) / 2) / 12 * (y > 0.2)
    rgb = np.float32(WHITE - shade[..., None] * (90, 60, 30))
    rings = [(ORANGE, 0.5 + 0.3 * np.cos(step * 0.3), 0.55 + 0.1 * np.sin(step * 0.7))]
    for colour, across, down in rings + [(GREEN, 0.5, 0.4)] * (step == 7):
        distance = np.abs(np.hypot((x - across) * width, (y - down) * height) - 0.25 * height)
        edge = distance < 3
        rgb[edge] += np.clip(3 - distance[edge], 0, 1)[:, None] * (colour - rgb[edge])
    return np.rint(rgb).astype(np.uint8)


def figure(step, size):
    page = Figure((size[0] / 100, size[1] / 100), dpi=100)
    page.text(0.1, 0.5, f"step {step}")
    return page


def make_film(frames=12, size=(160, 90), delay=0.05, hold=0.0, steps=None, **changes):
    def draw(steps, size):
        canvas = np.full((size[1], size[0], 4), 255, np.uint8)  # overwritten, as a real film's is
        for step in steps:
            canvas[..., :3] = picture(step, size)
            yield canvas

    film = Film(
        draw=draw,
        stage=lambda size, margins: Stage(lambda steps: draw(steps, size), {}, {}),
        size=size,
        figure=figure,
        vectors=lambda step, size: Vectors(*size, []),
        times=steps or tuple(range(frames)),
        snapshots=steps or tuple(range(frames)),
        delays=(delay,) * (frames - 1) + (delay + hold,),
        loop=True,
        colours=("#ffffff", "#d55e00", "#009e73"),
        lang="en",
        words=WORDS,
        title="Rings",
        note=lambda time: "",
        start_at=lambda x, y, time: None,
        alt=lambda step: "A ring moves.",
        counter=lambda time: f"{int(time)} / {int(steps[-1] if steps else frames - 1)}",
        caption=lambda step: f"cost {100 - step}",
    )
    return replace(film, **changes)


def watched(film):
    """The film, and a list that gains the steps and size of each call to draw it."""
    calls = []

    def draw(steps, size):
        calls.append((tuple(steps), size))
        return film.draw(steps, size)

    return replace(film, draw=draw), calls


def drawn(film):
    return [frame[..., :3].copy() for frame in film.draw(film.times, film.size)]


def decode(path):
    """The RGB frames of any picture or video, and the seconds that each stays."""
    if path.suffix == ".mp4":
        with av.open(str(path)) as container:
            frames = list(container.decode(video=0))
            times = [frame.time for frame in frames] + [container.duration / av.time_base]
            return [frame.to_ndarray(format="rgb24") for frame in frames], np.diff(times).tolist()
    frames, delays = [], []
    with Image.open(path) as image:
        for frame in ImageSequence.Iterator(image):
            frames.append(np.asarray(frame.convert("RGB")))
            delays.append(frame.info.get("duration", 0) / 1000)
    return frames, delays


def psnr(a, b):
    error = np.mean((np.asarray(a, float) - np.asarray(b, float)) ** 2)
    return 10 * np.log10(255**2 / max(error, 1e-12))
