//! Every kind of read, on a store whose files may say anything.

use std::fmt::Debug;
use std::hash::{DefaultHasher, Hash, Hasher};

use okonomi::comments::CommentSearch;
use okonomi::games::Sort;
use okonomi::store::CommentId;
use okonomi::study::TreeQuery;
use okonomi::{
    Batch, Board, Color, Error, Filter, GameId, NodeId, Pattern, PatternQuery, Position, Query, Result,
    Sample, Store,
};

use super::specimen::Specimen;

/// The nodes that one topic reads.
const NODES_A_TOPIC: u64 = 100;

/// Some reads that belong together.
#[derive(Clone, Copy, Debug)]
pub enum Topic {
    /// The run of nodes with this number.
    Nodes(u64),
    /// The games whose ids leave this remainder by four.
    Games(u64),
    Lists {
        is_filtered: bool,
    },
    Copies {
        is_filtered: bool,
    },
    Samples,
    /// The specimen's board with this number.
    Lookups(usize),
    Values,
    /// On the size of the specimen's board with this number.
    Searches(usize),
    Tree,
}

impl Topic {
    pub fn all(specimen: &Specimen) -> Vec<Self> {
        let mut topics = vec![Self::Samples, Self::Values, Self::Searches(0), Self::Searches(4), Self::Tree];
        for is_filtered in [false, true] {
            topics.extend([Self::Lists { is_filtered }, Self::Copies { is_filtered }]);
        }
        topics.extend((0..4).map(Self::Games));
        topics.extend((0..specimen.boards.len()).map(Self::Lookups));
        topics.extend((0..=specimen.nodes / NODES_A_TOPIC).map(Self::Nodes));
        topics
    }
}

#[derive(Default)]
pub struct Answers {
    /// For each answer, what was asked and a hash of what came.
    pub hashes: Vec<(&'static str, u64)>,
    /// The first damage that a read met.
    pub damage: Option<String>,
}

fn filter(is_filtered: bool) -> Filter {
    if is_filtered {
        Filter::new().player("a").since("1853".parse().unwrap()).main_line(true)
    } else {
        Filter::new()
    }
}

impl Answers {
    pub fn of(store: &Store, specimen: &Specimen, topics: &[Topic]) -> Self {
        let mut answers = Self::default();
        let info = store.info();
        answers.note("info", Ok([info.games, info.nodes, info.next_game.0, info.next_node.0]));
        topics.iter().for_each(|&topic| answers.read(store, specimen, topic));
        answers
    }

    fn read(&mut self, store: &Store, specimen: &Specimen, topic: Topic) {
        let start = Position::new(specimen.boards[0].size());
        match topic {
            Topic::Nodes(run) => {
                for id in (run * NODES_A_TOPIC..(run + 1) * NODES_A_TOPIC).map(NodeId) {
                    self.hash("board", store.board(id));
                    self.hash("packed", store.packed(id));
                    self.hash("data", store.data(id));
                    let node = store.node(id);
                    self.hash(
                        "node",
                        node.map(|node| (node.move_number, node.parent, node.children, node.properties)),
                    );
                }
            }
            Topic::Games(first) => {
                for id in (first..=store.info().next_game.0.min(100)).step_by(4).map(GameId) {
                    self.hash("game", store.game(id).map(|game| okonomi::sgf::to_string(&game)));
                    self.note("comments", store.comments(id));
                    self.hash("edits", store.edited_properties(id));
                }
            }
            Topic::Lists { is_filtered } => {
                let filter = filter(is_filtered);
                self.list("games", store.games(&filter));
                self.list("strongest", store.sorted_games(&filter, Sort::Strongest).take(5));
                self.note("players", store.players("", &filter));
                self.list("comments found", store.find_comments(&CommentSearch::new().filter(filter)));
                (0..6).for_each(|id| self.note("comment", store.comment(CommentId(id))));
                self.note("aliases", store.aliases());
            }
            Topic::Copies { is_filtered } => {
                self.note("duplicates", store.duplicates(&filter(is_filtered)));
                self.note("copies", store.copies(&filter(is_filtered)));
            }
            Topic::Samples => self.sample(store, specimen),
            Topic::Lookups(board) => self.look_up(store, &specimen.boards[board], &filter(true)),
            Topic::Values => {
                let mut values: Vec<_> = store.explored().collect();
                values.sort_by_cached_key(|value| format!("{value:?}"));
                self.list("values", values.into_iter());
                self.note("value_count", store.value_count());
            }
            Topic::Searches(board) => {
                self.search(store, PatternQuery::new().size(specimen.boards[board].size()).threads(1));
            }
            Topic::Tree => {
                self.note("tree", store.tree(&start, &TreeQuery::new().max_nodes(4)));
                self.note(
                    "book",
                    store.lookup_position(&start, &Query::new()).and_then(|found| found.summary()),
                );
                self.note("find_many", store.find_many(&specimen.boards));
            }
        }
    }

    fn sample(&mut self, store: &Store, specimen: &Specimen) {
        let mut samples = [Sample::default(); 8];
        let sampled = store
            .sampler(&Filter::new(), 1)
            .and_then(|sampler| sampler.random_symmetry(true).fill(&mut samples));
        self.note("samples", sampled.map(|()| samples));

        let mut batch = Batch::default();
        let filled =
            store.sampler(&Filter::new().size(specimen.boards[4].size()).last(9), 1).and_then(|sampler| {
                sampler
                    .history(4)
                    .liberties(true)
                    .legal_moves(true)
                    .data(true)
                    .epoch(0)
                    .fill_batch(&mut batch, 8)
            });
        self.note("batch", filled.map(|_| batch));
    }

    fn look_up(&mut self, store: &Store, board: &Board, filter: &Filter) {
        self.note("find", store.find(board));
        self.note("get", store.get(&Position { board: *board, to_play: Color::Black }));
        let broken_down =
            Query::new().filter(filter.clone()).swap_colors(true).sort(Sort::Newest).by_year(true);
        for query in [Query::new(), Query::new().match_ko(true), broken_down] {
            let Some(matches) = self.unless_failed("lookup", store.lookup(board, &query)) else { continue };
            self.note("summary", matches.summary());
            self.list("hits", matches.hits());
            self.list("comments on a board", matches.comments());
        }
    }

    fn search(&mut self, store: &Store, query: PatternQuery) {
        let narrow = query.clone().swap_colors(true).max_move(9).next(Color::White).by_year(true).portable();
        for (pattern, query) in [("| X O\n| . x", query), ("| X .\n| * .\n+----", narrow)] {
            let pattern: Pattern = pattern.parse().unwrap();
            let Some(matches) = self.unless_failed("search", store.search(&pattern, &query)) else {
                continue;
            };
            self.note("pattern summary", matches.summary());
            self.list("pattern hits", matches.hits().take(50));
            self.list("pattern comments", matches.comments().take(50));
        }
    }

    fn unless_failed<T>(&mut self, asked: &'static str, answer: Result<T>) -> Option<T> {
        if let Err(error) = &answer {
            if matches!(error, Error::Storage(_)) {
                self.damage.get_or_insert_with(|| format!("{asked} met: {error}"));
            }
            self.hashes.push((asked, error.to_string().len() as u64));
        }
        answer.ok()
    }

    fn hash(&mut self, asked: &'static str, answer: Result<impl Hash>) {
        let Some(answer) = self.unless_failed(asked, answer) else { return };
        let mut hasher = DefaultHasher::new();
        answer.hash(&mut hasher);
        self.hashes.push((asked, hasher.finish()));
    }

    fn note(&mut self, asked: &'static str, answer: Result<impl Debug>) {
        self.hash(asked, answer.map(|answer| format!("{answer:?}")));
    }

    /// Goes on after an error, as a careless caller would.
    fn list<T: Debug>(&mut self, asked: &'static str, answers: impl Iterator<Item = Result<T>>) {
        answers.for_each(|answer| self.note(asked, answer));
    }
}
