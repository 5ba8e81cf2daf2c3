"""Time the Recorder, and measure its memory. It needs PyTorch:  python benchmarks/recorder.py

Prints the table of docs/training.md. Times are processor time on one thread.
"""

import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np
import torch
from torch import nn

from gdanim import Recorder, Scene
from gdanim.progress import listening

LOSS = nn.CrossEntropyLoss()


def problem(hidden):
    """Made-up rows of 64 inputs, in ten classes."""
    torch.manual_seed(0)
    x = torch.randn(1800, 64)
    y = (x @ torch.randn(64, 10)).argmax(dim=1)
    return nn.Sequential(nn.Linear(64, hidden), nn.ReLU(), nn.Linear(hidden, 10)), x, y


def train(hidden, steps):
    """The recorder, its seconds, and those of the training."""
    model, x, y = problem(hidden)
    optimizer, begun = torch.optim.Adam(model.parameters()), time.process_time()
    recorder = Recorder(model, x, y, LOSS)
    recording = time.process_time() - begun
    for _ in range(steps):
        batch = torch.randint(len(x), (128,))
        optimizer.zero_grad()
        LOSS(model(x[batch]), y[batch]).backward()
        optimizer.step()
        before = time.process_time()
        recorder.step()
        recording += time.process_time() - before
    return recorder, recording, time.process_time() - begun - recording


def microseconds(step, *args):
    begun = time.process_time()
    for _ in range(20_000):
        step(*args)
    return (time.process_time() - begun) * 50


def of_an_array(w, **options):
    return Recorder(lambda w, x: w, None, 1, lambda outputs, y: np.mean((outputs - y) ** 2), start=w, **options)


def megabytes(steps):
    w = np.zeros(100_000, np.float32)
    tracemalloc.start()
    recorder = of_an_array(w)
    for step in range(steps):
        recorder.step(w, loss=step)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def seconds_to_the_gif(recorder):
    """All of them, and those in which the landscape is measured."""
    reports, begun = [], time.process_time()
    with listening(lambda stage, *_: reports.append((stage, time.process_time()))), tempfile.TemporaryDirectory() as to:
        Scene(replay=recorder).save(Path(to, "a.gif"))
    mapping = [at for stage, at in reports if stage == "mapping"]
    return time.process_time() - begun, mapping[-1] - mapping[0]


def seconds_to_import_matplotlib():
    code = "import time; t = time.process_time(); import matplotlib.pyplot; print(time.process_time() - t)"
    return statistics.median(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(3))


def main():
    torch.set_num_threads(1)
    whole, mapping = seconds_to_the_gif(train(32, 300)[0])  # first, so that it pays for its imports
    importing, w = seconds_to_import_matplotlib(), np.zeros(100_000)
    module = microseconds(Recorder(*problem(1333), LOSS, every=10**6).step)
    array = microseconds(of_an_array(w, every=10**6).step, w)
    _, recording, training = train(1333, 2000)
    rows = {
        "`step()` between snapshots": f"{module:.1f} µs for a module, {array:.1f} µs for an array",
        "Recording 2,000 steps of 100,000 weights": f"{recording / training:.1%} more than {training:.1f} s",
        "Its memory after 2,000 and 200,000 steps": f"{megabytes(2000):.0f} MB and {megabytes(200_000):.0f} MB",
        "From the last step to the GIF: 2,410 weights, 1,800 rows": f"{whole:.1f} s, of which the landscape is "
        f"{mapping:.1f} s. The rest is {(whole - mapping) / importing:.1f} times the import of `matplotlib.pyplot`",
    }
    print("| Job | Cost |\n| --- | --- |", *(f"| {job} | {cost} |" for job, cost in rows.items()), sep="\n")


if __name__ == "__main__":
    main()
