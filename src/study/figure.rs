//! A board as a lesson shows it, and its drawing in text.

use std::fmt::{self, Write};

use super::{SimilarGame, move_name};
use crate::go::{
    Area, Board, Color, GameNode, Mark, Move, Pattern, Point, PointSet, Size, Wanted, star_lines,
};

/// A board with numbered moves, letters, marks and a caption, or an area of one.
///
/// It prints as text, with its stones and letters and with brackets around the last move. Without letters, that of a whole
/// board reads back as a [`Board`]. [`Figure::svg`] draws all of it.
///
/// ```
/// use okonomi::go::Area;
/// use okonomi::study::Figure;
/// use okonomi::{Game, NodeIndex, Size};
///
/// let mut game = Game::new(Size::STANDARD);
/// let first = game.add_move(NodeIndex::ROOT, "B[dd]".parse()?)?;
/// let second = game.add_move(first, "W[cc]".parse()?)?;
///
/// let mut figure = Figure::of_moves(game.node(second).unwrap(), 1).caption("The 3-3 invasion");
/// assert_eq!(figure.letter("dc".parse()?), Some('a'));
/// let svg = Figure::svg(&[figure.crop(Area::parse("A19:G13", game.size())?).unwrap()]);
/// assert!(svg.contains("The 3-3 invasion"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Figure {
    pub(super) board: Board,
    pub(super) area: Area,
    /// False for a pattern, which may lie in several places.
    pub(super) has_place: bool,
    /// In order of number. Each whose point is its own has it in `numbered`.
    moves: Vec<(u32, Move)>,
    pub(super) numbered: Vec<(Point, u32)>,
    pub(super) marks: Vec<Mark>,
    lettered: Vec<Point>,
    /// Points that may have a stone or should have one, with its colour unless either will do.
    ghosts: Vec<(Point, Option<Color>)>,
    /// Stones that another board lacks.
    pub(super) extra: PointSet,
    pub(super) last_move: Option<Point>,
    caption: Vec<String>,
}

impl Figure {
    /// The letters for points. O and X would pass for stones.
    pub const LETTERS: &str = "abcdefghijklmnpqrstuvwyz";

    /// A board as it stands.
    pub fn new(board: &Board) -> Self {
        let size = board.size();
        let (moves, numbered, marks, lettered, ghosts, extra, last_move, caption) = Default::default();
        let area = Area::new(Point::at(0, 0), size.point(size.area() - 1));
        Self {
            board: *board,
            area,
            has_place: true,
            moves,
            numbered,
            marks,
            lettered,
            ghosts,
            extra,
            last_move,
            caption,
        }
    }

    /// The line to a node as books print it, with the node's marks. The moves from number `from` on are numbered, and what
    /// they capture stays. One that finds its point taken is named in the caption, as in `12 at 7`.
    pub fn of_moves(node: GameNode<'_>, from: u32) -> Self {
        let mut figure = Self::new(&Board::new(node.game.size())).marks(node.marks());
        let mut number = 0;
        for node in Vec::from_iter(node.ancestry()).into_iter().rev() {
            node.apply_setup(&mut figure.board);
            node.setup().for_each(|(set, _)| figure.numbered.retain(|&(point, _)| point != set));
            let Some(played) = node.played() else { continue };
            number += 1;
            if number < from {
                figure.board.execute(played, |_, _| {});
                figure.last_move = played.point;
                continue;
            }
            figure.last_move = None;
            figure.board.clear_ko();
            figure.moves.push((number, played));
            if let Some(point) = played.point.filter(|&point| figure.board.stone(point).is_none()) {
                figure.board.set_cell(point, played.color.cell());
                figure.numbered.push((point, number));
            }
        }
        figure
    }

    /// A pattern on a board of some size, with its top left at `origin`. Without that, or if it does not fit there, it
    /// lies where its borders let it, and has no coordinates.
    pub fn of_pattern(pattern: &Pattern, size: Size, origin: Option<Point>) -> Self {
        let drawn = pattern.size();
        let size =
            Size::new(size.columns().max(drawn.columns()), size.rows().max(drawn.rows())).unwrap_or(size);
        let spare = Point::at(size.columns() - drawn.columns(), size.rows() - drawn.rows());
        let place = |spare: u8, at_start: bool, at_end: bool| match (at_start, at_end) {
            (true, _) => 0,
            (_, true) => spare,
            _ => spare / 2,
        };
        let borders = pattern.borders;
        let anywhere = Point::at(
            place(spare.x(), borders.left, borders.right),
            place(spare.y(), borders.top, borders.bottom),
        );
        let origin = origin.filter(|origin| origin.x() <= spare.x() && origin.y() <= spare.y());
        let top_left = origin.unwrap_or(anywhere);
        let area = Area::new(top_left, top_left.moved_by(drawn.point(drawn.area() - 1)));
        let mut figure = Self { area, has_place: origin.is_some(), ..Self::new(&Board::new(size)) };
        for offset in drawn.points() {
            let point = top_left.moved_by(offset);
            match pattern.wanted(offset) {
                Wanted::Stone(color) => figure.board.set_cell(point, color.cell()),
                Wanted::EmptyOr(color) => figure.ghosts.push((point, Some(color))),
                Wanted::Anything => figure.ghosts.push((point, None)),
                Wanted::Empty => {}
            }
        }
        figure
    }

    /// A similar game's board, turned as the one that it is like, with its next move as `a`. The stones that only the game
    /// has get squares, and in text are `#` and `@`. Those that it lacks are small, and in text `x` and `o`.
    pub fn of_similar(board: &Board, similar: &SimilarGame) -> Self {
        let mut figure = Self::new(board);
        figure.board.clear_ko();
        for &(point, stone) in similar.differences.iter().filter(|(point, _)| board.size().contains(*point)) {
            figure.board.set_cell(point, stone.map_or(0, Color::cell));
            match stone {
                Some(_) => figure.extra.insert(point),
                None => figure.ghosts.push((point, board.stone(point))),
            }
        }
        figure.lettered.extend(similar.next.and_then(|next| next.point));
        figure
    }

    /// The area that is drawn.
    pub fn area(&self) -> Area {
        self.area
    }

    /// The size of its whole board.
    pub fn size(&self) -> Size {
        self.board.size()
    }

    /// The part of it that lies in an area. `None` if none does, as for a pattern that has no place on the board.
    pub fn crop(self, area: Area) -> Option<Self> {
        let mut kept = self.points().filter(|&point| self.has_place && area.contains(point));
        let first = kept.next()?;
        Some(Self { area: Area::new(first, kept.last().unwrap_or(first)), ..self })
    }

    /// Marks a stone as the last that was played.
    pub fn last_move(self, point: Option<Point>) -> Self {
        Self { last_move: point, ..self }
    }

    /// Adds marks.
    pub fn marks(mut self, marks: impl IntoIterator<Item = Mark>) -> Self {
        self.marks.extend(marks);
        self
    }

    /// Adds a paragraph to the caption.
    pub fn caption(mut self, text: impl Into<String>) -> Self {
        self.caption.push(text.into());
        self
    }

    /// Gives a move a letter, and a line of the caption with some words about it: `a: W R4, 12 games.`
    pub fn choice(mut self, played: Move, words: &str) -> Self {
        let letter = played.point.and_then(|point| self.letter(point));
        let name = if self.has_place { move_name(played, self.size()) } else { played.color.to_string() };
        let letter = letter.map(|letter| format!("{letter}: ")).unwrap_or_default();
        self.caption(format!("{letter}{name}, {words}."))
    }

    /// A point's letter, which is the next one if it has none yet. `None` when the letters are spent.
    pub fn letter(&mut self, point: Point) -> Option<char> {
        if !self.lettered.contains(&point) {
            self.lettered.push(point);
        }
        self.letter_at(point)
    }

    pub(super) fn letter_at(&self, point: Point) -> Option<char> {
        Self::LETTERS.chars().nth(self.lettered.iter().position(|&known| known == point)?)
    }

    pub(super) fn points(&self) -> impl Iterator<Item = Point> + use<> {
        let area = self.area;
        self.size().points().filter(move |&point| area.contains(point))
    }

    pub(super) fn number_at(&self, point: Point) -> Option<u32> {
        self.numbered.iter().find(|&&(known, _)| known == point).map(|&(_, number)| number)
    }

    pub(super) fn ghost(&self, point: Point) -> Option<Option<Color>> {
        self.ghosts.iter().find(|&&(known, _)| known == point).map(|&(_, color)| color)
    }

    /// The caption, after a paragraph on the numbered moves that the board does not show.
    pub(super) fn paragraphs(&self) -> Vec<String> {
        let unseen = |&(number, played): &(u32, Move)| match played.point {
            None => Some(format!("{number}\u{a0}passes")),
            Some(point) if !self.area.contains(point) => Some(format!("{number}\u{a0}elsewhere")),
            Some(point) => match self.number_at(point) {
                Some(shown) => (shown != number).then(|| format!("{number}\u{a0}at\u{a0}{shown}")),
                None => Some(format!("{number}\u{a0}at\u{a0}{}", point.name(self.size()))),
            },
        };
        let unseen: Vec<String> = self.moves.iter().filter_map(unseen).collect();
        let unseen = (!unseen.is_empty()).then(|| unseen.join(", ") + ".");
        unseen.into_iter().chain(self.caption.iter().cloned()).collect()
    }

    pub(super) fn is_star(&self, point: Point) -> bool {
        let is_corner_line = |at: u8, side: u8| side >= 9 && at.min(side - 1 - at) == star_lines(side)[0];
        let is_middle = |at: u8, side: u8| side >= 9 && 2 * at + 1 == side;
        let axes = [(point.x(), self.size().columns()), (point.y(), self.size().rows())];
        axes.iter().all(|&(at, side)| is_corner_line(at, side) || (side >= 15 && is_middle(at, side)))
            || axes.iter().all(|&(at, side)| is_middle(at, side))
    }

    fn symbol(&self, point: Point) -> char {
        let of = |color: Color, symbols: [char; 2]| symbols[color as usize];
        match (self.board.stone(point), self.letter_at(point), self.ghost(point)) {
            (Some(color), ..) if self.extra.contains(point) => of(color, ['#', '@']),
            (Some(color), ..) => of(color, ['X', 'O']),
            (.., Some(color)) => color.map_or('*', |color| of(color, ['x', 'o'])),
            (_, Some(letter), _) => letter,
            _ if self.board.ko() == Some(point) => 'K',
            _ if self.is_star(point) => '+',
            _ => '.',
        }
    }
}

/// It has no line break at the end.
impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let top_left = self.area.top_left();
        f.write_str("  ")?;
        for point in self.points().take_while(|point| point.y() == top_left.y()) {
            write!(f, " {}", &point.name(self.size())[..1])?;
        }
        let mut gap = " ";
        for point in self.points() {
            if point.x() == top_left.x() {
                write!(f, "\n{:>2}", self.size().rows() - point.y())?;
                gap = " ";
            }
            let is_last = self.last_move == Some(point);
            f.write_str(if is_last { "(" } else { gap })?;
            f.write_char(self.symbol(point))?;
            f.write_str(if is_last { ")" } else { "" })?;
            gap = if is_last { "" } else { " " };
        }
        Ok(())
    }
}
