"""The reader that was written from FORMAT.md gets the library's answers from stores that have been amended."""

import shutil
import tempfile
import unittest
from pathlib import Path

import xxhash
from fixture import ROOT, okonomi
from format_reader import Store, file_key, mix
from test_format import facts, source

GOLDEN = ROOT / "tests/golden/v1/stride-16"
FILES = {
    "a.sgf": "(;SZ[4]PB[Ada Reed];B[aa];W[bb])(;SZ[4]PB[Bo Lund]RE[B+R];B[ab])",
    "b.sgf": "(;SZ[4]PB[Dee Marsh];B[cc];W[bc])",
    "copy.sgf": "(;SZ[4]PB[Dee Marsh];B[cc];W[bc])",
    "gone.sgf": "(;SZ[4]PB[Eli];B[dd])",
}


class AmendedVersion1(unittest.TestCase):
    """A golden store of version 1, with every kind of amendment in later segments."""

    compacted = False

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.path = Path(scratch.name) / "store"
        cls.folder = Path(scratch.name).resolve() / "games"
        shutil.copytree(GOLDEN, cls.path)
        cls.folder.mkdir()
        for name, text in FILES.items():
            (cls.folder / name).write_text(text)
        okonomi("import", cls.path, cls.folder)
        (gone,) = okonomi("games", cls.path, "--file", "gone.sgf")
        okonomi("edit", cls.path, "--game", gone["id"], "--set", "EV=Away")
        okonomi("comment", cls.path, "--game", gone["id"], "--move", 1, "--text", "It waits.")
        before = Store(cls.path)
        cls.prints = {id: segment.identity(game) for id, (segment, game) in before.games().items()}
        cls.gone = before.edited(gone["id"])[0].log(gone["id"]).original
        (cls.folder / "a.sgf").rename(cls.folder / "renamed.sgf")
        (cls.folder / "gone.sgf").unlink()
        okonomi("import", cls.path, cls.folder, "--sync")
        okonomi("edit", cls.path, "--game", "0,28", "--set", "RE=W+2.5", "--set", "C=Edited.")
        okonomi("edit", cls.path, "--game", "0", "--unset", "PB", "--set", "RE=B+R")
        okonomi("comment", cls.path, "--edit", 0, "--text", "Too quick.")
        okonomi("comment", cls.path, "--delete", 1)
        okonomi("comment", cls.path, "--game", 41, "--move", 3, "--text", "Late.", "--source", "club")
        okonomi("alias", cls.path, "Ada Reed", "A. Reed", "Réed", "Bo Lund")
        okonomi("alias", cls.path, "--remove", "bo LUND")
        okonomi("alias", cls.path, "Ada Reed", "REED")
        okonomi("remove", cls.path, "--game", "7,8,20")
        if cls.compacted:
            okonomi("compact", cls.path)
        cls.store = Store(cls.path)
        cls.games = cls.store.games()

    def test_the_store_has_the_versions_and_sections_that_are_meant_to_be_tested(self):
        versions = {segment.version for segment in self.store.segments}
        tags = {tag for segment in self.store.segments for tag in segment.sections}
        wanted = "GAPS ORGI" if self.compacted else "NOTE EDIT EDGM EDTI GONE"
        self.assertEqual(versions, {3} if self.compacted else {1, 3})
        self.assertLessEqual(set(f"{wanted} NOTS NOTN LOGS LOGI FOLD FILE ALIA LINK FATE".split()), tags)

    def test_games_have_their_ids_and_their_newest_facts(self):
        listed = okonomi("games", self.path, "--records")
        self.assertEqual(list(self.games), [game["id"] for game in listed])
        for expected in listed:
            segment, own = self.games[expected["id"]]
            home, game = self.store.edited(expected["id"])
            found = {
                "root": segment.node_id(own.root),
                "black": home.name(game.black),
                "file": home.name(game.file),
                "index": game.place,
                "source": source(home, game),
                "result": facts(game)[1],
            }
            self.assertEqual(found, {key: expected[key] for key in found})

    def test_nodes_have_their_ids_and_boards(self):
        for segment, game in self.games.values():
            node = game.root + game.nodes - 1
            (found,) = okonomi("lookup", self.path, "--node", segment.node_id(node), "--records")
            board = segment.board(node)
            self.assertEqual(found["packed"], board.packed().hex())
            self.assertEqual(found["occurrences"], len(self.store.find(board)))

    def test_comments_have_their_ids_and_their_newest_text(self):
        boards = {note.board for segment in self.store.segments for note in segment.notes.values()}
        notes = {note.id: note for board in boards for note in self.store.notes_on_board(board)}
        found = [[id, note.node, None if note.tag else note.body.decode()] for id, note in sorted(notes.items())]
        listed = okonomi("comments", self.path, "--added")
        self.assertEqual(found, [[comment["id"], comment["node"], comment["text"]] for comment in listed])
        self.assertEqual([note.id for note in self.store.notes_on_game(0)], [0, 3])
        (first, _) = Store(GOLDEN).notes_on_game(0)
        self.assertEqual(notes[0].history[:-1], first.history)

    def test_an_edited_game_has_its_tree_its_log_and_its_keys(self):
        home, game = self.store.edited(0)
        self.assertEqual(self.store.root_properties(0), {"C": ["Edited."], "RE": ["B+R"]})
        log = home.log(0)
        self.assertEqual({name: len(history) for name, history in log.histories.items()}, {"C": 1, "PB": 1, "RE": 2})
        old_segment, old_game = Store(GOLDEN).games()[0]
        self.assertEqual(log.original, old_segment.identity(old_game))
        if self.compacted:
            self.assertEqual(
                [home.nominees("ORGI", log.original), home.nominees("IDNI", home.identity(game))], [[0]] * 2
            )
        else:
            self.assertEqual([game.tree_length, home.edits[0][0]], [0, 3])

    def test_records_that_have_gone_have_their_fates(self):
        fates = self.store.fates()
        self.assertEqual([fates[self.prints[id]].kind for id in [7, 8, 20]], [4, 4, 4])
        left = fates[self.gone]
        self.assertEqual((left.kind, left.log.values, left.outline[:2]), (3, {"EV": ["Away"]}, bytes([4, 4])))
        (waiting,) = [note for note in self.store.notes("NOTG", mix(2**64 - 1)) if note.game is None]
        self.assertEqual((waiting.body, waiting.owner), (b"It waits.", (self.gone, 1)))

    def test_the_newest_row_of_each_alias_counts(self):
        self.assertEqual(self.store.aliases(), {"A. Reed": "Ada Reed", "REED": "Ada Reed"})
        self.assertEqual(okonomi("alias", self.path), [{"name": "Ada Reed", "aliases": ["A. Reed", "REED"]}])

    def test_files_have_their_folder_their_hash_and_their_games(self):
        files = self.store.files()
        names = ["b.sgf", "copy.sgf", "renamed.sgf"]
        self.assertCountEqual(files, [(str(self.folder), file_key(name)) for name in names])
        for name in names:
            file = files[str(self.folder), file_key(name)]
            games = okonomi("games", self.path, "--file", name)
            self.assertEqual(file.hash, xxhash.xxh64_intdigest((self.folder / name).read_bytes()))
            self.assertEqual(file.own_games, len(games))
            for home, game in (self.store.edited(game["id"]) for game in games):
                self.assertEqual(home.folder(game), str(self.folder))
        (lender,) = okonomi("games", self.path, "--file", "b.sgf")
        self.assertEqual(
            files[str(self.folder), file_key("copy.sgf")][3:], ([(0, self.prints[lender["id"]], 2)], "copy.sgf")
        )


class Compacted(AmendedVersion1):
    compacted = True
