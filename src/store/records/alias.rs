//! The row that says whose other name a name is.

use super::History;
use crate::engine::{Fields, Put};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct AliasRow {
    pub alias: String,
    /// The name that its player goes by. It is empty if the alias has been undone.
    pub player: String,
    pub history: History,
}

impl AliasRow {
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = vec![0];
        self.history.encode(&mut bytes);
        bytes.put_counted(self.alias.as_bytes());
        bytes.put_counted(self.player.as_bytes());
        bytes
    }

    pub fn decode(fields: &mut Fields<'_>) -> Option<Self> {
        let history = if fields.skip_zero() { Some(History::decode(fields)?) } else { None };
        let alias = fields.text()?.to_owned();
        let player = fields.text()?.to_owned();
        // Version 2 has no history. Copies of a row must get the same one, and to undo an alias comes after making it.
        let stamp = u64::from(player.is_empty()) << 32 | u64::from(crc32fast::hash(player.as_bytes()));
        Some(Self { alias, player, history: history.unwrap_or_else(|| History::default().then(stamp)) })
    }
}
