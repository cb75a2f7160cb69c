import json
import os
import subprocess
from pathlib import Path

import pytest

import okonomi

GAMES = Path(__file__).parents[2] / "examples/games"
EVALUATION = {
    "engine": "net",
    "rules": "japanese",
    "komi": 0,
    "to_play": "B",
    "visits": 50,
    "black_winrate": 0.75,
    "black_lead": 6.5,
    "moves": [{"point": "qd", "visits": 40, "black_winrate": 0.75, "black_lead": 6.5, "line": ["qd", "pass"]}],
}


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    path = tmp_path_factory.mktemp("sample")
    with okonomi.Writer(path) as writer:
        writer.import_files(GAMES)
    return okonomi.open(path)


@pytest.fixture
def writer(tmp_path):
    writer = okonomi.Writer(tmp_path / "store")
    yield writer
    writer.close()


def command(*arguments):
    """The JSON lines of the binary that OKONOMI names."""
    done = subprocess.run([os.environ["OKONOMI"], "--json", *map(str, arguments)], capture_output=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]
