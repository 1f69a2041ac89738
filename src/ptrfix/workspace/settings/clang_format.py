"""Find and read the `.clang-format` that is in force in a folder."""

import os
from collections.abc import Iterator
from typing import Any

from ptrfix.errors import PtrfixError
from ptrfix.rewrite.lines.style import Style
from ptrfix.workspace.disk.paths import folders_up_from, shown
from ptrfix.workspace.disk.reading import read_bytes

_NAMES = (".clang-format", "_clang-format")
_INHERIT = "inheritparentconfig"
_LLVM = Style(column_limit=80)
_PRESETS = {
    "llvm": _LLVM,
    "google": _LLVM._replace(comment_gap=2),
    "chromium": _LLVM._replace(comment_gap=2),
    "mozilla": _LLVM._replace(continuation=2, packs=False),
    "webkit": Style(aligns=False, operator_leads=True, assignment_leads=True),
    "microsoft": Style(column_limit=120, tab_width=4),
    "gnu": Style(column_limit=79, operator_leads=True, assignment_leads=True),
    "none": _LLVM,
}
_NUMBERS = {
    "ColumnLimit": "column_limit",
    "ContinuationIndentWidth": "continuation",
    "SpacesBeforeTrailingComments": "comment_gap",
    "TabWidth": "tab_width",
}


def style_for(folder: str, is_c: bool) -> Style | None:
    """None where formatting is switched off."""
    chain = list(_options(folder, ("c", "cpp") if is_c else ("cpp",)))
    if not chain:
        return Style()
    base = _word(chain[-1][1], "BasedOnStyle", "llvm")
    if base not in (*_PRESETS, _INHERIT):
        raise PtrfixError(f"{shown(chain[-1][0])}: BasedOnStyle: unknown style '{base}'")
    style, is_off = _PRESETS.get(base, _LLVM), base == "none"
    for path, options in reversed(chain):
        style = _overridden(style, options, path)
        is_off = _word(options, "DisableFormat", str(is_off).lower()) == "true"
    return None if is_off else style


def _options(folder: str, languages: tuple[str, ...]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Those of the nearest file, then of each that it inherits from."""
    for each in folders_up_from(folder):
        path = next(filter(os.path.isfile, (os.path.join(each, name) for name in _NAMES)), None)
        sections = _sections(path) if path else {}
        language = next((name for name in (*languages, "") if name in sections), None)
        if path and language is not None:
            yield path, (options := sections.get("", {}) | sections[language])
            if _word(options, "BasedOnStyle", "") != _INHERIT:
                return


def _sections(path: str) -> dict[str, dict[str, Any]]:
    """By language, with "" for the one that names none."""
    import yaml  # it takes as long to load as a small file takes to rewrite

    # clang-format takes a tab for a space wherever YAML has no use for it.
    text = read_bytes(path).decode("utf-8-sig", "replace").replace("\t", " ")
    try:
        documents = [each or {} for each in yaml.load_all(text, yaml.BaseLoader)] or [{}]
    except (yaml.YAMLError, RecursionError) as error:
        raise PtrfixError(
            f"{shown(path)}: not valid YAML: {' '.join(str(error).split())}"
        ) from None
    if not all(isinstance(each, dict) for each in documents):
        raise PtrfixError(f"{shown(path)}: expected options, such as `ColumnLimit: 80`")
    return {_word(each, "Language", ""): each for each in reversed(documents)}


def _overridden(style: Style, options: dict[str, Any], path: str) -> Style:
    changes: dict[str, Any] = {}
    for key, name in _NUMBERS.items():
        if key in options:
            text = _word(options, key, "")
            if not (text.isascii() and text.isdigit() and len(text) < 10):
                raise PtrfixError(f"{shown(path)}: {key} must be a number, not '{options[key]}'")
            changes[name] = max(int(text), int(key == "TabWidth"))
    if word := _word(options, "UseTab", ""):
        changes["fills_with_tabs"] = word in ("always", "true", "forcontinuationandindentation")
    if word := _word(options, "AlignAfterOpenBracket", ""):
        changes["aligns"] = word not in ("dontalign", "false")
        changes["always_hangs"] = word in ("alwaysbreak", "blockindent")
    if word := _word(options, "BreakAfterOpenBracketFunction", ""):
        changes["always_hangs"] = word == "true"
    if word := _word(options, "BinPackArguments", ""):
        changes["packs"] = word != "false"
    if word := _word(options, "BreakBeforeBinaryOperators", ""):
        changes["operator_leads"] = word not in ("none", "false")
        changes["assignment_leads"] = word in ("all", "true")
    if word := _word(options, "BreakBeforeTernaryOperators", ""):
        changes["ternary_leads"] = word == "true"
    return style._replace(**changes)


def _word(options: dict[str, Any], key: str, default: str) -> str:
    return str(options.get(key, default)).lower()
