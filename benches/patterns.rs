//! Pattern search on two threads, beside the plain search of the tests and beside Kombilo's times.
//!
//! It searches the SGF files that `OKONOMI_GAMES` names, or else generated games.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use common::{NaiveBoard, PlainPattern};
use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use okonomi::games::{GameEntry, Sort};
use okonomi::*;
use support::*;

#[path = "../tests/common/mod.rs"]
mod common;
#[allow(clippy::duplicate_mod, reason = "the two modules also stand alone, and each needs the random source")]
mod support;

/// The plain search is given one game in this many.
const THINNING: usize = 500;

/// A name, Kombilo's time in milliseconds on the games of docs/performance.md, the anchor, whether colours are
/// swapped, the next player, the move limit, and the rows.
type Case = (&'static str, f64, [u8; 4], bool, Option<Color>, Option<u32>, &'static str);

#[rustfmt::skip]
const CASES: [Case; 14] = [
    ("hoshi 7x7", 60.4, [0, 0, 0, 0], false, None, None,
        "....... ....... ....... ...X... ....... ....... ......."),
    ("sansan 2 7x7", 31.0, [0, 0, 0, 0], false, None, None,
        "....... ....... ..O.... ...X... ....... ....... ......."),
    ("sansan 6 9x9", 2.2, [0, 0, 0, 0], false, None, None,
        "......... ......... ..OX..... ..OX..... ...X..... .O....... ......... ......... ........."),
    ("taisha 10x10", 1.2, [0, 0, 0, 0], false, None, None,
        ".......... .......... ...XX..... ..OXO..... ..XOO..... ...X...... .......... .......... .......... .........."),
    ("approach wild 9x9", 56.3, [0, 0, 0, 0], false, None, None,
        ".......** .......** .....O.xx ...X...xx .......** .......** .......** **oo***** **oo*****"),
    ("sansan 2 7x7 swap", 48.4, [0, 0, 0, 0], true, None, None,
        "....... ....... ..O.... ...X... ....... ....... ......."),
    ("hoshi 7x7 nextW", 55.3, [0, 0, 0, 0], false, Some(Color::White), None,
        "....... ....... ....... ...X... ....... ....... ......."),
    ("sansan 2 7x7 limit20", 27.0, [0, 0, 0, 0], false, None, Some(20),
        "....... ....... ..O.... ...X... ....... ....... ......."),
    ("low chinese 19x6", 26.0, [0, 0, 0, 0], false, None, None,
        "................... ................... ..........X........ ...X............X.. ................... ..................."),
    ("two space ext 6x5", 172.0, [1, 12, 0, 0], false, None, None,
        "...... ...... .X..X. ...... ......"),
    ("ponnuki 3x3", 240.0, [1, 15, 1, 15], false, None, None,
        ".X. X.X .X."),
    ("ponnuki wild 3x3 anywhere", 518.0, [0, 16, 0, 16], false, None, None,
        "*X* X.X *X*"),
    ("table 3x3", 1526.0, [1, 15, 1, 15], false, None, None,
        "XX. ... X.X"),
    ("empty triangle 2x2 anywhere", 2621.0, [0, 17, 0, 17], false, None, None,
        "XX X."),
];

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
