"""The `claimline` command: its subcommands, and how an error becomes one line and an exit code."""

from importlib import import_module
from typing import Annotated

import typer

from claimline.errors import BadInput, ClaimlineError

# Each is `module:function` under claimline.cli, and its line in `--help`. Only the one that is run
# is imported.
_COMMANDS = {
    "check": ("check:check", "Check a video or a draft, with a receipt for each source."),
    "plan": ("plan:plan", "Show what a check would analyse, and its likely cost."),
    "moment": ("claim:moment", "List the claims made around a moment, and check one."),
    "claim": ("claim:claim", "Check one claim."),
    "transcript": ("transcript:transcript", "Print the cleaned transcript of a file."),
    "publisher": ("publisher:publisher", "Say whether an address can be a source."),
    "rule": ("rule:rule", "Correct one passage of a report."),
    "review": ("review:review", "Walk through the open claims, and close them."),
    "undo": ("rule:undo", "Undo a ruling."),
    "audit": ("audit:audit", "Recompute a report, and find each receipt again."),
    "eval": ("evaluate:evaluate", "Measure an engine or a whole check on labelled data."),
    "doctor": ("operating.doctor:doctor", "Say which engines and search providers are configured."),
    "export": ("export:export", "Turn a report into a page, a table or another format."),
    "serve": ("operating.serve:serve", "Run the service on this machine."),
    "mcp": ("mcp:mcp", "Serve the checks to an assistant, over MCP."),
    "user": ("operating.user:user", "Manage the service's accounts."),
    "smoke": ("operating.smoke:smoke", "Check a running service from outside."),
    "audit-export": ("operating.audit_export:audit_export", "Export the public reports and votes."),
    "backup": ("operating.backup:backup", "Save every document and blob in one archive."),
    "restore": ("operating.backup:restore", "Fill an empty store from an archive."),
}
_SHARED_FLAGS = ("--json", "--offline")


def run(arguments: list[str]) -> int:
    """Run one command and return its exit code: 0, 2 for bad input, or 1."""
    arguments = _command_first(arguments)
    try:
        return int(_app(arguments)(arguments, "claimline", standalone_mode=False) or 0)
    except ClaimlineError as error:
        _say(f"claimline: {error}")
        return 2 if isinstance(error, BadInput) else 1
    except typer.TyperException as error:
        _say(f"claimline: {' '.join(error.format_message().split())} See --help.")
        return 2
    except typer.Abort:
        raise KeyboardInterrupt from None
    except BrokenPipeError:
        return 1
    except OSError as error:
        _say(
            f"claimline: {error.filename or 'A file operation failed'}: {error.strerror or error}."
        )
        return 1


def _say(message: str) -> None:
    from claimline.cli.console import say

    say(message)


def _app(arguments: list[str]) -> typer.Typer:
    """Return an app with the command that is named, or else with a list of them all."""
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback()(_root)
    named = next((each for each in arguments if not each.startswith("-")), "")
    if named not in _COMMANDS or arguments[0] == "--help":
        for name, (_, summary) in _COMMANDS.items():
            app.command(name, help=summary)(lambda: None)
        return app
    module, attribute = _COMMANDS[named][0].split(":")
    command = getattr(import_module(f"claimline.cli.{module}"), attribute)
    if isinstance(command, typer.Typer):
        app.add_typer(command, name=named)
    else:
        app.command(named)(command)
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
    """Move `--json`, `--offline` and `--data-dir DIR` behind the command, so that they may be given
    before it too.
    """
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
