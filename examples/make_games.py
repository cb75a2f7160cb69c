#!/usr/bin/env python3
"""Make the sample in examples/games: GNU Go plays itself, and supplies the comments and variations.

Usage: examples/make_games.py [FOLDER]     (needs `gnugo`; Debian puts it in /usr/games)
"""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path

COLUMNS = "ABCDEFGHJKLMNOPQRST"
# In a reviewed game, these moves get GNU Go's score estimate and its other candidates.
REVIEWED_MOVES = (1, 2, 3, 10, 30, 60)


@dataclass(frozen=True)
class Match:
    """The settings of one game."""

    seed: int
    size: int
    handicap: int = 0

    @property
    def komi(self) -> float:
        return 0.5 if self.handicap else 6.5

    @property
    def is_reviewed(self) -> bool:
        return self.seed % 4 == 1

    def level(self, color: str) -> int:
        return 1 + (self.seed if color == "B" else self.seed // 2) % 2

    def sgf_point(self, vertex: str) -> str:
        if vertex.upper() == "PASS":
            return ""
        return chr(97 + COLUMNS.index(vertex[0])) + chr(97 + self.size - int(vertex[1:]))


MATCHES = (
    [Match(seed, 19) for seed in range(1, 20)]
    + [Match(20, 19, handicap=4)]
    + [Match(seed, 13) for seed in range(21, 28)]
    + [Match(seed, 9) for seed in range(28, 37)]
)


class Engine:
    """GNU Go, spoken to in the Go Text Protocol."""

    def __init__(self, seed: int) -> None:
        program = shutil.which("gnugo", path=f"{os.environ.get('PATH', '')}{os.pathsep}/usr/games")
        if program is None:
            sys.exit("gnugo is not installed")
        command = [program, "--mode", "gtp", "--seed", str(seed)]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def ask(self, command: str) -> str:
        assert self.process.stdin and self.process.stdout
        print(command, file=self.process.stdin, flush=True)
        lines: list[str] = []
        while line := self.process.stdout.readline().strip():
            lines.append(line)
        if not lines or not lines[0].startswith("="):
            sys.exit(f"gnugo refused {command!r}: {lines}")
        return " ".join(lines)[1:].strip()

    def close(self) -> None:
        self.process.communicate("quit\n")


def review(engine: Engine, match: Match, color: str, played: str) -> tuple[str, list[str]]:
    """The comment and labels for the move just played, and a variation for each of two other candidates."""
    words = engine.ask("top_moves").split()
    others = [(vertex, value) for vertex, value in zip(words[::2], words[1::2]) if vertex != played][:2]
    estimate = engine.ask("estimate_score").split()[0]
    comment = f"Score estimate after {played}: {estimate}."
    labels = ""
    if others:
        comment += " Other candidates: " + " and ".join("AB"[: len(others)]) + "."
        labels = "LB" + "".join(f"[{match.sgf_point(v)}:{letter}]" for (v, _), letter in zip(others, "AB"))
    variations = [
        f"(;{color}[{match.sgf_point(vertex)}]C[Candidate {vertex}, valued at {value}.])"
        for vertex, value in others
    ]
    return f"C[{comment}]{labels}", variations


def play(match: Match) -> str:
    """One game as SGF."""
    engine = Engine(match.seed)
    name = f"{engine.ask('name')} {engine.ask('version')}"
    engine.ask(f"boardsize {match.size}")
    engine.ask(f"komi {match.komi}")
    root = f"GM[1]FF[4]CA[UTF-8]SZ[{match.size}]RU[Japanese]KM[{match.komi}]EV[Self-play, seed {match.seed}]\n"
    root += "".join(f"P{color}[{name} level {match.level(color)}]" for color in "BW")
    if match.is_reviewed:
        root += f"AN[{name}]"
    if match.handicap:
        stones = engine.ask(f"fixed_handicap {match.handicap}").split()
        root += f"HA[{match.handicap}]AB" + "".join(f"[{match.sgf_point(stone)}]" for stone in stones)

    color, other = ("W", "B") if match.handicap else ("B", "W")
    line, endings, passes, number, result = "", "", 0, 0, ""
    while passes < 2:
        engine.ask(f"level {match.level(color)}")
        vertex = engine.ask(f"genmove {color}")
        if vertex == "resign":
            result = f"{other}+R"
            break
        number += 1
        passes = passes + 1 if vertex == "PASS" else 0
        node = f";{color}[{match.sgf_point(vertex)}]"
        if match.is_reviewed and number in REVIEWED_MOVES and not passes:
            remarks, variations = review(engine, match, color, vertex)
            node = f"\n{'(' if variations else ''}{node}{remarks}\n"
            if variations:
                endings = ")\n" + "".join(variations) + endings
        line += node + ("\n" if number % 12 == 0 else "")
        color, other = other, color
    result = result or engine.ask("final_score")
    engine.close()
    return f"(;{root}RE[{result}]\n{line}{endings})\n".replace("\n\n", "\n")


def save(match: Match, folder: Path) -> Path:
    path = folder / f"gnugo-{match.seed:02}-{match.size}x{match.size}.sgf"
    path.write_text(play(match), encoding="utf-8")
    return path


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent / "games"
    folder.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for path in pool.map(save, MATCHES, repeat(folder)):
            print(path, flush=True)


if __name__ == "__main__":
    main()
