"""How the user's own training is told from a table, and what the columns of a trainer's log stand for."""

import re
from collections.abc import Sequence
from pathlib import Path

from gdanim.errors import folded

MARK = "gdanim_run"  # the array of a saved run that holds its version
HELD_OUT = ("val", "valid", "validation", "eval", "dev", "検証", "test", "テスト")  # the earlier is preferred
IDLE = {"train", "training", "tr", "訓練", "学習", "step", "epoch", "batch", "avg", "mean"}  # say when, and not what
SAME = {"cost": "loss", "損失": "loss", "losses": "loss", "acc": "accuracy", "正解率": "accuracy"}
STEPS = re.compile(r"(?:trainer.)?(?:global.?|_)?steps?|iter(?:ation)?s?|ステップ")
EPOCHS = re.compile(r"epochs?|エポック")
_WORD = re.compile(r"検証|テスト|訓練|学習(?!率)|[^\W_]+")


def words_of(name: str) -> set[str]:
    """train/loss, trainLoss and Loss_step all have the one word loss."""
    words = _WORD.findall(folded(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))
    return {SAME.get(word, word) for word in words} - IDLE


def named(names: Sequence[str], *words: str) -> list[int]:
    """The columns whose names say just this."""
    return [column for column, name in enumerate(names) if words_of(name) == set(words)]


def counters(names: Sequence[str], kind: re.Pattern[str]) -> list[int]:
    return [column for column, name in enumerate(names) if kind.fullmatch(folded(name))]


def training_losses(names: Sequence[str]) -> list[int]:
    """The plain ones, or else the only loss that is not held out. TensorBoard calls whatever it exports Value."""
    if plain := named(names, "loss") or (named(names, "value") if named(names, "wall", "time") else []):
        return plain
    losses = [c for c, name in enumerate(names) if "loss" in (words := words_of(name)) and words.isdisjoint(HELD_OUT)]
    return named(names, "total", "loss") or (losses if len(losses) == 1 else [])


def held_out_of(names: Sequence[str], words: set[str]) -> list[int]:
    """The held-out columns with these words, the plainest first. Lightning's `_step` has its own count."""

    def rank(column: int) -> tuple[int, int, bool]:
        own = words_of(names[column])
        return len(own), min(HELD_OUT.index(word) for word in own if word in HELD_OUT), names[column].endswith("step")

    found = (c for c, name in enumerate(names) if words < (own := words_of(name)) and not own.isdisjoint(HELD_OUT))
    return sorted(found, key=rank) if words.isdisjoint(HELD_OUT) else []


class Recorded:
    """What the options know of a `Recorder`: it is a replay, and not a table."""


def is_saved_run(path: Path) -> bool:
    """By its first bytes, which a file that is cut short still has."""
    head = _head(path, 64)
    return head.startswith(b"PK") and f"{MARK}.npy".encode() in head


def is_log(path: Path) -> bool:
    """By its first lines: it counts steps, has a training loss, and is more than a table of x and y."""
    head = _head(path, 4096).decode("utf-8-sig", "replace")
    names = [name.strip('" \r') for name in re.split("[,;\t]", head.partition("\n")[0])]
    counts = counters(names, STEPS) + counters(names, EPOCHS)
    return '"log_history"' in head or bool(len(names) > 2 and "x" not in names and counts and training_losses(names))


def _head(path: Path, size: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(size)
    except (OSError, ValueError):
        return b""
