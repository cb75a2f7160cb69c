//! As much of a record as it takes to know its game again.

use std::borrow::Cow;

use crate::engine::{Fields, Put};
use crate::go::{Game, NodeIndex, Size};
use crate::store::Result;
use crate::store::build::Prepared;
use crate::store::records::{GameBytes, GameData};
use crate::store::segment::StoredGame;

/// The properties that the rule for one played game looks at.
const FACTS: [&str; 4] = ["DT", "PB", "PW", "RE"];

/// The setup and the moves of a main line, with the players, the date and the result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Outline(pub Vec<u8>);

impl Outline {
    pub fn of(record: StoredGame<'_>) -> Result<Self> {
        let mut game = record.decode_without_data(true)?;
        let properties = game.nodes().flat_map(|node| {
            node.properties().iter().map(move |property| (node.index(), property.name().to_owned()))
        });
        for (node, name) in properties.collect::<Vec<(NodeIndex, String)>>() {
            if !FACTS.contains(&name.as_str()) {
                game.remove_property(node, &name);
            }
        }
        let GameBytes { size, move_records, tree, .. } = Prepared::new(&game).bytes;
        let mut bytes = vec![size.columns(), size.rows()];
        bytes.put_counted(&move_records);
        bytes.extend(&*tree);
        Ok(Self(bytes))
    }

    /// `None` if it makes no sense.
    pub fn game(&self) -> Option<Game> {
        let mut fields = Fields(&self.0);
        let size = Size::new(fields.u8()?, fields.u8()?)?;
        let move_records = Cow::Borrowed(fields.counted()?);
        GameBytes { size, move_records, tree: Cow::Borrowed(fields.0), data: GameData::default() }
            .decode(true)
    }
}
