//! Choosing games by their facts.

use super::GameId;
use super::records::{NameId, date_code};
use super::segment::StoredGame;
use crate::engine::Result;
use crate::go::{Date, Points, Rank, Size, Winner};

/// Which games count. A game must meet every condition, and a fact that is unknown meets none.
///
/// ```
/// use okonomi::{Filter, Winner};
///
/// let filter = Filter::new().player("shusaku").since("1850".parse()?).winner(Winner::Black);
/// # Ok::<(), okonomi::ParseError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Filter {
    /// By [`Needle`].
    needles: [Option<String>; 6],
    /// Date codes, both included.
    since: Option<u32>,
    until: Option<u32>,
    winner: Option<Winner>,
    min_rank: Option<Rank>,
    handicap: Option<u8>,
    komi: Option<Points>,
    size: Option<Size>,
    game: Option<GameId>,
    pub(super) main_line: bool,
}

/// The conditions on names. The first four are parts in any case, the others whole and exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
enum Needle {
    Player,
    Black,
    White,
    Event,
    Source,
    File,
}

impl Filter {
    /// Keeps every game.
    pub fn new() -> Self {
        Self::default()
    }

    /// Either player's name has this part, in any case.
    pub fn player(self, part: &str) -> Self {
        self.with(Needle::Player, fold(part))
    }

    /// Black's name has this part, in any case.
    pub fn black(self, part: &str) -> Self {
        self.with(Needle::Black, fold(part))
    }

    /// White's name has this part, in any case.
    pub fn white(self, part: &str) -> Self {
        self.with(Needle::White, fold(part))
    }

    /// The event's name has this part, in any case.
    pub fn event(self, part: &str) -> Self {
        self.with(Needle::Event, fold(part))
    }

    /// The source is exactly this. A comment that was added later goes by its own source.
    pub fn source(self, source: &str) -> Self {
        self.with(Needle::Source, source.to_owned())
    }

    /// The file is exactly this, as [`GameEntry::file`](crate::GameEntry::file) gives it.
    pub fn file(self, file: &str) -> Self {
        self.with(Needle::File, file.to_owned())
    }

    /// Played on or after the first day of this year, month or day. A game that is dated only by its year or
    /// month counts as played on the first day of it.
    pub fn since(self, date: Date) -> Self {
        Self { since: Some(first_day(date_code(date))), ..self }
    }

    /// Played on or before the last day of this year, month or day.
    pub fn until(self, date: Date) -> Self {
        let rest = if date.month().is_none() { 9999 } else { date.day().map_or(99, |_| 0) };
        Self { until: Some(date_code(date) + rest), ..self }
    }

    /// Won by this side, or drawn.
    pub fn winner(self, winner: Winner) -> Self {
        Self { winner: Some(winner), ..self }
    }

    /// Both players have at least this rank.
    pub fn min_rank(self, rank: Rank) -> Self {
        Self { min_rank: Some(rank), ..self }
    }

    /// Played with this many handicap stones. A game that names no handicap has 0.
    pub fn handicap(self, stones: u8) -> Self {
        Self { handicap: Some(stones), ..self }
    }

    /// Played with this komi.
    pub fn komi(self, komi: Points) -> Self {
        Self { komi: Some(komi), ..self }
    }

    /// Played on a board of this size.
    pub fn size(self, size: Size) -> Self {
        Self { size: Some(size), ..self }
    }

    /// The game with this id.
    pub fn game(self, id: GameId) -> Self {
        Self { game: Some(id), ..self }
    }

    /// Leaves out the variations of every game.
    pub fn main_line(self, only: bool) -> Self {
        Self { main_line: only, ..self }
    }

    fn with(mut self, needle: Needle, text: String) -> Self {
        self.needles[needle as usize] = Some(text);
        self
    }

    /// Whether it has no condition on games.
    pub(super) fn keeps_all_games(&self) -> bool {
        *self == Self::new().main_line(self.main_line)
    }

    /// The source asked for, and the filter without it.
    pub(super) fn split_source(&self) -> (Option<String>, Self) {
        let mut rest = self.clone();
        (rest.needles[Needle::Source as usize].take(), rest)
    }
}

fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    // Letter by letter, so that a part folds as it does within the whole.
    text.chars().flat_map(char::to_lowercase).map(|letter| if letter == 'ς' { 'σ' } else { letter }).collect()
}

#[inline]
fn first_day(code: u32) -> u32 {
    code.saturating_add(100 * u32::from(code.is_multiple_of(10_000)) + u32::from(code.is_multiple_of(100)))
}

/// A filter at work on one segment. It leaves out removed games too.
#[derive(Debug)]
pub(crate) struct Sieve<'a> {
    /// `None` if it has no conditions.
    filter: Option<Box<Filter>>,
    has_needles: bool,
    /// The segment's games that later ones remove, in order.
    removed: &'a [u32],
    /// For each name and needle, a bit for "tried" and one for "matched".
    verdicts: Vec<u16>,
}

impl<'a> Sieve<'a> {
    pub fn new(filter: &Filter, removed: &'a [u32]) -> Self {
        let has_needles = filter.needles.iter().any(Option::is_some);
        let filter = (!filter.keeps_all_games()).then(|| Box::new(filter.clone()));
        Self { filter, has_needles, removed, verdicts: Vec::new() }
    }

    /// Whether it leaves out only dropped games.
    pub fn keeps_all(&self) -> bool {
        self.filter.is_none() && self.removed.is_empty()
    }

    #[inline(always)]
    pub fn keeps(&mut self, game: StoredGame<'_>) -> Result<bool> {
        if game.is_dropped() || self.removed.binary_search(&game.number).is_ok() {
            return Ok(false);
        }
        let Some(filter) = &self.filter else { return Ok(true) };
        let (row, date) = (game.row, game.row.date_code());
        let facts = filter.since.is_none_or(|since| first_day(date) >= since)
            && filter.until.is_none_or(|until| date != 0 && first_day(date) <= until)
            && filter.winner.is_none_or(|winner| row.winner() == Some(winner))
            && filter.min_rank.is_none_or(|least| row.ranks().iter().all(|&rank| rank >= Some(least)))
            && filter.handicap.is_none_or(|stones| row.handicap().unwrap_or(0) == stones)
            && filter.komi.is_none_or(|komi| row.komi() == Some(komi))
            && filter.size.is_none_or(|size| row.size() == Some(size))
            && filter.game.is_none_or(|id| game.id() == id);
        if !(facts && self.has_needles) {
            return Ok(facts);
        }
        let (names, verdicts) = (row.names(), &mut self.verdicts);
        let mut meets = |needle: Needle, name: NameId| match &filter.needles[needle as usize] {
            None => Ok(true),
            Some(text) => {
                match verdicts.get(name.0 as usize).map_or(0, |bits| bits >> (2 * needle as u16) & 3) {
                    0 => try_name(verdicts, game, needle, text, name),
                    verdict => Ok(verdict == 3),
                }
            }
        };
        Ok((meets(Needle::Player, names.black)? || meets(Needle::Player, names.white)?)
            && meets(Needle::Black, names.black)?
            && meets(Needle::White, names.white)?
            && meets(Needle::Event, names.event)?
            && meets(Needle::Source, names.shown_source())?
            && meets(Needle::File, names.file)?)
    }
}

#[inline(never)]
fn try_name(
    verdicts: &mut Vec<u16>,
    game: StoredGame<'_>,
    needle: Needle,
    text: &str,
    id: NameId,
) -> Result<bool> {
    let fits = |name: &str| if needle < Needle::Source { fold(name).contains(text) } else { name == text };
    let matched = game.segment.name(id)?.is_some_and(fits);
    if verdicts.is_empty() {
        *verdicts = vec![0; game.segment.name_count() + 1];
    }
    if let Some(bits) = verdicts.get_mut(id.0 as usize) {
        *bits |= (1 | u16::from(matched) << 1) << (2 * needle as u16);
    }
    Ok(matched)
}
