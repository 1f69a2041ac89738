"""Strict, typed access to TOML, with errors that name the file and the key."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

import tomli  # `tomllib`, compiled: every run reads each rule's file

from ptrfix.errors import PtrfixError, did_you_mean

_T = TypeVar("_T")
_TYPE_NAMES = {str: "a string", int: "a number", bool: "true or false", dict: "a table"}


class Table(NamedTuple):
    where: str
    values: Mapping[str, Any]

    def error(self, cause: str) -> PtrfixError:
        return PtrfixError(f"{self.where}: {cause}")

    def allow(self, *keys: str) -> None:
        for key in self.values:
            if key not in keys:
                raise self.error(f"unknown key '{key}'{did_you_mean(key, keys)}")

    def has(self, key: str) -> bool:
        return key in self.values

    def string(self, key: str, default: str | None = None) -> str:
        """A string, which is required if there is no default."""
        if default is None and key not in self.values:
            raise self.error(f"'{key}' is missing")
        return self._typed(key, str, default or "")

    def parsed(self, key: str, parse: Callable[[str], _T], default: str | None = None) -> _T:
        """A string or a number, read by `parse`."""
        value = self.values.get(key)
        text = str(value) if type(value) is int else self.string(key, default)
        try:
            return parse(text)
        except PtrfixError as error:
            raise self.error(f"{key}: {error}") from None

    def number(self, key: str) -> int | None:
        return self._typed(key, int, 0) if key in self.values else None

    def flag(self, key: str) -> bool:
        return self._typed(key, bool, False)

    def texts(self, key: str) -> list[str]:
        value = self.values.get(key, [])
        if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
            raise self.error(f"'{key}' must be a list of strings")
        return value

    def words(self, key: str) -> list[str]:
        """A list of strings, or one string of words."""
        value = self.values.get(key)
        return value.split() if isinstance(value, str) else self.texts(key)

    def table(self, key: str) -> "Table":
        return Table(f"{self.where}: {key}", self._typed(key, dict, {}))

    def tables(self, key: str) -> list["Table"]:
        value = self.values.get(key, [])
        if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
            raise self.error(f"'{key}' must be written as [[{key}]]")
        return [Table(f"{self.where}: {key} {n}", each) for n, each in enumerate(value, 1)]

    def subtables(self) -> dict[str, "Table"]:
        return {key: self.table(key) for key in self.values}

    def strings(self, key: str) -> dict[str, str]:
        table = self.table(key)
        return {name: table.string(name) for name in table.values}

    def word_lists(self, key: str) -> dict[str, list[str]]:
        table = self.table(key)
        return {name: table.words(name) for name in table.values}

    def _typed(self, key: str, expected: type[_T], default: _T) -> _T:
        value = self.values.get(key, default)
        if type(value) is not expected:
            raise self.error(f"'{key}' must be {_TYPE_NAMES[expected]}")
        return value


def parse_table(where: str, content: bytes) -> Table:
    try:
        return Table(where, tomli.loads(content.decode("utf-8-sig")))
    except (tomli.TOMLDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise PtrfixError(f"{where}: not valid TOML: {error}") from None
