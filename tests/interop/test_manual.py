"""The commands of each page run in their order in a new folder, and print what the page shows."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from fixture import BINARY, ROOT

PAGES = "cards commands copies corrections durability import patterns scaling-out sgf training".split()
# Commands that build or install something have checks of their own.
OTHER_TOOLS = re.compile(r"\b(cargo|rustup|node|pip|python) ")


def commands_of(page):
    """Each command, with the output that the page shows for it, if any."""
    text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    for kind, block in re.findall(r"^```(sh|console)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        parts = block.splitlines() if kind == "sh" else re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]
        for part in parts:
            command, _, shown = part.partition("\n")
            if not OTHER_TOOLS.match(re.sub(r"^\w+=\S+ ", "", command)):
                yield command, shown


def as_pattern(shown):
    return "".join(map(line_pattern, shown.splitlines()))


def line_pattern(line):
    if line == "...":
        return r"(.*\n)*"
    # A store holds the paths of its games' files, so its size depends on where the checkout lies.
    if line.startswith("Backed up"):
        return re.escape(line.partition("(")[0]) + r"\(\d+\.\d\d KiB\)\n"
    return re.escape(line) + r" *\n"


class ManualTest(unittest.TestCase):
    def follow(self, page, games, shows_these_games=True, more_files=None):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "examples").symlink_to(ROOT / "examples")
        # The files that the pages ask their readers to bring.
        (folder / "games").symlink_to(games)
        (folder / "tygem").symlink_to(games)
        (folder / "mine.sgf").symlink_to(ROOT / "examples/games/gnugo-01-19x19.sgf")
        (folder / "bin").mkdir()
        (folder / "bin/okonomi").symlink_to(Path(BINARY).resolve())
        for name, path in (more_files or {}).items():
            (folder / name).symlink_to(path)
        environment = os.environ | {"PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"}

        commands = list(commands_of(page))
        self.assertTrue(commands)
        for command, shown in commands:
            with self.subTest(page=page, command=command):
                done = subprocess.run(
                    f"({command}) 2>&1",
                    shell=True,
                    cwd=folder,
                    env=environment,
                    input="",
                    capture_output=True,
                    text=True,
                )
                self.assertEqual(done.returncode, 0, done.stdout)
                if shown and shows_these_games:
                    self.assertIsNotNone(re.fullmatch(as_pattern(shown), done.stdout), done.stdout)

    def test_pages_on_the_sample_games(self):
        for page in PAGES:
            self.follow(page, ROOT / "examples/games")

    @unittest.skipUnless("KATAGO" in os.environ, "needs KataGo")
    def test_the_page_on_analysis(self):
        """KataGo's figures differ from run to run."""
        config = Path(self.enterContext(tempfile.TemporaryDirectory())) / "config"
        config.write_text((ROOT / "docs/analysis.md").read_text(encoding="utf-8").split("```")[1].removeprefix("text"))
        files = {
            "bin/katago": os.environ["KATAGO"],
            "network.bin.gz": os.environ["KATAGO_NETWORK"],
            "analysis.cfg": config,
        }
        self.follow("analysis", ROOT / "examples/games", shows_these_games=False, more_files=files)

    def test_the_study_page(self):
        """Its output is that of the professional games, which OKONOMI_GAMES may name."""
        games = os.environ.get("OKONOMI_GAMES")
        self.follow("study", Path(games or ROOT / "examples/games").resolve(), shows_these_games=bool(games))
