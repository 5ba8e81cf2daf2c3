"""From a command line to an exit status."""

import click

from gdanim.cli.commands import gdanim
from gdanim.cli.written import tell
from gdanim.errors import SceneError


def run(args: list[str] | None = None) -> int:
    """Run a command and give its exit status. Bad input ends in a line or two on stderr."""
    try:
        return int(gdanim.main(args, prog_name="gdanim", standalone_mode=False, windows_expand_args=False) or 0)
    except click.Abort:
        raise KeyboardInterrupt from None
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.ClickException as error:
        message = error.format_message()
    except SceneError as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename or 'Cannot write the output'}: {error.strerror or error}."
    tell([f"Error: {message}"])
    return 2
