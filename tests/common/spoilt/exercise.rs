//! Every kind of read and write on a store whose files may say anything.

use std::fmt::Debug;
use std::hash::{DefaultHasher, Hash, Hasher};

use okonomi::{
    Batch, Board, Color, CommentId, CommentSearch, Edit, Error, Filter, GameEntry, GameId, NodeId, Options,
    Pattern, PatternQuery, Position, Query, Result, Sample, Skip, Sort, Store, Stride, TreeQuery, Writer,
};

use super::specimen::{FOLDER, Specimen};
use crate::simulated::{Disk, Simulated};

/// Any call may fail, but none may panic or hang. A store that `verify` passes must report no damage, and
/// must answer the same after it has been compacted at another stride. What is salvaged must be sound.
pub fn exercise(disk: Disk, specimen: &Specimen) {
    let machine = Simulated::on(disk);
    let options = || Options::new().vfs(machine.vfs()).key_bits(specimen.key_bits).threads(1);
    if okonomi::salvage(FOLDER, "saved", options()).is_ok() {
        assert_sound(&Store::open_on(machine.vfs(), "saved").unwrap());
    }
    let Ok(store) = Store::open_on(machine.vfs(), FOLDER) else {
        return assert!(Writer::open(FOLDER, options()).is_err());
    };
    let is_sound = store.verify().is_ok_and(|report| report.is_sound());
    let answers = Answers::of(&store, specimen, is_sound);
    // `verify` leaves alone what a release made of a game's text, and a compaction reads the text again.
    let is_as_read = |entry: GameEntry| store.game(entry.id).is_ok_and(|game| game.info() == entry.info);
    let has_true_facts = is_sound && store.games(&Filter::new()).flatten().all(is_as_read);

    // A section from a newer release may forbid writing.
    let Ok(writer) = Writer::open(FOLDER, options().stride(Stride::new(3).unwrap())) else { return };
    let compacted = writer.compact();
    if is_sound {
        compacted.unwrap();
        let store = store.refresh().unwrap();
        assert_sound(&store);
        let after = Answers::of(&store, specimen, true);
        let changed = answers.0.iter().zip(&after.0).find(|(before, after)| before != after);
        let changed = changed.filter(|_| has_true_facts);
        assert_eq!(changed, None, "compaction changed an answer");
    }

    // The spoilt store again, as the source of a merge and as one that is added to.
    drop(writer);
    let copied = Writer::open("copy", options()).and_then(|copy| {
        copy.merge(&store, &Filter::new(), Skip::SameMoves)?;
        copy.commit()
    });
    let changed = Writer::open(FOLDER, options()).and_then(|writer| change(&writer, specimen));
    for result in [copied, changed] {
        assert!(!(is_sound && matches!(result, Err(Error::Storage(_)))), "{result:?}");
    }
}

#[track_caller]
fn assert_sound(store: &Store) {
    let report = store.verify().unwrap();
    assert!(report.is_sound(), "{report:?}");
}

fn change(writer: &Writer, specimen: &Specimen) -> Result<()> {
    let text: String = specimen.games.iter().map(okonomi::sgf::to_string).collect();
    writer.comment_on_node(NodeId(5), "Later.", "")?;
    writer.update(&Position { board: specimen.boards[1], to_play: Color::Black }, |_| Some([1]))?;
    writer.retain(|explored| explored.context.is_empty())?;
    writer.remove(GameId(7))?;
    let import = okonomi::Import::new().reader("a.sgf", text.as_bytes());
    writer.edit(&[GameId(6), GameId(10)], &Edit::new().set("RE", "0").unset("PB"))?;
    writer.edit_comment(CommentId(1), "Changed.", None)?;
    writer.delete_comment(CommentId(2))?;
    writer.alias("Dol", &["Ada Stone"])?;
    writer.dedupe(&Filter::new())?;
    writer.import_with(import.skip(Skip::SameMoves).replace(true))?;
    writer.commit()
}

/// For each answer, what was asked and a hash of what came. The flag says whether damage is a finding.
struct Answers(Vec<(&'static str, u64)>, bool);

impl Answers {
    fn of(store: &Store, specimen: &Specimen, is_sound: bool) -> Self {
        let (mut answers, info) = (Self(Vec::new(), is_sound), store.info());
        answers.note("info", Ok([info.games, info.nodes, info.next_game.0, info.next_node.0]));
        for id in (0..=info.next_node.0.min(2000)).map(NodeId) {
            answers.hash("board", store.board(id));
            answers.hash("packed", store.packed(id));
            answers.hash("data", store.data(id));
            let node = store.node(id);
            answers.hash(
                "node",
                node.map(|node| (node.move_number, node.parent, node.children, node.properties)),
            );
        }
        for id in (0..=info.next_game.0.min(100)).map(GameId) {
            answers.hash("game", store.game(id).map(|game| okonomi::sgf::to_string(&game)));
            answers.note("comments", store.comments(id));
            answers.hash("edits", store.edited_properties(id));
        }
        (0..6).for_each(|id| answers.note("comment", store.comment(CommentId(id))));
        let filters =
            [Filter::new(), Filter::new().player("a").since("1853".parse().unwrap()).main_line(true)];
        for filter in &filters {
            answers.list("games", store.games(filter));
            answers.list("strongest", store.sorted_games(filter, Sort::Strongest).take(5));
            answers.note("players", store.players("", filter));
            answers.note("duplicates", store.duplicates(filter));
            answers.note("copies", store.copies(filter));
            answers.list("comments found", store.find_comments(&CommentSearch::new().filter(filter.clone())));
        }
        answers.note("aliases", store.aliases());
        let start = Position::new(specimen.boards[0].size());
        answers.note("tree", store.tree(&start, &TreeQuery::new().max_nodes(4)));
        let mut samples = [Sample::default(); 8];
        let sampled = store
            .sampler(&filters[0], 1)
            .and_then(|sampler| sampler.random_symmetry(true).fill(&mut samples));
        answers.note("samples", sampled.map(|()| samples));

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
        answers.note("batch", filled.map(|_| batch));
        answers.note("book", store.lookup_position(&start, &Query::new()).and_then(|found| found.summary()));

        answers.note("find_many", store.find_many(&specimen.boards));
        specimen.boards.iter().for_each(|board| answers.look_up(store, board, &filters[1]));
        let mut values: Vec<_> = store.explored().collect();
        values.sort_by_cached_key(|value| format!("{value:?}"));
        answers.list("values", values.into_iter());
        answers.note("value_count", store.value_count());
        for board in [&specimen.boards[0], &specimen.boards[4]] {
            answers.search(store, PatternQuery::new().size(board.size()).threads(1));
        }
        answers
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
            assert!(
                !(self.1 && matches!(error, Error::Storage(_))),
                "verify missed what {asked} met: {error}"
            );
            self.0.push((asked, error.to_string().len() as u64));
        }
        answer.ok()
    }

    fn hash(&mut self, asked: &'static str, answer: Result<impl Hash>) {
        let Some(answer) = self.unless_failed(asked, answer) else { return };
        let mut hasher = DefaultHasher::new();
        answer.hash(&mut hasher);
        self.0.push((asked, hasher.finish()));
    }

    fn note(&mut self, asked: &'static str, answer: Result<impl Debug>) {
        self.hash(asked, answer.map(|answer| format!("{answer:?}")));
    }

    /// Goes on after an error, as a careless caller would.
    fn list<T: Debug>(&mut self, asked: &'static str, answers: impl Iterator<Item = Result<T>>) {
        answers.for_each(|answer| self.note(asked, answer));
    }
}
