//! What a store holds, in plain lists, and what each change does to it.

use std::collections::BTreeMap;
use std::rc::Rc;

use okonomi::comments::CommentBody;
use okonomi::go::{GameInfo, GameNode, Symmetry};
use okonomi::internals::print_of;
use okonomi::{Color, Game, Move, NodeId, NodeIndex, Winner};

use super::aliases::Aliases;
use super::copies::Link;
use super::questions::Conditions;
use super::values::Values;
use crate::common::{NaiveBoard, Rng, naive_boards, turn};

/// A game with everything worked out for each node, in the order of ids.
#[derive(Debug)]
pub struct Record {
    pub game: Game,
    pub info: GameInfo,
    pub nodes: Vec<NodeFacts>,
    /// The number of nodes on the main line, which come first.
    pub main_line: usize,
}

#[derive(Debug)]
pub struct NodeFacts {
    pub index: NodeIndex,
    pub board: NaiveBoard,
    pub played: Option<Move>,
    pub move_number: u32,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
}

impl Record {
    pub fn new(game: Game) -> Rc<Self> {
        let places: BTreeMap<NodeIndex, usize> = game.nodes().map(GameNode::index).zip(0..).collect();
        let mut nodes: Vec<NodeFacts> = Vec::new();
        for (node, board) in game.nodes().zip(naive_boards(&game)) {
            let (played, parent) = (node.played(), node.parent().map(|parent| places[&parent.index()]));
            let move_number = parent.map_or(0, |at| nodes[at].move_number) + u32::from(played.is_some());
            let children = node.children().map(|child| places[&child.index()]).collect();
            nodes.push(NodeFacts { index: node.index(), board, played, move_number, parent, children });
        }
        Rc::new(Self { info: game.info(), main_line: game.main_line().count(), game, nodes })
    }

    pub fn node(&self, at: usize) -> GameNode<'_> {
        self.game.node(self.nodes[at].index).unwrap()
    }

    pub fn moves(&self) -> u32 {
        self.nodes[self.main_line - 1].move_number
    }

    /// The first `len` nodes of the main line, turned. Properties and data come along if `with_properties`.
    pub fn line(&self, len: usize, symmetry: Symmetry, with_properties: bool) -> Game {
        let (size, mut at) = (self.game.size(), NodeIndex::ROOT);
        let mut game = Game::new(size);
        for (number, node) in self.game.main_line().take(len).enumerate() {
            if number > 0 {
                at = game.add_node(at).unwrap();
            }
            game.set_move(at, node.played().map(|played| turn_move(played, symmetry, size))).unwrap();
            for (point, stone) in node.setup() {
                game.set_stone(at, turn(point, symmetry, size), stone).unwrap();
            }
            game.set_data(at, if with_properties { node.data() } else { &[] }).unwrap();
            for property in node.properties().iter().filter(|_| with_properties) {
                property
                    .values()
                    .iter()
                    .for_each(|text| game.add_property(at, property.name(), text).unwrap());
            }
        }
        game
    }

    /// The same line, turned, as another source has it: with fewer facts, and perhaps a variation or more moves.
    pub fn retold(&self, rng: &mut Rng) -> Rc<Self> {
        let size = self.game.size();
        let mut game = self.line(self.main_line, rng.pick(size.symmetries()), true);
        for name in ["PB", "PW", "WR", "EV", "DT", "RE", "KM"].into_iter().filter(|_| rng.one_in(3)) {
            game.remove_property(NodeIndex::ROOT, name);
        }
        let line: Vec<NodeIndex> = game.main_line().map(GameNode::index).collect();
        let mut node = rng.pick(&[line[line.len() - 1], line[line.len() / 2], line[0]]);
        for _ in 0..rng.below(4) {
            let point = size.points().nth(rng.below(size.area()));
            node =
                game.add_move(node, Move { color: rng.pick(&[Color::Black, Color::White]), point }).unwrap();
        }
        Self::new(game)
    }

    /// The same tree with another text at its root.
    pub fn reworded(&self, rng: &mut Rng) -> Rc<Self> {
        let mut game = self.game.clone();
        game.set_property(NodeIndex::ROOT, "GN", &rng.next_u64().to_string()).unwrap();
        Self::new(game)
    }

    pub fn has_data(&self) -> bool {
        self.game.nodes().any(|node| !node.data().is_empty())
    }

    /// The same game with what `data` gives on each node.
    pub fn with_data(&self, mut data: impl FnMut() -> Vec<u8>) -> Rc<Self> {
        let mut game = self.game.clone();
        self.nodes.iter().for_each(|node| game.set_data(node.index, &data()).unwrap());
        Self::new(game)
    }
}

pub fn turn_move(played: Move, symmetry: Symmetry, size: okonomi::Size) -> Move {
    Move { point: played.point.map(|point| turn(point, symmetry, size)), ..played }
}

/// Where a game came from.
#[derive(Clone, Debug, Default)]
pub struct Provenance {
    pub file: Option<&'static str>,
    pub index: u32,
    pub source: Option<&'static str>,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub record: Rc<Record>,
    pub from: Provenance,
    pub root: usize,
    pub removed: bool,
    pub print: u64,
    /// When it came as a new version or came back, or else 0.
    pub arrival: u64,
    /// When each property was last edited.
    pub edits: BTreeMap<String, u64>,
    pub link: Link,
}

impl Entry {
    pub fn of(record: &Rc<Record>) -> Self {
        Self {
            record: Rc::clone(record),
            from: Provenance::default(),
            root: 0,
            removed: false,
            print: print_of(&record.game),
            arrival: 0,
            edits: BTreeMap::new(),
            link: Link::default(),
        }
    }

    /// Whether it is this game, or was before it was edited.
    pub fn is_or_was(&self, other: &Record) -> bool {
        self.record.game == other.game || (!self.edits.is_empty() && self.print == print_of(&other.game))
    }

    pub fn player(&self, side: Color) -> Option<&str> {
        match side {
            Color::Black => self.info().black.as_deref(),
            Color::White => self.info().white.as_deref(),
        }
    }

    pub fn winner(&self) -> Option<Color> {
        match self.info().outcome?.winner {
            Winner::Black => Some(Color::Black),
            Winner::White => Some(Color::White),
            Winner::Draw => None,
        }
    }

    pub fn year(&self) -> Option<u16> {
        self.info().date.map(|date| date.year())
    }

    pub fn source(&self) -> Option<&str> {
        self.from.source.or(self.record.info.annotator.as_deref()).or(self.from.file)
    }
}

/// A comment that was added to the store.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    /// A game, and a node counted from its root.
    pub place: Option<(usize, usize)>,
    pub board: NaiveBoard,
    pub body: CommentBody,
    pub source: String,
    pub deleted: bool,
}

/// A file to import. `None` stands for a game that cannot be read.
#[derive(Clone, Debug)]
pub struct File {
    pub name: &'static str,
    pub games: Vec<Option<Rc<Record>>>,
}

#[derive(Clone, Debug, Default)]
pub struct Contents {
    /// By id, removed ones included.
    pub games: Vec<Entry>,
    /// By id, deleted ones included.
    pub notes: Vec<Note>,
    pub values: Values,
    pub aliases: Aliases,
    /// Whether any record has gone that may come back for its links.
    pub has_departures: bool,
}

impl Contents {
    pub fn live(&self) -> impl Iterator<Item = (usize, &Entry)> {
        self.games.iter().enumerate().filter(|(_, entry)| !entry.removed)
    }

    /// The lead of each game that meets some conditions.
    pub fn kept(&self, conditions: &Conditions) -> impl Iterator<Item = (usize, &Entry)> {
        self.counted(conditions).filter(|&(id, _)| conditions.records_of(self, id)[0] == id)
    }

    /// All the records of those games.
    pub fn counted(&self, conditions: &Conditions) -> impl Iterator<Item = (usize, &Entry)> {
        self.live().filter(|&(id, _)| conditions.keeps_game(self, id))
    }

    /// Those of them that have the file and the source themselves.
    pub fn kept_records(&self, conditions: &Conditions) -> impl Iterator<Item = (usize, &Entry)> {
        self.live().filter(|&(id, _)| conditions.keeps_record(self, id))
    }

    pub fn next_node(&self) -> usize {
        self.games.last().map_or(0, |last| last.root + last.record.nodes.len())
    }

    pub fn node_id(&self, game: usize, node: usize) -> NodeId {
        NodeId((self.games[game].root + node) as u64)
    }

    /// The game of a node, and the node counted from its root.
    pub fn locate(&self, node: usize) -> Option<(usize, usize)> {
        let game =
            self.games.iter().rposition(|entry| entry.root <= node).filter(|_| node < self.next_node())?;
        Some((game, node - self.games[game].root))
    }

    pub fn add(&mut self, record: &Rc<Record>, from: Provenance) -> usize {
        let mut entry = Entry { from, root: self.next_node(), ..Entry::of(record) };
        entry.arrival =
            self.games.iter().rfind(|other| other.print == entry.print).map_or(0, |twin| twin.arrival);
        self.games.push(entry);
        self.games.len() - 1
    }

    /// Removes a record on purpose.
    pub fn remove(&mut self, id: usize) {
        let print = self.games[id].print;
        self.games.iter_mut().filter(|entry| entry.print == print).for_each(|entry| entry.arrival = 0);
        self.games[id].removed = true;
    }

    /// Whether a game is stored, or has been and may have been left out for that. A file may have it as it was
    /// between two edits.
    pub fn accounts_for(&self, record: &Record) -> bool {
        self.games.iter().any(|entry| {
            let [stored, wanted] = [&entry.record.game, &record.game].map(|game| {
                let mut game = game.clone();
                for name in entry.edits.keys() {
                    game.remove_property(NodeIndex::ROOT, name);
                }
                game
            });
            stored == wanted
        })
    }

    /// Sets a property of a record, or unsets it, and says whether that was a change. To confirm a fact of a linked
    /// game is one, unless this record has the last word on it already.
    pub fn edit(&mut self, id: usize, name: &str, value: Option<&str>) -> bool {
        let records = self.records_of(id);
        let overrules =
            records.len() > 1 && !["C", "XY"].contains(&name) && self.editor(&records, &[name]) != Some(id);
        let stamp = self.games.iter().flat_map(|entry| entry.edits.values()).max().map_or(0, |last| last + 1);
        let entry = &mut self.games[id];
        // Random games have their information at the root, so no other node changes.
        let mut game = entry.record.game.clone();
        game.remove_property(NodeIndex::ROOT, name);
        value.into_iter().for_each(|value| game.add_property(NodeIndex::ROOT, name, value).unwrap());
        let is_change = overrules || game != entry.record.game;
        if is_change {
            entry.record = Record::new(game);
            entry.edits.insert(name.to_owned(), stamp);
        }
        is_change
    }

    /// The notes that can be read, each with its id.
    pub fn live_notes(&self) -> impl Iterator<Item = (usize, &Note)> {
        self.notes.iter().enumerate().filter(|(_, note)| self.keeps_note(&Conditions::default(), note))
    }

    /// An added comment goes by its own source, and in all else by its game.
    pub fn keeps_note(&self, filter: &Conditions, note: &Note) -> bool {
        let (sources, rest) = filter.split_sources();
        let kept = |(game, node): (usize, usize)| {
            let entry = &self.games[game];
            !entry.removed && rest.keeps_record(self, game) && rest.keeps_node(entry, node)
        };
        !note.deleted
            && sources.iter().all(|&source| source == note.source)
            && note.place.map_or(rest.keeps_positions_of(note.board.size), kept)
    }
}

/// The same for every turned form of a board.
pub fn least(board: &NaiveBoard) -> NaiveBoard {
    board.size.symmetries().iter().map(|&symmetry| board.turned(symmetry)).min().unwrap()
}
