"""Name a new local in the file's style."""

import re
from itertools import count

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.uses import calls
from ptrfix.memo import remembered
from ptrfix.plan.needs import placeholder

_DECLARED = re.compile(rb"(?:\*|Ref\s)\s*([A-Za-z]\w*)\s*[=;,)]")
_READS_AS_POINTER_TYPE = re.compile(r"(?i)(ptr|pointer|ty|type)_?\d*$")
_TYPE_SUFFIX = re.compile(r"(?<=[a-z\d])(?:_ty|_type|Ty|Type)$")


def name_for(body: Body, at: Node, variable: str, identity: str, part: str = "") -> str:
    """A placeholder for the type that goes with `variable`, which may be "", or with its `part`."""
    usual = _usual_style(body.unit.file) or ("a_b" if calls.is_c(body.view) else "AB")
    style = _style_of(variable) or (usual if not variable or usual != "AB" else "aB")
    words = ["elem"] * (not variable or _READS_AS_POINTER_TYPE.search(variable) is not None)
    variable, words = _TYPE_SUFFIX.sub("", variable), [part] if part else words
    if style == "a_b":
        stem = "_".join(filter(None, (variable.rstrip("_"), *words, "type")))
    else:
        stem = variable + "".join(map(str.title, (*words, "ty")))
        stem = stem if variable or style == "AB" else stem[0].lower() + stem[1:]
    return _numbered(body, at, stem, identity)


def name_for_operand(body: Body, at: Node, stem: str, identity: str) -> str:
    is_capital = (_usual_style(body.unit.file) or "AB") == "AB" and not calls.is_c(body.view)
    return _numbered(body, at, stem.title() if is_capital else stem, identity)


def _numbered(body: Body, at: Node, stem: str, identity: str) -> str:
    names = (stem + str(number) * (number > 1) for number in count(1))
    return placeholder(next(each for each in names if _is_free(body, at, each)), identity)


def _style_of(name: str) -> str | None:
    if name[:1].isupper():
        return "AB"
    return "a_b" if "_" in name.strip("_") else None if name.islower() or not name else "aB"


@remembered
def _usual_style(file: SourceFile) -> str | None:
    styles = [
        style for name in _DECLARED.findall(file.masked) if (style := _style_of(name.decode()))
    ]
    return max(sorted(set(styles)), key=styles.count, default=None)


def _is_free(body: Body, at: Node, name: str) -> bool:
    view, symbols = body.view, body.view.symbols
    if view.words.has(name) or symbols.includes.macros(name):
        return False
    return not symbols.lookup(name, method_at(view, at).scope).declarations
