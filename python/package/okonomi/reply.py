"""Replies, which are the command line's JSON as objects."""

import json
from collections.abc import Iterator, KeysView
from types import SimpleNamespace
from typing import Any


class Reply(SimpleNamespace):
    """An object of the JSON, with its keys as attributes. `dict(reply)` gives them as a dictionary."""

    def __getitem__(self, key: str) -> Any:
        return vars(self)[key]

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    def keys(self) -> KeysView[str]:
        """Its keys, so that `dict(reply)` works."""
        return vars(self).keys()

    def to_dict(self) -> dict[str, Any]:
        """The JSON as dictionaries and lists, at every depth."""
        return dict(json.loads(json.dumps(self, default=vars)))


def reply(text: str) -> Reply:
    parsed: Reply = json.loads(text, object_hook=lambda keys: Reply(**keys))
    return parsed


def replies(text: str) -> list[Reply]:
    return list(json.loads(text, object_hook=lambda keys: Reply(**keys)))
