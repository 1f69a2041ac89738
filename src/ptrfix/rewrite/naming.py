"""Give the new locals of one declaration names that differ from each other."""

import re
from itertools import chain, count, filterfalse
from string import digits

from ptrfix.cpp.text.includes import Includes
from ptrfix.cpp.text.lexing import has_word
from ptrfix.plan.needs import PLACEHOLDER


class Names:
    def __init__(self, declaration: bytes, includes: Includes) -> None:
        self._declaration, self._includes = declaration, includes
        self._given: dict[str, str] = {}

    def filled(self, text: str) -> str:
        return PLACEHOLDER.sub(self._name, text)

    def are_gone(self, replacement: str, rewritten: bytes) -> bool:
        """Whether the replacement reads new names, and later edits have removed them all."""
        read = set(re.findall(r"\w+", replacement)).intersection(self._given.values())
        return bool(read) and not any(has_word(rewritten, each) for each in read)

    def _name(self, placeholder: re.Match[str]) -> str:
        stem, identity = placeholder.groups()
        if identity not in self._given:
            # Only the stem has been looked up, and another edit may write a member or a global.
            numbered = (stem.rstrip(digits) + str(number) for number in count(2))
            names = chain([stem], filterfalse(self._includes.mention, numbered))
            self._given[identity] = next(filter(self._is_free, names))
        return self._given[identity]

    def _is_free(self, name: str) -> bool:
        return name not in self._given.values() and not has_word(self._declaration, name)
