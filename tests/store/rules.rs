//! The rules of replay, the packing and the keys, all of which are part of the file format.

use okonomi::{Board, Import, Options, Size, Stride};

use super::scratch::{Scratch, game};
use crate::common::{Rng, Shape, naive_boards, random_game};

/// White's stone at `bb` can be taken at `cb`, in a ko.
const KO: &str = ";SZ[4:3]AB[ba][ab][bc]AW[ca][bb][db][cc]";

/// The main line must end in this board, with `/` between its rows, whether that is stored or replayed.
/// Gives the warnings of the import.
#[track_caller]
fn ends_in(nodes: &str, rows: &str) -> Vec<String> {
    let expected: Board = rows.replace('/', "\n").parse().unwrap();
    let warnings = [Stride::ONE, Stride::MAX].map(|stride| {
        let (scratch, text) = (Scratch::new(Options::new().stride(stride)), format!("({nodes})"));
        let report = scratch.writer.import_with(Import::new().reader("a.sgf", text.as_bytes())).unwrap();
        let store = scratch.commit();
        assert_eq!(store.board(store.entry(okonomi::GameId(0)).unwrap().end).unwrap(), expected, "{nodes}");
        report.problems.into_iter().map(|problem| problem.cause).collect::<Vec<_>>()
    });
    warnings[0].clone()
}

#[track_caller]
fn assert_one_warning(warnings: &[String], word: &str) {
    assert!(matches!(warnings, [only] if only.contains(word)), "{warnings:?}");
}

#[test]
fn a_lone_stone_that_takes_one_and_has_no_other_liberty_leaves_a_ko_mark() {
    assert!(ends_in(&format!("{KO};B[cb]"), ".XO./XKXO/.XO.").is_empty());
    ends_in(";SZ[3]AB[ab]AW[aa][ca][bb];B[ba]", "KXO/XO./...");
}

#[test]
fn other_captures_leave_no_ko_mark() {
    // A second liberty, a capturer that is not alone, and two stones taken.
    ends_in(";SZ[3]AB[ab]AW[aa][bb];B[ba]", ".X./XO./...");
    ends_in(";SZ[4:2]AB[ab][ca]AW[aa][bb][cb][da];B[ba]", ".XXO/XOO.");
    ends_in(";SZ[5:1]AW[aa][ba][da];B[ca]", "..XO.");
}

#[test]
fn a_move_a_pass_or_setup_clears_the_ko_mark_and_a_bare_node_does_not() {
    ends_in(&format!("{KO};B[cb];W[da]"), ".XOO/X.XO/.XO.");
    ends_in(&format!("{KO};B[cb];W[]"), ".XO./X.XO/.XO.");
    ends_in(&format!("{KO};B[cb];AE[aa]"), ".XO./X.XO/.XO.");
    ends_in(&format!("{KO};B[cb];C[A ko.]"), ".XO./XKXO/.XO.");
}

#[test]
fn a_ko_retaken_at_once_stands() {
    assert_one_warning(&ends_in(&format!("{KO};B[cb];W[bb]"), ".XO./XOKO/.XO."), "ko");
}

#[test]
fn suicide_removes_the_stones() {
    assert_one_warning(&ends_in(";SZ[3]AW[ba][ab];B[aa]", ".O./O../..."), "suicide");
    assert_one_warning(&ends_in(";SZ[3]AB[ba]AW[ca][ab][bb];B[aa]", "..O/OO./..."), "suicide");
}

#[test]
fn a_move_on_an_occupied_point_replaces_the_stone_and_can_capture() {
    assert_one_warning(&ends_in(";SZ[3];B[bb];W[bb]", ".../.O./..."), "occupied");
    assert_one_warning(&ends_in(";SZ[3]AB[ab]AW[aa][ba];B[ba]", ".X./X../..."), "occupied");
}

#[test]
fn setup_captures_nothing_and_comes_before_the_move() {
    ends_in(";SZ[3]AB[aa]AW[ba][ab]", "XO./O../...");
    ends_in(";SZ[3];AW[aa]AB[ab]B[ba]", ".X./X../...");
}

#[test]
fn a_packed_board_has_two_bits_a_point() {
    let scratch = Scratch::new(Options::new());
    for nodes in [";SZ[19]AB[aa]AW[ba][ss]", ";SZ[25]AB[da][yy]", &format!("{KO}B[cb]")] {
        scratch.writer.add(&game(nodes)).unwrap();
    }
    let store = scratch.commit();
    let packed = |node| store.packed(okonomi::NodeId(node)).unwrap();
    assert_eq!(*packed(0), *[&[0b10_01][..], &[0; 89], &[0b10]].concat());
    assert_eq!(*packed(1), *[&[0b01_00_00_00][..], &[0; 155], &[0b01]].concat());
    assert_eq!(*packed(2), [0b00_10_01_00, 0b10_01_11_01, 0b00_10_01_00]);
    assert_eq!([Size::STANDARD, Size::square(25).unwrap()].map(Size::packed_len), [91, 157]);
}

#[test]
fn keys_never_change() {
    for (size, stones, key) in [
        ("19", "", 0x4290_F7E7_298F_0C5A),
        ("19", "AB[pd]", 0xF81A_4794_CE3C_9C53),
        ("19", "AW[pd]", 0xF165_B6AE_416C_B81E),
        ("19", "AB[pd][qp]AW[dp][dc]", 0x1B4B_28F9_6655_53CD),
        ("9", "AB[ee]", 0xD1EE_2DBD_9F80_E2AC),
        ("9:5", "AB[ab]AW[ie]", 0xF9A9_0BC0_B7DF_C38F),
        ("25", "AB[yy]AW[am]", 0xE823_1A25_7680_EC7D),
        ("1", "", 0x0386_505D_E4D7_9228_u64),
    ] {
        assert_eq!(game(&format!(";SZ[{size}]{stones}")).root().board().key(), key, "{size} {stones}");
    }
}

#[test]
fn random_games_replay_as_the_naive_rules_say() {
    let (mut rng, mut kos) = (Rng::new(1), 0);
    for _ in 0..400 {
        let shape = Shape::random(&mut rng);
        let game = random_game(&mut rng, &shape);
        for (node, naive) in game.nodes().zip(naive_boards(&game)) {
            assert_eq!(node.board().packed(), naive.packed(), "{node:?} of {game:?}");
            kos += usize::from(naive.ko.is_some());
        }
    }
    assert!(kos > 100, "only {kos} kos");
}
