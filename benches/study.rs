//! Sorting, trends, players, trees and reviews, each beside the older work that it is measured against.
//!
//! It asks about the SGF files that `OKONOMI_GAMES` names, or else about generated games.

mod support;

use std::time::Duration;

use criterion::{BatchSize, Criterion, SamplingMode, criterion_group, criterion_main};
use okonomi::{api, *};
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
    let mut time = |name: &str, change: &dyn Fn(&mut LookupRequest)| {
        let mut request = LookupRequest::default();
        change(&mut request);
        group.bench_function(name, |b| b.iter(|| api::lookup(store, &request).unwrap()));
    };
    for sort in [Sort::Newest, Sort::Oldest, Sort::Strongest] {
        time(&format!("first page, {sort}"), &|request| request.sort = Some(sort));
    }
    time("by year", &|request| request.by_year = true);
    time("by year, a player", &|request| {
        request.by_year = true;
        request.filters.player = Some(player.clone());
    });
    time("by year, a date", &|request| {
        request.by_year = true;
        request.filters.since = "1980".parse().ok();
    });
    for letters in [1, 3] {
        let mut request = PlayersRequest::default();
        request.part = Some(player.chars().take(letters).collect());
        let name = format!("players, {letters} typed");
        group.bench_function(name, |b| b.iter(|| api::players(store, &request).unwrap()));
    }
}

fn searches(c: &mut Criterion, store: &Store) {
    let mut group = c.benchmark_group("corner");
    for (name, moves) in [("4-4 point", "D16"), ("3-3 invasion", "D16 C17")] {
        let mut request = SearchRequest::default();
        request.position.moves = Some(moves.to_owned());
        request.rect = Some("A19:G13".to_owned());
        let (pattern, _) = request.resolve(store).unwrap();
        for (how, by_year) in [("summary", false), ("by year", true)] {
            let query = PatternQuery::new().by_year(by_year);
            let search = || store.search(&pattern, &query).unwrap().summary().unwrap();
            group.bench_function(format!("{name}, {how}"), |b| b.iter(search));
        }
        group.bench_function(format!("{name}, first page"), |b| {
            b.iter(|| api::search(store, &request).unwrap())
        });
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
    let entries = store.games(&Filter::new().size(Size::STANDARD)).step_by(997);
    let games: Vec<Game> = entries.map(|entry| store.game(entry.unwrap().id).unwrap()).collect();
    let mut games = Ring::new(&games);
    group.bench_function("review", |b| b.iter(|| store.review(games.one(), &ReviewQuery::new()).unwrap()));
}

fn study(c: &mut Criterion) {
    let scratch = tempfile::tempdir().unwrap();
    let games = games_folder(scratch.path(), USUAL_GAMES);
    let store = import(&games, &scratch.path().join("store"), 1);
    lookups(c, &store);
    searches(c, &store);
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
