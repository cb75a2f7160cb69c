use std::error::Error;
use std::path::Path;

#[cfg(debug_assertions)]
pub use crate::engine::reads_on_this_thread;
pub use crate::engine::{Map, NewFile, OsVfs, Vfs, mend_checksums, probes_on_this_thread};
use crate::games::Prepared;
use crate::{Game, GameId, NodeIndex, Options, Size, Store, Writer};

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

/// What a store knows of a record, and shows only through its effects.
#[derive(Clone, Debug)]
pub struct Standing {
    pub print: u64,
    /// When it came as a new version or came back, or else 0.
    pub arrival: u64,
    /// The source that was given for it.
    pub source: Option<String>,
    /// When each of its properties was last edited.
    pub edits: Vec<(String, u64)>,
}

pub fn standing(store: &Store, id: GameId) -> crate::Result<Standing> {
    let record = store.live_game(id)?;
    let log = record.log_or_new()?;
    Ok(Standing {
        print: log.original,
        arrival: store.fates()?.arrival(log.original),
        source: record.origin()?.source.map(str::to_owned),
        edits: log.properties.into_iter().map(|(name, edited)| (name, edited.history.newest())).collect(),
    })
}

/// The print of a game that has not been edited.
pub fn print_of(game: &Game) -> u64 {
    Prepared::new(game).identity_hash
}

/// How many ids a store has given to added comments.
pub fn comment_ids(store: &Store) -> u64 {
    store.next_comment().0
}

/// What each reader of analysis makes of the properties of a game's root, and of some bytes as a reply or a value.
#[cfg(feature = "engines")]
pub fn evaluations_in(game: &Game, bytes: &[u8]) -> Vec<crate::analysis::Evaluation> {
    use crate::analysis::{Situation, katago, saved};

    let situation = Situation::at(game.root());
    let reply = katago::read_reply(&String::from_utf8_lossy(bytes), "fuzz", &situation);
    let (context, value) = bytes.split_at(bytes.len().min(12));
    let explored = crate::values::Explored {
        position: situation.position,
        context: crate::Context::new(context),
        value,
    };
    saved::saved(game.root(), &situation).chain([reply]).flatten().chain(explored.evaluation()).collect()
}
