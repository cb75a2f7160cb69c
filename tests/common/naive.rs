//! The rules of Go written the plainest way, sharing no code with the library's.

use std::collections::{BTreeMap, BTreeSet};

use okonomi::go::{GameNode, Point, Symmetry};
use okonomi::{Board, Color, Game, Move, NodeIndex, Size};

/// Where a symmetry takes a point: mirror the columns, mirror the rows, then exchange the two.
pub fn turn(point: Point, symmetry: Symmetry, size: Size) -> Point {
    let bit = |bit: u8| symmetry.number() & bit != 0;
    let x = if bit(1) { size.columns() - 1 - point.x() } else { point.x() };
    let y = if bit(2) { size.rows() - 1 - point.y() } else { point.y() };
    if bit(4) { Point::new(y, x) } else { Point::new(x, y) }.unwrap()
}

/// A board with a cell for each point.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NaiveBoard {
    pub size: Size,
    /// Row by row from the top left.
    pub cells: Vec<Option<Color>>,
    pub ko: Option<Point>,
}

impl NaiveBoard {
    pub fn new(size: Size) -> Self {
        Self { size, cells: vec![None; size.area()], ko: None }
    }

    pub fn of(board: &Board) -> Self {
        let size = board.size();
        Self { size, cells: size.points().map(|point| board.stone(point)).collect(), ko: board.ko() }
    }

    pub fn stone(&self, point: Point) -> Option<Color> {
        self.cells[self.index(point)]
    }

    /// Puts or clears a stone as setup does.
    pub fn set(&mut self, point: Point, stone: Option<Color>) {
        let index = self.index(point);
        self.cells[index] = stone;
        self.ko = None;
    }

    /// Executes a move, legal or not.
    pub fn play(&mut self, played: Move) {
        self.ko = None;
        let Some(point) = played.point else { return };
        self.set(point, Some(played.color));
        let mut captured = Vec::new();
        for next in self.neighbours(point) {
            if self.stone(next) == Some(played.color.opponent()) {
                captured.extend(self.remove_if_dead(next));
            }
        }
        self.remove_if_dead(point);
        if captured.len() == 1 {
            let (stones, liberties) = self.group(point);
            self.ko = (stones.len() == 1 && liberties.len() == 1).then_some(captured[0]);
        }
    }

    /// Whether a move is legal for the player whose turn it is.
    pub fn allows(&self, played: Move) -> bool {
        let Some(point) = played.point else { return true };
        let mut after = self.clone();
        after.play(played);
        let opponents =
            |board: &Self| board.cells.iter().filter(|&&it| it == Some(played.color.opponent())).count();
        let retakes = self.ko == Some(point) && opponents(&after) < opponents(self);
        self.stone(point).is_none() && after.stone(point).is_some() && !retakes
    }

    /// The board turned by one of its own size's symmetries.
    pub fn turned(&self, symmetry: Symmetry) -> Self {
        let mut turned = Self::new(self.size);
        for (point, &stone) in self.size.points().zip(&self.cells).filter(|(_, stone)| stone.is_some()) {
            turned.set(turn(point, symmetry, self.size), stone);
        }
        turned.ko = self.ko.map(|ko| turn(ko, symmetry, self.size));
        turned
    }

    /// The board with its colours exchanged.
    pub fn swapped(&self) -> Self {
        Self { cells: self.cells.iter().map(|stone| stone.map(Color::opponent)).collect(), ..*self }
    }

    /// Two bits a point, the first point lowest.
    pub fn packed(&self) -> Vec<u8> {
        let mut bytes = vec![0; self.cells.len().div_ceil(4)];
        for (index, point) in self.size.points().enumerate() {
            let bits = match self.cells[index] {
                Some(Color::Black) => 1,
                Some(Color::White) => 2,
                None if self.ko == Some(point) => 3,
                None => 0,
            };
            bytes[index / 4] |= bits << (index % 4 * 2);
        }
        bytes
    }

    pub fn to_board(&self) -> Board {
        Board::unpack(self.size, &self.packed()).unwrap()
    }

    pub fn neighbours(&self, point: Point) -> Vec<Point> {
        let (x, y) = (point.x(), point.y());
        [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)]
            .into_iter()
            .filter_map(|(x, y)| Point::new(x, y).filter(|&point| self.size.contains(point)))
            .collect()
    }

    /// The stones of the group on a point, and its liberties.
    pub fn group(&self, start: Point) -> (BTreeSet<Point>, BTreeSet<Point>) {
        let (mut stones, mut liberties, mut open) = (BTreeSet::from([start]), BTreeSet::new(), vec![start]);
        while let Some(point) = open.pop() {
            for next in self.neighbours(point) {
                if self.stone(next).is_none() {
                    liberties.insert(next);
                } else if self.stone(next) == self.stone(start) && stones.insert(next) {
                    open.push(next);
                }
            }
        }
        (stones, liberties)
    }

    fn remove_if_dead(&mut self, start: Point) -> BTreeSet<Point> {
        let (stones, liberties) = self.group(start);
        if !liberties.is_empty() {
            return BTreeSet::new();
        }
        stones.iter().for_each(|&stone| self.set(stone, None));
        stones
    }

    fn index(&self, point: Point) -> usize {
        usize::from(point.y()) * usize::from(self.size.columns()) + usize::from(point.x())
    }

    /// Applies a node's setup and then its move.
    pub fn enter(&mut self, node: GameNode<'_>) {
        node.setup().for_each(|(point, stone)| self.set(point, stone));
        node.played().into_iter().for_each(|played| self.play(played));
    }
}

/// The board of every node, in the order of [`Game::nodes`], which is the order of a store's ids.
pub fn naive_boards(game: &Game) -> Vec<NaiveBoard> {
    let mut place: BTreeMap<NodeIndex, usize> = BTreeMap::new();
    let mut boards: Vec<NaiveBoard> = Vec::new();
    for node in game.nodes() {
        let before = node.parent().map(|parent| boards[place[&parent.index()]].clone());
        let mut board = before.unwrap_or_else(|| NaiveBoard::new(game.size()));
        board.enter(node);
        place.insert(node.index(), boards.len());
        boards.push(board);
    }
    boards
}
