//! Searches, studies and finds, on games without variations and on the same with reviews among them.
//!
//! `benches/beside-release` builds this file against an earlier release too, so it uses only what both have.
//! It asks about the SGF files that `OKONOMI_GAMES` names, and keeps its stores in `OKONOMI_STORES`.

mod patterns_asked;

use std::hint::black_box;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use okonomi::*;
use okonomi::{go::*, study::*};
use patterns_asked::CASES;
use rng::Rng;

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/common/rng.rs"]
mod rng;

const REVIEWS: usize = 10_000;

static PLAIN: LazyLock<Store> = LazyLock::new(|| store("plain", stride_16(), 0));
static MIXED: LazyLock<Store> = LazyLock::new(|| store("mixed", stride_16(), REVIEWS));
static SMALL: LazyLock<Store> = LazyLock::new(|| store("small", Options::new().small(), REVIEWS));

fn stride_16() -> Options {
    Options::new().stride("16".parse().unwrap())
}

fn store(name: &str, options: Options, reviews: usize) -> Store {
    let variable = |name| PathBuf::from(std::env::var_os(name).expect("benches/beside-release runs this"));
    let path = variable("OKONOMI_STORES").join(name);
    if !path.exists() {
        let writer = Writer::open(&path, options).unwrap();
        writer.import(variable("OKONOMI_GAMES")).unwrap();
        let store = writer.snapshot().unwrap();
        let games = (0..store.info().next_game.0).step_by(6).map(|id| store.game(GameId(id)).unwrap());
        let rng = &mut Rng::new(1);
        for game in games.filter(|game| game.size() == Size::STANDARD && game.node_count() > 60).take(reviews)
        {
            writer.add(&review_of(&game, rng)).unwrap();
        }
        writer.compact().unwrap();
    }
    let store = Store::open(path).unwrap();
    store.warm().unwrap();
    store
}

/// A game's moves with the colours exchanged. One in eleven gets a variation of up to twelve moves nearby.
fn review_of(game: &Game, rng: &mut Rng) -> Game {
    let mut review = Game::new(game.size());
    let mut line = vec![(NodeIndex::ROOT, None)];
    for Move { color, point } in game.main_line().filter_map(|node| node.played()) {
        let node = review.add_move(line[line.len() - 1].0, Move { color: color.opponent(), point }).unwrap();
        line.push((node, point.zip(Some(color))));
    }
    for (mut node, last) in line {
        let Some((centre, mut color)) = last.filter(|_| rng.one_in(11)) else { continue };
        let mut board = review.node(node).unwrap().board();
        for _ in 0..rng.between(1, 12) {
            let is_near =
                |point: &Point| point.x().abs_diff(centre.x()).max(point.y().abs_diff(centre.y())) <= 3;
            let free: Vec<_> =
                board.size().points().filter(is_near).filter(|&point| board.stone(point).is_none()).collect();
            if !free.is_empty() {
                let point = rng.pick(&free);
                board.set_stone(point, Some(color)).unwrap();
                node = review.add_move(node, Move::new(color, point)).unwrap();
                color = color.opponent();
            }
        }
        review.add_property(node, "C", "Another way.").unwrap();
    }
    review
}

fn position(moves: &str) -> Position {
    api::play_moves(Position::default(), moves).unwrap()
}

fn searches_and_studies(c: &mut Criterion) {
    let area = |rect| Area::parse(rect, Size::STANDARD).unwrap();
    let crosscut = position("B:J11 W:K11 B:K10 W:J10");
    let in_centre = TreeQuery::new().area(area("H12:L9")).swap_colors(true);
    let in_corner = TreeQuery::new().area(area("A19:J11")).swap_colors(true).depth(12).min_games(2);
    for (games, store) in [("plain", &PLAIN), ("mixed", &MIXED)] {
        let mut group = c.benchmark_group(games);
        group.sample_size(10).sampling_mode(SamplingMode::Flat);
        let mut time = |name: &str, work: &dyn Fn(&Store)| {
            group.bench_function(name, |b| {
                let store = &**store;
                b.iter(|| work(store));
            });
        };
        for (name, _, [left, right, top, bottom], swap_colors, next, max_move, rows) in CASES {
            let pattern = rows.replace(' ', "\n").parse().unwrap();
            let mut query = PatternQuery::new().anchor(left..=right, top..=bottom).swap_colors(swap_colors);
            query = next.into_iter().fold(query, PatternQuery::next);
            query = max_move.into_iter().fold(query, PatternQuery::max_move);
            time(name, &|store| drop(store.search(&pattern, &query).unwrap().summary().unwrap()));
        }
        let pattern =
            Pattern::from_board(&crosscut.board, area("H12:L9").top_left(), area("H12:L9").bottom_right());
        let query = PatternQuery::new().swap_colors(true);
        time("crosscut", &|store| {
            drop(store.search(pattern.as_ref().unwrap(), &query).unwrap().summary().unwrap())
        });
        time("five reviews", &|store| {
            for game in
                (1..=5).map(|number| store.game(GameId(number * store.info().next_game.0 / 8)).unwrap())
            {
                store.review(&game, &ReviewQuery::new()).unwrap();
            }
        });
        time("corner tree", &|store| drop(store.tree(&position("D16 C17"), &in_corner).unwrap()));
        for nodes in [500, 10_000] {
            let query = in_centre.clone().max_nodes(nodes);
            time(&format!("crosscut tree {nodes}"), &|store| drop(store.tree(&crosscut, &query).unwrap()));
        }
    }
}

/// Stored boards, each turned at random. For a miss it gets more stones, until no game has it.
fn boards(is_miss: bool) -> Vec<Board> {
    let rng = &mut Rng::new(2);
    let draw = |_| {
        let board = SMALL.board(NodeId(rng.next_u64() % SMALL.info().next_node.0)).unwrap();
        let mut board = board.turned(rng.pick(board.size().symmetries()));
        while is_miss && SMALL.find(&board).unwrap().is_some() {
            let point = board.size().points().nth(rng.below(board.size().area())).unwrap();
            board.set_stone(point, Some(rng.pick(&[Color::Black, Color::White]))).unwrap();
        }
        board
    };
    (0..1_000_000).map(draw).collect()
}

fn finds(c: &mut Criterion) {
    let find = |board: &Board| black_box(SMALL.find(board).unwrap());
    for (name, is_miss) in [("small/hit", false), ("small/miss", true)] {
        let boards = LazyLock::new(|| boards(is_miss));
        let mut next = (0..1_000_000).cycle();
        c.bench_function(name, |b| {
            let boards = &*boards;
            b.iter(|| find(&boards[next.next().unwrap()]));
        });
    }
    let boards = LazyLock::new(|| boards(false));
    c.bench_function("small/99th percentile", |b| {
        b.iter_custom(|iterations| {
            let timed = |board| {
                let start = Instant::now();
                find(board);
                start.elapsed()
            };
            let mut times: Vec<Duration> = boards.iter().map(timed).collect();
            *times.select_nth_unstable(boards.len() / 100 * 99).1 * iterations as u32
        });
    });
}

criterion_group!(benches, searches_and_studies, finds);
criterion_main!(benches);
