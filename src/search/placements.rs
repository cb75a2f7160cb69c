//! All the ways in which a pattern can lie on a board.

use std::ops::RangeInclusive;

use super::PatternQuery;
use crate::go::{Color, Pattern, Point, Size, Symmetry, Wanted};
use crate::positions::Change;
use crate::store::{Error, ErrorKind, Result};

/// The bans between tests for an early end, which is hard to predict.
pub(super) const BANS_AT_ONCE: usize = 8;

/// The pattern turned one way, in one colouring. Offsets count points of the board from its top left.
#[derive(Clone, Debug)]
pub(super) struct Variant {
    pattern: Pattern,
    pub size: Size,
    /// Points that need a stone.
    pub stones: Vec<(usize, Color)>,
    /// Points that must lack some stone: one colour, or either. The likeliest to fail come first.
    pub bans: Vec<(usize, Option<Color>)>,
    /// Points that may have a stone or not.
    pub wildcards: Vec<usize>,
    /// By [`Change::kind_from`]: how many more points fail after such a change.
    pub effects: [i8; Change::KINDS],
    /// By point of the board: the placement that has its top left there.
    pub placements: Vec<Option<u16>>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Placement {
    pub variant: usize,
    /// The top left of its rectangle, and that point's index.
    pub origin: Point,
    pub base: usize,
    /// Turns the pattern as drawn into this placement.
    pub symmetry: Symmetry,
    pub swapped: bool,
    /// The index in the pattern as drawn of the rectangle's top left, and what a step right and a step down add.
    to_drawn: [isize; 3],
    /// The next of the placements that are identical to it.
    twin: Option<u16>,
}

impl Placement {
    /// The index in the pattern as drawn of a point that is counted from the rectangle's top left.
    #[inline]
    pub fn drawn_index(&self, offset: Point) -> usize {
        let [first, right, down] = self.to_drawn;
        (first + right * isize::from(offset.x()) + down * isize::from(offset.y())) as usize
    }

    /// That index, and a colour as the pattern has it.
    #[inline]
    pub fn as_drawn(&self, offset: Point, color: Color) -> (usize, Color) {
        (self.drawn_index(offset), if self.swapped { color.opponent() } else { color })
    }
}

#[derive(Clone, Debug)]
pub(super) struct Placements {
    pub variants: Vec<Variant>,
    /// Of identical ones only the first is searched for: unswapped, then by symmetry. Its *twins* come after all those.
    /// They have the same stones, but may have them in another order.
    pub all: Vec<Placement>,
    distinct: usize,
    /// The order that is asked for, [as drawn](Placement::as_drawn).
    pub order: Option<Vec<(usize, Color)>>,
    /// If that has just the pattern's stones, their offsets under each symmetry.
    stones_in_order: Vec<Vec<usize>>,
    /// By point of the pattern as drawn: the one that stands for all that its own symmetry makes equal.
    pub folded: Vec<Point>,
    /// In order of job and then of placement, for the jobs that have any.
    pub nominees: Vec<Nominee>,
}

/// A place that is worth trying.
#[derive(Clone, Copy, Debug)]
pub(super) struct Nominee {
    pub job: u32,
    pub placement: u16,
    pub game: u32,
}

impl Placements {
    pub fn new(pattern: &Pattern, query: &PatternQuery) -> Result<Self> {
        let board = query.board();
        let drawn = pattern.size();
        let [columns, rows] = anchors(pattern, query)?;
        let anchors = || rows.clone().flat_map(|y| columns.clone().map(move |x| Point::at(x, y)));
        let origin_of = |anchor: Point, symmetry: Symmetry| {
            let far = Point::at(anchor.x() + drawn.columns() - 1, anchor.y() + drawn.rows() - 1);
            let [a, b] = [anchor, far].map(|corner| symmetry.turn_point(corner, board));
            Point::at(a.x().min(b.x()), a.y().min(b.y()))
        };
        let likeliest = likeliest_first(pattern);
        let mut variants = Vec::<Variant>::with_capacity(2 * Symmetry::ALL.len());
        let mut all = Vec::new();
        let mut twins = Vec::new();
        let order = query.order_within(drawn)?;
        let mut own = Vec::new();
        for swapped in [false, true].into_iter().filter(|&swapped| query.swap_colors || !swapped) {
            for &symmetry in board.symmetries() {
                let turned = pattern.variant(symmetry, swapped);
                let variant =
                    variants.iter().position(|variant| variant.pattern == turned).unwrap_or(variants.len());
                if variant == variants.len() {
                    let points = likeliest.iter().map(|&point| symmetry.turn_point(point, drawn));
                    variants.push(Variant::new(turned, points, board));
                }
                let size = variants[variant].size;
                let index = |x: u8, y: u8| {
                    let point = Point::at(x.min(size.columns() - 1), y.min(size.rows() - 1));
                    drawn.index(symmetry.inverse().turn_point(point, size)) as isize
                };
                let to_drawn = [index(0, 0), index(1, 0) - index(0, 0), index(0, 1) - index(0, 0)];
                let stays = |&(point, _): &(Point, Color)| symmetry.turn_point(point, drawn) == point;
                let mut is_own = variant == 0 && !swapped && order.iter().flatten().all(stays);
                for origin in anchors().map(|anchor| origin_of(anchor, symmetry)) {
                    is_own &= columns.contains(&origin.x()) && rows.contains(&origin.y());
                    let base = board.index(origin);
                    let placement =
                        Placement { variant, origin, base, symmetry, swapped, to_drawn, twin: None };
                    match &mut variants[variant].placements[base] {
                        Some(first) => twins.push((*first, placement)),
                        unused => {
                            *unused = Some(all.len() as u16);
                            all.push(placement);
                        }
                    }
                }
                if is_own {
                    own.push(symmetry);
                }
            }
        }
        let fold = |point: Point| own.iter().map(|own| own.turn_point(point, drawn)).min().unwrap_or(point);
        let distinct = all.len();
        for (first, placement) in twins.into_iter().rev() {
            let number = all.len() as u16;
            let twin = all[usize::from(first)].twin.replace(number);
            all.push(Placement { twin, ..placement });
        }
        let offsets = |order: &[(Point, Color)], symmetry: Symmetry| {
            order.iter().map(|&(point, _)| board.index(symmetry.turn_point(point, drawn))).collect()
        };
        let stones = order.as_ref().filter(|order| pattern.has_just(order));
        Ok(Self {
            variants,
            all,
            distinct,
            stones_in_order: stones
                .iter()
                .flat_map(|order| board.symmetries().iter().map(|&it| offsets(order, it)))
                .collect(),
            order: order
                .map(|order| order.into_iter().map(|(point, color)| (drawn.index(point), color)).collect()),
            folded: drawn.points().map(fold).collect(),
            nominees: Vec::new(),
        })
    }

    /// Those that are searched for.
    #[inline]
    pub fn distinct(&self) -> &[Placement] {
        &self.all[..self.distinct]
    }

    /// A placement and its later twins, each with its number.
    #[inline]
    pub fn twins(&self, first: u16) -> impl Iterator<Item = (u16, &Placement)> {
        let numbers = std::iter::successors(Some(first), |&number| self.all[usize::from(number)].twin);
        numbers.map(|number| (number, &self.all[usize::from(number)]))
    }

    /// The offsets of a placement's stones in the order that is asked for, unless that has other moves too.
    #[inline]
    pub fn stones_in_order(&self, placement: &Placement) -> Option<&Vec<usize>> {
        self.stones_in_order.get(usize::from(placement.symmetry.number()))
    }

    /// Whether each of them lies on one of the other's, and has all its stones. Both are closed under the board's
    /// symmetries, so one variant can speak for all.
    pub fn grew_from(&self, other: &Self) -> bool {
        let ours = &self.variants[0];
        let is_covered = |(our, their): (&Option<u16>, &Option<u16>)| our.is_none() || their.is_some();
        other.variants.iter().any(|theirs| {
            theirs.size == ours.size
                && theirs.stones.iter().all(|stone| ours.stones.contains(stone))
                && ours.placements.iter().zip(&theirs.placements).all(is_covered)
        })
    }

    /// Whether they read so little of a block that it pays to ask for each part ahead.
    #[inline]
    pub fn is_sparse(&self) -> bool {
        self.distinct <= 64
    }
}

impl Variant {
    #[inline]
    pub fn first_bans(&self) -> &[(usize, Option<Color>)] {
        &self.bans[..self.bans.len().min(BANS_AT_ONCE)]
    }

    /// The changes that bring its stones, as [`Change::kind_from`] gives them.
    pub fn stone_kinds(&self, board: Size) -> impl Iterator<Item = usize> {
        self.stones
            .iter()
            .map(move |&(offset, color)| Change::new(0, board.point(offset), color, false).0 as usize)
    }

    fn new(pattern: Pattern, points: impl Iterator<Item = Point>, board: Size) -> Self {
        let size = pattern.size();
        let mut effects = [0; Change::KINDS];
        let mut stones = Vec::with_capacity(16);
        let mut bans = Vec::with_capacity(size.area());
        let mut wildcards = Vec::new();
        for point in points {
            let wanted = pattern.wanted(point);
            let offset = board.index(point);
            match wanted {
                Wanted::Stone(color) => stones.push((offset, color)),
                Wanted::Empty => bans.push((offset, None)),
                Wanted::EmptyOr(color) => {
                    bans.push((offset, Some(color.opponent())));
                    wildcards.push(offset);
                }
                Wanted::Anything => wildcards.push(offset),
            }
            for color in [Color::Black, Color::White] {
                let coming = i8::from(wanted.allows(None)) - i8::from(wanted.allows(Some(color)));
                effects[Change::new(0, point, color, false).0 as usize] = coming;
                effects[Change::new(0, point, color, true).0 as usize] = -coming;
            }
        }
        Self { pattern, size, stones, bans, wildcards, effects, placements: vec![None; board.area()] }
    }
}

/// A pattern's points, with those first that are likeliest to be filled. Stones gather near stones.
fn likeliest_first(pattern: &Pattern) -> Vec<Point> {
    let is_stone = |&point: &Point| matches!(pattern.wanted(point), Wanted::Stone(_));
    let stones: Vec<Point> = pattern.size().points().filter(is_stone).collect();
    let distance = |a: Point, b: Point| u32::from(a.x().abs_diff(b.x()) + a.y().abs_diff(b.y()));
    let mut points = Vec::with_capacity(pattern.size().area());
    points.extend(pattern.size().points());
    points.sort_by_cached_key(|&point| stones.iter().map(|&stone| distance(stone, point)).sum::<u32>());
    points
}

/// The columns and rows in which the pattern's top-left point may lie.
fn anchors(pattern: &Pattern, query: &PatternQuery) -> Result<[RangeInclusive<u8>; 2]> {
    let board = query.board();
    let size = pattern.size();
    let borders = pattern.borders;
    let spare = board.columns().checked_sub(size.columns()).zip(board.rows().checked_sub(size.rows()));
    let no_placement = |cause: String| Error::invalid(ErrorKind::NoPlacement, cause);
    let spare =
        spare.ok_or_else(|| no_placement(format!("a {size} pattern does not fit on a {board} board")))?;
    let axis = |axis: usize, spare: u8, at_start: bool, at_end: bool| {
        let pinned = if at_end { spare } else { 0 }..=if at_start { 0 } else { spare };
        let asked =
            query.anchor.as_ref().map_or(0..=spare, |anchor| [&anchor.columns, &anchor.rows][axis].clone());
        let both = *pinned.start().max(asked.start())..=*pinned.end().min(asked.end());
        let lines = ["columns", "rows"][axis];
        let cause = match (pinned.is_empty(), both.is_empty()) {
            (true, _) => {
                format!("the pattern has borders on opposite sides, but fewer {lines} than a {board} board")
            }
            (_, true) => format!(
                "the anchor leaves no placement: it asks for {lines} {} to {}, but on a {board} board this pattern can start only in {} to {}",
                asked.start(),
                asked.end(),
                pinned.start(),
                pinned.end()
            ),
            _ => return Ok(both),
        };
        Err(no_placement(cause))
    };
    Ok([axis(0, spare.0, borders.left, borders.right)?, axis(1, spare.1, borders.top, borders.bottom)?])
}
