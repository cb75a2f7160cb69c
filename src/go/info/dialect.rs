//! Komi, margins and handicaps that servers write otherwise than SGF means them.

use super::{Outcome, Points, Written, read_handicap};
use crate::go::{Color, Game, GameNode, Point, star_lines};

/// What the Fox server calls itself in `AP`.
pub(crate) const FOX: [&str; 2] = ["foxwq", "YuanYu"];

impl Game {
    pub(crate) fn is_from_fox(&self) -> bool {
        self.root().values("AP").iter().any(|program| FOX.iter().any(|fox| program.starts_with(fox)))
    }

    /// Whether its rules allow the suicide of a group. None allows that of a single stone.
    pub(crate) fn allows_suicide(&self) -> bool {
        let rules = Written::of(self).rules.unwrap_or_default().to_ascii_lowercase();
        let mut words = rules.split(|letter: char| !letter.is_ascii_alphabetic());
        // The first is how KataGo spells its rules out.
        ["sui1", "tromp", "zealand"].iter().any(|part| rules.contains(part))
            || words.any(|word| ["nz", "goe", "ing", "tt"].contains(&word))
    }

    /// The handicap of a record that says it has none, and has the stones as Black's first moves. Fox writes them
    /// so, or as setup stones. From any other program they must be moves on star points.
    pub(crate) fn unnamed_handicap(&self) -> Option<u8> {
        let moves = self.main_line().take_while(|node| !node.has_setup()).filter_map(GameNode::played);
        let stones = moves.map_while(|played| played.point.filter(|_| played.color == Color::Black));
        let mut stones: Vec<Point> = stones.take(10).collect();
        if self.is_from_fox() && self.root().setup().all(|(_, stone)| stone == Some(Color::Black)) {
            stones.extend(self.root().setup().map(|(point, _)| point));
        }
        if !(2..=9).contains(&stones.len()) {
            return None;
        }
        let is_on_star = |point: &Point| {
            star_lines(self.size().columns()).contains(&point.x())
                && star_lines(self.size().rows()).contains(&point.y())
        };
        // As with komi, a sign says that the number is meant as it stands.
        let is_handicap = match Written::of(self).handicap {
            None | Some("0") if self.is_from_fox() => true,
            Some("0") => self.size().area() >= 81 && stones.iter().all(is_on_star),
            _ => false,
        };
        is_handicap.then_some(stones.len() as u8)
    }

    /// The komi that a value of `KM` stands for in this game.
    pub(crate) fn read_komi(&self, text: &str) -> Option<Points> {
        let Some(written) = text.parse::<Points>().ok().filter(|_| !text.trim_start().starts_with('+'))
        else {
            return Points::read(text);
        };
        let size = written.hundredths().checked_abs()?;
        let whole = if size % 2500 == 0 { size / 100 } else { 0 };
        // Chinese rules count stones, each worth two points, and servers count in hundredths.
        let hundredths = match (size, whole) {
            (0, _) if self.is_from_fox() => return self.komi_for_zero(),
            (275 | 325 | 375, _) => 2 * size,
            (_, 275 | 325 | 350 | 375) => 2 * whole,
            (_, 400..=1000) => whole,
            (_, 1..400) if self.is_from_fox() => whole,
            _ => size,
        };
        Some(Points::from_hundredths(hundredths * written.hundredths().signum()))
    }

    /// Fox has written `KM[0]` in even games that had komi, so only their margins can tell.
    fn komi_for_zero(&self) -> Option<Points> {
        let written = Written::of(self);
        let none = Points::default();
        if self.unnamed_handicap().or(written.handicap.and_then(read_handicap)).unwrap_or(0) > 0 {
            return Some(none);
        }
        let outcome = self.read_outcome(written.result?, Some(none))?;
        let margin = outcome.margin.or((outcome.winner == super::Winner::Draw).then_some(none))?;
        let usual = Points::from_hundredths(if self.counts_stones() { 750 } else { 650 });
        Some(if margin.hundredths() % 100 == 0 { none } else { usual })
    }

    /// The result that a value of `RE` stands for in this game, with its margin in points.
    pub(crate) fn read_outcome(&self, text: &str, komi: Option<Points>) -> Option<Outcome> {
        // Any other form names its unit.
        let Some(outcome) = Outcome::read_standard(text) else { return Outcome::read(text) };
        let has_quarter = |points: Points| points.hundredths().abs() % 50 == 25;
        let is_in_stones = |margin: &Points| match komi {
            Some(komi) if has_quarter(komi) => false,
            // With half a point of komi a margin in stones always has a quarter.
            Some(komi) if komi.hundredths() % 100 == 0 => has_quarter(*margin) || self.counts_stones(),
            _ => has_quarter(*margin),
        };
        let doubled =
            outcome.margin.filter(is_in_stones).and_then(|stones| stones.hundredths().checked_mul(2));
        Some(Outcome { margin: doubled.map(Points::from_hundredths).or(outcome.margin), ..outcome })
    }

    /// Whether Fox has scored it by Chinese rules.
    fn counts_stones(&self) -> bool {
        self.is_from_fox()
            && Written::of(self).rules.is_some_and(|rules| rules.eq_ignore_ascii_case("chinese"))
    }
}
