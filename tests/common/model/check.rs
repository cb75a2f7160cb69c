//! Comparing everything that can be read from a store with the model.

use std::borrow::Cow;
use std::fmt::Debug;

use okonomi::comments::{Comment, CommentSearch};
use okonomi::games::Sort;
use okonomi::lookup::NextMove;
use okonomi::store::CommentId;
use okonomi::{Board, Color, Error, Filter, GameId, Move, NodeId, Position, Result, Size, Store};

use super::answers::{Lookup, Said};
use super::contents::{Contents, Entry};
use super::counts::{Counts, Match, plain_years, years_of_move};
use super::questions::{Conditions, Question, SORTS};
use crate::common::{NaiveBoard, Rng};

/// Holds a result to the error that the model expects, and gives the value if it expects none.
#[track_caller]
pub fn unless<T: Debug>(result: Result<T>, expected: Option<Error>) -> Option<T> {
    match expected {
        None => Some(result.unwrap()),
        Some(error) => {
            assert_eq!(format!("{result:?}"), format!("{:?}", Err::<T, _>(error)));
            None
        }
    }
}

fn said(Comment { id, body, source, game, node, symmetry, swapped, marks, .. }: Comment) -> Said {
    Said { id, body, source, game, node, symmetry, swapped, marks }
}

pub fn plain_move(next: &NextMove) -> (Move, Counts) {
    let player = [next.player_wins, next.player_losses];
    (next.played, Counts { count: next.games, wins: [next.black_wins, next.white_wins], player })
}

impl Contents {
    /// What asking for this game must give, if not the game.
    pub fn game_error(&self, id: usize) -> Option<Error> {
        match self.games.get(id) {
            None => Some(Error::UnknownGame(GameId(id as u64))),
            Some(entry) => entry.removed.then_some(Error::Removed(GameId(id as u64))),
        }
    }

    pub fn note_error(&self, id: usize) -> Option<Error> {
        let is_live = self.notes.get(id).is_some_and(|note| self.keeps_note(&Conditions::default(), note));
        (!is_live).then_some(Error::UnknownComment(CommentId(id as u64)))
    }

    /// Gives an answer about a node if the node is there, and otherwise checks the error.
    #[track_caller]
    pub fn at_node<T: Debug>(&self, id: usize, answer: Result<T>) -> Option<T> {
        let Some((game, _)) = self.locate(id) else {
            return unless(answer, Some(Error::UnknownNode(NodeId(id as u64))));
        };
        match answer {
            // Once removed games have been dropped, only the first of each run of them is known.
            Err(Error::Removed(first)) if first.0 < game as u64 => {
                assert!(self.games[first.0 as usize..=game].iter().all(|entry| entry.removed));
                None
            }
            answer => unless(answer, self.game_error(game)),
        }
    }

    /// A board that the store has or had, or one close to it, under any symmetry.
    pub fn random_board(&self, rng: &mut Rng, sizes: &[Size]) -> NaiveBoard {
        let mut board = NaiveBoard::new(rng.pick(sizes));
        match rng.below(8) {
            0 if !self.notes.is_empty() => board = self.notes[rng.below(self.notes.len())].board.clone(),
            1 if !self.values.0.is_empty() => {
                board = self.values.0.keys().nth(rng.below(self.values.0.len())).unwrap().board.clone();
            }
            kind if !self.games.is_empty() => {
                let nodes = &self.games[rng.below(self.games.len())].record.nodes;
                let early = &nodes[rng.below(if kind < 5 { nodes.len().min(4) } else { nodes.len() })];
                let ko = nodes.iter().find(|node| kind == 7 && node.board.ko.is_some());
                board = ko.unwrap_or(early).board.clone();
            }
            _ => {}
        }
        let point = board.size.points().nth(rng.below(board.size.area())).unwrap();
        match rng.below(10) {
            8 => board.set(point, rng.pick(&[None, Some(Color::Black), Some(Color::White)])),
            9 => board.ko = Some(point).filter(|&point| board.stone(point).is_none()),
            _ => {}
        }
        board.turned(rng.pick(board.size.symmetries()))
    }

    /// Reads every game, node and value, and lists games under every kind of filter.
    pub fn check_records(&self, store: &Store, rng: &mut Rng, sizes: &[Size]) {
        let info = store.info();
        let nodes: usize = self.live().map(|(_, entry)| entry.record.nodes.len()).sum();
        let expected = [
            self.kept(&Conditions::default()).count(),
            self.live().count(),
            nodes,
            self.games.len(),
            self.next_node(),
        ]
        .map(|count| count as u64);
        assert_eq!([info.games, info.records, info.nodes, info.next_game.0, info.next_node.0], expected);

        (0..=self.games.len()).for_each(|id| self.check_game(store, id));
        (0..=self.next_node()).for_each(|id| self.check_node(store, id));
        for id in 0..=self.notes.len() {
            if let Some(comment) = unless(store.comment(CommentId(id as u64)), self.note_error(id)) {
                assert_eq!(said(comment), self.note(id));
            }
        }
        let mut filters = vec![Conditions::default(), Conditions::random(rng, sizes)];
        for conditions in &filters {
            assert_eq!(store.duplicates(&conditions.filter()).unwrap(), self.duplicates(conditions));
            self.check_dedupe(&store.copies(&conditions.filter()).unwrap(), conditions);
            self.check_comment_search(
                store,
                conditions,
                rng.maybe(2, |rng| rng.pick(&["GOOD", "again", "黒"])),
            );
        }
        filters.extend(Conditions::singles(rng, sizes));
        for conditions in filters {
            let found: Vec<_> =
                store.games(&conditions.filter(), Sort::Id).map(|entry| entry.unwrap().id).collect();
            let mut expected = self.matching(&conditions);
            assert_eq!(found, expected, "{conditions:?}");
            assert_eq!(store.count_games(&conditions.filter()).unwrap(), expected.len() as u64);
            let sort = rng.pick(&SORTS);
            expected.sort_by(|one, other| self.order(sort, one.0 as usize, other.0 as usize));
            let sorted = store.games(&conditions.filter(), sort).map(|entry| entry.unwrap().id);
            assert_eq!(sorted.collect::<Vec<_>>(), expected, "{sort} {conditions:?}");
        }
        for entry in store.games(&Filter::new(), Sort::Id).map(Result::unwrap) {
            assert_eq!(store.entry(entry.id).unwrap(), entry);
        }
        self.check_values(store, rng, sizes);
    }

    pub fn matching(&self, conditions: &Conditions) -> Vec<GameId> {
        self.kept(conditions).map(|(id, _)| GameId(id as u64)).collect()
    }

    pub fn matching_records(&self, conditions: &Conditions) -> Vec<GameId> {
        self.kept_records(conditions).map(|(id, _)| GameId(id as u64)).collect()
    }

    fn check_comment_search(&self, store: &Store, conditions: &Conditions, word: Option<&str>) {
        let search = word
            .into_iter()
            .fold(CommentSearch::new().filter(conditions.filter()), CommentSearch::containing);
        let found = store.find_comments(&search).map(Result::unwrap);
        let found: Vec<_> = found.map(|found| (said(found.comment), found.move_number)).collect();
        assert_eq!(found, self.find_comments(conditions, word), "{search:?}");
    }

    fn check_game(&self, store: &Store, number: usize) {
        let id = GameId(number as u64);
        let game = unless(store.game(id), self.game_error(number));
        let comments = unless(store.comments(id), self.game_error(number));
        let Some(found) = unless(store.entry(id), self.game_error(number)) else { return };
        let entry @ Entry { record, from, root, .. } = &self.games[number];
        assert_eq!(game.unwrap(), record.game);
        assert!(store.edited_properties(id).unwrap().iter().eq(entry.edits.keys()), "game {id}");
        assert_eq!(comments.unwrap().into_iter().map(said).collect::<Vec<_>>(), self.comments(number, false));
        let along = store.comments_along(id, .., okonomi::comments::CommentKind::All).unwrap();
        assert_eq!(along.map(Result::unwrap).map(said).collect::<Vec<_>>(), self.comments(number, true));
        assert_eq!((found.id, found.size, &found.info), (id, record.game.size(), entry.info()));
        let records: Vec<_> = self.records_of(number).into_iter().map(|id| GameId(id as u64)).collect();
        let links = if records[0] == id { (&records[1..], None) } else { (&[][..], Some(records[0])) };
        assert_eq!((&found.copies[..], found.copy_of), links);
        assert_eq!(
            (found.file.as_deref(), found.index, found.source.as_deref(), found.moves),
            (from.file, from.index, entry.source(), record.moves())
        );
        assert_eq!(
            [found.root.0, found.end.0, found.nodes.into()],
            [*root, root + record.main_line - 1, record.nodes.len()].map(|count| count as u64)
        );
    }

    fn check_node(&self, store: &Store, number: usize) {
        let id = NodeId(number as u64);
        let board = self.at_node(number, store.board(id));
        let packed = self.at_node(number, store.packed(id));
        let data = self.at_node(number, store.data(id));
        let Some(node) = self.at_node(number, store.node(id)) else { return };
        let (game, at) = self.locate(number).unwrap();
        let Entry { record, root, .. } = &self.games[game];
        let (facts, written) = (&record.nodes[at], record.node(at));
        let expected: Board = facts.board.to_board();
        assert_eq!((board, packed), (Some(expected), Some(Cow::Borrowed(expected.packed()))), "node {id}");
        assert_eq!(
            (node.id, node.game.0, node.move_number, node.main_line, node.played),
            (id, game as u64, facts.move_number, at < record.main_line, facts.played)
        );
        assert_eq!((node.setup, &node.properties[..]), (written.setup().collect(), written.properties()));
        assert_eq!(data, Some(written.data()));
        let id_of = |&at: &usize| NodeId((root + at) as u64);
        let family = facts.parent.iter().flat_map(|&parent| &record.nodes[parent].children);
        assert_eq!(node.parent, facts.parent.as_ref().map(id_of));
        assert_eq!(node.children, facts.children.iter().map(id_of).collect::<Vec<_>>());
        assert_eq!(node.siblings, family.filter(|&&other| other != at).map(id_of).collect::<Vec<_>>());
    }

    pub fn check_finds(&self, store: &Store, boards: &[NaiveBoard]) {
        let real: Vec<Board> = boards.iter().map(NaiveBoard::to_board).collect();
        let question = Question {
            conditions: Conditions { records: true, ..Conditions::default() },
            ..Question::default()
        };
        let batch = store.find_many(&real).unwrap();
        assert_eq!(batch, real.iter().map(|board| store.find(board).unwrap()).collect::<Vec<_>>());
        for (board, found) in boards.iter().zip(batch) {
            let lookup = Lookup::new(self, board, &question);
            let expected =
                lookup.matches.first().map(|&first| (self.node_id(first.game, first.node), first.symmetry));
            assert_eq!(found.map(|found| (found.node, found.symmetry)), expected, "{board:?}");
        }
    }

    pub fn check_lookup(&self, store: &Store, board: &NaiveBoard, question: &Question) {
        let start = question.conditions.start_for(board);
        let meant = Question {
            turn: question.turn.map(|turn| if start.is_some() { Color::White } else { turn }),
            ..question.clone()
        };
        let (expected, board) =
            (Lookup::new(self, start.as_ref().unwrap_or(board), &meant), board.to_board());
        let found = match question.turn {
            Some(to_play) => store.lookup_position(&Position { board, to_play }, &question.query()),
            None => store.lookup(&board, &question.query()),
        };
        let found = found.unwrap();

        let hits = found.hits().map(Result::unwrap);
        let hits = hits.map(|hit| (hit.game.0, hit.node, hit.move_number, hit.symmetry, hit.swapped));
        let mut sorted = expected.hits();
        sorted.sort_by(|one, other| self.order_of(question.sort, one, other));
        let expected_hits = sorted.iter().map(|&hit| {
            let move_number = self.games[hit.game].record.nodes[hit.node].move_number;
            (hit.game as u64, self.node_id(hit.game, hit.node), move_number, hit.symmetry, hit.swapped)
        });
        assert_eq!(hits.collect::<Vec<_>>(), expected_hits.collect::<Vec<_>>(), "{question:?} {board:?}");
        assert!(found.games().unwrap().iter().map(|id| id.0 as usize).eq(Match::games(&expected.matches)));

        let summary = found.summary().unwrap();
        let conditions = &question.conditions;
        let player = [summary.results.player_wins, summary.results.player_losses];
        let total = Counts {
            count: summary.games,
            wins: [summary.results.black_wins, summary.results.white_wins],
            player,
        };
        let moves = expected.next_moves();
        let counted = moves.iter().map(|(played, nodes)| (*played, self.count_games(conditions, nodes)));
        assert_eq!(
            (summary.hits, total, summary.moves.iter().map(plain_move).collect::<Vec<_>>()),
            (sorted.len() as u64, self.count_games(conditions, &expected.matches), counted.collect()),
            "{question:?} {board:?}"
        );
        for (played, _) in &moves {
            assert!(found.unfold(*played).into_iter().eq(expected.equal_moves(*played)));
        }
        if question.by_year {
            let size = board.size();
            let years = summary.years.unwrap();
            assert_eq!(plain_years(&years), self.every_year(conditions, size, &expected.matches));
            for (place, (_, nodes)) in moves.iter().enumerate() {
                assert_eq!(years_of_move(&years, place), self.played_years(conditions, size, nodes));
            }
        }

        let comments: Vec<_> = found.comments().map(Result::unwrap).map(said).collect();
        assert_eq!(comments, expected.comments(), "{question:?} {board:?}");
    }
}
