//! Pattern search the plain way: every placement against every board.

use std::ops::RangeInclusive;

use okonomi::go::{Point, Symmetry};
use okonomi::{Color, Game, Move, Size};

use super::{NaiveBoard, turn};

/// A pattern as rows of symbols, and where it may lie.
#[derive(Clone, Debug)]
pub struct PlainPattern {
    pub rows: Vec<String>,
    pub size: Size,
    pub columns_at: RangeInclusive<u8>,
    pub rows_at: RangeInclusive<u8>,
    pub swap_colors: bool,
    pub next: Option<Color>,
    pub max_move: Option<u32>,
}

/// The pattern laid on the board.
#[derive(Clone, Debug)]
pub struct PlainPlacement {
    /// Each point of the board, in order, with its symbol there and the point of the diagram that it is.
    pub points: Vec<(Point, u8, Point)>,
    pub symmetry: Symmetry,
    pub swapped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlainHit {
    /// The node's place in [`Game::nodes`].
    pub node: usize,
    pub placement: usize,
    pub move_number: u32,
    /// The continuation as it was played, and whether another move came first.
    pub next: Option<(Move, bool)>,
}

impl PlainPattern {
    /// A rectangle of a board, which may lie only there.
    pub fn of_rectangle(board: &NaiveBoard, top_left: Point, bottom_right: Point) -> Self {
        let symbol = |x: u8, y: u8| match board.stone(Point::new(x, y).unwrap()) {
            Some(Color::Black) => 'X',
            Some(Color::White) => 'O',
            None => '.',
        };
        let row = |y: u8| (top_left.x()..=bottom_right.x()).map(|x| symbol(x, y)).collect();
        Self {
            rows: (top_left.y()..=bottom_right.y()).map(row).collect(),
            size: board.size,
            columns_at: top_left.x()..=top_left.x(),
            rows_at: top_left.y()..=top_left.y(),
            swap_colors: false,
            next: None,
            max_move: None,
        }
    }

    /// The columns and rows of the diagram.
    pub fn drawn(&self) -> Size {
        Size::new(self.rows[0].len() as u8, self.rows.len() as u8).unwrap()
    }

    /// The symmetries that give the same placements as the identity.
    pub fn own_symmetries(&self) -> Vec<Symmetry> {
        let sorted = |symmetry: Symmetry| {
            let mut demands: Vec<_> = self.laid(symmetry, false).iter().map(|laid| laid.demands()).collect();
            demands.sort();
            demands
        };
        self.size
            .symmetries()
            .iter()
            .copied()
            .filter(|&it| sorted(it) == sorted(Symmetry::IDENTITY))
            .collect()
    }

    /// The same search, for the store.
    pub fn query(&self) -> (okonomi::Pattern, okonomi::PatternQuery) {
        let query = okonomi::PatternQuery::new().size(self.size).swap_colors(self.swap_colors);
        let query = query.anchor(self.columns_at.clone(), self.rows_at.clone());
        let query = self.next.into_iter().fold(query, okonomi::PatternQuery::next);
        (
            self.rows.join("\n").parse().unwrap(),
            self.max_move.into_iter().fold(query, okonomi::PatternQuery::max_move),
        )
    }

    /// The diagram at each anchor, under one symmetry and colouring.
    pub fn laid(&self, symmetry: Symmetry, swapped: bool) -> Vec<PlainPlacement> {
        let drawn = self.drawn();
        let anchors = self.rows_at.clone().flat_map(|y| self.columns_at.clone().map(move |x| (x, y)));
        let lay = |(x, y): (u8, u8)| {
            let place = |point: Point| {
                let symbol = self.rows[usize::from(point.y())].as_bytes()[usize::from(point.x())];
                let exchanged = b"XOxo".iter().position(|&known| swapped && known == symbol);
                let on_board = turn(Point::new(x + point.x(), y + point.y()).unwrap(), symmetry, self.size);
                (on_board, exchanged.map_or(symbol, |at| b"OXox"[at]), point)
            };
            let mut points: Vec<_> = drawn.points().map(place).collect();
            points.sort();
            PlainPlacement { points, symmetry, swapped }
        };
        anchors.map(lay).collect()
    }

    /// Identical placements count once.
    pub fn placements(&self) -> Vec<PlainPlacement> {
        let colorings = [false, true].into_iter().filter(|&swapped| self.swap_colors || !swapped);
        let all = colorings
            .flat_map(|swapped| self.size.symmetries().iter().flat_map(move |&s| self.laid(s, swapped)));
        let mut seen = std::collections::HashSet::new();
        all.filter(|placement| seen.insert(placement.demands())).collect()
    }

    /// The hits in a game whose nodes have these boards, in order of node and placement.
    pub fn hits<'a>(
        &self,
        placements: &[PlainPlacement],
        game: &Game,
        boards: impl IntoIterator<Item = &'a NaiveBoard>,
    ) -> Vec<PlainHit> {
        let mut hits = Vec::new();
        // The path from the root: each node, its move number, and the placements that first matched there.
        let mut path: Vec<(okonomi::NodeIndex, u32, Vec<usize>)> = Vec::new();
        let mut has_matched = vec![false; placements.len()];
        for (number, (node, board)) in
            game.nodes().zip(boards).enumerate().filter(|_| game.size() == self.size)
        {
            while path.last().map(|last| last.0) != node.parent().map(|parent| parent.index()) {
                path.pop().unwrap().2.into_iter().for_each(|placement| has_matched[placement] = false);
            }
            let move_number = path.last().map_or(0, |last| last.1) + u32::from(node.played().is_some());
            let matched: Vec<_> =
                (0..placements.len()).filter(|&at| !has_matched[at] && placements[at].fits(board)).collect();
            for &at in &matched {
                has_matched[at] = true;
                let later = std::iter::successors(node.children().next(), |node| node.children().next());
                let mut moves = later.filter_map(|node| node.played()).enumerate();
                let next = moves.find(|(_, played)| placements[at].drawn(played.point).is_some());
                let next = next.map(|(skipped, played)| (played, skipped > 0));
                let color = next.map(|(played, _)| placements[at].drawn_color(played.color));
                if self.max_move.is_none_or(|limit| move_number <= limit)
                    && self.next.is_none_or(|next| color == Some(next))
                {
                    hits.push(PlainHit { node: number, placement: at, move_number, next });
                }
            }
            path.push((node.index(), move_number, matched));
        }
        hits
    }
}

impl PlainPlacement {
    pub fn demands(&self) -> Vec<(Point, u8)> {
        self.points.iter().map(|&(point, symbol, _)| (point, symbol)).collect()
    }

    /// The point of the diagram that a point of the board is.
    pub fn drawn(&self, point: Option<Point>) -> Option<Point> {
        self.points.iter().find(|entry| Some(entry.0) == point).map(|entry| entry.2)
    }

    pub fn drawn_color(&self, color: Color) -> Color {
        if self.swapped { color.opponent() } else { color }
    }

    fn fits(&self, board: &NaiveBoard) -> bool {
        self.points.iter().all(|&(point, symbol, _)| match board.stone(point) {
            None => !matches!(symbol, b'X' | b'O'),
            Some(Color::Black) => matches!(symbol, b'X' | b'x' | b'*'),
            Some(Color::White) => matches!(symbol, b'O' | b'o' | b'*'),
        })
    }
}
