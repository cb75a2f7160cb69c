"""Replies, which are the command line's JSON as objects. `okonomi.replies` has a class for each."""

import functools
import json
from collections.abc import Iterator, KeysView
from typing import Any, TypeVar, cast, get_args, get_type_hints


class Reply:
    """An object of the JSON, with its keys as attributes. `dict(reply)` gives them as a dictionary."""

    def __init__(self, **keys: object) -> None:
        vars(self).update(keys)

    def __getitem__(self, key: str) -> Any:
        return vars(self)[key]

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Reply) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{key}={value!r}' for key, value in vars(self).items())})"

    def keys(self) -> KeysView[str]:
        """Its keys, so that `dict(reply)` works."""
        return vars(self).keys()

    def to_dict(self) -> dict[str, Any]:
        """The JSON as dictionaries and lists, at every depth."""
        return dict(json.loads(json.dumps(self, default=vars)))


R = TypeVar("R", bound=Reply)


def read(kind: type[R], text: str) -> R:
    return _build(kind, json.loads(text))


def _build(kind: type[R], keys: dict[str, Any]) -> R:
    for key, inner in _nested(cast(type, kind)):
        value = keys.get(key)
        if isinstance(value, list):
            keys[key] = _build_all(inner, value)
        elif value is not None:
            keys[key] = _build(inner, value)
    reply = object.__new__(kind)
    reply.__dict__ = keys
    return reply


def _build_all(kind: type[Reply], items: list[Any]) -> list[Any]:
    return [_build_all(kind, item) if isinstance(item, list) else _build(kind, item) for item in items]


@functools.cache
def _nested(kind: type) -> list[tuple[str, type[Reply]]]:
    """The keys that hold other replies, and the class of those."""
    return [(key, inner) for key, hint in get_type_hints(kind).items() for inner in _classes(hint)]


def _classes(hint: object) -> list[type[Reply]]:
    if isinstance(hint, type) and issubclass(hint, Reply):
        return [hint]
    return [inner for part in get_args(hint) for inner in _classes(part)]
