"""Remember answers for as long as the file or view that they are about lives."""

from collections.abc import Callable, Hashable
from functools import cache, wraps
from typing import Any, Protocol, TypeAlias, TypeVar, cast

Memo: TypeAlias = dict[Hashable, Any]
_Function = TypeVar("_Function", bound=Callable[..., object])
_UNKNOWN = object()
_VIEW_CLEARERS: list[Callable[[], None]] = []


class _HasMemo(Protocol):
    @property
    def memo(self) -> Memo: ...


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


def remembered_for_view(function: _Function) -> _Function:
    """Keep each result until `forget_views`. Views are asked most, and this way is faster."""
    cached = cache(function)
    _VIEW_CLEARERS.append(cached.cache_clear)
    return cast(_Function, cached)


def forget_views() -> None:
    """Free memory. No answer depends on when this is called."""
    for clear in _VIEW_CLEARERS:
        clear()
