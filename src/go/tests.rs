//! The fast paths against plain ones, at every size, and what else needs private names.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// A board of this size with about `fill` quarters of its points taken, and perhaps a ko mark.
fn scattered(size: Size, seed: u64, fill: u64) -> Board {
    let mut board = Board::new(size);
    for (index, point) in size.points().enumerate() {
        let roll = mix(seed.wrapping_add(index as u64));
        if roll % 4 < fill {
            board.set_stone(point, Some(Color::white_if(roll & 4 != 0))).unwrap();
        }
    }
    board.set_ko((seed & 1 == 0).then(|| size.point(mix(!seed) as usize % size.area()))).unwrap();
    board
}

fn every_size(seed: u64, fill: u64) -> impl Iterator<Item = Board> {
    (1..=25).flat_map(move |x| (1..=25).map(move |y| scattered(Size::new(x, y).unwrap(), seed, fill)))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn packing_and_diagrams_round_trip_at_every_size(seed: u64, fill in 1..=4_u64) {
        for board in every_size(seed, fill) {
            prop_assert_eq!(board.packed().len(), (board.size().area() * 2).div_ceil(8));
            prop_assert_eq!(Board::unpack(board.size(), board.packed()), Ok(board));
            prop_assert_eq!(board.to_string().parse(), Ok(board));
            prop_assert_eq!(Board::from_dense(board.size(), &board.to_dense()), Ok(board));
        }
    }

    #[test]
    fn turning_a_board_turns_each_point(seed: u64, fill in 1..=4_u64) {
        for board in every_size(seed, fill) {
            for symmetry in Symmetry::ALL {
                let mut expected = Board::new(symmetry.turn_size(board.size()));
                for point in board.size().points() {
                    expected.set_cell(symmetry.turn_point(point, board.size()), board.cell(point));
                }
                prop_assert_eq!(board.turned(symmetry), expected);
                prop_assert_eq!(symmetry::turned(&board, symmetry), expected);
            }
        }
    }

    #[test]
    fn vector_and_portable_liberties_and_legal_moves_agree(seed: u64, fill in 1..=4_u64) {
        for board in every_size(seed, fill).step_by(3) {
            let position = Position { board, to_play: Color::white_if(seed & 2 == 0) };
            prop_assert_eq!(position.legal_moves(), liberties::legal_moves(&position));
            let mut counts = vec![0; board.size().area()];
            liberties::count_liberties(&board, &mut counts);
            prop_assert_eq!(board.liberty_counts(), counts);
        }
    }

    #[test]
    fn vector_and_portable_dense_boards_agree(seed: u64, fill in 1..=4_u64) {
        for board in every_size(seed, fill).step_by(3) {
            let cells: Vec<u8> = board.size().points().map(|point| board.cell(point)).collect();
            let mut portable = Vec::new();
            board::append_dense(&board, &mut portable);
            prop_assert_eq!([&board.to_dense(), &portable], [&cells; 2]);
            let unpacked = Board::unpack(board.size(), board.packed());
            let mut packed = Board::new(board.size());
            prop_assert_eq!(board::pack(&cells, &mut packed), unpacked.is_ok());
            prop_assert_eq!(packed, board);
            prop_assert_eq!(Board::from_dense(board.size(), &cells), unpacked);
        }
    }

    #[test]
    fn vector_portable_and_stone_by_stone_keys_agree(seed: u64, fill in 1..=4_u64) {
        for board in every_size(seed, fill) {
            let weights = Weights::of(board.size());
            let mut sums = KeySums::default();
            board.stones().for_each(|(point, color)| sums.add_stone(weights, point, color));
            prop_assert_eq!(KeySums::of(&board), sums);
            prop_assert_eq!(KeySums::of_portable(&board.cells, weights), sums);
            for &symmetry in board.size().symmetries() {
                let turned = board.turned(symmetry);
                prop_assert_eq!(turned.key(), board.key());
                prop_assert!(symmetry::turns_into(&board, symmetry, &turned));
                prop_assert_eq!(symmetry::turns_into(&board, symmetry, &board), turned.same_stones(&board));
                let found = board.symmetry_to(&turned).unwrap();
                prop_assert!(found <= symmetry && board.turned(found).same_stones(&turned));
            }
        }
    }
}

#[test]
fn symmetries_compose_and_invert() {
    let board = scattered(Size::STANDARD, 3, 2);
    for first in Symmetry::ALL {
        assert_eq!(board.turned(first).turned(first.inverse()), board);
        for second in Symmetry::ALL {
            assert_eq!(board.turned(first).turned(second), board.turned(first.then(second)));
        }
    }
}

#[test]
fn a_move_that_is_surely_quiet_is_so_by_the_rules() {
    let mut counts = [0; 2];
    for (seed, fill) in [(1, 2), (2, 3)] {
        for board in every_size(seed, fill).step_by(4) {
            let tiles = Tiles::of(&board);
            for point in board.size().points() {
                let color = Color::white_if(mix(board.size().index(point) as u64) & 1 == 0);
                let is_quiet = { board }.execute(Move::new(color, point), |_, _| {}) == Effect::default();
                let is_sure = tiles.is_surely_quiet(point, color);
                assert!(is_quiet || !is_sure, "{color} on {point:?}\n{board}");
                counts[0] += usize::from(is_quiet);
                counts[1] += usize::from(is_sure);
            }
        }
    }
    assert!(
        counts[1] > counts[0] * 3 / 4,
        "only {} of {} quiet moves are known as such",
        counts[1],
        counts[0]
    );
}

#[test]
fn a_thin_key_is_the_same_under_every_symmetry() {
    for board in (1..=4).flat_map(|fill| every_size(fill, fill)).step_by(3) {
        for &symmetry in board.size().symmetries() {
            assert_eq!(ThinKey::of(&board.turned(symmetry)).key(), ThinKey::of(&board).key());
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn whatever_is_read_prints_as_text_that_reads_the_same(
        text in "([0-9]{1,4}|[0-9]{8,21}|[-/.,: +]|B\\+|Oct|昭和|十|半|子|段|[kdp]|\\PC){0,7}",
    ) {
        let mut game = Game::new(Size::STANDARD);
        for name in ["DT", "RE", "BR", "KM", "HA"] {
            game.add_property(NodeIndex::ROOT, name, &text).unwrap();
        }
        let found = game.info();
        prop_assert_eq!(found.date.map(|date| date.to_string().parse().unwrap()), found.date);
        prop_assert_eq!(found.komi.map(|komi| komi.to_string().parse().unwrap()), found.komi);
        prop_assert_eq!(found.black_rank.map(|rank| rank.to_string().parse().unwrap()), found.black_rank);
        prop_assert_eq!(found.outcome.and_then(|outcome| Outcome::read(&outcome.to_string())), found.outcome);
    }
}
