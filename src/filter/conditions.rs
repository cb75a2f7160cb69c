//! Choosing games by their facts.

use std::ops::RangeBounds;

use super::IdRanges;
use crate::games::date_code;
use crate::go::{Board, Date, Points, Position, Rank, Size, Winner, fold};
use crate::store::GameId;

/// Which games count. A game must meet every condition, and a fact that is unknown meets none.
///
/// That holds for conditions of one kind too: `.player(a).player(b)` keeps the games that have both players, and
/// `.winner(Winner::Black).winner(Winner::White)` keeps none.
///
/// A name that is some player's [whole name](crate::go::plain_name), or an [alias](crate::Writer::alias), means that player
/// alone. Any other means the players who have it as whole words, or in a script without spaces as any part. If no
/// single player does, it means the pairs and teams that do.
///
/// A call fails if its filter has an empty name, or a property that is neither SGF's nor any game's.
///
/// A game with several [records](crate::games::GameEntry::copies) meets a condition on a name, a property or an id if any
/// of them does, unless an edit has overruled that record. The other conditions go by the facts of the game.
///
/// ```
/// use okonomi::{Filter, Winner};
///
/// let filter = Filter::new().player("shusaku").since("1850".parse()?).winner(Winner::Black);
/// # Ok::<(), okonomi::go::ParseError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Filter {
    /// Sorted, so that the order of conditions makes no difference.
    pub(super) names: Vec<(NameField, String)>,
    /// Whether the names of players must match whole.
    pub(crate) exact: bool,
    /// The name of a property, and a part of its value, folded. Sorted too.
    pub(super) properties: Vec<(String, String)>,
    /// A date code, which is included.
    pub(super) since: Option<u32>,
    /// A date code, which is included.
    pub(super) until: Option<u32>,
    pub(super) winner: Option<Winner>,
    pub(super) min_rank: Option<Rank>,
    pub(super) handicap: Option<u8>,
    pub(super) komi: Option<Points>,
    pub(super) size: Option<Size>,
    /// The only games that can be kept.
    pub(super) games: Option<IdRanges>,
    /// Only this many of the store's newest games can be kept.
    pub(super) last: Option<u64>,
    /// This many of its newest games are left out.
    pub(super) except_last: u64,
    /// Games that are left out, in order.
    pub(super) except: Vec<GameId>,
    /// Whether two conditions want different values of one fact.
    pub(super) is_contradictory: bool,
    pub(crate) main_line: bool,
    pub(crate) records: bool,
}

/// Which of a game's names a condition is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum NameField {
    /// It sorts first, since it settles on which side the others are looked for.
    Opponent,
    Player,
    Black,
    White,
    Event,
    Source,
    File,
}

impl NameField {
    /// Whether it is the name of a player.
    pub fn is_person(self) -> bool {
        self <= Self::White
    }
}

impl Filter {
    /// Keeps every game.
    pub fn new() -> Self {
        Self::default()
    }

    /// This player has either colour.
    pub fn player(self, name: &str) -> Self {
        self.with_name(NameField::Player, name)
    }

    /// This player has Black.
    pub fn black(self, name: &str) -> Self {
        self.with_name(NameField::Black, name)
    }

    /// This player has White.
    pub fn white(self, name: &str) -> Self {
        self.with_name(NameField::White, name)
    }

    /// This is the player against whom [`Filter::player`], [`Filter::black`] or
    /// [`Filter::white`] played. Without any of those it may be either player.
    pub fn opponent(self, name: &str) -> Self {
        self.with_name(NameField::Opponent, name)
    }

    /// Whether the names of players must match whole, as [`plain_name`](crate::go::plain_name) gives them.
    ///
    /// ```
    /// // Without `exact`, "Sato" would find Sato Jun in a store that has no Sato.
    /// let rivals = okonomi::Filter::new().player("Sato").opponent("kim do-l").exact(true);
    /// ```
    pub fn exact(self, whole_names: bool) -> Self {
        Self { exact: whole_names, ..self }
    }

    /// The game has this SGF property, and a value of it has this part, in any case.
    ///
    /// The property is the root's. Information about the whole game, such as `RU`, may be anywhere on the main line.
    pub fn property(mut self, name: &str, part: &str) -> Self {
        insert_sorted(&mut self.properties, (name.trim().to_ascii_uppercase(), fold(part.trim())));
        self
    }

    /// The event's name has these words in a row.
    pub fn event(self, name: &str) -> Self {
        self.with_name(NameField::Event, name)
    }

    /// The source is exactly this. A comment that was added later goes by its own source.
    pub fn source(self, source: &str) -> Self {
        self.with_name(NameField::Source, source)
    }

    /// The file is exactly this, as [`GameEntry::file`](crate::games::GameEntry::file) gives it.
    pub fn file(self, file: &str) -> Self {
        self.with_name(NameField::File, file)
    }

    /// Played on or after the first day of this year, month or day. A game that is dated only by its year or
    /// month counts as played on the first day of it.
    pub fn since(self, date: Date) -> Self {
        Self { since: self.since.max(Some(first_day(date_code(date)))), ..self }
    }

    /// Played on or before the last day of this year, month or day.
    pub fn until(self, date: Date) -> Self {
        let rest = if date.month().is_none() { 9999 } else { date.day().map_or(99, |_| 0) };
        let last_day = date_code(date) + rest;
        Self { until: Some(self.until.map_or(last_day, |until| until.min(last_day))), ..self }
    }

    /// Won by this side, or drawn.
    pub fn winner(self, winner: Winner) -> Self {
        self.with_fact(|filter| &mut filter.winner, winner)
    }

    /// Both players have at least this rank.
    pub fn min_rank(self, rank: Rank) -> Self {
        Self { min_rank: self.min_rank.max(Some(rank)), ..self }
    }

    /// Played with this many handicap stones. A game that names no handicap has 0.
    ///
    /// With two or more, a lookup or a tree of the empty board is one of the board [with those stones](Position::with_handicap).
    pub fn handicap(self, stones: u8) -> Self {
        self.with_fact(|filter| &mut filter.handicap, stones)
    }

    /// Played with this komi.
    pub fn komi(self, komi: Points) -> Self {
        self.with_fact(|filter| &mut filter.komi, komi)
    }

    /// Played on a board of this size.
    pub fn size(self, size: Size) -> Self {
        self.with_fact(|filter| &mut filter.size, size)
    }

    /// The game with this id.
    pub fn game(self, id: GameId) -> Self {
        self.games([id])
    }

    /// One of the games with these ids.
    pub fn games(self, ids: impl IntoIterator<Item = GameId>) -> Self {
        self.game_ranges(ids.into_iter().map(|id| id..=id))
    }

    /// One of the games whose ids are in this range.
    ///
    /// ```
    /// use okonomi::{Filter, GameId};
    ///
    /// let since_the_new_network = Filter::new().game_range(GameId(40_000)..);
    /// ```
    pub fn game_range(self, ids: impl RangeBounds<GameId>) -> Self {
        self.game_ranges([ids])
    }

    /// One of the games whose ids are in any of these ranges.
    pub fn game_ranges(self, ranges: impl IntoIterator<Item = impl RangeBounds<GameId>>) -> Self {
        let mut games = IdRanges::union(ranges);
        if let Some(before) = &self.games {
            games = games.intersection(before);
        }
        Self { games: Some(games), ..self }
    }

    /// One of the store's last `count` games: those whose leads have the highest ids, removed ones aside.
    ///
    /// They are counted before any other condition applies, so `.last(100).winner(Winner::Black)` keeps those of the
    /// last hundred that Black won.
    pub fn last(self, count: u64) -> Self {
        Self { last: Some(self.last.map_or(count, |last| last.min(count))), ..self }
    }

    /// None of the store's [last](Filter::last) `count` games. To remove what this keeps leaves a window of games.
    pub fn except_last(self, count: u64) -> Self {
        Self { except_last: self.except_last.max(count), ..self }
    }

    /// None of the games with these ids.
    pub fn except(mut self, ids: impl IntoIterator<Item = GameId>) -> Self {
        self.except.extend(ids);
        self.except.sort_unstable();
        self.except.dedup();
        self
    }

    /// Leaves out the variations of every game.
    pub fn main_line(self, only: bool) -> Self {
        Self { main_line: only, ..self }
    }

    /// Whether each record is taken for a game of its own, as if nothing were linked.
    pub fn records(self, each: bool) -> Self {
        Self { records: each, ..self }
    }

    fn with_name(mut self, field: NameField, text: &str) -> Self {
        insert_sorted(&mut self.names, (field, text.to_owned()));
        self
    }

    fn with_fact<T: Copy + PartialEq>(mut self, fact: fn(&mut Self) -> &mut Option<T>, value: T) -> Self {
        let wanted = *fact(&mut self).get_or_insert(value);
        self.is_contradictory |= wanted != value;
        self
    }

    /// Whether it has no condition on games.
    pub fn keeps_all_games(&self) -> bool {
        matches!(
            self,
            Self {
                names,
                properties,
                except,
                since: None,
                until: None,
                winner: None,
                min_rank: None,
                handicap: None,
                komi: None,
                size: None,
                games: None,
                last: None,
                except_last: 0,
                is_contradictory: false,
                exact: _,
                main_line: _,
                records: _,
            } if names.is_empty() && properties.is_empty() && except.is_empty()
        )
    }

    /// The start that a board stands for, if it is empty and the games have handicap stones.
    #[inline]
    pub(crate) fn start_for(&self, board: &Board) -> Option<Position> {
        Position::with_handicap(board.size(), self.handicap?).filter(|_| board.stones().next().is_none())
    }

    /// Whether it names a player, from whose side wins can be counted.
    pub(crate) fn has_player(&self) -> bool {
        self.names.iter().any(|(field, _)| *field == NameField::Player)
    }

    /// Whether a game with these records meets the conditions on ids.
    pub(super) fn allows_ids(&self, mut ids: impl Iterator<Item = GameId> + Clone) -> bool {
        self.games.as_ref().is_none_or(|games| ids.clone().any(|id| games.contains(id)))
            && ids.all(|id| self.except.binary_search(&id).is_err())
    }

    /// The sources asked for, and the filter without them.
    pub(crate) fn split_sources(&self) -> (Vec<String>, Self) {
        let mut rest = self.clone();
        let sources = rest.names.extract_if(.., |(field, _)| *field == NameField::Source);
        (sources.map(|(_, source)| source).collect(), rest)
    }
}

fn insert_sorted<T: Ord>(list: &mut Vec<T>, item: T) {
    if let Err(at) = list.binary_search(&item) {
        list.insert(at, item);
    }
}

/// A date code with 1 for a month or a day that is not known.
#[inline]
pub(super) fn first_day(code: u32) -> u32 {
    code.saturating_add(100 * u32::from(code.is_multiple_of(10_000)) + u32::from(code.is_multiple_of(100)))
}
