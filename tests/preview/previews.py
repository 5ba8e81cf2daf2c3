"""A preview that runs in the tests' own process."""

import io
import json
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from threading import Thread
from urllib.parse import urlsplit

import numpy as np
from PIL import Image

from gdanim.cli.commands import gdanim
from gdanim.cli.summary import summarise
from gdanim.cli.values import as_typed, options_from
from gdanim.preview import Subject, serving

POST = """
size = "480x270"
steps = 3
fps = 25
hold = 0

[figure.line]
data = "points.csv"
lr = 0.1
panels = ["fit"]

[figure.bowl]
function = "x^2 + 2*y^2"
start = [2, 1]
lr = 0.1
panels = ["contour"]
variants = ["phone"]
"""


def write_post(text=POST):
    Path("post").mkdir(exist_ok=True)
    if not Path("post/points.csv").exists():
        Path("post/points.csv").write_text("x,y\n1,2\n2,4.5\n3,5.5\n")
    Path("post/draft").write_text(text, "utf-8")
    Path("post/draft").replace("post/post.toml")  # as many editors save
    return "post/post.toml"


def pixels(content):
    return np.asarray(Image.open(io.BytesIO(content)).convert("RGB"))


def subject_of(*args):
    values = gdanim.commands["preview"].make_context("preview", list(args)).params
    flags = {name: value for name, value in values.items() if name not in ("source", "port", "no_open", "quiet")}
    return Subject(values["source"], options_from(flags), as_typed(flags))


@contextmanager
def previewing(*args, summarise=summarise):
    with serving(subject_of(*args), summarise, 0) as (address, board):
        worker = Thread(target=board.work, daemon=True)
        worker.start()
        try:
            yield Client(address)
        finally:
            board.close()
            worker.join(60)


class Client:
    def __init__(self, address):
        self.address = address

    def ask(self, path, message=None, **headers):
        connection = HTTPConnection(urlsplit(self.address).netloc, timeout=60)
        method, body = ("GET", None) if message is None else ("POST", json.dumps(message))
        connection.request(method, path, body, {"Content-Type": "application/json"} | headers)
        with connection.getresponse() as reply:
            return reply.status, reply.read()

    def state(self, until=lambda state: True):
        """The first state that is at rest and meets the condition, with its figures by name."""
        version, deadline = 0, time.monotonic() + 60
        while time.monotonic() < deadline:
            state = json.loads(self.ask(f"/state/{version}")[1])
            version, figures = state["version"], {figure["name"]: figure for figure in state["figures"]}
            if not any(figure["busy"] for figure in figures.values()) and until(state | figures):
                return state | figures
        raise AssertionError(state)

    def change(self, name, **change):
        assert self.ask(f"/figures/{name}", change)[0] == 200
        return self.state()[name]

    def part(self, figure, suffix):
        return self.ask(f"/drawings/{figure['drawing']['id']}.{suffix}")[1]
