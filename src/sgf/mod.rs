//! Reading and writing SGF, the file format of Go records.
//!
//! The reader takes bytes in any common encoding, FF\[1\] to FF\[4\], and the faults that real files have.
//! What it repairs or guesses comes with a [`Warning`]; what it cannot trust is an [`Error`].
//!
//! ```
//! use okonomi::sgf;
//!
//! let games = sgf::parse("(;SZ[9]PB[Ada];B[ee](;W[ec])(;W[eg]C[Also good.]))")?;
//! assert_eq!(games[0].info().black.as_deref(), Some("Ada"));
//! assert_eq!(sgf::parse(sgf::to_string(&games[0]))?, games);
//! # Ok::<(), sgf::Error>(())
//! ```

mod boundary;
mod charset;
pub(crate) mod encoding;
mod fox;
mod games;
mod lexer;
mod node;
pub(crate) mod off_board;
pub(crate) mod outside;
mod parts;
mod reader;
pub(crate) mod report;
#[cfg(test)]
mod tests;
mod tree;
mod writer;

pub use encoding::Encoding;
pub(crate) use games::Games;
pub(crate) use parts::{Part, Parts};
pub(crate) use reader::Extent;
pub use reader::{Reader, Record};
pub use report::{Error, Warning, WarningKind};
pub use writer::{to_string, write};

use crate::go::Game;

/// The most bytes that one game can have: 256 MiB. A collection can have any length.
pub const MAX_BYTES: usize = 256 << 20;

/// Every game of a file, or the first error. Repairs are made silently; [`Reader`] reports them.
///
/// ```
/// use okonomi::sgf;
///
/// let games = sgf::parse("(;SZ[9]PB[Ada];B[ee];W[cc])")?;
/// assert_eq!(games[0].info().black.as_deref(), Some("Ada"));
/// assert_eq!(games[0].main_line().count(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn parse(bytes: impl AsRef<[u8]>) -> Result<Vec<Game>, Error> {
    Reader::new(bytes.as_ref()).map(|record| Ok(record?.game)).collect()
}
