"""Time gdanim as whole processes, beside the scripts that it replaces:  python benchmarks/run.py

Prints the table of docs/performance.md, in about three minutes. Peak memory needs Linux or macOS.
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
GDANIM = [sys.executable, "-m", "gdanim"]
FIGURE = ["--cost", "half-sse", "--start", "10,3", "--panels", "fit,contour,cost", "--fps", "20", "--hold", "0"]
RACE = ["--function", "(1-x)^2 + 100*(y-x^2)^2", "--optimizer", "gd,momentum,nesterov,adagrad,rmsprop,adam"]


def table(rows):
    """Made-up points about a line."""
    path, dice = Path(f"{rows}.csv"), random.Random(0)
    with path.open("w") as file:
        file.write("x,y\n")
        for _ in range(rows):
            x = dice.uniform(0, 10)
            file.write(f"{x:.4f},{1 + x + dice.gauss(0, 0.5):.4f}\n")
    return path


def job(rows=100, steps=1000, every=5, size="1200x400"):
    settings = ["--lr", 0.05 / rows, "--steps", steps, "--every", every, "--size", size]
    return [*GDANIM, "render", table(rows), *FIGURE, *settings, "-o"]


def network(rows=1000, steps=500, every=5):
    settings = ["--model", "net:8", "--scale", "on", "--optimizer", "adam", "--lr", 0.03]
    return [*GDANIM, "render", table(rows), *settings, "--steps", steps, "--every", every, "-o"]


def sweep(rows=1000, steps=100, values=20):
    """With Huber's loss, every step visits every row."""
    rates = ",".join(f"{0.1 * value / values:g}" for value in range(1, values + 1))
    settings = ["--cost", "huber", "--sweep", "lr", "--lr", rates, "--steps", steps]
    return [*GDANIM, "render", table(rows), *settings, "-o"]


def batches(rows):
    """One epoch, a row at a time."""
    return [*GDANIM, "render", table(rows), "--cost", "huber", "--batch", 1, "--epochs", 1, "--lr", 0.001, "-o"]


def run(command):
    """Seconds on the clock, seconds of all processors, and peak megabytes."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    begun = time.perf_counter()
    process = subprocess.Popen([str(word) for word in command], stderr=subprocess.DEVNULL, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {command}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - begun, usage.ru_utime + usage.ru_stime, megabytes


def report(name, command, out="a.gif", repeats=3):
    runs = [run([*command, out]) for _ in range(repeats)]
    clock, processor, megabytes = map(statistics.median, zip(*runs, strict=True))
    size = sum(file.stat().st_size for file in (Path(out).iterdir() if Path(out).is_dir() else [Path(out)]))
    print(f"| {name} | {clock:.1f} s | {processor:.1f} s | {megabytes:.0f} MB | {size / 1000:.0f} kB |", flush=True)


def main():
    run([*job(steps=10), "a.gif"])  # fills the bytecode and font caches
    print("| Job | Wait | Processor time | Peak memory | Output |\n| --- | --- | --- | --- | --- |")

    for name, method in {"FuncAnimation and Pillow": "funcanimation", "blitting and imageio": "blitting"}.items():
        report(f"**The figure** by {name}", [sys.executable, HERE / "by_hand.py", method, table(100)], repeats=1)
    report("**The figure** by gdanim", job())
    report("as an MP4", job(), "a.mp4")
    report("as a WebP", job(), "a.webp")
    report("10 times the frames and steps", job(steps=10_000))
    report("10 times the pixels", job(size="3795x1265"))
    report("a million steps", job(steps=1_000_000, every=5000), repeats=1)
    report("a million rows", job(rows=1_000_000))

    report("**A network:** 1,000 rows, 500 steps", network())
    report("10 times the rows", network(rows=10_000))
    report("10 times the steps", network(steps=5000, every=50))

    report("**A sweep:** 1,000 rows, 20 rates", sweep())
    report("10 times the rows", sweep(rows=10_000))
    report("10 times the rates", sweep(values=200))

    report("**An epoch of SGD:** 10,000 rows", batches(10_000))
    report("10 times the rows", batches(100_000))

    report("**Six optimizers** on a typed function", [*GDANIM, "render", *RACE, "-o"])
    power = [*GDANIM, "render", table(1_000_000), "--model", "a*x^b + c", "-o"]
    report("**`a*x^b + c`** on a million rows", power, repeats=1)
    report("**The example post**", [*GDANIM, "build", HERE.parent / "examples/post.toml", "-o"], "post", repeats=1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
