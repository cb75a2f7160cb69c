//! The rules of replay, the packing and the keys, all of which are part of the file format.

use okonomi::store::Stride;
use okonomi::{Board, Color, Import, Move, Options, Position, Size};

use super::scratch::{Scratch, game};
use crate::common::{NaiveBoard, Rng, Shape, naive_boards, random_game};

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

/// Holds groups, liberties, legal moves, indexes and dense cells to the naive board. Gives how many empty points are
/// illegal for somebody.
fn check_board(naive: &NaiveBoard) -> usize {
    let (board, size) = (naive.to_board(), naive.size);
    let (counts, dense) = (board.liberty_counts(), board.to_dense());
    assert_eq!(Board::from_dense(size, &dense).unwrap(), board);
    let packed = naive.packed();
    let mut checked = std::collections::BTreeMap::new();
    for (index, point) in size.points().enumerate() {
        assert_eq!((size.index_of(point), size.point_at(index)), (Some(index), Some(point)));
        assert_eq!(dense[index], packed[index / 4] >> (index % 4 * 2) & 3);
        if !checked.contains_key(&point) {
            let (stones, liberties) = naive.stone(point).map(|_| naive.group(point)).unwrap_or_default();
            assert_eq!(stones, board.group(point).iter().collect(), "{board:?}");
            assert_eq!(liberties, board.liberties(point).iter().collect(), "{board:?}");
            checked.extend(stones.into_iter().map(|stone| (stone, liberties.len().min(255) as u8)));
        }
        assert_eq!(counts[index], checked.get(&point).copied().unwrap_or(0), "{point} of {board:?}");
    }
    assert_eq!(size.point_at(size.area()), None);
    let mut illegal = 0;
    for to_play in [Color::Black, Color::White] {
        let position = Position { board, to_play };
        let legal = position.legal_moves();
        for (point, played) in size.points().map(|point| (point, Move::new(to_play, point))) {
            // A stone beside an empty point has a liberty, which spares the slow rules most points.
            let is_open = naive.neighbours(point).iter().any(|&next| naive.stone(next).is_none());
            let is_empty = naive.stone(point).is_none();
            let expected = is_empty && ((is_open && naive.ko != Some(point)) || naive.allows(played));
            assert_eq!(legal.contains(point), expected, "{played} on {board:?}");
            assert_eq!({ position }.play(played).is_ok(), expected);
            illegal += usize::from(is_empty && !expected);
        }
        assert!(legal.iter().all(|point| size.contains(point)));
    }
    illegal
}

/// A board that play has reached, with a ko if there was one, or else stones set at random, dead ones included.
fn crowded_board(size: Size, rng: &mut Rng) -> NaiveBoard {
    let points: Vec<_> = size.points().collect();
    let mut board = NaiveBoard::new(size);
    if rng.one_in(2) {
        let (empty, white) = (rng.pick(&[2, 4, 9]), rng.pick(&[2, 2, 30]));
        for &point in &points {
            board.set(
                point,
                (!rng.one_in(empty)).then(|| if rng.one_in(white) { Color::White } else { Color::Black }),
            );
        }
        board.ko = Some(rng.pick(&points)).filter(|&point| board.stone(point).is_none());
        return board;
    }
    let mut position = Position::new(size);
    for turn in 0..rng.between(1, 6 * size.area()) {
        let is_played = position.play(Move::new(position.to_play, rng.pick(&points))).is_ok();
        if is_played && turn > size.area() && position.board.ko().is_some() {
            break;
        }
    }
    NaiveBoard::of(&position.board)
}

#[test]
#[ignore = "long"]
fn liberties_and_legal_moves_are_those_of_the_naive_rules_at_every_size() {
    let (mut rng, mut illegal, mut kos) = (Rng::new(1), 0, 0);
    for (columns, rows) in (1..=25).flat_map(|columns| (1..=25).map(move |rows| (columns, rows))) {
        for board in (0..8).map(|_| crowded_board(Size::new(columns, rows).unwrap(), &mut rng)) {
            illegal += check_board(&board);
            kos += usize::from(board.ko.is_some());
        }
    }
    assert!(illegal > 8000 && kos > 800, "{illegal} illegal moves, {kos} kos");
}

#[test]
fn a_group_may_have_more_liberties_than_a_byte_counts() {
    let mut comb = NaiveBoard::new(Size::square(25).unwrap());
    for point in comb.size.points().filter(|point| point.y() == 0 || point.x() % 3 == 1) {
        comb.set(point, Some(Color::White));
    }
    check_board(&comb);
    assert_eq!(comb.to_board().liberties("aa".parse().unwrap()).len(), 16 * 24 + 1);
}

#[test]
fn a_book_never_offers_a_move_that_the_ko_forbids() {
    let scratch = Scratch::new(Options::new());
    // The same stones three times: with the ko retaken at once, without the ko mark, and with Black to play.
    for rest in [";B[cb];W[bb]", ";B[cb];AE[aa];W[bb]", ";B[cb];B[bb]", ";B[cb];W[]"] {
        scratch.writer.add(&game(&format!("{KO}{rest}"))).unwrap();
    }
    let store = scratch.commit();
    let board = store.board(okonomi::NodeId(1)).unwrap();
    let moves = |to_play| {
        let found = store.lookup_position(&Position { board, to_play }, &okonomi::Query::new()).unwrap();
        found.summary().unwrap().moves.iter().map(|next| next.played).collect::<Vec<_>>()
    };
    assert_eq!(moves(Color::White), [Move::pass(Color::White)]);
    assert_eq!(moves(Color::Black), ["B[bb]".parse().unwrap()]);
}
