"""Replies, which are the command line's JSON as objects."""

import json
from types import SimpleNamespace
from typing import Any


class Reply(SimpleNamespace):
    """An object of the JSON, with its keys as attributes. `vars(reply)` gives them as a dictionary."""

    def __getitem__(self, key: str) -> Any:
        return vars(self)[key]

    def __contains__(self, key: str) -> bool:
        return key in vars(self)

    def to_dict(self) -> dict[str, Any]:
        """The JSON as dictionaries and lists, at every depth."""
        return dict(json.loads(json.dumps(self, default=vars)))


def reply(text: str) -> Reply:
    parsed: Reply = json.loads(text, object_hook=lambda keys: Reply(**keys))
    return parsed


def replies(text: str) -> list[Reply]:
    return list(json.loads(text, object_hook=lambda keys: Reply(**keys)))
