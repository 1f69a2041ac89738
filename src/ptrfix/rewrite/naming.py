"""Give the new locals of one declaration names that differ from each other."""

import re
from itertools import count

from ptrfix.cpp.lexing import has_word
from ptrfix.plan.needs import PLACEHOLDER


class Names:
    def __init__(self, declaration: bytes) -> None:
        self._declaration = declaration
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
            names = (stem + str(number) * (number > 1) for number in count(1))
            self._given[identity] = next(filter(self._is_free, names))
        return self._given[identity]

    def _is_free(self, name: str) -> bool:
        return name not in self._given.values() and not has_word(self._declaration, name)
