//! Boards, diagrams and games, with no store.

mod diagrams;
mod info;
mod marks;

use okonomi::{Board, Color, Size};

#[test]
fn no_two_openings_of_two_stones_share_the_stored_part_of_a_key() {
    let mut seen = std::collections::HashMap::new();
    for black in Size::STANDARD.points() {
        for white in Size::STANDARD.points() {
            let mut board = Board::default();
            board.set_stone(white, Some(Color::White)).unwrap();
            board.set_stone(black, Some(Color::Black)).unwrap();
            assert!(seen.entry(board.key() >> 24).or_insert(board).symmetry_to(&board).is_some(), "{board}");
        }
    }
}
