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
mod encoding;
mod lexer;
mod node;
mod parts;
mod reader;
mod report;
#[cfg(test)]
mod tests;
mod tree;
mod writer;

pub(crate) use boundary::next_game;
pub use encoding::Encoding;
pub(crate) use encoding::decode;
pub use parts::MAX_BYTES;
pub(crate) use parts::{Part, Parts};
pub(crate) use reader::{Extent, Games};
pub use reader::{Reader, Record};
pub use report::{Error, Warning, WarningKind};
pub(crate) use report::{Repairs, Shown};
pub use writer::{to_string, write};

use crate::go::Game;

/// Every game of a file, or the first error. Repairs are made silently; [`Reader`] reports them.
pub fn parse(bytes: impl AsRef<[u8]>) -> Result<Vec<Game>, Error> {
    Reader::new(bytes.as_ref()).map(|record| Ok(record?.game)).collect()
}
