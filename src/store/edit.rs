//! A change to the properties of games.

use std::collections::BTreeMap;

use super::{CommentBody, Error, ErrorKind, Result};
use crate::go::{Game, NodeIndex, Property, Size, is_structural};

/// Properties to set and to unset, for [`Writer::edit`](crate::Writer::edit).
///
/// They are those of a game's root. Information about the whole game, such as `PB` or `RE`, is also taken off the
/// later nodes of the main line. If a name is given twice, the last counts.
///
/// ```
/// use okonomi::{Edit, GameId, Options, Writer};
/// # let folder = tempfile::tempdir()?;
/// # okonomi::internals::write_two_games(folder.path())?;
///
/// let writer = Writer::open(&folder, Options::new())?;
/// writer.edit(&[GameId(0)], &Edit::new().set("PB", "Ada Stone").unset("DT"))?;
/// let info = writer.snapshot()?.entry(GameId(0))?.info;
/// assert_eq!((info.black.as_deref(), info.date), (Some("Ada Stone"), None));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Edit {
    /// The values for each name, and none to unset it.
    pub(super) changes: BTreeMap<String, Vec<String>>,
}

impl Edit {
    /// No change yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives a property this value, as plain text. It is understood as a file's would be.
    pub fn set(mut self, name: &str, value: &str) -> Self {
        self.changes.insert(name.to_owned(), vec![value.to_owned()]);
        self
    }

    /// Takes a property off.
    pub fn unset(mut self, name: &str) -> Self {
        self.changes.insert(name.to_owned(), Vec::new());
        self
    }

    /// Refuses a name that SGF forbids or that would change the board, and a value that is too long.
    pub fn check(&self) -> Result<()> {
        for (name, values) in &self.changes {
            let cause = match name.as_str() {
                "CA" | "FF" | "GM" => "it describes a file, not a game".to_owned(),
                _ if is_structural(name) => "that would change the board".to_owned(),
                _ if Property::new(name).is_err() => {
                    format!(
                        "the name of a property is 1 to {} capital letters, such as PB",
                        Property::MAX_NAME
                    )
                }
                _ => {
                    Error::limit(
                        "the property",
                        values.iter().map(String::len).sum(),
                        CommentBody::MAX_BYTES,
                    )?;
                    continue;
                }
            };
            let name: String = name.chars().take(Property::MAX_NAME).collect();
            return Err(Error::invalid(
                ErrorKind::WrongProperty,
                format!("{name:?} cannot be edited: {cause}"),
            ));
        }
        Ok(())
    }

    /// The dates, ranks, results, komi and handicaps that it sets but that are not understood, by name. They are
    /// stored as written, and filters take the fact for unknown.
    pub fn not_understood(&self) -> Vec<&str> {
        let is_unknown = |name: &str, value: &str| {
            let mut game = Game::new(Size::STANDARD);
            ["BR", "DT", "HA", "KM", "RE", "WR"].contains(&name)
                && game.add_property(NodeIndex::ROOT, name, value).is_ok()
                && game.info() == Default::default()
        };
        let unknown =
            self.changes.iter().filter(|(name, values)| values.iter().any(|value| is_unknown(name, value)));
        unknown.map(|(name, _)| name.as_str()).collect()
    }
}
