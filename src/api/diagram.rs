//! Reading a diagram, for a client that shows it on a board.

use serde::{Deserialize, Serialize};

use crate::go::{Color, Pattern};
use crate::store::{Error, Result};

/// The request of [`diagram`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct DiagramRequest {
    /// A board or a part of one, in any form that a [`Pattern`] is read from.
    pub text: String,
}

/// The reply of [`diagram`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DiagramReply {
    /// The rows from the top, after any numbered moves. Each point is one of `X O . x o *`.
    pub rows: Vec<String>,
    /// The sides on which a border is drawn, of `left`, `right`, `top` and `bottom`.
    pub borders: Vec<&'static str>,
    /// The columns and rows of the whole board, if the diagram names them or has all four borders.
    pub size: Option<[u8; 2]>,
    /// Who plays next: the one whom the header names, or the opponent of the last numbered move.
    pub to_play: Color,
}

/// Gives a diagram in one plain form, however it was drawn.
///
/// ```
/// let mut request = okonomi::api::DiagramRequest::default();
/// request.text = "$$ | . 1 ?\n$$ | B 2 a".to_owned();
/// let reply = okonomi::api::diagram(&request)?;
/// assert_eq!(reply.rows, [".X*", "XO."]);
/// assert_eq!(reply.borders, ["left"]);
/// # Ok::<(), okonomi::Error>(())
/// ```
pub fn diagram(request: &DiagramRequest) -> Result<DiagramReply> {
    let (pattern, to_play) =
        Pattern::read(&request.text).map_err(|error| Error::Invalid(error.to_string()))?;
    let symbols: Vec<char> = pattern.size().points().filter_map(|point| pattern.symbol(point)).collect();
    let drawn = pattern.borders;
    let sides = [("left", drawn.left), ("right", drawn.right), ("top", drawn.top), ("bottom", drawn.bottom)];
    Ok(DiagramReply {
        rows: symbols.chunks(pattern.size().columns().into()).map(String::from_iter).collect(),
        borders: sides.into_iter().filter(|&(_, is_drawn)| is_drawn).map(|(side, _)| side).collect(),
        size: pattern.board_size().map(|size| [size.columns(), size.rows()]),
        to_play,
    })
}
