use std::error::Error;
use std::path::Path;

pub use crate::engine::{Map, NewFile, OsVfs, Vfs, mend_checksums, probes_on_this_thread};
use crate::{Game, NodeIndex, Options, Size, Writer};

/// Makes the store that the documentation's examples read, and that the crate's first page describes.
pub fn write_two_games(folder: &Path) -> Result<(), Box<dyn Error>> {
    let writer = Writer::open(folder, Options::new())?;
    for (facts, comment, reply) in [
        (["Ada", "Bo", "2020", "B+R"], Some("The star point."), "W[dp]"),
        (["Cy", "Ada", "2021", "W+R"], None, "W[dd]"),
    ] {
        let mut game = Game::new(Size::STANDARD);
        for (name, value) in ["PB", "PW", "DT", "RE"].into_iter().zip(facts) {
            game.add_property(NodeIndex::ROOT, name, value)?;
        }
        let first = game.add_move(NodeIndex::ROOT, "B[pd]".parse()?)?;
        if let Some(comment) = comment {
            game.add_property(first, "C", comment)?;
        }
        game.add_move(first, reply.parse()?)?;
        writer.add(&game)?;
    }
    Ok(writer.commit()?)
}
