//! The question and the answer of `search`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use okonomi::{
    Board, Color, Error, Pattern, PatternHit, PatternQuery, PatternSummary, Point, Result, Size, Store,
};
use serde::{Deserialize, Serialize};

use super::game::Played;
use super::{DEFAULT_LIMIT, MatchLine, PageSize, Pager, Spot};
use crate::shared::filters::{FilterArgs, Given};
use crate::shared::text::{Text, flag};

/// Everything that a search asks but the pattern and the size of the board.
#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "Matching", about = None, long_about = None)]
#[serde(default)]
pub struct SearchOptions {
    /// The columns and rows, from 0, in which the diagram's top-left point may lie
    #[arg(long, value_name = "LEFT,RIGHT,TOP,BOTTOM")]
    pub anchor: Option<Text<Anchor>>,
    /// Also match with the colours exchanged; results are in the diagram's colours
    #[arg(long)]
    #[serde(deserialize_with = "flag")]
    pub swap_colors: bool,
    /// Only hits where this colour is the next to play inside the pattern
    #[arg(long, value_name = "B|W")]
    pub next: Option<Text<Color>>,
    /// Only hits at or before this move; the continuation may come later
    #[arg(long, value_name = "N")]
    pub max_move: Option<Text<u32>>,
    /// List this many hits [default: 20]
    #[arg(long, value_name = "N")]
    pub limit: Option<Text<usize>>,
    /// Pass over this many first [default: 0]
    #[arg(long, value_name = "N")]
    pub offset: Option<Text<usize>>,
    #[command(flatten)]
    #[serde(flatten)]
    pub filters: FilterArgs,
}

impl SearchOptions {
    pub fn limit(&self) -> usize {
        self.limit.map_or(DEFAULT_LIMIT, |limit| limit.0)
    }

    pub fn offset(&self) -> usize {
        self.offset.unwrap_or_default().0
    }

    fn query(&self, size: Size) -> PatternQuery {
        PatternQuery::new()
            .size(size)
            .filter(self.filters.filter())
            .swap_colors(self.swap_colors)
            .given(self.next, |query, color| query.next(color.0))
            .given(self.max_move, |query, number| query.max_move(number.0))
            .given(self.anchor, |query, Text(Anchor([left, right, top, bottom]))| {
                query.anchor(left..=right, top..=bottom)
            })
    }
}

/// Two inclusive ranges: of columns, and of rows.
#[derive(Clone, Copy, Debug)]
pub struct Anchor([u8; 4]);

impl FromStr for Anchor {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers: Option<Vec<u8>> =
            text.split(',').map(|number| number.trim().parse::<u8>().ok()).collect();
        match numbers.as_deref() {
            Some(&[left, right, top, bottom]) if left <= right && top <= bottom => {
                Ok(Self([left, right, top, bottom]))
            }
            Some([_, _, _, _]) => Err("LEFT must not be greater than RIGHT, nor TOP than BOTTOM"),
            _ => Err("expected four numbers, such as 0,2,0,0"),
        }
    }
}

impl fmt::Display for Anchor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [left, right, top, bottom] = self.0;
        write!(f, "{left},{right},{top},{bottom}")
    }
}

/// The pattern between two corners of a board, given as `A19:G13` or `aa:gg`.
pub fn pattern_in(board: &Board, rect: &str) -> Result<Pattern> {
    let invalid = |cause: &dyn fmt::Display| Error::Invalid(format!("the rectangle: {cause}"));
    let corner = |text: &str| Point::parse(text.trim(), board.size()).map_err(|error| invalid(&error));
    let (from, to) = rect.split_once(':').ok_or_else(|| invalid(&"expected two corners, such as A19:G13"))?;
    Pattern::from_board(board, corner(from)?, corner(to)?).ok_or_else(|| invalid(&"it leaves the board"))
}

#[derive(Debug, Serialize)]
pub struct Search {
    pub games: u64,
    pub hits: u64,
    pub black_wins: u64,
    pub white_wins: u64,
    pub continuations: Vec<ContinuationLine>,
    pub decades: Vec<DecadeLine>,
    pub matches: Vec<HitLine>,
    /// Where to go on from, if a list was cut short for its bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
}

/// A point of the diagram at which play went on.
#[derive(Debug, Default, Serialize)]
pub struct ContinuationLine {
    pub x: u8,
    pub y: u8,
    pub total: u64,
    pub black: u64,
    pub white: u64,
    #[serde(flatten)]
    pub by_either: Sequel,
    pub by_black: Sequel,
    pub by_white: Sequel,
}

/// How the hits with one continuation went on.
#[derive(Debug, Default, Serialize)]
pub struct Sequel {
    pub after_elsewhere: u64,
    pub black_wins: u64,
    pub white_wins: u64,
}

#[derive(Debug, Serialize)]
pub struct DecadeLine {
    pub year: u16,
    pub games: u64,
}

/// A hit. Its points and its continuation are as they lie in the game.
#[derive(Debug, Serialize)]
pub struct HitLine {
    #[serde(flatten)]
    pub place: MatchLine,
    pub top_left: Text<Point>,
    pub bottom_right: Text<Point>,
    pub swapped: bool,
    pub continuation: Option<Played>,
}

impl Search {
    pub fn of(
        store: &Store,
        pattern: &Pattern,
        size: Size,
        options: &SearchOptions,
        page_size: PageSize,
    ) -> Result<Self> {
        let matches = store.search(pattern, &options.query(size))?;
        let summary = matches.summary()?;
        // Listing searches again, so it should stop at the last hit and not at the last game.
        let left = usize::try_from(summary.hits).unwrap_or(usize::MAX).saturating_sub(options.offset());
        let limit = options.limit().min(left);
        let mut pager = Pager::new(options.offset(), limit, page_size);
        let hits = if limit == 0 {
            Vec::new()
        } else {
            pager.page(matches.hits(), |hit| HitLine::of(store, hit))?
        };
        let decades =
            summary.decades.iter().map(|decade| DecadeLine { year: decade.year, games: decade.games });
        Ok(Self {
            games: summary.games,
            hits: summary.hits,
            black_wins: summary.black_wins,
            white_wins: summary.white_wins,
            continuations: by_point(&summary),
            decades: decades.collect(),
            matches: hits,
            next_offset: pager.next_offset,
        })
    }
}

/// Largest total first, and then in reading order.
fn by_point(summary: &PatternSummary) -> Vec<ContinuationLine> {
    let mut lines = BTreeMap::new();
    for next in &summary.continuations {
        let (x, y) = (next.point.x(), next.point.y());
        let line = lines.entry((y, x)).or_insert_with(|| ContinuationLine { x, y, ..Default::default() });
        let (hits, by_color) = match next.color {
            Color::Black => (&mut line.black, &mut line.by_black),
            Color::White => (&mut line.white, &mut line.by_white),
        };
        for (hits, sequel) in [(hits, by_color), (&mut line.total, &mut line.by_either)] {
            *hits += next.hits;
            sequel.after_elsewhere += next.after_elsewhere;
            sequel.black_wins += next.black_wins;
            sequel.white_wins += next.white_wins;
        }
    }
    let mut lines: Vec<_> = lines.into_values().collect();
    lines.sort_by_key(|line| Reverse(line.total));
    lines
}

impl HitLine {
    fn of(store: &Store, hit: PatternHit) -> Result<Self> {
        Ok(Self {
            place: MatchLine::of(store, hit.game, hit.node, hit.move_number, hit.symmetry)?,
            top_left: Text(hit.top_left),
            bottom_right: Text(hit.bottom_right),
            swapped: hit.swapped,
            continuation: hit
                .continuation
                .map(|at| Played { color: Text(at.color), point: Text(Spot(at.point)) }),
        })
    }
}
