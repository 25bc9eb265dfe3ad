"""The `claimline` command: its subcommands, and how an error becomes one line and an exit code."""

from importlib import import_module
from typing import Annotated

import typer

from claimline.cli.console import say
from claimline.errors import BadInput, ClaimlineError

# Each is `module:function` under claimline.cli. Only the one that is run is imported.
_COMMANDS = {
    "check": "check:check",
    "plan": "plan:plan",
    "moment": "claim:moment",
    "claim": "claim:claim",
    "transcript": "transcript:transcript",
    "publisher": "publisher:publisher",
    "rule": "rule:rule",
    "review": "review:review",
    "undo": "rule:undo",
    "audit": "audit:audit",
    "eval": "evaluate:evaluate",
    "doctor": "doctor:doctor",
    "export": "export:export",
    "serve": "serve:serve",
    "mcp": "mcp:mcp",
    "user": "user:user",
    "smoke": "smoke:smoke",
    "audit-export": "audit_export:audit_export",
    "backup": "backup:backup",
    "restore": "backup:restore",
}
_SHARED_FLAGS = ("--json", "--offline")


def run(arguments: list[str]) -> int:
    """Run one command and return its exit code: 0, 2 for bad input, or 1."""
    arguments = _command_first(arguments)
    try:
        return int(_app(arguments[:1])(arguments, "claimline", standalone_mode=False) or 0)
    except ClaimlineError as error:
        say(f"claimline: {error}")
        return 2 if isinstance(error, BadInput) else 1
    except typer.TyperException as error:
        say(f"claimline: {' '.join(error.format_message().split())} See --help.")
        return 2
    except typer.Abort:
        raise KeyboardInterrupt from None
    except BrokenPipeError:
        return 1
    except OSError as error:
        say(f"claimline: {error.filename or 'A file operation failed'}: {error.strerror or error}.")
        return 1


def _app(named: list[str]) -> typer.Typer:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback()(_root)
    for name in [name for name in named if name in _COMMANDS] or _COMMANDS:
        module, attribute = _COMMANDS[name].split(":")
        command = getattr(import_module(f"claimline.cli.{module}"), attribute)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"claimline {version('claimline')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", is_eager=True, callback=_version, help="Print the version.")
    ] = False,
) -> None:
    """Check the claims in a video. No colour without a receipt."""


def _command_first(arguments: list[str]) -> list[str]:
    """`--json`, `--offline` and `--data-dir DIR` may come before the command as well as after."""
    shared = 0
    while shared < len(arguments):
        argument = arguments[shared]
        if argument in _SHARED_FLAGS or argument.startswith("--data-dir="):
            shared += 1
        elif argument == "--data-dir":
            shared += 2
        else:
            break
    return arguments[shared:] + arguments[:shared]
