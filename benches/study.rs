//! Sorting, trends, players, trees, reviews, reports, orders and similar games, each beside the older work that it is measured against.
//!
//! It asks about the SGF files that `OKONOMI_GAMES` names, or else about generated games.

mod support;

use std::time::Duration;

use criterion::{BatchSize, Criterion, SamplingMode, criterion_group, criterion_main};
use okonomi::api::{self, Page};
use okonomi::games::Sort;
use okonomi::go::Area;
use okonomi::study::{ReportQuery, ReviewQuery, TreeQuery};
use okonomi::*;
use support::*;

/// The name of the player with the most games.
fn busiest_player(store: &Store) -> String {
    store.players("", &Filter::new()).unwrap().remove(0).name
}

fn lookups(c: &mut Criterion, store: &Store) {
    let mut group = c.benchmark_group("empty board");
    let player = busiest_player(store);
    // What the others are measured against: the counts alone, under a filter.
    for (name, filter) in [
        ("summary, a player", Filter::new().player(&player)),
        ("summary, a date", Filter::new().since("1980".parse().unwrap())),
    ] {
        let query = Query::new().filter(filter);
        group.bench_function(name, |b| {
            b.iter(|| store.lookup(&Board::default(), &query).unwrap().summary().unwrap())
        });
    }
    let mut time = |name: &str, query: Query| {
        let ask = || api::lookup(store, &Board::default(), &query, Page::default(), None).unwrap();
        group.bench_function(name, |b| b.iter(ask));
    };
    for sort in [Sort::Newest, Sort::Oldest, Sort::Strongest] {
        time(&format!("first page, {sort}"), Query::new().sort(sort));
    }
    let by_year = || Query::new().by_year(true);
    time("by year", by_year());
    time("by year, a player", by_year().filter(Filter::new().player(&player)));
    time("by year, a date", by_year().filter(Filter::new().since("1980".parse().unwrap())));
    for letters in [1, 3] {
        let part: String = player.chars().take(letters).collect();
        let name = format!("players, {letters} typed");
        group.bench_function(name, |b| b.iter(|| api::players(store, &part, &Filter::new()).unwrap()));
    }
}

fn searches(c: &mut Criterion, store: &Store) {
    let mut group = c.benchmark_group("corner");
    for (name, moves) in [("4-4 point", "D16"), ("3-3 invasion", "D16 C17")] {
        let board = api::play_moves(Position::default(), moves).unwrap().board;
        let pattern =
            okonomi::study::pattern_in(&board, Area::parse("A19:G13", Size::STANDARD).unwrap()).unwrap();
        for (how, by_year) in [("summary", false), ("by year", true)] {
            let query = PatternQuery::new().by_year(by_year);
            let search = || store.search(&pattern, &query).unwrap().summary().unwrap();
            group.bench_function(format!("{name}, {how}"), |b| b.iter(search));
        }
        group.bench_function(format!("{name}, first page"), |b| {
            b.iter(|| api::search(store, &pattern, &PatternQuery::new(), Page::default(), None).unwrap())
        });
    }
}

fn orders(c: &mut Criterion, store: &Store) {
    let mut group = c.benchmark_group("order");
    for (name, moves, rect, is_anywhere) in [
        ("star point", "D16", "A19:G13", false),
        ("3-3 invasion", "D16 C17", "A19:G13", false),
        ("six moves of it", "D16 C17 D17 C16 D15 B14", "A19:J11", false),
        ("crosscut", "B:J11 W:K11 B:K10 W:J10", "H12:L9", true),
    ] {
        let board = api::play_moves(Position::default(), moves).unwrap().board;
        let area = Area::parse(rect, Size::STANDARD).unwrap();
        let pattern = okonomi::study::pattern_in(&board, area).unwrap();
        let plain = PatternQuery::new().swap_colors(is_anywhere).origin(area.top_left());
        let in_order = plain.clone().in_order(api::read_moves(Position::default(), moves).unwrap());
        for (how, query) in [("any order", &plain), ("in order", &in_order)] {
            let search = || store.search(&pattern, query).unwrap().summary().unwrap();
            group.bench_function(format!("{name}, {how}"), |b| b.iter(search));
        }
        let list = || store.search(&pattern, &plain).unwrap().orders().unwrap();
        group.bench_function(format!("{name}, all orders"), |b| b.iter(list));
    }
}

/// Games from all over the store.
fn some_games(store: &Store) -> Vec<Game> {
    let entries = store.games(&Filter::new().size(Size::STANDARD), Sort::Id).step_by(997);
    entries.map(|entry| store.game(entry.unwrap().id).unwrap()).collect()
}

fn similar_games(c: &mut Criterion, store: &Store) {
    let mut group = c.benchmark_group("similar");
    group.sample_size(20).sampling_mode(SamplingMode::Flat);
    let games = some_games(store);
    let tenth = Filter::new().last(store.info().games / 10);
    for (name, number, filter) in [
        ("move 40", 40, Filter::new()),
        ("move 150", 150, Filter::new()),
        ("move 150, a tenth of the games", 150, tenth),
    ] {
        let boards: Vec<Board> = games.iter().filter_map(|game| game.board_at_move(number)).collect();
        let mut boards = Ring::new(&boards);
        let mut nearest = || store.similar(boards.one(), &filter, 10).unwrap().map(Result::unwrap).count();
        group.bench_function(name, |b| b.iter(&mut nearest));
    }
}

fn trees_and_reviews(c: &mut Criterion, store: &Store) {
    let mut group = c.benchmark_group("study");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    let corner = Area::parse("A19:K10", Size::STANDARD).unwrap();
    for (name, query, nodes) in [
        ("opening tree", TreeQuery::new(), 5000),
        ("opening tree, a date", TreeQuery::new().filter(Filter::new().since("1980".parse().unwrap())), 5000),
        ("corner tree", TreeQuery::new().area(corner), 500),
    ] {
        let query = query.max_nodes(nodes);
        let write = || sgf::to_string(&store.tree(&Position::default(), &query).unwrap().game);
        group.bench_function(format!("{name}, {nodes} nodes"), |b| b.iter(write));
    }
    let games = some_games(store);
    let mut games = Ring::new(&games);
    group.bench_function("review", |b| b.iter(|| store.review(games.one(), &ReviewQuery::new()).unwrap()));
    for games in [100, 1000] {
        let query = ReportQuery::new(&busiest_player(store)).latest(games);
        group.bench_function(format!("report, {games} games"), |b| b.iter(|| store.report(&query).unwrap()));
    }
}

fn study(c: &mut Criterion) {
    let scratch = tempfile::tempdir().unwrap();
    let games = games_folder(scratch.path(), USUAL_GAMES);
    let store = import(&games, &scratch.path().join("store"), 1);
    lookups(c, &store);
    searches(c, &store);
    orders(c, &store);
    similar_games(c, &store);
    trees_and_reviews(c, &store);

    let mut group = c.benchmark_group("import");
    group.sample_size(10).sampling_mode(SamplingMode::Flat).measurement_time(Duration::from_secs(30));
    for stride in [1, 16] {
        let new_folder = || tempfile::tempdir_in(scratch.path()).unwrap();
        let run = |folder: &mut tempfile::TempDir| drop(import(&games, folder.path(), stride));
        group.bench_function(format!("stride {stride}"), |b| {
            b.iter_batched_ref(new_folder, run, BatchSize::PerIteration)
        });
    }
}

criterion_group!(benches, study);
criterion_main!(benches);
