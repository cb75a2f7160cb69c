//! The model's answers, each found by looking at everything.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use okonomi::comments::{CommentBody, CommentKind};
use okonomi::go::{Mark, Symmetry};
use okonomi::store::CommentId;
use okonomi::{Color, GameId, Move, NodeId};

use super::contents::{Contents, Entry, Note, turn_move};
use super::counts::Match;
use super::questions::{Conditions, Question};
use crate::common::{NaiveBoard, turn};

#[derive(Debug, PartialEq)]
pub struct Said {
    pub id: Option<CommentId>,
    pub body: CommentBody,
    pub source: Option<String>,
    pub game: Option<GameId>,
    pub node: Option<NodeId>,
    pub symmetry: Symmetry,
    pub swapped: bool,
    pub marks: Vec<Mark>,
}

/// One lookup.
pub struct Lookup<'a> {
    contents: &'a Contents,
    question: &'a Question,
    board: &'a NaiveBoard,
    /// Each allowed symmetry, with the board that it turns into the one asked for.
    sources: Vec<(Symmetry, NaiveBoard)>,
    /// The hits, and the nodes of copies that lead to nodes of their own.
    pub matches: Vec<Match>,
}

impl<'a> Lookup<'a> {
    pub fn new(contents: &'a Contents, board: &'a NaiveBoard, question: &'a Question) -> Self {
        let (size, conditions) = (board.size, &question.conditions);
        let source = |&symmetry: &Symmetry| {
            let cells = size.points().map(|point| board.stone(turn(point, symmetry, size))).collect();
            let ko = size.points().find(|&point| board.ko == Some(turn(point, symmetry, size)));
            (symmetry, NaiveBoard { size, cells, ko })
        };
        let sources =
            size.symmetries().iter().take(if question.as_drawn { 1 } else { 8 }).map(source).collect();
        let mut lookup = Self { contents, question, board, sources, matches: Vec::new() };
        let counts = |found: &Match| {
            let entry = &contents.games[found.game];
            entry.record.nodes[found.node]
                .children
                .iter()
                .chain([&found.node])
                .any(|&it| entry.owns(it, conditions))
        };
        lookup.matches = lookup.among(contents.counted(conditions)).into_iter().filter(counts).collect();
        lookup
    }

    /// Every matching node of some records.
    fn among<'b>(&self, records: impl Iterator<Item = (usize, &'b Entry)>) -> Vec<Match> {
        let conditions = &self.question.conditions;
        let mut matches = Vec::new();
        for (game, entry) in records {
            let lead = conditions.records_of(self.contents, game)[0];
            for (node, facts) in entry.record.nodes.iter().enumerate() {
                let has_turn = |swapped| self.has_turn(entry, node, swapped);
                let fit = self.fit_if(&facts.board, has_turn).filter(|_| conditions.keeps_node(entry, node));
                matches.extend(fit.map(|(symmetry, swapped)| Match { game, lead, node, symmetry, swapped }));
            }
        }
        matches
    }

    pub fn hits(&self) -> Vec<Match> {
        let is_hit =
            |found: &Match| self.contents.games[found.game].owns(found.node, &self.question.conditions);
        self.matches.iter().copied().filter(is_hit).collect()
    }

    /// How a stored board matches, and whether that takes exchanged colours.
    fn fit(&self, stored: &NaiveBoard) -> Option<(Symmetry, bool)> {
        self.fit_if(stored, |_| true)
    }

    /// The same, where `may` says which way round the colours may be.
    fn fit_if(&self, stored: &NaiveBoard, may: impl Fn(bool) -> bool) -> Option<(Symmetry, bool)> {
        let as_it_is = self.symmetries(stored).next().map(|symmetry| (symmetry, false));
        let swapped = || self.symmetries(&stored.swapped()).next().map(|symmetry| (symmetry, true));
        let as_it_is = as_it_is.filter(|_| may(false));
        as_it_is.or_else(|| self.question.swap_colors.then(swapped).flatten().filter(|_| may(true)))
    }

    fn has_turn(&self, entry: &Entry, node: usize, swapped: bool) -> bool {
        let Some(wanted) = self.question.turn else { return true };
        let wanted = if swapped { wanted.opponent() } else { wanted };
        let nodes = &entry.record.nodes;
        let children =
            nodes[node].children.iter().filter(|&&it| self.question.conditions.keeps_node(entry, it));
        let movers: Vec<Color> = children.filter_map(|&child| Some(nodes[child].played?.color)).collect();
        movers.contains(&wanted)
            || (movers.is_empty() && nodes[node].played.is_none_or(|own| own.color != wanted))
    }

    /// The moves that the board's own symmetry makes equal to one.
    pub fn equal_moves(&self, played: Move) -> BTreeSet<Move> {
        self.symmetries(self.board).map(|own| turn_move(played, own, self.board.size)).collect()
    }

    fn symmetries(&self, stored: &NaiveBoard) -> impl Iterator<Item = Symmetry> {
        let fits = move |source: &NaiveBoard| {
            source.size == stored.size
                && source.cells == stored.cells
                && (!(self.question.match_ko || self.question.turn.is_some()) || source.ko == stored.ko)
        };
        self.sources.iter().filter(move |(_, source)| fits(source)).map(|(symmetry, _)| *symmetry)
    }

    /// Each next move with the nodes that have it, most played first.
    pub fn next_moves(&self) -> Vec<(Move, Vec<Match>)> {
        let (size, mut played_at) = (self.board.size, BTreeMap::<Move, Vec<Match>>::new());
        for found in &self.matches {
            let entry = &self.contents.games[found.game];
            for &child in &entry.record.nodes[found.node].children {
                let Some(played) = entry.record.nodes[child].played else { continue };
                let played = Move { color: found.color(played.color), ..played };
                let played = turn_move(played, found.symmetry, size);
                if self.question.conditions.keeps_node(entry, child)
                    && [found.node, child].iter().any(|&node| entry.owns(node, &self.question.conditions))
                    && self.question.turn.or(self.question.to_play).is_none_or(|color| color == played.color)
                    && (self.question.turn.is_none() || self.board.allows(played))
                {
                    let equal = self.equal_moves(played).into_iter();
                    let shown =
                        equal.max_by_key(|shown| shown.point.map(|point| (point.x(), Reverse(point.y()))));
                    played_at.entry(shown.unwrap()).or_default().push(Match { node: child, ..*found });
                }
            }
        }
        let mut moves: Vec<_> = played_at.into_iter().collect();
        moves.sort_by_key(|(_, nodes)| Reverse(Match::games(nodes).len()));
        moves
    }

    pub fn comments(&self) -> Vec<Said> {
        let (contents, conditions) = (self.contents, &self.question.conditions);
        let added = contents.live_notes().filter(|(_, note)| contents.keeps_note(conditions, note));
        let added = added.filter_map(|(id, note)| {
            let (symmetry, swapped) = self.fit(&note.board)?;
            Some(Said { swapped, ..contents.added(id, symmetry) })
        });
        // Comments go by the board alone, whoever is to play.
        let match_ko = self.question.match_ko || self.question.turn.is_some();
        let any_turn = Question { turn: None, match_ko, ..self.question.clone() };
        let matches = Lookup::new(contents, self.board, &any_turn).among(contents.kept_records(conditions));
        let mut earlier: Vec<(Match, Said)> = Vec::new();
        let recorded = matches.iter().filter_map(|&found| {
            let said = contents.recorded(found)?;
            let is_alike = |(other, theirs): &&(Match, Said)| {
                (other.lead, other.swapped, &theirs.body, &theirs.marks)
                    == (found.lead, found.swapped, &said.body, &said.marks)
            };
            let is_repeated =
                earlier.iter().find(is_alike).is_some_and(|(other, _)| other.game != found.game);
            earlier.push((found, said));
            contents.recorded(found).filter(|_| !is_repeated)
        });
        let is_wanted = |said: &Said| match (&self.question.kind, &said.body) {
            (CommentKind::Data(wanted), CommentBody::Data { tag, .. }) => wanted == tag,
            (CommentKind::All, _) | (CommentKind::Text, CommentBody::Text(_)) => true,
            _ => false,
        };
        let mut comments: Vec<Said> = added.chain(recorded).filter(is_wanted).collect();
        comments.sort_by_key(|said| said.swapped);
        comments
    }
}

impl Contents {
    pub fn comments(&self, game: usize, with_positions: bool) -> Vec<Said> {
        let mut comments = Vec::new();
        for node in 0..self.games[game].record.nodes.len() {
            comments.extend(self.recorded(Match::at(game, node)));
            let added = self.live_notes().filter(|(_, note)| note.place == Some((game, node)));
            comments.extend(added.map(|(id, _)| self.note(id)));
            let stones = &self.games[game].record.nodes[node].board;
            for (id, note) in self.live_notes().filter(|(_, note)| {
                with_positions
                    && note
                        .place
                        .is_none_or(|(other, _)| other != game && self.lead_of(other) == self.lead_of(game))
                    && note.board.size == stones.size
            }) {
                let fit =
                    stones.size.symmetries().iter().find(|&&it| note.board.turned(it).cells == stones.cells);
                let place = Some((GameId(game as u64), self.node_id(game, node))).unzip();
                comments.extend(fit.map(|&symmetry| Said {
                    game: place.0,
                    node: place.1,
                    ..self.added(id, symmetry)
                }));
            }
        }
        comments
    }

    /// A note, with the symmetry that turns its board into its node's.
    pub fn note(&self, id: usize) -> Said {
        let Note { place, board, .. } = &self.notes[id];
        let stones = place.map_or(board, |(game, node)| &self.games[game].record.nodes[node].board);
        let symmetry = board.size.symmetries().iter().find(|&&it| board.turned(it).cells == stones.cells);
        self.added(id, *symmetry.unwrap())
    }

    /// The comments that have a word, each with its move number.
    pub fn find_comments(&self, conditions: &Conditions, word: Option<&str>) -> Vec<(Said, Option<u32>)> {
        let added = self.live_notes().filter(|(_, note)| self.keeps_note(conditions, note));
        let mut comments: Vec<_> = added.map(|(id, _)| self.note(id)).collect();
        for (game, entry) in self.kept_records(conditions) {
            let nodes = (0..entry.record.nodes.len()).filter(|&node| conditions.keeps_node(entry, node));
            comments.extend(nodes.filter_map(|node| self.recorded(Match::at(game, node))));
        }
        let has =
            |said: &Said, word: &str| said.body.text().is_some_and(|text| text.to_lowercase().contains(word));
        comments.retain(|said| word.is_none_or(|word| has(said, &word.to_lowercase())));
        let with_move_number = |said: Said| {
            let place = said.node.and_then(|node| self.locate(node.0 as usize));
            (said, place.map(|(game, node)| self.games[game].record.nodes[node].move_number))
        };
        comments.into_iter().map(with_move_number).collect()
    }

    pub fn recorded(&self, Match { game, node, symmetry, swapped, .. }: Match) -> Option<Said> {
        let entry = &self.games[game];
        let (written, size) = (entry.record.node(node), entry.record.game.size());
        Some(Said {
            id: None,
            body: written.comment()?.into(),
            source: entry.source().map(str::to_owned),
            game: Some(GameId(game as u64)),
            node: Some(NodeId((entry.root + node) as u64)),
            symmetry,
            swapped,
            marks: written.marks().iter().map(|mark| mark.turned(symmetry, size)).collect(),
        })
    }

    fn added(&self, id: usize, symmetry: Symmetry) -> Said {
        let note = &self.notes[id];
        Said {
            id: Some(CommentId(id as u64)),
            body: note.body.clone(),
            source: Some(note.source.clone()).filter(|source| !source.is_empty()),
            game: note.place.map(|(game, _)| GameId(game as u64)),
            node: note.place.map(|(game, node)| NodeId((self.games[game].root + node) as u64)),
            symmetry,
            swapped: false,
            marks: Vec::new(),
        }
    }
}
