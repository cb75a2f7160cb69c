//! Listing players and their aliases.

use serde::{Deserialize, Serialize};

use super::{GameFilters, Names, Page, Pager, UnknownName, names};
use crate::filter::Filter;
use crate::players::{Player, PlayerNames};
use crate::store::{Result, Store};

/// The request of [`players`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PlayersRequest {
    /// Part of a name, as [`Store::players`] takes it.
    pub part: Option<String>,
    /// The games to count.
    #[serde(flatten)]
    pub filters: GameFilters,
    /// The part of the players to give.
    #[serde(flatten)]
    pub page: Page,
}

/// The reply of [`players`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PlayersReply {
    /// A page of the players, most games first.
    pub players: Vec<Player>,
    /// How many there are on all pages.
    pub total: usize,
    /// Whether another page follows.
    pub more: bool,
    /// Where to go on from, if the list was cut short for its bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
    /// Whom the names in the filters mean.
    #[serde(flatten)]
    pub names: Names,
}

/// Lists a page of the players, with their games, wins and dates.
///
/// ```
/// use okonomi::{Store, api};
/// # let folder = tempfile::tempdir()?;
/// # okonomi::internals::write_two_games(folder.path())?;
///
/// let mut request = api::PlayersRequest::default();
/// request.part = Some("ad".to_owned());
/// let reply = api::players(&Store::open(&folder)?, &request)?;
/// assert_eq!((reply.players[0].name.as_str(), reply.players[0].wins), ("Ada", 2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn players(store: &Store, request: &PlayersRequest) -> Result<PlayersReply> {
    let filters = &request.filters.filters;
    let part = request.part.as_deref().unwrap_or_default();
    let found = store.players(part, &request.filters.to_filter())?;
    let total = found.len();
    let mut names = names(store, filters)?;
    if total == 0 && !part.is_empty() && store.players(part, &Filter::new().exact(filters.exact))?.is_empty()
    {
        names.unknown_names.push(UnknownName::new(store, part)?);
    }
    let mut pager = Pager::new(request.page);
    let (players, more) = pager.take_and_peek(found.into_iter().map(Ok), Ok)?;
    Ok(PlayersReply { players, total, more, next_offset: pager.next_offset, names })
}

/// The reply of [`aliases`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AliasesReply {
    /// A page of the players who have aliases, in alphabetical order.
    pub players: Vec<PlayerNames>,
    /// Whether another page follows.
    pub more: bool,
    /// Where to go on from, if the list was cut short for its bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
}

/// Lists a page of [`Store::aliases`].
pub fn aliases(store: &Store, page: Page) -> Result<AliasesReply> {
    let mut pager = Pager::new(page);
    let (players, more) = pager.take_and_peek(store.aliases()?.into_iter().map(Ok), Ok)?;
    Ok(AliasesReply { players, more, next_offset: pager.next_offset })
}
