"""The command that the wheel installs."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from conftest import GAMES

COMMAND = Path(sys.executable).with_name("okonomi")


def test_it_has_every_feature_and_the_binarys_exit_statuses(tmp_path):
    def run(*words):
        return subprocess.run([COMMAND, *words], cwd=tmp_path, capture_output=True, text=True, check=False)

    assert run("import", "s", GAMES).stdout.startswith("Added 36 games")
    assert run("export", "s", "--format", "parquet", "--out", "tables").returncode == 0
    assert run("info", "missing").returncode == 1
    assert run("info", "--nonsense").returncode == 2
    assert "Usage: okonomi" in run("--help").stdout


def test_open_serves_the_page_with_nothing_on_the_path_and_stops_at_ctrl_c(tmp_path):
    command = [sys.executable, "-m", "okonomi", "open", GAMES, "--port", "0", "--json"]
    environment = {"HOME": str(tmp_path), "PATH": os.devnull}
    # A test runner in the background has inherited the habit of ignoring Ctrl-C.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as server:
        signal.signal(signal.SIGINT, previous)
        try:
            url = json.loads(server.stdout.readline())["url"]
            with build_opener(ProxyHandler({})).open(url) as page:
                assert b"<title>okonomi</title>" in page.read()
            server.send_signal(signal.SIGINT)
            assert server.wait(20) == -signal.SIGINT
        finally:
            server.kill()
