"""Command-line options, `ptrfix.toml`, and which of them wins."""

import os
import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ptrfix.llvm.releases import NEWEST, Releases, Target, parse_releases
from ptrfix.memo import Memo, remembered
from ptrfix.rules.house_style import check_style
from ptrfix.rules.schema import FACT_KEY
from ptrfix.rules.templates import Template, parse_template, terms_of
from ptrfix.tables import Table
from ptrfix.workspace.disk.folders import CONFIG_NAME, Folders
from ptrfix.workspace.disk.reading import read_table

FORMAT_VERSION = 1
_FACT_HOLES = ("self", "builder", "context", "c_context")
HEADER_EXTENSIONS = (".h", ".hh", ".hp", ".hpp", ".hxx", ".h++", ".cuh")
EXTENSIONS = (
    *(".c", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".cu", ".hip", ".ino", ".mm"),
    *(".cppm", ".ccm", ".cxxm", ".c++m", ".ixx"),
    *HEADER_EXTENSIONS,
    *(".inc", ".inl", ".ipp", ".tpp", ".tcc", ".txx", ".def"),
)


class Options(NamedTuple):
    """What the command line says."""

    llvm: Releases | None = None
    typed_pointers: bool = False
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    include: tuple[Path, ...] = ()
    config: Path | None = None
    compat_header: Path | None = None
    build_dir: Path | None = None
    unsafe: bool = False
    report_kept: bool = False
    clang_format: bool = False
    lays_out: bool = True  # a report has no use for the layout of the edited text
    verify: bool = False
    dry_run: bool = False
    writes: bool = False  # the files themselves are to be replaced
    patch_dir: Path | None = None
    jobs: int | None = None
    evidence: tuple[Path, ...] = ()
    plants_probes: bool = False
    probes_all: bool = False
    top: str | None = None  # the folder that is taken for the whole project, as a golden case is
    families: tuple[str, ...] | None = None  # narrows the selection, for a step of a series


@dataclass(frozen=True, eq=False)
class Config:
    path: Path | None = None
    target: Target = field(default_factory=Target)
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    include: tuple[Path, ...] = ()
    extensions: tuple[str, ...] = EXTENSIONS
    rule_folders: tuple[Path, ...] = ()
    version_macros: Mapping[str, str] = field(default_factory=dict)
    pointer_style: str | None = None
    compat_header: Path | None = None
    public: tuple[str, ...] = ()
    pointees: Mapping[str, Template] = field(default_factory=dict)

    def target_with(self, options: Options) -> Target:
        typed = options.typed_pointers or self.target.typed_pointers
        return Target(options.llvm or self.target.releases, typed, self.target.has_one_space)


class Configs:
    """The configuration of each folder. Folders that share a file share one object."""

    def __init__(self, folders: Folders, chosen: Path | None) -> None:
        self.memo: Memo = {}
        self._folders = folders
        self._shared = _read_config(chosen.resolve()) if chosen else Config()

    @remembered
    def for_folder(self, folder: str) -> Config:
        if self._shared.path:
            return self._shared
        holds = self._folders.holds
        if holds(folder, CONFIG_NAME) and (path := Path(folder, CONFIG_NAME)).is_file():
            return _read_config(path)
        parent = os.path.dirname(folder)
        is_top = folder == parent or holds(folder, ".git")
        return self._shared if is_top else self.for_folder(parent)


def _read_config(path: Path) -> Config:
    table = read_table(path)
    version = table.number("format")
    if version not in (None, FORMAT_VERSION):
        raise table.error(f"format {version} needs a newer ptrfix; this one reads {FORMAT_VERSION}")
    table.allow(
        *("format", "llvm", "typed-pointers", "select", "ignore", "exclude", "include"),
        *("extensions", "rules", "version-macros", "pointer-style", "public", "pointees"),
        *("compat-header", "address-spaces"),
    )
    extensions = ["." + each.lower().lstrip(".") for each in table.texts("extensions")]
    return Config(
        path=path,
        target=Target(
            table.parsed("llvm", parse_releases, str(NEWEST)),
            table.flag("typed-pointers"),
            table.has("address-spaces") and not table.flag("address-spaces"),
        ),
        select=tuple(table.texts("select")),
        ignore=tuple(table.texts("ignore")),
        exclude=tuple(table.texts("exclude")),
        include=_folders(table, "include", path.parent),
        extensions=tuple(extensions) or EXTENSIONS,
        rule_folders=_folders(table, "rules", path.parent),
        version_macros=_version_macros(table.table("version-macros")),
        pointer_style=table.parsed("pointer-style", check_style)
        if table.has("pointer-style")
        else None,
        compat_header=path.parent / table.string("compat-header")
        if table.has("compat-header")
        else None,
        public=tuple(posixpath.normpath(each).removeprefix("::") for each in table.texts("public")),
        pointees=_pointees(table.table("pointees")),
    )


def _folders(table: Table, key: str, base: Path) -> tuple[Path, ...]:
    for name in table.texts(key):
        if "\0" in name or not (base / name).is_dir():
            raise table.error(f"{key}: '{name}' is not a folder")
    return tuple((base / name).resolve() for name in table.texts(key))


def _pointees(table: Table) -> dict[str, Template]:
    facts = {key.removeprefix("::"): table.parsed(key, parse_template) for key in table.values}
    for key, template in facts.items():
        if not FACT_KEY.fullmatch(key):
            raise table.error(
                f"'{key}' must be written as f(), f(parameter), Class::member or table[]"
            )
        if not template or "TYPE" in template or not _is_one_expression(template):
            raise table.error(f"'{key}' needs an expression for the type")
        for term in terms_of(template):
            if term.arguments or not (term.name.isdigit() or term.name in _FACT_HOLES):
                raise table.error(f"{key}: a hole is a number, or one of {', '.join(_FACT_HOLES)}")
    return facts


def _is_one_expression(template: Template) -> bool:
    """Catches the common slips, without the start-up time of the parser."""
    text = "".join(each for each in template if isinstance(each, str))
    return ";" not in text and all(
        text.count(left) == text.count(right) for left, right in ("()", "[]")
    )


def _version_macros(table: Table) -> dict[str, str]:
    """Each macro as an expression in LLVM's own. A number is the scale of the major release."""
    definitions = {}
    for head, value in table.values.items():
        if not re.fullmatch(r"\w+(\([\w, ]*\))?", head):
            raise table.error(f"'{head}' is not a macro name, or a name with parameters")
        if type(value) is int and value >= 1:
            minor = " + LLVM_VERSION_MINOR" if value > 1 else ""
            definitions[head] = f"LLVM_VERSION_MAJOR * {value}{minor}"
        elif isinstance(value, str) and "VERSION_MAJOR" in value:
            definitions[head] = value
        else:
            raise table.error(f"'{head}' must be a scale, or an expression in LLVM_VERSION_MAJOR")
    return definitions
