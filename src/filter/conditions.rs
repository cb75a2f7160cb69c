//! The conditions that a filter can have.

use std::fmt;
use std::ops::RangeBounds;
use std::str::FromStr;

use super::IdRanges;
use crate::go::{Board, Date, ParseError, Points, Position, Rank, Reason, Size, Winner, fold};
use crate::store::GameId;

/// Declares each kind of condition once. That gives it its option in every command, its parameter for the server, peers
/// and Python, and with `fn` its method of [`Filter`]. What it means for a game is in `judge.rs`.
macro_rules! conditions {
    ($($kind:ident($value:ty), $name:literal $shown:literal $(, fn $method:ident($given:ty))?: $help:literal;)*) => {
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub(crate) enum Condition {
            $($kind($value),)*
        }

        /// For each kind of condition: its name, what stands for its value in the help, and that help.
        pub(super) const OPTIONS: &[[&str; 3]] = &[$([$name, $shown, $help],)*];

        impl Condition {
            pub(super) fn read(name: &str, text: &str) -> Result<Self, ParseError> {
                match name {
                    $($name => text.parse::<$value>().map(Self::$kind).map_err(|error| ParseError::reworded(text, error)),)*
                    _ => Err(ParseError::new("there is no such filter")),
                }
            }

            pub(super) fn written(&self) -> (&'static str, String) {
                match self {
                    $(Self::$kind(value) => ($name, value.to_string()),)*
                }
            }
        }

        impl Filter {
            $($(
                #[doc = concat!($help, ".")]
                pub fn $method(self, value: $given) -> Self {
                    self.with(Condition::$kind(value.into()))
                }
            )?)*
        }
    };
}

conditions! {
    Player(String), "player" "NAME", fn player(&str): "Either player: a whole name, or else words of one";
    Black(String), "black" "NAME", fn black(&str): "The player who had Black";
    White(String), "white" "NAME", fn white(&str): "The player who had White";
    Opponent(String), "opponent" "NAME", fn opponent(&str):
        "The one whom `player`, `black` or `white` played against; by itself, either player";
    Event(String), "event" "NAME", fn event(&str): "Words of the event's name, in a row";
    Since(Date), "since" "DATE", fn since(Date): "Played in or after this year, month or day: 1980, 1980-07, 1980-07-21";
    Until(Date), "until" "DATE", fn until(Date): "Played in or before this year, month or day";
    Winner(Winner), "winner" "B|W|draw", fn winner(Winner): "Who won";
    Ended(Endings), "ended" "HOW", fn ended(&[Reason]): "Ended in one of these ways: score,resign,time,forfeit";
    MinRank(Rank), "min_rank" "RANK", fn min_rank(Rank): "Both players have at least this rank: 5k, 3d, 9p";
    MaxRank(Rank), "max_rank" "RANK", fn max_rank(Rank): "Both players have at most this rank";
    Handicap(u8), "handicap" "N", fn handicap(u8):
        "This many handicap stones; 0 is an even game. From 2 on, moves start from those stones";
    Komi(Points), "komi" "POINTS", fn komi(Points): "This komi";
    MinKomi(Points), "min_komi" "POINTS", fn min_komi(Points): "At least this komi";
    MaxKomi(Points), "max_komi" "POINTS", fn max_komi(Points): "At most this komi";
    Size(Size), "size" "N", fn size(Size): "Played on this board: 19, 9, 9x5";
    Source(String), "source" "NAME", fn source(&str): "Exactly this source, as `games --json` gives it";
    File(String), "file" "NAME", fn file(&str): "Exactly this file, as `games` gives it";
    Property(PropertyPart), "where" "PROPERTY=TEXT": "This SGF property has this part, in any case: RU=japanese; repeatable";
    Game(IdRanges), "game" "IDS": "These games: 3,7,100-199,500-; repeatable";
    Ids(IdRanges), "ids" "IDS": "The same, but a single id need never be that of a game";
    Except(IdRanges), "except" "IDS": "None of these games";
    Last(u64), "last" "N", fn last(u64): "Among the store's last N games, whatever the other conditions are";
    ExceptLast(u64), "except_last" "N", fn except_last(u64): "Not among the store's last N games";
}

/// Which games count. A game must meet every condition, and a fact that is unknown meets none.
///
/// That holds for conditions of one kind too: `.player(a).player(b)` keeps the games that have both players, and
/// `.winner(Winner::Black).winner(Winner::White)` keeps none.
///
/// A name that is some player's [whole name](crate::go::plain_name), or an [alias](crate::Writer::alias), means that player
/// alone. Any other means the players who have it as whole words, or in a script without spaces as any part. If no
/// single player does, it means the pairs and teams that do.
///
/// A game that is dated only by its year or month counts as played on the first day of it, and one that names no
/// handicap has 0. The last games are those whose leads have the highest ids. A comment that was added later goes by
/// its own source.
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
    pub(crate) conditions: Vec<Condition>,
    pub(crate) exact: bool,
    pub(crate) main_line: bool,
    pub(crate) records: bool,
}

impl Filter {
    /// Keeps every game.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps what both filters keep.
    pub fn and(mut self, other: Self) -> Self {
        self.exact |= other.exact;
        self.main_line |= other.main_line;
        self.records |= other.records;
        other.conditions.into_iter().fold(self, Self::with)
    }

    /// The game has this SGF property, and a value of it has this part, in any case.
    ///
    /// The property is the root's. Information about the whole game, such as `RU`, may be anywhere on the main line.
    pub fn property(self, name: &str, part: &str) -> Self {
        self.with(Condition::Property(PropertyPart::new(name, part)))
    }

    /// One of the games with these ids.
    pub fn games(self, ids: impl IntoIterator<Item = GameId>) -> Self {
        self.with(Condition::Ids(IdRanges::of(ids)))
    }

    /// One of the games whose ids are in this range.
    pub fn game_range(self, ids: impl RangeBounds<GameId>) -> Self {
        self.with(Condition::Ids(IdRanges::union([ids])))
    }

    /// None of the games with these ids.
    pub fn except(self, ids: impl IntoIterator<Item = GameId>) -> Self {
        let ids = IdRanges::of(ids);
        if ids.span().is_empty() { self } else { self.with(Condition::Except(ids)) }
    }

    /// Whether the names of players must match whole, as [`plain_name`](crate::go::plain_name) gives them.
    pub fn exact(self, whole_names: bool) -> Self {
        Self { exact: whole_names, ..self }
    }

    /// Leaves out the variations of every game.
    pub fn main_line(self, only: bool) -> Self {
        Self { main_line: only, ..self }
    }

    /// Whether each record is taken for a game of its own, as if nothing were linked.
    pub fn records(self, each: bool) -> Self {
        Self { records: each, ..self }
    }

    pub(crate) fn with(mut self, condition: Condition) -> Self {
        if !self.conditions.contains(&condition) {
            self.conditions.push(condition);
        }
        self
    }

    /// Whether it has no condition on games.
    #[inline]
    pub fn keeps_all_games(&self) -> bool {
        self.conditions.is_empty()
    }

    /// Whether it keeps what belongs to a position of this size and to no game: if it asks for nothing but that size.
    pub(crate) fn keeps_positions_of(&self, size: Size) -> bool {
        self.conditions.iter().all(|condition| *condition == Condition::Size(size))
    }

    /// The start that a board stands for, if it is empty and the games have handicap stones.
    #[inline]
    pub(crate) fn start_for(&self, board: &Board) -> Option<Position> {
        let stones = |condition: &Condition| {
            if let Condition::Handicap(stones) = *condition { Some(stones) } else { None }
        };
        let stones = self.conditions.iter().find_map(stones)?;
        Position::with_handicap(board.size(), stones).filter(|_| board.stones().next().is_none())
    }

    /// Whether it names a player, from whose side wins can be counted.
    #[inline]
    pub(crate) fn has_player(&self) -> bool {
        self.conditions.iter().any(|condition| matches!(condition, Condition::Player(_)))
    }

    /// Its conditions on names.
    pub(crate) fn names(&self) -> impl Iterator<Item = (NameField, &str)> {
        self.conditions.iter().filter_map(Condition::name)
    }

    /// The sources asked for, and the filter without them.
    pub(crate) fn split_sources(&self) -> (Vec<String>, Self) {
        let mut rest = self.clone();
        let sources = rest.conditions.extract_if(.., |condition| matches!(condition, Condition::Source(_)));
        (sources.map(|source| source.written().1).collect(), rest)
    }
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

impl Condition {
    pub(super) fn name(&self) -> Option<(NameField, &str)> {
        Some(match self {
            Self::Opponent(name) => (NameField::Opponent, name),
            Self::Player(name) => (NameField::Player, name),
            Self::Black(name) => (NameField::Black, name),
            Self::White(name) => (NameField::White, name),
            Self::Event(name) => (NameField::Event, name),
            Self::Source(name) => (NameField::Source, name),
            Self::File(name) => (NameField::File, name),
            _ => return None,
        })
    }
}

/// The name of an SGF property, and a part of its value, folded. It reads and prints as `RU=japanese`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PropertyPart {
    pub name: String,
    pub part: String,
}

impl PropertyPart {
    fn new(name: &str, part: &str) -> Self {
        Self { name: name.trim().to_ascii_uppercase(), part: fold(part.trim()) }
    }
}

impl FromStr for PropertyPart {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let unreadable = || ParseError::new("expected a property, = and a text, such as RU=japanese");
        text.split_once('=').map(|(name, part)| Self::new(name, part)).ok_or_else(unreadable)
    }
}

impl fmt::Display for PropertyPart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.name, self.part)
    }
}

/// Ways to end a game. They read and print as `score,resign`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Endings(pub Vec<Reason>);

impl From<&[Reason]> for Endings {
    fn from(reasons: &[Reason]) -> Self {
        Self(reasons.to_vec())
    }
}

impl FromStr for Endings {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        text.split(',').map(str::parse).collect::<Result<_, _>>().map(Self)
    }
}

impl fmt::Display for Endings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.0.iter().map(Reason::to_string)).join(","))
    }
}
