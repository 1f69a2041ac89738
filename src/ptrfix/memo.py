"""Remember answers for as long as the view, file or project that they are about lives."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Protocol, TypeAlias, TypeVar, cast

Memo: TypeAlias = dict[Hashable, Any]
_Function = TypeVar("_Function", bound=Callable[..., object])
_UNKNOWN = object()


class _HasMemo(Protocol):
    @property
    def memo(self) -> Memo: ...


class _HasLastingMemo(Protocol):
    @property
    def lasting_memo(self) -> Memo: ...


def remembered(function: _Function) -> _Function:
    """Keep each result in the `memo` of the first argument. Arguments are passed by position."""

    @wraps(function)
    def wrapper(owner: _HasMemo, *arguments: Hashable) -> object:
        key = (function, arguments)
        result = owner.memo.get(key, _UNKNOWN)
        if result is _UNKNOWN:
            result = owner.memo[key] = function(owner, *arguments)
        return result

    return cast(_Function, wrapper)


def lasting(function: _Function) -> _Function:
    """The same for a result that holds no syntax tree, so that it can stay when those are freed."""

    @wraps(function)
    def wrapper(owner: _HasLastingMemo, *arguments: Hashable) -> object:
        key = (function, arguments)
        if key not in owner.lasting_memo:
            owner.lasting_memo[key] = function(owner, *arguments)
        return owner.lasting_memo[key]

    return cast(_Function, wrapper)
