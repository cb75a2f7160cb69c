"""A store of the sample games, and the binary that OKONOMI names (built with the parquet feature)."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BINARY = os.environ.get("OKONOMI", str(ROOT / "target/debug/okonomi"))


def okonomi(*arguments: object, stdin: str = "") -> list[Any]:
    """The lines of JSON that a command prints."""
    done = subprocess.run([BINARY, "--json", *map(str, arguments)], input=stdin.encode(), capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return [json.loads(line) for line in done.stdout.splitlines()]


class StoreTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.store = self.folder / "store"
        okonomi("import", self.store, ROOT / "examples/games")
