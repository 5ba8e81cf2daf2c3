"""Short cuts for a process that runs gdanim and nothing else. A user's own Python is never touched."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def freeing() -> Iterator[None]:
    """Around each figure of many. Python's collector counts objects, not bytes, so it overlooks a few huge arrays."""
    try:
        yield
    finally:
        gc.collect()


def settle() -> None:
    """Before more figures. It frees what is dead, and later collections skip all that is alive now."""
    gc.collect()
    gc.freeze()


def take_over() -> None:
    """Call it before numpy is imported."""
    os.environ["MPLBACKEND"] = "agg"  # Jupyter's value breaks the import in any other environment
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are small, and the encoder needs the cores
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # looking for them reads every installed package
    # Once it has freed so large a block, glibc keeps smaller ones for the next array, and does not map fresh pages.
    bytes(16_000_000)  # see M_MMAP_THRESHOLD in mallopt(3)
    gc.set_threshold(1_000_000)  # the imports make many objects and no garbage
