//! Boards for people: coordinates, star points and letters.

use okonomi::go::Point;
use okonomi::{Board, Color, Size};

/// Letters for points. O and X would pass for stones.
pub const LETTERS: &str = "abcdefghijklmnpqrstuvwyz";

/// Gives points their letters, in the order in which they are asked for.
#[derive(Debug, Default)]
pub struct Lettering(Vec<Point>);

impl Lettering {
    /// The point's letter, which is the next one if it has none yet. `None` when the letters are spent.
    pub fn assign(&mut self, point: Point) -> Option<char> {
        if !self.0.contains(&point) {
            self.0.push(point);
        }
        self.letter(point)
    }

    fn letter(&self, point: Point) -> Option<char> {
        self.0.iter().zip(LETTERS.chars()).find(|&(&known, _)| known == point).map(|(_, letter)| letter)
    }
}

/// The board, with letters on its empty points, brackets around the last move and no line break at the end. Without
/// letters, `--board` reads it back.
pub fn draw(board: &Board, letters: &Lettering, last_move: Option<Point>) -> String {
    let size = board.size();
    let ko = board.ko();
    let symbol = |point: Point| match (board.stone(point), letters.letter(point)) {
        (Some(Color::Black), _) => 'X',
        (Some(Color::White), _) => 'O',
        (None, Some(letter)) => letter,
        _ if ko == Some(point) => 'K',
        _ if is_star(point, size) => '+',
        _ => '.',
    };
    let mut text = String::from("  ");
    for point in size.points().take(size.columns().into()) {
        text.push(' ');
        text.extend(point.name(size).chars().next());
    }
    for point in size.points() {
        if point.x() == 0 {
            text.push_str(&format!("\n{:>2}", size.rows() - point.y()));
        }
        if last_move == Some(point) {
            text.extend(['(', symbol(point), ')']);
        } else if text.ends_with(')') {
            text.push(symbol(point));
        } else {
            text.extend([' ', symbol(point)]);
        }
    }
    text
}

fn is_star(point: Point, size: Size) -> bool {
    let is_corner_line =
        |at: u8, side: u8| side >= 9 && at.min(side - 1 - at) == if side < 12 { 2 } else { 3 };
    let is_middle = |at: u8, side: u8| side >= 9 && 2 * at + 1 == side;
    let axes = [(point.x(), size.columns()), (point.y(), size.rows())];
    axes.iter().all(|&(at, side)| is_corner_line(at, side) || (side >= 15 && is_middle(at, side)))
        || axes.iter().all(|&(at, side)| is_middle(at, side))
}
