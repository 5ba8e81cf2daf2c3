"""The command's process: set up before anything heavy is imported, and ended without a traceback."""

import atexit
import io
import os
import signal
import sys
from contextlib import suppress

from gdanim.process import take_over

INTERRUPTED = 130


def main() -> None:
    status: int | None = None

    @atexit.register  # the first to be registered is the last to run
    def leave_at_once() -> None:
        """Python would free every object first, which takes a twentieth of a short command's time."""
        if status is not None:
            os._exit(status)

    take_over()
    for name in ("SIGTERM", "SIGHUP"):  # like Ctrl-C, so that no scratch file is left; but `nohup` is obeyed
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # UTF-8, as JSON and TOML require, whatever the locale. No text waits in a buffer when the process ends.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)
    try:
        from gdanim.cli.commands import run

        status = run()
    except KeyboardInterrupt:
        with suppress(OSError):  # the terminal may be gone
            print("Interrupted. No file was changed.", file=sys.stderr)
        status = INTERRUPTED
    sys.exit(status)


if __name__ == "__main__":
    main()
