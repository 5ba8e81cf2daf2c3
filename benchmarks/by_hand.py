"""The benchmark's figure as it is written without gdanim:  by_hand.py funcanimation|blitting TABLE OUT.gif"""

import sys

import imageio.v3 as iio
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.animation import FuncAnimation

STEPS, EVERY, RATE, START, FPS = 1000, 5, 0.0005, (10.0, 3.0), 20


def descend(design, y):
    path = np.empty((STEPS + 1, 2))
    path[0] = START
    for step in range(STEPS):
        path[step + 1] = path[step] - RATE * design.T @ (design @ path[step] - y)
    return path


def draw(x, y):
    """The figure, and a function that moves it to a step and gives the artists that it changed."""
    design = np.column_stack([np.ones_like(x), x])
    path = descend(design, y)

    def cost(w):
        return np.square(w @ design.T - y).sum(axis=-1) / 2

    costs = cost(path)
    figure, axes = plt.subplots(ncols=3, figsize=(12, 4), dpi=100, gridspec_kw={"left": 0.06, "right": 0.98})
    axes[0].plot(x, y, ".")
    axes[0].set(xlabel="x", ylabel="y", ylim=(0, 14))
    mesh = np.mgrid[-6:12:100j, -2:4:100j]
    axes[1].contourf(*mesh, np.log(cost(np.moveaxis(mesh, 0, -1))), levels=14, cmap="Blues")
    axes[1].set(xlabel="intercept", ylabel="slope")
    axes[2].semilogy(costs, color="lightgrey")
    axes[2].set(xlabel="step", ylabel="cost")
    fit, trail, past = (ax.plot([], [], color="C1")[0] for ax in axes)
    (head,) = axes[1].plot([], [], "o", color="C1")
    numbers = axes[0].annotate("", (0.04, 0.8), xycoords="axes fraction")
    ends = np.array([x.min(), x.max()])

    def move(step):
        intercept, slope = path[step]
        fit.set_data(ends, intercept + slope * ends)
        trail.set_data(path[: step + 1].T)
        head.set_data([intercept], [slope])
        past.set_data(range(step + 1), costs[: step + 1])
        numbers.set_text(f"step {step}\nh(x) = {intercept:.3f} + {slope:.3f}x\ncost {costs[step]:.4g}")
        return fit, trail, head, past, numbers

    return figure, move


def funcanimation(figure, move, steps, out):
    FuncAnimation(figure, move, steps).save(out, writer="pillow", fps=FPS)


def blitting(figure, move, steps, out):
    canvas, pictures = figure.canvas, []
    canvas.draw()
    still = canvas.copy_from_bbox(figure.bbox)
    for step in steps:
        canvas.restore_region(still)
        for artist in move(step):
            artist.axes.draw_artist(artist)
        pictures.append(np.array(canvas.buffer_rgba())[..., :3])
    iio.imwrite(out, pictures, duration=1000 // FPS, loop=0)


if __name__ == "__main__":
    method, table, out = sys.argv[1:]
    plt.switch_backend("agg")
    write = {"funcanimation": funcanimation, "blitting": blitting}[method]
    write(*draw(*np.loadtxt(table, delimiter=",", skiprows=1).T), range(0, STEPS + 1, EVERY), out)
