"""The command's process: set up before anything heavy is imported, and ended without a traceback."""

import atexit
import io
import os
import signal
import sys
from contextlib import suppress
from threading import Event, Timer

from gdanim.process import take_over

INTERRUPTED = 130
ENDINGS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
AGAIN = 0.3  # seconds

_interrupted = Event()


def main() -> None:
    status: int | None = None

    @atexit.register  # the first to be registered is the last to run
    def leave_at_once() -> None:
        """Python would free every object first, which takes a twentieth of a short command's time."""
        if status is not None:
            os._exit(status)

    take_over()
    sys.setswitchinterval(0.0002)  # on a spare core, the encoder needs the GIL only for moments, but it needs it often
    for number in ENDINGS:
        if signal.getsignal(number) != signal.SIG_IGN:  # `nohup` is obeyed
            signal.signal(number, _interrupt)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A console keeps its own code page. A file or a pipe gets UTF-8, as JSON and TOML require.
        encoding = sys.stdout.encoding if sys.stdout.isatty() else "utf-8"
        # No text waits in a buffer when the process ends.
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace", line_buffering=True)
    try:
        from gdanim.cli.status import run

        status = run()
    except BaseException:
        if not _interrupted.is_set():  # an import turns an interruption into an error of its own
            raise
        with suppress(OSError):  # the terminal may be gone
            print("Interrupted. No file was changed.", file=sys.stderr)
        status = INTERRUPTED
    sys.exit(status)


def _interrupt(number: int, _: object) -> None:
    """Ask again until the process has ended, since Python drops an exception that is raised in a finalizer.

    A closing terminal sends its signal twice, and no second signal may stop the tidying.
    """
    _interrupted.set()
    timer = Timer(AGAIN, signal.raise_signal, (number,))
    timer.daemon = True
    timer.start()
    if not _is_tidying(sys.exception()):
        raise KeyboardInterrupt


def _is_tidying(handled: BaseException | None) -> bool:
    return handled is not None and (isinstance(handled, KeyboardInterrupt) or _is_tidying(handled.__context__))


if __name__ == "__main__":
    main()
