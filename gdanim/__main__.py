"""The command's process: set up before anything heavy is imported, and ended without a traceback."""

import gc
import io
import os
import signal
import sys
from contextlib import suppress


def main() -> None:
    os.environ["MPLBACKEND"] = "agg"  # Jupyter's value breaks the import in any other environment
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are tiny; the encoder needs the cores
    gc.set_threshold(200_000)  # the imports make many objects and no garbage
    sys.setswitchinterval(0.0002)  # the encoder's thread needs the GIL only for moments, but it needs it often
    for name in ("SIGTERM", "SIGHUP"):  # like Ctrl-C, so that no scratch file is left; but `nohup` is obeyed
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # as JSON and TOML require
    try:
        from gdanim.cli.commands import run

        status = run()
    except KeyboardInterrupt:
        with suppress(OSError):  # the terminal may be gone
            print("Interrupted. No file was changed.", file=sys.stderr)
        status = 130
    gc.freeze()  # spares a last sweep of everything that is about to vanish
    sys.exit(status)


if __name__ == "__main__":
    main()
