//! Listing games.

use serde::{Deserialize, Serialize};

use super::{GameFilters, Names, Page, Pager, Stones, names};
use crate::copies::{Copies, DedupeReport};
use crate::games::{GameEntry, Sort};
use crate::go::{Board, Date, Outcome, Points, Rank, Winner};
use crate::store::{GameId, NodeId, Result, Store};

/// The request of [`games`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct GamesRequest {
    /// The games to list.
    #[serde(flatten)]
    pub filters: GameFilters,
    /// Their order, which is by id by default.
    pub sort: Option<Sort>,
    /// The part of them to give.
    #[serde(flatten)]
    pub page: Page,
}

/// The reply of [`games`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GamesReply {
    /// A page of the games.
    pub games: Vec<GameLine>,
    /// How many there are on all pages.
    pub total: u64,
    /// Whether another page follows.
    pub more: bool,
    /// Where to go on from, if a list was cut short for its bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
    /// Whom the names in the filters mean.
    #[serde(flatten)]
    pub names: Names,
}

/// A [`GameEntry`] and its [information](crate::go::GameInfo), whose fields these are, and perhaps one board's stones.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[expect(missing_docs)]
pub struct GameLine {
    pub id: GameId,
    pub file: Option<String>,
    pub index: u32,
    pub size: [u8; 2],
    pub black: Option<String>,
    pub white: Option<String>,
    pub black_rank: Option<Rank>,
    pub white_rank: Option<Rank>,
    pub event: Option<String>,
    pub komi: Option<f64>,
    pub handicap: Option<u8>,
    pub winner: Option<Winner>,
    pub result: Option<Outcome>,
    pub date: Option<Date>,
    pub source: Option<String>,
    pub moves: u32,
    pub nodes: u32,
    pub root: NodeId,
    pub copies: Vec<GameId>,
    pub copy_of: Option<GameId>,
    #[serde(flatten)]
    pub stones: Option<Stones>,
}

impl GameLine {
    /// The line of a game, with the stones of a board if there is one.
    pub fn new(entry: GameEntry, board: Option<&Board>) -> Self {
        let info = entry.info;
        Self {
            id: entry.id,
            file: entry.file,
            index: entry.index,
            size: [entry.size.columns(), entry.size.rows()],
            black: info.black,
            white: info.white,
            black_rank: info.black_rank,
            white_rank: info.white_rank,
            event: info.event,
            komi: info.komi.map(Points::to_f64),
            handicap: info.handicap,
            winner: info.outcome.map(|outcome| outcome.winner),
            result: info.outcome,
            date: info.date,
            source: entry.source,
            moves: entry.moves,
            nodes: entry.nodes,
            root: entry.root,
            copies: entry.copies,
            copy_of: entry.copy_of,
            stones: board.map(Stones::from),
        }
    }
}

/// Lists a page of the games that meet the filters.
///
/// ```
/// use okonomi::{Store, api};
/// # let folder = tempfile::tempdir()?;
/// # okonomi::internals::write_two_games(folder.path())?;
///
/// let mut request = api::GamesRequest::default();
/// request.sort = Some("newest".parse()?);
/// let reply = api::games(&Store::open(&folder)?, &request)?;
/// assert_eq!(reply.games[0].black.as_deref(), Some("Cy"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn games(store: &Store, request: &GamesRequest) -> Result<GamesReply> {
    let mut pager = Pager::new(request.page);
    let filter = request.filters.to_filter();
    let entries = store.sorted_games(&filter, request.sort.unwrap_or_default());
    let (games, more) = pager.take_and_peek(entries, |entry| Ok(GameLine::new(entry, None)))?;
    let total = store.count_games(&filter)?;
    let names = names(store, &request.filters.filters)?;
    Ok(GamesReply { games, total, more, next_offset: pager.next_offset, names })
}

/// An item of [`duplicates`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DuplicateGroup {
    /// The records of one played game, its lead first.
    pub games: Vec<GameLine>,
}

/// The groups of [`Store::duplicates`], one at a time.
pub fn duplicates(
    store: &Store,
    filters: &GameFilters,
) -> Result<impl Iterator<Item = Result<DuplicateGroup>>> {
    let line = |id: GameId| Ok(GameLine::new(store.entry(id)?, None));
    let group = move |ids: Vec<GameId>| {
        Ok(DuplicateGroup { games: ids.into_iter().map(line).collect::<Result<_>>()? })
    };
    Ok(store.duplicates(&filters.to_filter())?.into_iter().map(group))
}

/// A [`DedupeReport`], whose groups are counted and then listed as `copies`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[expect(missing_docs)]
pub struct DedupeReply {
    pub groups: u64,
    pub linked: u64,
    pub copies: Vec<Copies>,
    pub disputed: Vec<Copies>,
}

impl From<DedupeReport> for DedupeReply {
    fn from(DedupeReport { groups, linked, disputed }: DedupeReport) -> Self {
        Self { groups: groups.len() as u64, linked, copies: groups, disputed }
    }
}
