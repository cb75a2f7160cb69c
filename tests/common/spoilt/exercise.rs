//! What must hold on a store whose files may say anything. Any call may fail, but none may panic or hang.

use okonomi::comments::CommentPlace;
use okonomi::edits::Edit;
use okonomi::games::{GameEntry, Skip, Sort};
use okonomi::store::{CommentId, Stride};
use okonomi::{Color, Error, Filter, GameId, Import, NodeId, Options, Position, Result, Store, Writer};

use super::answers::{Answers, Topic};
use super::specimen::{FOLDER, Specimen};
use crate::common::Rng;
use crate::simulated::{Disk, Simulated};

/// How many kinds of write [`change`] has.
const CHANGES: usize = 12;

/// A thing to do to the store. A test tries them all on each file, and a fuzzer one, so that it gets to more files.
#[derive(Clone, Debug)]
pub enum Trial {
    /// Damage that a read meets must be found by `verify` too.
    Read(Vec<Topic>),
    Verify,
    /// What is salvaged must be sound.
    Salvage,
    /// A store that `verify` passes must answer the same after it has been compacted at another stride.
    Compact(Vec<Topic>),
    /// As the source of a merge.
    Merge,
    Change(Vec<usize>),
}

impl Trial {
    pub fn all(specimen: &Specimen) -> [Self; 5] {
        let topics = Topic::all(specimen);
        [
            Self::Salvage,
            Self::Read(topics.clone()),
            Self::Compact(topics),
            Self::Merge,
            Self::Change((0..CHANGES).collect()),
        ]
    }

    /// Those that go through the whole store take ten times as long, and so come less often.
    pub fn pick(specimen: &Specimen, rng: &mut Rng) -> Self {
        let topics = vec![rng.pick(&Topic::all(specimen))];
        match rng.below(64) {
            0..48 => Self::Read(topics),
            48..56 => Self::Change(vec![rng.below(CHANGES)]),
            56..61 => Self::Verify,
            61 => Self::Salvage,
            62 => Self::Compact(topics),
            _ => Self::Merge,
        }
    }

    pub fn run(&self, disk: &Disk, specimen: &Specimen) {
        let machine = Simulated::on(disk.clone());
        let options = || Options::new().vfs(machine.vfs()).key_bits(specimen.key_bits).threads(1);
        if let Self::Salvage = self {
            if okonomi::salvage(FOLDER, "saved", options()).is_ok() {
                assert_sound(&Store::open_on(machine.vfs(), "saved").unwrap());
            }
            return;
        }
        let Ok(store) = Store::open_on(machine.vfs(), FOLDER) else {
            return assert!(Writer::open(FOLDER, options()).is_err());
        };
        let damage = match self {
            Self::Read(topics) => Answers::of(&store, specimen, topics).damage,
            Self::Salvage | Self::Verify => return drop(store.verify()),
            Self::Compact(topics) => return compact(&store, options(), specimen, topics),
            Self::Merge => damage_in(Writer::open("copy", options()).and_then(|copy| {
                copy.merge(&store, &Filter::new(), Skip::Identical)?;
                copy.commit()
            })),
            Self::Change(kinds) => {
                // A section from a newer release may forbid writing.
                let Ok(writer) = Writer::open(FOLDER, options()) else { return };
                let changed = kinds.iter().try_for_each(|&kind| change(&writer, specimen, kind));
                damage_in(changed.and_then(|()| writer.commit()))
            }
        };
        if let Some(damage) = damage {
            assert!(!is_sound(&store), "verify missed what {damage}");
        }
    }
}

fn damage_in(written: Result<()>) -> Option<String> {
    written
        .err()
        .filter(|error| matches!(error, Error::Storage(_)))
        .map(|error| format!("a write met: {error}"))
}

fn is_sound(store: &Store) -> bool {
    store.verify().is_ok_and(|report| report.is_sound())
}

#[track_caller]
fn assert_sound(store: &Store) {
    let report = store.verify().unwrap();
    assert!(report.is_sound(), "{report:?}");
}

fn compact(store: &Store, options: Options, specimen: &Specimen, topics: &[Topic]) {
    let is_sound = is_sound(store);
    let Ok(writer) = Writer::open(FOLDER, options.stride(Stride::new(3).unwrap())) else { return };
    let compacted = writer.compact();
    if !is_sound {
        return;
    }
    compacted.unwrap();
    let fresh = store.refresh().unwrap();
    assert_sound(&fresh);
    let after = Answers::of(&fresh, specimen, topics);
    assert_eq!(after.damage, None);
    // `verify` leaves alone what a release made of a game's text, and a compaction reads the text again.
    let is_as_read = |entry: GameEntry| store.game(entry.id).is_ok_and(|game| game.info() == entry.info);
    let before = Answers::of(store, specimen, topics);
    let changed = before.hashes.iter().zip(&after.hashes).find(|(before, after)| before != after);
    let changed = changed.filter(|_| store.games(&Filter::new(), Sort::Id).flatten().all(is_as_read));
    assert_eq!(changed, None, "compaction changed an answer");
}

fn change(writer: &Writer, specimen: &Specimen, kind: usize) -> Result<()> {
    match kind {
        0 => writer.add_comment(CommentPlace::Node(NodeId(5)), "Later.", "").map(drop),
        1 => writer
            .update(&Position { board: specimen.boards[1], to_play: Color::Black }, |_| Some([1]))
            .map(drop),
        2 => writer.retain(|explored| explored.context.is_empty()).map(drop),
        3 => writer.remove(GameId(7)).map(drop),
        4 => writer.edit(&[GameId(6), GameId(10)], &Edit::new().set("RE", "0").unset("PB")).map(drop),
        5 => writer.edit_comment(CommentId(1), "Changed.", None).map(drop),
        6 => writer.delete_comment(CommentId(2)).map(drop),
        7 => writer.alias("Dol", &["Ada Stone"]).map(drop),
        8 => writer.dedupe(&Filter::new()).map(drop),
        9 => writer.join(&[GameId(6), GameId(11)]).map(drop),
        10 => writer.split(GameId(12)).map(drop),
        _ => {
            let text: String = specimen.games.iter().map(okonomi::sgf::to_string).collect();
            let import = Import::new().reader("a.sgf", text.as_bytes());
            writer.import_with(import.replace(true)).map(drop)
        }
    }
}
