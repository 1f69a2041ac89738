"""The options that `apply`, `check`, `probe` and golden cases share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from ptrfix.errors import PtrfixError
from ptrfix.llvm.releases import NEWEST, Releases, parse_releases
from ptrfix.workspace.settings.catalog import load_catalog
from ptrfix.workspace.settings.config import Options

_Command = TypeVar("_Command", bound=Callable[..., Any])
_FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)
_FILE = click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path)
_EXISTING = click.Path(exists=True, resolve_path=True, path_type=Path)


def _releases(_: click.Context, __: click.Parameter, text: str | None) -> Releases | None:
    try:
        return None if text is None else parse_releases(text)
    except PtrfixError as error:
        raise click.BadParameter(str(error)) from None


def _selectors(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(each.strip() for text in given for each in text.split(","))


def complete_rule(_: click.Context, __: click.Parameter, typed: str) -> list[str]:
    names = {name for rule in load_catalog().rules for name in (rule.id, rule.family)}
    return sorted(name for name in names if name.startswith(typed))


def _selection(flag: str, text: str) -> Callable[[_Command], _Command]:
    return click.option(
        flag,
        multiple=True,
        metavar="ID",
        callback=_selectors,
        shell_complete=complete_rule,
        help=text,
    )


config_option = click.option(
    "--config", type=_FILE, help="Use this file, not the nearest ptrfix.toml."
)

_DECIDING: list[Callable[[Any], Any]] = [
    click.option(
        "--llvm",
        metavar="N|A-B",
        callback=_releases,
        help=f"The release or range that the result must build on. [default: {NEWEST}]",
    ),
    click.option("--typed-pointers", is_flag=True, help="Pointers are still typed on 15 and 16."),
    click.option(
        "--compat-header",
        metavar="PATH",
        type=click.Path(dir_okay=False, resolve_path=True, path_type=Path),
        help="Where no one spelling fits the range, call helpers that are written to this header.",
    ),
    _selection("--select", "Run only this rule or family."),
    _selection("--ignore", "Leave out this rule or family."),
    click.option("-I", "include", multiple=True, type=_FOLDER, help="Look for headers here too."),
    config_option,
]
_UNSAFE = click.option("--unsafe", is_flag=True, help="Also make the fixes that are only likely.")
_READING: list[Callable[[Any], Any]] = [
    click.argument(
        "paths", nargs=-1, metavar="[PATH]...", type=click.Path(readable=False, path_type=Path)
    ),
    click.option(
        "-p",
        "build_dir",
        metavar="BUILD_DIR",
        type=_EXISTING,
        help="The folder with compile_commands.json.",
    ),
    click.option(
        "--jobs",
        "-j",
        metavar="N",
        type=click.IntRange(min=1),
        help="Worker processes. [default: by size]",
    ),
]
_REPORTING: list[Callable[[Any], Any]] = [
    click.option(
        "--changed-since", metavar="REF", help="Only the lines changed since this commit."
    ),
    click.option("--staged", is_flag=True, help="Only the lines staged in git."),
    click.option(
        "--evidence",
        multiple=True,
        metavar="DIR",
        type=_FOLDER,
        help="Use what the probes of `ptrfix probe` recorded here.",
    ),
    click.option("--exit-zero", is_flag=True, help="Exit with 0 even if work is left."),
]


def rewriting_options(command: _Command) -> _Command:
    return _with(command, [*_DECIDING, _UNSAFE])


def run_options(command: _Command) -> _Command:
    return _with(command, [*_DECIDING, _UNSAFE, *_READING, *_REPORTING])


def probe_options(command: _Command) -> _Command:
    return _with(command, [*_DECIDING, *_READING])


def _with(command: _Command, options: list[Callable[[Any], Any]]) -> _Command:
    for decorate in reversed(options):
        command = decorate(command)
    return command


def to_options(flags: dict[str, Any]) -> Options:
    return Options(**{name: value for name, value in flags.items() if name in Options._fields})
