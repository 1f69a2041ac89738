"""Open a file for analysis: its headers, its names, and the releases that compile each branch."""

from typing import NamedTuple

from ptrfix.cpp.bodies import Unit
from ptrfix.cpp.includes import Includes
from ptrfix.cpp.symbols import Symbols
from ptrfix.llvm.guards import Guards
from ptrfix.llvm.releases import ALWAYS_OPAQUE, Target
from ptrfix.rewrite.settings import Settings

_SWITCHED_OFF = r"{}\s*\((?:[^();]*,)?\s*(?:false|0)\s*\)"


class Opened(NamedTuple):
    unit: Unit
    guards: Guards


def open_unit(includes: Includes, settings: Settings) -> Opened:
    guards = Guards(includes, settings.target.releases, settings.version_macros)
    symbols = Symbols(includes, settings.api.library)
    return Opened(Unit(symbols, guards.releases, guards.is_retired), guards)


def target_for(includes: Includes, settings: Settings) -> Target:
    """The target, with typed pointers if the file or its headers switch them on."""
    target, library = settings.target, settings.api.library
    if target.typed_pointers or min(target.releases) >= ALWAYS_OPAQUE:
        return target
    files = (file for name in library.lists["mode-switch"] for file in includes.mentioning(name))
    asks = library.pattern("mode-switch", _SWITCHED_OFF).search
    return target._replace(typed_pointers=any(asks(f.masked.decode("latin-1")) for f in files))
