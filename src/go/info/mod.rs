//! Game information in a form that can be compared: dates, ranks, results and komi.
//!
//! Every reader here answers "unknown" rather than guess: the text as written stays in the game.

mod date;
mod outcome;
mod player;
mod rule_set;

use std::borrow::Cow;

pub use date::Date;
pub use outcome::{Outcome, Points, Reason, Winner};
pub use player::{Rank, plain_name};
pub(crate) use player::{Words, fold, is_team, without_rating};
pub use rule_set::RuleSet;

use super::{Color, EditError, Game, GameNode, NodeIndex, Point, star_lines, text};

/// FF[4]'s game-info properties, and `RD`, which some servers write for the date.
const GAME_INFORMATION: [&str; 24] = [
    "AN", "BR", "BT", "CP", "DT", "EV", "GC", "GN", "HA", "KM", "ON", "OT", "PB", "PC", "PW", "RD", "RE",
    "RO", "RU", "SO", "TM", "US", "WR", "WT",
];

/// What the Fox server calls itself in `AP`.
pub(crate) const FOX: [&str; 2] = ["foxwq", "YuanYu"];

/// Whether a property is about the whole game, so that it may be written anywhere on the main line.
pub(crate) fn is_game_information(name: &str) -> bool {
    GAME_INFORMATION.contains(&name)
}

/// What a record says about its game, normalised. What is missing or cannot be understood is `None`.
///
/// ```
/// use okonomi::go::Rank;
/// use okonomi::{Game, NodeIndex, Size, Winner};
///
/// let mut game = Game::new(Size::STANDARD);
/// game.add_property(NodeIndex::ROOT, "BR", "P9")?;
/// game.add_property(NodeIndex::ROOT, "RE", "White wins by resignation")?;
/// let info = game.info();
/// assert_eq!(info.black_rank, Some(Rank::Pro(9)));
/// assert_eq!(info.outcome.map(|outcome| outcome.winner), Some(Winner::White));
/// # Ok::<(), okonomi::go::EditError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameInfo {
    /// Black's name, from `PB`.
    pub black: Option<String>,
    /// White's name, from `PW`.
    pub white: Option<String>,
    /// The tournament or occasion, from `EV`.
    pub event: Option<String>,
    /// Who wrote the comments, from `AN`.
    pub annotator: Option<String>,
    /// Black's rank, from `BR`. A great title such as Meijin counts as 9p, and any other professional title as 1p.
    pub black_rank: Option<Rank>,
    /// White's rank, from `WR`, likewise.
    pub white_rank: Option<Rank>,
    /// The first day of play, from `DT`.
    pub date: Option<Date>,
    /// The result, from `RE`. A void or unfinished game has none.
    pub outcome: Option<Outcome>,
    /// The komi, from `KM`.
    pub komi: Option<Points>,
    /// The handicap, from `HA`, or from the first stones of a record that wrongly says `HA[0]`.
    pub handicap: Option<u8>,
}

impl Game {
    /// The game's information, normalised. The properties themselves stay as written.
    ///
    /// Each fact comes from the first value on the main line that is not blank.
    pub fn info(&self) -> GameInfo {
        let written = Written::of(self);
        // Some Korean and Chinese servers have names of their own. SGF gives two of them other meanings.
        let dialect = |name| written.server_date.and_then(|_| first_value(self.root().values(name)));
        let komi = written.komi.or_else(|| dialect("KO")).and_then(|text| self.read_komi(text));
        GameInfo {
            black: written.black.map(str::to_owned),
            white: written.white.map(str::to_owned),
            event: written.event.or_else(|| dialect("TE")).map(str::to_owned),
            annotator: written.annotator.map(str::to_owned),
            black_rank: written.black_rank.and_then(Rank::of_player),
            white_rank: written.white_rank.and_then(Rank::of_player),
            date: written.date.or(written.server_date).and_then(Date::read),
            outcome: written.result.and_then(|text| self.read_outcome(text, komi)),
            komi,
            handicap: self
                .unnamed_handicap()
                .or_else(|| written.handicap.or_else(|| dialect("HD")).and_then(read_handicap)),
        }
    }

    /// Sets `KM` on the root.
    pub fn set_komi(&mut self, komi: Points) {
        self.set_property(NodeIndex::ROOT, "KM", &komi.to_string())
            .expect("every game has a root, and KM is a name");
    }

    /// Gives the root these values as a file has them, or none. Information about the whole game can be
    /// written anywhere on the main line, so it is taken off the later nodes too.
    pub(crate) fn set_game_property(&mut self, name: &str, values: &[String]) -> Result<(), EditError> {
        let reach = if is_game_information(name) { usize::MAX } else { 1 };
        let holders = self.main_line().take(reach).filter(|node| !node.values(name).is_empty());
        for node in holders.map(GameNode::index).collect::<Vec<_>>() {
            self.remove_property(node, name);
        }
        values.iter().try_for_each(|value| self.add_as_written(NodeIndex::ROOT, name, value))
    }
}

/// The information properties as written.
#[derive(Default)]
struct Written<'a> {
    black: Option<&'a str>,
    white: Option<&'a str>,
    event: Option<&'a str>,
    annotator: Option<&'a str>,
    black_rank: Option<&'a str>,
    white_rank: Option<&'a str>,
    date: Option<&'a str>,
    server_date: Option<&'a str>,
    result: Option<&'a str>,
    komi: Option<&'a str>,
    handicap: Option<&'a str>,
    rules: Option<&'a str>,
}

impl<'a> Written<'a> {
    fn of(game: &'a Game) -> Self {
        let mut written = Self::default();
        for property in game.main_line_properties() {
            let field = match property.name().as_bytes() {
                b"PB" => &mut written.black,
                b"PW" => &mut written.white,
                b"EV" => &mut written.event,
                b"AN" => &mut written.annotator,
                b"BR" => &mut written.black_rank,
                b"WR" => &mut written.white_rank,
                b"DT" => &mut written.date,
                b"RD" => &mut written.server_date,
                b"RE" => &mut written.result,
                b"KM" => &mut written.komi,
                b"HA" => &mut written.handicap,
                b"RU" => &mut written.rules,
                _ => continue,
            };
            *field = field.or_else(|| first_value(property.values()));
        }
        written
    }
}

/// The first value that is not blank.
pub(crate) fn first_value(values: &[String]) -> Option<&str> {
    values.iter().map(|value| value.trim()).find(|value| !value.is_empty())
}

fn read_handicap(text: &str) -> Option<u8> {
    const NO_STONES: [&str; 10] =
        ["even", "none", "分先", "互先", "让先", "讓先", "定先", "先", "호선", "정선"];
    let text = text::fold(text);
    if NO_STONES.contains(&text.as_str()) {
        return Some(0);
    }
    let (stones, unit) = text::number(text.trim_start_matches(['+', '让', '讓', '受', '授', ' ']))?;
    ["", "stone", "stones", "子", "子局", "점"].contains(&unit.trim()).then_some(stones)?.try_into().ok()
}

/// A value that a program gives, in a form that no game reads in another unit than points.
pub(crate) fn as_given<'a>(name: &str, value: &'a str, is_from_fox: impl Fn() -> bool) -> Cow<'a, str> {
    let text = value.trim();
    let is_odd = |komi: Points| match komi.hundredths().unsigned_abs() {
        0 => is_from_fox(),
        size => matches!(size, 275 | 325 | 375) || size % 2500 == 0,
    };
    match name {
        "KM" if !text.starts_with('+') && text.parse().is_ok_and(is_odd) => {
            if text.starts_with('-') { format!("{text} points") } else { format!("+{text}") }.into()
        }
        "RE" if Outcome::read_standard(text)
            .and_then(|outcome| outcome.margin)
            .is_some_and(|margin| has_quarter(margin) || is_from_fox()) =>
        {
            format!("{text} points").into()
        }
        _ => value.into(),
    }
}

fn has_quarter(points: Points) -> bool {
    points.hundredths() % 50 != 0 && points.hundredths() % 25 == 0
}

/// Komi, margins and handicaps that servers write otherwise than SGF means them.
impl Game {
    pub(crate) fn is_from_fox(&self) -> bool {
        self.root().values("AP").iter().any(|program| FOX.iter().any(|fox| program.starts_with(fox)))
    }

    /// Whether its rules allow the suicide of a group. None allows that of a single stone.
    pub(crate) fn allows_suicide(&self) -> bool {
        let rules = Written::of(self).rules.unwrap_or_default();
        // The first is how KataGo spells its rules out.
        rules.to_ascii_lowercase().contains("sui1")
            || matches!(RuleSet::read(rules), Some(RuleSet::NewZealand | RuleSet::Ing | RuleSet::TrompTaylor))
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
        let margin = outcome.margin.or((outcome.winner == Winner::Draw).then_some(none))?;
        let usual = Points::from_hundredths(if self.counts_stones() { 750 } else { 650 });
        Some(if margin.hundredths() % 100 == 0 { none } else { usual })
    }

    /// The result that a value of `RE` stands for in this game, with its margin in points.
    pub(crate) fn read_outcome(&self, text: &str, komi: Option<Points>) -> Option<Outcome> {
        // Any other form names its unit.
        let Some(outcome) = Outcome::read_standard(text) else { return Outcome::read(text) };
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
