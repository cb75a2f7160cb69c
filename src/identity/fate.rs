//! The row that says what has become of a record.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use crate::edits::EditLog;
use crate::engine::{self, Fields, Put};
use crate::games::{GameBytes, GameData, Prepared, StoredGame};
use crate::go::{Game, NodeIndex, Size};
use crate::store::{Result, Segment, Stamp, Store, cached, sections};

/// A store remembers this many fleeting fates, or one for each of its records if that is more.
const MIN_REMEMBERED: u64 = 1000;

// The flags of a row.
const IS_FLEETING: u8 = 1;
const HAS_HEIR: u8 = 2;
const HAS_ESTATE: u8 = 4;

/// A record that is still there counts as there, whatever its fate says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fate {
    pub kind: FateKind,
    pub stamp: Stamp,
    /// Whether it may be forgotten, so that a store whose games keep coming and going keeps its size.
    pub is_fleeting: bool,
    /// The print of the version that has taken its place.
    pub heir: Option<u64>,
    pub estate: Option<Box<Estate>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FateKind {
    /// It has come as a new version, or has come back. With the stamp 0, it only holds an estate.
    Here,
    /// An import has found a new version in its file.
    Replaced,
    /// A merge has brought a new version, so a file that still has this one is behind.
    Outdated,
    /// No file has it any longer.
    Left,
    /// It was removed on purpose.
    Removed,
    /// It was removed, and has been brought back on purpose.
    Restored,
}

impl FateKind {
    pub fn is_gone(self) -> bool {
        !matches!(self, Self::Here | Self::Restored)
    }
}

const KINDS: [FateKind; 6] = [
    FateKind::Here,
    FateKind::Replaced,
    FateKind::Outdated,
    FateKind::Left,
    FateKind::Removed,
    FateKind::Restored,
];

/// What the user had done to a record that has departed, until another takes it on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Estate {
    /// The print of another record of its game.
    pub mate: Option<u64>,
    pub splits: Vec<u64>,
    /// For a record that may come back changed: its outline, and the key of its file's name.
    pub outline: Option<(Outline, u64)>,
    pub log: Option<EditLog>,
}

impl Fate {
    pub fn new(kind: FateKind, stamp: Stamp) -> Self {
        Self { kind, stamp, is_fleeting: false, heir: None, estate: None }
    }

    pub fn encode(&self, print: u64) -> Vec<u8> {
        let flag = |flag: u8, is_set: bool| flag * u8::from(is_set);
        let flags = flag(IS_FLEETING, self.is_fleeting)
            | flag(HAS_HEIR, self.heir.is_some())
            | flag(HAS_ESTATE, self.estate.is_some());
        let mut bytes = vec![(self.kind as u8) << 4 | flags];
        [print, self.stamp].into_iter().chain(self.heir).for_each(|number| bytes.put_u64(number));
        if let Some(Estate { mate, splits, outline, log }) = self.estate.as_deref() {
            for numbers in [mate.as_slice(), splits] {
                bytes.put_count(numbers.len());
                numbers.iter().for_each(|&number| bytes.put_u64(number));
            }
            bytes.put_counted(outline.as_ref().map_or(&[], |(outline, _)| &outline.0));
            outline.iter().for_each(|&(_, file)| bytes.put_u64(file));
            bytes.put_counted(&log.as_ref().map(EditLog::encode).unwrap_or_default());
        }
        bytes
    }

    fn decode(fields: &mut Fields<'_>) -> Option<(u64, Self)> {
        let flags = fields.u8()?;
        let print = fields.u64()?;
        let mut fate = Self::new(*KINDS.get(usize::from(flags >> 4))?, fields.u64()?);
        fate.is_fleeting = flags & IS_FLEETING != 0;
        if flags & HAS_HEIR != 0 {
            fate.heir = Some(fields.u64()?);
        }
        if flags & HAS_ESTATE != 0 {
            let mate = fields.rows()?.first().copied().map(u64::from_le_bytes);
            let splits = fields.rows()?.iter().copied().map(u64::from_le_bytes).collect();
            let outline = match fields.counted()? {
                [] => None,
                outline => Some((Outline(outline.to_vec()), fields.u64()?)),
            };
            let log = match fields.counted()? {
                [] => None,
                log => Some(EditLog::decode(log)?),
            };
            fate.estate = Some(Box::new(Estate { mate, splits, outline, log }));
        }
        Some((print, fate))
    }
}

impl Segment {
    /// Its fates with their prints, oldest first.
    pub fn fates(&self) -> engine::Result<Vec<(u64, Fate)>> {
        self.all_rows(sections::FATES, "the fate of a record makes no sense", Fate::decode)
    }
}

/// The newest fate of each print.
#[derive(Debug, Default)]
pub(crate) struct Fates(pub BTreeMap<u64, Fate>);

impl Fates {
    pub fn read(segments: &[Arc<Segment>]) -> engine::Result<Self> {
        let mut fates = BTreeMap::new();
        for segment in segments {
            fates.extend(segment.fates()?);
        }
        Ok(Self(fates))
    }

    pub fn get(&self, print: u64) -> Option<&Fate> {
        self.0.get(&print)
    }

    /// When a record came as a new version, or came back. It is 0 if it has done neither.
    pub fn arrival(&self, print: u64) -> Stamp {
        self.get(print).filter(|fate| !fate.kind.is_gone()).map_or(0, |fate| fate.stamp)
    }

    /// Forgets the oldest of the fleeting ones, for a store of this many records.
    pub fn forget(&mut self, records: u64) {
        let mut stamps: Vec<_> =
            self.0.values().filter(|fate| fate.is_fleeting).map(|fate| fate.stamp).collect();
        if let Some(excess) = stamps.len().checked_sub(records.max(MIN_REMEMBERED) as usize) {
            let oldest_kept = *stamps.select_nth_unstable(excess).1;
            self.0.retain(|_, fate| !fate.is_fleeting || fate.stamp >= oldest_kept);
        }
    }
}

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

impl Store {
    pub(crate) fn fates(&self) -> Result<&Fates> {
        Ok(cached(&self.0.fates, || Fates::read(self.segments()))?)
    }
}
