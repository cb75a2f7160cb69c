//! Every kind of query, with the answers that a sound store gave.

use okonomi::comments::CommentSearch;
use okonomi::games::Sort;
use okonomi::go::Symmetry;
use okonomi::store::{CommentId, StorageError};
use okonomi::study::TreeQuery;
use okonomi::{Board, Error, Filter, GameId, NodeId, Position, Query, Result, Store, Winner};

use super::fixture::{contexts, numbered_position, small_size, storage};

/// Says whether a store's answer is right.
type Question = Box<dyn Fn(&Store) -> Result<bool> + Send + Sync>;

pub struct Quiz {
    sound: Store,
    questions: Vec<(String, Question)>,
}

/// How a store did.
#[derive(Debug, Default)]
pub struct Marks {
    pub right: usize,
    pub wrong: Vec<String>,
    pub refused: Vec<StorageError>,
}

/// That a game is gone, or never was, is an answer too.
fn answer<T>(result: Result<T>) -> Result<std::result::Result<T, String>> {
    match result {
        Err(error @ Error::Storage(_)) => Err(error),
        other => Ok(other.map_err(|error| error.to_string())),
    }
}

fn all<T>(items: impl Iterator<Item = Result<T>>) -> Result<Vec<T>> {
    items.collect()
}

impl Quiz {
    /// Only pattern searches.
    pub fn of_patterns(sound: &Store) -> Self {
        let mut quiz = Self { sound: sound.clone(), questions: Vec::new() };
        let pattern: okonomi::Pattern = "X O\n. *".parse().unwrap();
        let query = okonomi::PatternQuery::new().size(small_size()).threads(1);
        quiz.add("search", move |store| {
            let matches = store.search(&pattern, &query)?;
            Ok((matches.summary()?, all(matches.hits().take(10))?, all(matches.comments())?))
        });
        quiz
    }

    pub fn new(sound: &Store) -> Self {
        let mut quiz = Self::of_patterns(sound);
        let info = sound.info();
        quiz.add("info", |store| {
            Ok(store.info()).map(|info| (info.games, info.records, info.nodes, info.next_node))
        });
        let mut boards = vec![Board::new(small_size()), numbered_position(77).board];
        for id in (0..=info.next_node.0).map(NodeId) {
            quiz.add(format!("board {id}"), move |store| store.board(id));
            if id.0 % 10 == 2 || sound.data(id).is_ok_and(|data| !data.is_empty()) {
                quiz.add(format!("data {id}"), move |store| Ok(store.data(id)?.to_vec()));
                quiz.add(format!("packed {id}"), move |store| Ok(store.packed(id)?.into_owned()));
                quiz.add(format!("node {id}"), move |store| store.node(id));
            }
            if let Some(board) = sound.board(id).ok().filter(|_| id.0 % 4 == 2) {
                quiz.add(format!("find {id}"), move |store| store.find(&board));
                boards.extend((id.0 % 120 == 2).then(|| board.turned(Symmetry::ALL[1])));
            }
        }
        for id in (0..=info.next_game.0).map(GameId) {
            quiz.add(format!("game {id}"), move |store| store.game(id));
            quiz.add(format!("entry {id}"), move |store| store.entry(id));
            quiz.add(format!("comments {id}"), move |store| store.comments(id));
            quiz.add(format!("edits {id}"), move |store| store.edited_properties(id));
        }
        for id in (0..8).map(CommentId) {
            quiz.add(format!("comment {id}"), move |store| store.comment(id));
        }
        quiz.add_lookups(&boards);
        quiz.add("find_many", move |store| store.find_many(&boards));
        quiz.add_scans();
        quiz.add_values();
        quiz
    }

    fn add_lookups(&mut self, boards: &[Board]) {
        let filtered = Query::new().filter(Filter::new().player("ada").main_line(true));
        let broken_down = Query::new().swap_colors(true).sort(Sort::Strongest).by_year(true);
        let queries = [Query::new(), filtered, Query::new().symmetry(false).match_ko(true), broken_down];
        for (number, &board) in boards.iter().enumerate() {
            for query in if number < 1 { &queries[..] } else { &queries[..1] } {
                let [a, b, c] = [(); 3].map(|()| query.clone());
                self.add(format!("summary {number}"), move |store| store.lookup(&board, &a)?.summary());
                self.add(format!("hits {number}"), move |store| all(store.lookup(&board, &b)?.hits()));
                self.add(format!("said {number}"), move |store| all(store.lookup(&board, &c)?.comments()));
            }
        }
    }

    fn add_scans(&mut self) {
        self.add("aliases", Store::aliases);
        self.add("book", |store| {
            store.lookup_position(&Position::new(small_size()), &Query::new())?.summary()
        });
        self.add("last", |store| store.count_games(&Filter::new().last(40).winner(Winner::Black)));
        self.add("batch", |store| {
            let sampler = store.sampler(&Filter::new().player("engine"), 1)?.history(3).data(true);
            let mut batch = okonomi::Batch::default();
            sampler.epoch(0).fill_batch(&mut batch, 24).map(|_| batch)
        });
        self.add("players", |store| store.players("", &Filter::new().property("RE", "+")));
        self.add("newest", |store| all(store.games(&Filter::new().player("jeju"), Sort::Newest)));
        self.add("tree", |store| store.tree(&Position::new(small_size()), &TreeQuery::new().max_nodes(4)));
        for filter in [Filter::new(), Filter::new().winner(Winner::Black).event("cup")] {
            let [a, b, c] = [(); 3].map(|()| filter.clone());
            let search = CommentSearch::new().filter(filter.clone());
            self.add("find_comments", move |store| all(store.find_comments(&search)));
            self.add("copies", move |store| store.copies(&c));
            self.add("games", move |store| all(store.games(&a, Sort::Id)));
            self.add("duplicates", move |store| store.duplicates(&b));
            self.add("samples", move |store| {
                let mut samples = vec![okonomi::Sample::default(); 20];
                store.sampler(&filter, 1)?.fill(&mut samples).map(|()| samples)
            });
        }
    }

    fn add_values(&mut self) {
        for number in 0..11 {
            let position = numbered_position(number);
            self.add(format!("get {number}"), move |store| Ok(store.get(&position)?.map(|v| v.into_owned())));
        }
        for (context, number) in contexts().into_iter().flat_map(|context| [(context, 1), (context, 3)]) {
            let position = numbered_position(number);
            self.add("get_in", move |store| Ok(store.get_in(&position, &context)?.map(|it| it.into_owned())));
        }
        self.add("value_count", Store::explored_count);
        self.add("explored_count", Store::explored_count);
    }

    fn add<T: PartialEq + Send + Sync + 'static>(
        &mut self,
        name: impl Into<String>,
        ask: impl Fn(&Store) -> Result<T> + Send + Sync + 'static,
    ) {
        let expected = answer(ask(&self.sound)).unwrap();
        self.questions.push((name.into(), Box::new(move |store| Ok(answer(ask(store))? == expected))));
    }

    pub fn len(&self) -> usize {
        self.questions.len()
    }

    pub fn mark(&self, store: &Store) -> Marks {
        let mut marks = Marks::default();
        for (name, question) in &self.questions {
            match question(store) {
                Ok(true) => marks.right += 1,
                Ok(false) => marks.wrong.push(name.clone()),
                Err(error) => marks.refused.push(storage(error)),
            }
        }
        marks
    }
}
