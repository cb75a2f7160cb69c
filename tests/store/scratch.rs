//! A store in memory, with its writer.

use okonomi::{Game, Options, Store, Writer, sgf};

use crate::simulated::Simulated;

pub struct Scratch {
    pub writer: Writer,
    machine: Simulated,
}

impl Scratch {
    pub fn new(options: Options) -> Self {
        let machine = Simulated::default();
        Self { writer: Writer::open("store", options.vfs(machine.vfs())).unwrap(), machine }
    }

    /// Commits, and opens what was committed.
    pub fn commit(&self) -> Store {
        self.writer.commit().unwrap();
        Store::open_on(self.machine.vfs(), "store").unwrap()
    }
}

/// The game that this SGF has, given without its outer brackets.
pub fn game(nodes: &str) -> Game {
    sgf::parse(format!("({nodes})")).unwrap().remove(0)
}

/// The one game of an export, as another program sees it.
pub fn exported(text: &str) -> Game {
    let mut game = sgf::parse(text).unwrap().remove(0);
    for node in game.nodes().map(|node| node.index()).collect::<Vec<_>>() {
        game.remove_property(node, "OKONOMI");
    }
    game
}
