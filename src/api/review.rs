//! Reviewing a game.

use serde::{Deserialize, Serialize};

use super::forms::{flag, number};
use super::{Filters, Names, names};
use crate::formats::Records;
use crate::go::Game;
use crate::sgf::{self, Encoding};
use crate::store::{Cancel, Error, ErrorKind, GameId, Result, Store};
use crate::study::{Review, ReviewQuery};

/// The request of [`review`]: a record, or a game of the store.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ReviewRequest {
    /// The text of a record in any format that can be imported. Its first game is reviewed.
    pub sgf: Option<String>,
    /// Instead, the bytes of such a file. They are no part of the JSON.
    #[serde(skip)]
    pub file_bytes: Option<Vec<u8>>,
    /// The encoding of those bytes, whatever they declare.
    pub encoding: Option<String>,
    /// Instead, a game of the store, which is compared with the others.
    #[serde(deserialize_with = "number")]
    pub game: Option<GameId>,
    /// Whether the reply has the game with the review written into it.
    #[serde(with = "flag")]
    pub annotate: bool,
    /// The games to compare it with.
    #[serde(flatten)]
    pub filters: Filters,
}

impl ReviewRequest {
    /// The game that it names.
    pub fn resolve(&self, store: &Store) -> Result<Game> {
        match (&self.sgf, &self.file_bytes, self.game) {
            (Some(text), None, None) => first_game(text.as_bytes(), Some("utf-8")),
            (None, Some(bytes), None) => first_game(bytes, self.encoding.as_deref()),
            (None, None, Some(id)) => store.game(id),
            _ => Err(Error::invalid(ErrorKind::Conflict, "give either a record or game")),
        }
    }
}

pub(super) fn first_game(bytes: &[u8], encoding: Option<&str>) -> Result<Game> {
    let wrong = |cause: String| Error::Invalid(format!("the record: {cause}"));
    let encoding =
        encoding.map(str::parse::<Encoding>).transpose().map_err(|error| wrong(error.to_string()))?;
    let mut records = Records::new("", bytes, encoding).map_err(|error| wrong(error.to_string()))?;
    let record = records.next().ok_or_else(|| wrong("it has no game".to_owned()))?;
    Ok(record.map_err(|error| wrong(format!("line {}: {error}", error.line())))?.game)
}

/// The reply of [`review`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ReviewReply {
    /// Where the game left known play.
    #[serde(flatten)]
    pub review: Review,
    /// Its board's columns and rows.
    pub size: [u8; 2],
    /// With `annotate`, the game with the review [written into it](Review::annotate).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sgf: Option<String>,
    /// Whom the names in the filters mean.
    #[serde(flatten)]
    pub names: Names,
}

/// Finds where a game left known play: see [`Store::review`].
///
/// ```
/// use okonomi::{Store, api};
/// # let folder = tempfile::tempdir()?;
/// # okonomi::internals::write_two_games(folder.path())?;
///
/// let mut request = api::ReviewRequest::default();
/// request.sgf = Some("(;B[pd];W[jj])".to_owned());
/// let reply = api::review(&Store::open(&folder)?, &request)?;
/// assert_eq!(reply.review.novelty, Some(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn review(store: &Store, request: &ReviewRequest) -> Result<ReviewReply> {
    review_game(store, &request.resolve(store)?, request, &Cancel::new())
}

/// As [`review`], for a game that has been read already, unless another thread cancels it first.
pub fn review_game(
    store: &Store,
    game: &Game,
    request: &ReviewRequest,
    cancel: &Cancel,
) -> Result<ReviewReply> {
    let query = ReviewQuery::new().filter(request.filters.to_filter()).cancelled_by(cancel);
    let review = store.review(game, &query)?;
    Ok(ReviewReply {
        size: [game.size().columns(), game.size().rows()],
        sgf: request.annotate.then(|| sgf::to_string(&review.annotate(game))),
        names: names(store, &request.filters)?,
        review,
    })
}
