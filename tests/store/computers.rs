//! Stores that each have a folder of game files, as on a teacher's several computers.

use std::fs;
use std::path::PathBuf;

use okonomi::comments::{CommentPlace, CommentSearch};
use okonomi::edits::Edit;
use okonomi::games::{Skip, Sort};
use okonomi::import::ImportReport;
use okonomi::store::{CommentId, MergeReport};
use okonomi::{Filter, GameId, Import, NodeId, Options, Store, Writer};
use tempfile::{TempDir, tempdir};

/// A legal game of `moves` moves, whose number gives its moves and its white player. `root` has more properties.
pub fn game(number: usize, root: &str, moves: usize) -> String {
    let letter = |at: usize| char::from(b'a' + at as u8);
    let played = (0..moves).map(|at| {
        let point = 2 * ((number * 17 + at * (number * 7 + 23)) % 181);
        format!(";{}[{}{}]", ["B", "W"][at % 2], letter(point % 19), letter(point / 19))
    });
    format!("(;PB[Me]PW[Guest {number}]DT[2024-01-01]{root}{})\n", played.collect::<String>())
}

pub struct Computer {
    pub writer: Writer,
    pub home: TempDir,
}

impl Computer {
    pub fn new() -> Self {
        let home = tempdir().unwrap();
        fs::create_dir(home.path().join("games")).unwrap();
        Self { writer: Writer::open(home.path().join("store"), Options::new()).unwrap(), home }
    }

    /// A path below its folder of games.
    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join("games").join(name)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn delete(&self, name: &str) {
        fs::remove_file(self.path(name)).unwrap();
    }

    pub fn import_with(&self, name: &str, import: Import<'_>) -> ImportReport {
        self.writer.import_with(import.path(self.path(name))).unwrap()
    }

    pub fn import(&self) -> ImportReport {
        self.import_with("", Import::new())
    }

    pub fn sync(&self) -> ImportReport {
        self.import_with("", Import::new().sync(true).allow_empty(true))
    }

    pub fn store(&self) -> Store {
        self.writer.snapshot().unwrap()
    }

    pub fn merge(&self, other: &Self) -> MergeReport {
        self.writer.merge(&other.store(), &Filter::new(), Skip::Identical).unwrap()
    }

    pub fn merge_removals(&self, other: &Self) -> usize {
        self.writer.merge_removals(&other.store(), &Filter::new()).unwrap().len()
    }

    /// The lead of the game with a number, which must be there once.
    pub fn id(&self, number: usize) -> GameId {
        let filter = Filter::new().white(&format!("Guest {number}")).exact(true);
        let [entry] = &self.store().games(&filter, Sort::Id).map(Result::unwrap).collect::<Vec<_>>()[..]
        else {
            panic!("game {number} is not there once");
        };
        entry.id
    }

    pub fn comment(&self, id: GameId, at: u64, text: &str) -> CommentId {
        let node = NodeId(self.store().entry(id).unwrap().root.0 + at);
        self.writer.add_comment(CommentPlace::Node(node), text, "me").unwrap()
    }

    pub fn edit(&self, id: GameId, name: &str, value: &str) {
        self.writer.edit(&[id], &Edit::new().set(name, value)).unwrap();
    }

    /// Each game as its white player, result, event and number of records. Ids play no part.
    pub fn games(&self) -> Vec<String> {
        let store = self.store();
        let line = |entry: okonomi::games::GameEntry| {
            let info = entry.info;
            let facts = [info.white, info.outcome.map(|it| it.to_string()), info.event]
                .map(Option::unwrap_or_default);
            format!("{} x{}", facts.join("/"), entry.copies.len() + 1)
        };
        sorted(store.games(&Filter::new(), Sort::Id).map(Result::unwrap).map(line))
    }

    /// Each added comment as its text, and its game's white player with its move if it is on a node.
    pub fn notes(&self) -> Vec<String> {
        let store = self.store();
        let search = CommentSearch::new().added_only(true);
        let line = |found: okonomi::comments::FoundComment| {
            let player = found.comment.game.and_then(|id| store.entry(id).unwrap().info.white);
            let place = player.zip(found.move_number).map(|(player, number)| format!(" @{player}:{number}"));
            format!("{}{}", found.comment.body.text().unwrap(), place.unwrap_or_default())
        };
        sorted(store.find_comments(&search).map(Result::unwrap).map(line))
    }

    pub fn aliases(&self) -> Vec<String> {
        let players = self.store().aliases().unwrap().into_iter();
        players.map(|player| format!("{} = {}", player.name, player.aliases.join(", "))).collect()
    }

    /// Commits, and gives the number of commits that have changed anything.
    pub fn commits(&self) -> u64 {
        self.writer.commit().unwrap();
        Store::open(self.home.path().join("store")).unwrap().info().commits
    }
}

fn sorted(lines: impl Iterator<Item = String>) -> Vec<String> {
    let mut lines: Vec<_> = lines.collect();
    lines.sort();
    lines
}
