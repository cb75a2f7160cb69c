//! Piecing together the segments of a damaged store.

use std::io::ErrorKind;
use std::path::Path;

use super::{Lost, SalvageReport};
use crate::engine::{
    Manifest, Need, Result, SegmentName, SegmentRef, StorageError, StorageErrorKind, Vfs, rescue_segment,
    segment_names,
};
use crate::store::records::{GameRow, MAX_ROWS, Meta, sections};
use crate::store::segment::Segment;
use crate::store::{GameId, NodeId, Stride};

/// What can still be opened of a store.
#[derive(Debug)]
pub(super) struct Wreck {
    /// Oldest first.
    pub pieces: Vec<Piece>,
    pub stride: Stride,
}

#[derive(Debug)]
pub(super) struct Piece {
    pub segment: Segment,
    /// Why its first ids are not known, if they are not.
    pub unplaced: Option<StorageError>,
}

/// A segment's place in the store, and what was found there.
struct Slot {
    covers: [SegmentName; 2],
    piece: Result<Piece>,
}

impl Wreck {
    pub fn open(vfs: &dyn Vfs, folder: &Path, report: &mut SalvageReport) -> Result<Self> {
        let read_manifest = || Manifest::read(vfs, folder, Need::ToWrite);
        let (mut slots, stride) = loop {
            match read_manifest() {
                Ok(manifest) => {
                    let open = |&listed: &SegmentRef| Slot::open(vfs, folder, listed.name, Some(listed));
                    let slots = manifest.segments.iter().map(open).collect::<Result<Vec<_>>>()?;
                    // A writer may have merged a segment away in the meantime.
                    let is_whole = slots.iter().all(|slot| slot.piece.is_ok());
                    if is_whole || !read_manifest().is_ok_and(|latest| latest != manifest) {
                        break (slots, manifest.settings.first().copied().and_then(Stride::new));
                    }
                }
                Err(fault) => {
                    let names = segment_names(vfs, folder).unwrap_or_default();
                    if names.is_empty() || !is_damage(&fault) {
                        return Err(fault);
                    }
                    report.lose(Lost::Manifest, fault);
                    break (choose(vfs, folder, &names)?, None);
                }
            }
        };
        let newest = slots.iter().rev().find_map(Slot::meta).map(|meta| meta.stride);
        place(&mut slots);

        let (mut pieces, mut next) = (Vec::new(), Some(GameId(0)));
        for slot in slots {
            match (slot.meta(), next) {
                (Some(meta), Some(next)) if next < meta.first_game => {
                    let cause = "no segment that can be read holds these games";
                    let cause = StorageError::new(StorageErrorKind::Damaged, folder, cause);
                    report.lose(Lost::Games(next..meta.first_game), cause);
                }
                _ => {}
            }
            if slot.piece.is_ok() {
                next = slot.meta().map(|meta| meta.end_game());
            }
            match slot.piece {
                Ok(piece) => pieces.push(piece),
                Err(fault) => report.lose(Lost::Segment, fault),
            }
        }
        Ok(Self { pieces, stride: stride.or(newest).unwrap_or_default() })
    }
}

/// Whether a file is beyond reading. What another release or other rights could read is not given up as lost.
fn is_damage(fault: &StorageError) -> bool {
    let is_refusal = fault.is_io(ErrorKind::PermissionDenied) || fault.is_io(ErrorKind::OutOfMemory);
    fault.kind() != StorageErrorKind::NewerFormat && !is_refusal
}

impl Slot {
    fn open(vfs: &dyn Vfs, folder: &Path, name: SegmentName, listed: Option<SegmentRef>) -> Result<Self> {
        let piece = rescue_segment(vfs, name.path(folder), listed).and_then(|file| {
            for need in [Need::ToRead, Need::ToWrite] {
                file.require_known(sections::ALL, need)?;
            }
            let (meta, unplaced) = match Segment::read_meta(&file) {
                Ok(meta) => (meta, None),
                Err(fault) => {
                    let rows =
                        |tag, len: usize| (file.section(tag).len() / len).min(MAX_ROWS as usize) as u32;
                    let (games, nodes) = (rows(sections::GAMES[0], GameRow::LEN), rows(sections::STEPS, 2));
                    (unknown_meta(name, games, nodes), Some(fault))
                }
            };
            Ok(Piece { segment: Segment::with_meta(file, meta)?, unplaced })
        });
        match piece {
            Err(fault) if !is_damage(&fault) => Err(fault),
            piece => {
                Ok(Self { covers: piece.as_ref().map_or([name; 2], |it| it.segment.meta.covers), piece })
            }
        }
    }

    /// Its description, if its ids are known.
    fn meta(&self) -> Option<Meta> {
        self.piece.as_ref().ok().filter(|piece| piece.unplaced.is_none()).map(|piece| piece.segment.meta)
    }

    /// Whether no commit can have held both.
    fn clashes_with(&self, other: &Self) -> bool {
        let (older, newer) = if self.covers < other.covers { (self, other) } else { (other, self) };
        let ids = older.meta().zip(newer.meta());
        older.covers[1] >= newer.covers[0]
            || ids.is_some_and(|(older, newer)| older.end_game() > newer.first_game)
    }
}

/// Enough to read games by. The stride does not matter, since no board is read.
fn unknown_meta(name: SegmentName, games: u32, nodes: u32) -> Meta {
    Meta {
        first_game: GameId(0),
        first_node: NodeId(0),
        games,
        nodes,
        dropped_games: 0,
        dropped_nodes: 0,
        removed_nodes: 0,
        covers: [name; 2],
        stride: Stride::ONE,
    }
}

/// Chooses segments without a manifest. A merged segment has a higher name than its parts, and so has one that
/// took the place of abandoned work: of two that clash, the higher name wins.
fn choose(vfs: &dyn Vfs, folder: &Path, names: &[SegmentName]) -> Result<Vec<Slot>> {
    let mut slots: Vec<Slot> = Vec::new();
    for &name in names.iter().rev() {
        let slot = Slot::open(vfs, folder, name, None)?;
        if !slots.iter().any(|chosen| chosen.clashes_with(&slot)) {
            slots.push(slot);
        }
    }
    slots.sort_by_key(|slot| slot.covers);
    Ok(slots)
}

/// Gives each segment that has lost its first ids those that its neighbours imply, unless they disagree.
fn place(slots: &mut [Slot]) {
    for at in (0..slots.len()).chain((0..slots.len()).rev()) {
        let before = at.checked_sub(1).map_or(Some((GameId(0), NodeId(0))), |before| {
            slots[before].meta().map(|meta| (meta.end_game(), meta.end_node()))
        });
        let after = slots.get(at + 1).and_then(Slot::meta);
        let Ok(Piece { segment, unplaced: unplaced @ Some(_) }) = &mut slots[at].piece else { continue };
        let meta = &mut segment.meta;
        let after = after.and_then(|after| {
            let game = after.first_game.0.checked_sub(meta.games.into())?;
            Some((GameId(game), NodeId(after.first_node.0.checked_sub(meta.nodes.into())?)))
        });
        if let Some(first) = before.or(after).filter(|&first| after.is_none_or(|after| after == first)) {
            ((meta.first_game, meta.first_node), *unplaced) = (first, None);
        }
    }
}
