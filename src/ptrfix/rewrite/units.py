"""Open a file for analysis: its headers, its names, and the releases that compile each branch."""

from typing import NamedTuple

from ptrfix.cpp.control.bodies import Unit
from ptrfix.cpp.names.symbols import Symbols
from ptrfix.cpp.text.includes import Includes
from ptrfix.llvm.guards import Guards
from ptrfix.llvm.releases import ALWAYS_OPAQUE, Target
from ptrfix.rewrite.settings import Settings

# Any call but one that passes true. A declaration ends in a `bool`.
_MAY_SWITCH_OFF = (
    r"{}\s*\((?!(?:[^;]*?,)?\s*(?:true|\w*TRUE|1|\w*[Bb]ool\s*\w*)\s*\)\s*(?:const\s*)?[;{{])"
)


class Opened(NamedTuple):
    unit: Unit
    guards: Guards


def open_unit(includes: Includes, settings: Settings) -> Opened:
    guards = Guards(includes, settings.target.releases, settings.version_macros)
    symbols = Symbols(includes, settings.api.library)
    return Opened(Unit(symbols, guards.releases, guards.is_retired, guards.is_ahead), guards)


def target_for(includes: Includes, settings: Settings) -> Target:
    """The target, with typed pointers if the file or its headers may switch them on."""
    target, library = settings.target, settings.api.library
    if target.typed_pointers or min(target.releases) >= ALWAYS_OPAQUE:
        return target
    files = (file for name in library.lists["mode-switch"] for file in includes.mentioning(name))
    asks = library.pattern("mode-switch", _MAY_SWITCH_OFF).search
    in_string = library.pattern("typed-option", '"[^"\n]*{}').search
    named = (e for e in includes.project if any(map(e.mentions, library.lists["typed-option"])))
    has_option = any(in_string(each.source.decode("latin-1")) for each in named)
    is_typed = has_option or any(asks(each.masked.decode("latin-1")) for each in files)
    return target._replace(typed_pointers=is_typed)
