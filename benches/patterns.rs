//! Pattern search on two threads, beside the plain search of the tests and beside Kombilo's times.
//!
//! It searches the SGF files that `OKONOMI_GAMES` names, or else generated games.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use common::{NaiveBoard, PlainPattern};
use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use okonomi::games::{GameEntry, Sort};
use okonomi::*;
use patterns_asked::CASES;
use support::*;

#[path = "../tests/common/mod.rs"]
mod common;
mod patterns_asked;
#[allow(clippy::duplicate_mod, reason = "the two modules also stand alone, and each needs the random source")]
mod support;

/// The plain search is given one game in this many.
const THINNING: usize = 500;

fn patterns(c: &mut Criterion) {
    let scratch = tempfile::tempdir().unwrap();
    let store = LazyCell::new(|| {
        import(&games_folder(scratch.path(), USUAL_GAMES), &scratch.path().join("store"), 1)
    });
    let thinned = LazyCell::new(|| {
        let entries = store.games(&Filter::new(), Sort::Id).step_by(THINNING).map(Result::unwrap);
        let replay = |entry: GameEntry| {
            let boards =
                (0..entry.nodes).map(|node| store.board(NodeId(entry.root.0 + u64::from(node))).unwrap());
            (
                entry.id,
                store.game(entry.id).unwrap(),
                boards.map(|board| NaiveBoard::of(&board)).collect::<Vec<_>>(),
            )
        };
        entries.map(replay).collect::<Vec<_>>()
    });
    for (name, kombilo, [left, right, top, bottom], swap_colors, next, max_move, rows) in CASES {
        let (rows, size) = (rows.split(' ').map(String::from).collect(), Size::STANDARD);
        let plain = PlainPattern {
            rows,
            size,
            columns_at: left..=right,
            rows_at: top..=bottom,
            swap_colors,
            next,
            max_move,
        };
        let ((pattern, query), placements) = (plain.query(), plain.placements());
        let search = || store.search(&pattern, &query.clone().threads(2)).unwrap();
        let plain_hits = || {
            thinned.iter().map(|(_, game, boards)| plain.hits(&placements, game, boards).len()).sum::<usize>()
        };
        let agreed = LazyCell::new(|| {
            let ids: BTreeSet<_> = thinned.iter().map(|game| game.0).collect();
            search().hits().filter(|hit| ids.contains(&hit.as_ref().unwrap().game)).count() == plain_hits()
        });

        let mut group = c.benchmark_group(format!("{name} (Kombilo {kombilo} ms)"));
        group.sample_size(10).sampling_mode(SamplingMode::Flat);
        group.bench_function("okonomi", |b| {
            LazyCell::force(&store);
            b.iter(|| search().summary().unwrap());
        });
        group.bench_function(format!("plain, one game in {THINNING}"), |b| {
            assert!(*agreed, "the searches disagree");
            b.iter(plain_hits);
        });
    }
}

criterion_group!(benches, patterns);
criterion_main!(benches);
