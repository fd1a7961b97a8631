"""The command line.

The exit code is 0 if all is clean, 1 if there are findings, and 2 after a usage, settings or
internal error.
"""

import io
import sys

import click

from reactlint import __version__
from reactlint.base.errors import ReactlintError
from reactlint.cli.check import check, environment_option
from reactlint.cli.prove import prove
from reactlint.cli.reference import explain, rules
from reactlint.cli.vendor import vendor
from reactlint.config.settings import Options
from reactlint.reports.text import printable


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, "-V", "--version", message="reactlint %(version)s")
def commands() -> None:
    """Find reactive and asynchronous tests that pass when they should fail, flake or hang.

    `check` is the default command: `reactlint tests` means `reactlint check tests`.
    """


@commands.command()
@click.option(
    "--load-plugins", is_flag=True, help="Load a project's `plugins`, which runs their code."
)
@environment_option
@click.option(
    "--stdio",
    is_flag=True,
    expose_value=False,
    help="Does nothing. It is accepted because editors pass it.",
)
def server(load_plugins: bool, environment: str | bool | None) -> int:
    """Run the language server on standard input and output."""
    try:
        from reactlint.server import serve
    except ModuleNotFoundError as error:
        raise ReactlintError(
            f"the server needs {error.name}: install reactlint with its `server` extra"
        ) from error
    return serve(Options(load_plugins=load_plugins, environment=environment))


for _command in (check, explain, prove, rules, vendor):
    commands.add_command(_command)


def main(arguments: list[str]) -> int:
    """Run a command and return its exit code. An error is printed, and not raised."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    if not arguments or arguments[0] not in (*commands.commands, "-h", "--help", "-V", "--version"):
        arguments = ["check", *arguments]
    try:
        with commands.make_context("reactlint", list(arguments)) as context:
            status = int(commands.invoke(context) or 0)
        sys.stdout.flush()
        return status
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as error:
        message, command = printable(error.format_message()), arguments[0]
        print(f"reactlint: {message} (see `reactlint {command} --help`)", file=sys.stderr)
    except ReactlintError as error:
        print(f"reactlint: {printable(str(error))}", file=sys.stderr)
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = ": ".join(str(part) for part in (error.filename, error.strerror or error) if part)
        print(f"reactlint: {printable(cause)}", file=sys.stderr)
    except Exception as error:
        print(f"reactlint: internal error: {printable(repr(error))}", file=sys.stderr)
    return 2
