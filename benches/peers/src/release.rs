//! This tree beside the last release, each with its own store of the same games and its default settings.
//!
//! It takes the SGF files that `OKONOMI_GAMES` names, or else generates games. The two take turns within every
//! sample, so that what slows the machine slows both. Criterion reports this tree's time, and a line after it gives
//! the median ratio to the release's.

#[path = "../../support/mod.rs"]
mod support;

use std::cell::LazyCell;
use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode};
use okonomi::{Board, NodeId};
use support::Ring;

const QUERIES: usize = 100_000;
const PATTERNS: [(&str, &str); 3] = [
    ("search, common corner", "+-------\n| . . . . .\n| . . . . .\n| . . . . .\n| . . . X .\n| . . . . ."),
    (
        "search, rare corner",
        "+-------\n| . . . . .\n| . . . . .\n| . . O X .\n| . . O X .\n| . . . X .\n| . O . . .",
    ),
    ("search, anywhere", ". X .\nX . X\n. X ."),
];

/// Some work, to be done a number of times.
type Work<'a> = Box<dyn FnMut(u64) -> Duration + 'a>;

fn repeat<'a, R>(mut work: impl FnMut() -> R + 'a) -> Work<'a> {
    Box::new(move |times| {
        let start = Instant::now();
        (0..times).for_each(|_| drop(black_box(work())));
        start.elapsed()
    })
}

/// The same code for either crate.
macro_rules! side {
    ($name:ident, $okonomi:ident) => {
        mod $name {
            use $okonomi::{Board, Filter, Options, PatternQuery, Query, Store, Writer};

            use super::*;

            pub fn store(games: &Path, folder: &Path) -> Store {
                let writer = Writer::open(folder, Options::new()).unwrap();
                writer.import(games).unwrap();
                writer.commit().unwrap();
                Store::open(folder).unwrap()
            }

            pub fn import(games: &Path) -> Work<'_> {
                let once = move |_| {
                    let folder = tempfile::tempdir().unwrap();
                    let start = Instant::now();
                    store(games, folder.path());
                    start.elapsed()
                };
                Box::new(move |times| (0..times).map(once).sum())
            }

            pub fn ask<'a>(store: &'a Store, question: Question, boards: &[okonomi::Board]) -> Work<'a> {
                let convert = |board: &okonomi::Board| {
                    Board::unpack(board.size().to_string().parse().unwrap(), board.packed()).unwrap()
                };
                let boards: &[Board] = Vec::leak(boards.iter().map(convert).collect());
                let mut ring = Ring::new(boards);
                let lookup = move |board: &Board, query: &Query| {
                    store.lookup(board, query).unwrap().summary().unwrap()
                };
                let query = match question {
                    Question::LookupSince => {
                        Query::new().filter(Filter::new().since("1980".parse().unwrap()))
                    }
                    Question::LookupPlayer => Query::new().filter(Filter::new().player("cho")),
                    _ => Query::new(),
                };
                let mut work = match question {
                    Question::Find => repeat(move || store.find(ring.one()).unwrap()),
                    _ => repeat(move || lookup(ring.one(), &query)),
                };
                // One pass maps the pages.
                work(boards.len() as u64);
                work
            }

            pub fn search<'a>(store: &'a Store, diagram: &str) -> Work<'a> {
                let pattern = diagram.parse().unwrap();
                repeat(move || store.search(&pattern, &PatternQuery::new()).unwrap().summary().unwrap())
            }
        }
    };
}

side!(ours, okonomi);
side!(theirs, last);

/// Makes the boards that a question is about.
type Boards<'a> = &'a dyn Fn() -> Vec<Board>;

#[derive(Clone, Copy)]
enum Question {
    Find,
    Lookup,
    LookupSince,
    LookupPlayer,
}

/// `make` gives our work and the release's, and runs only if the benchmark does.
fn compare<'a>(criterion: &mut Criterion, name: &str, make: impl FnOnce() -> [Work<'a>; 2]) {
    let mut works = LazyCell::new(make);
    let mut ratios = Vec::new();
    let mut group = criterion.benchmark_group("release");
    group.sampling_mode(SamplingMode::Flat).bench_function(name, |bencher| {
        let [ours, theirs] = &mut *works;
        bencher.iter_custom(|times| {
            let before = (ratios.len() % 2 == 0).then(|| theirs(times));
            let our_time = ours(times);
            ratios.push(our_time.div_duration_f64(before.unwrap_or_else(|| theirs(times))));
            our_time
        });
    });
    ratios.sort_by(f64::total_cmp);
    if let Some(median) = ratios.get(ratios.len() / 2) {
        println!("{name}: {median:.2} times as long as the release\n");
    }
}

/// A collection of games of 60 moves, the first `shared` of which are the same in all.
fn write_openings(path: &Path, games: usize, shared: usize) {
    let points = okonomi::Size::STANDARD.points().filter(|point| (point.x() + point.y()) % 2 == 0);
    let mut points: Vec<_> = points.collect();
    let mut rng = support::Rng::new(1);
    let mut text = String::new();
    for game in 0..games {
        text += &format!("(;PB[p{game}]");
        for number in 0..60 {
            if number >= shared {
                let other = number + rng.below(points.len() - number);
                points.swap(number, other);
            }
            text += &format!(";{}[{}]", ["B", "W"][number % 2], points[number]);
        }
        text += ")\n";
    }
    std::fs::write(path, text).unwrap();
}

/// Here both sides are this tree, since the release takes the square of the time.
fn shared_openings(criterion: &mut Criterion, scratch: &Path) {
    let mut group = criterion.benchmark_group("import of 60 moves");
    group.sampling_mode(SamplingMode::Flat).sample_size(10);
    for (games, shared) in [(20_000, 0), (20_000, 40), (200_000, 0), (200_000, 40)] {
        let path = scratch.join("openings.sgf");
        let mut work = LazyCell::new(|| {
            write_openings(&path, games, shared);
            ours::import(&path)
        });
        group.bench_function(format!("{games} games that share {shared}"), |bencher| {
            bencher.iter_custom(&mut *work)
        });
    }
}

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let criterion = Criterion::default().warm_up_time(Duration::from_millis(500)).sample_size(20);
    let mut criterion = criterion.measurement_time(Duration::from_secs(2)).configure_from_args();
    let games = LazyCell::new(|| support::games_folder(scratch.path(), support::USUAL_GAMES));
    compare(&mut criterion, "import", || [ours::import(&games), theirs::import(&games)]);
    shared_openings(&mut criterion, scratch.path());

    let our_store = LazyCell::new(|| ours::store(&games, &scratch.path().join("ours")));
    let their_store = LazyCell::new(|| theirs::store(&games, &scratch.path().join("theirs")));
    let stored = || support::stored_boards(&our_store, QUERIES, 1);
    let absent = || support::absent_boards(&our_store, QUERIES, 2);
    let openings = || {
        let games = our_store.games(&okonomi::Filter::new()).step_by(97).map(Result::unwrap);
        let early = |game: okonomi::games::GameEntry| NodeId(game.end.0.min(game.root.0 + game.id.0 % 8));
        games.map(|game| our_store.board(early(game)).unwrap()).collect()
    };
    let questions: [(&str, Question, Boards<'_>); 6] = [
        ("find, hit", Question::Find, &stored),
        ("find, miss", Question::Find, &absent),
        ("lookup", Question::Lookup, &stored),
        ("lookup, opening", Question::Lookup, &openings),
        ("lookup, opening since 1980", Question::LookupSince, &openings),
        ("lookup, opening of a player", Question::LookupPlayer, &openings),
    ];
    for (name, question, boards) in questions {
        compare(&mut criterion, name, || {
            let boards = boards();
            [ours::ask(&our_store, question, &boards), theirs::ask(&their_store, question, &boards)]
        });
    }
    for (name, diagram) in PATTERNS {
        compare(&mut criterion, name, || {
            [ours::search(&our_store, diagram), theirs::search(&their_store, diagram)]
        });
    }
}
