//! Piecing together the segments of a damaged store.

use std::io::ErrorKind;
use std::path::Path;

use super::{Lost, SalvageReport};
use crate::engine::{
    Fields, Manifest, Need, Result, SegmentName, SegmentRef, StorageError, StorageErrorKind, Vfs,
    rescue_segment, segment_names,
};
use crate::store::records::{GameRow, MAX_ROWS, Meta, sections};
use crate::store::segment::{Numbering, Segment};
use crate::store::{GameId, Layout, NodeId};

/// What can still be opened of a store.
#[derive(Debug)]
pub(super) struct Survivors {
    /// Oldest first.
    pub survivors: Vec<Survivor>,
    pub layout: Layout,
}

#[derive(Debug)]
pub(super) struct Survivor {
    pub segment: Segment,
    /// Why its first ids are not known, if they are not.
    pub unplaced: Option<StorageError>,
    /// Whether it is known where its runs of dropped games lie. Without that, its neighbours cannot give its ids.
    has_its_gaps: bool,
}

/// A segment's place in the store, and what was found there.
struct Slot {
    name: SegmentName,
    covers: [SegmentName; 2],
    /// What it says of itself, even if the ids of its games cannot be worked out.
    description: Option<Meta>,
    survivor: Result<Survivor>,
}

impl Survivors {
    pub fn open(vfs: &dyn Vfs, folder: &Path, report: &mut SalvageReport) -> Result<Self> {
        let read_manifest = || Manifest::read(vfs, folder, Need::ToWrite);
        let (mut slots, layout) = loop {
            match read_manifest() {
                Ok(manifest) => {
                    let open = |&listed: &SegmentRef| Slot::open(vfs, folder, listed.name, Some(listed));
                    let mut slots = manifest.segments.iter().map(open).collect::<Result<Vec<_>>>()?;
                    // A writer may have combined a segment with others in the meantime.
                    let is_whole = slots.iter().all(|slot| slot.survivor.is_ok());
                    if is_whole || !read_manifest().is_ok_and(|latest| latest != manifest) {
                        use_unlisted(vfs, folder, &mut slots, report)?;
                        break (slots, Layout::decode(&mut Fields(&manifest.settings)));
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
        let newest = slots.iter().rev().find_map(Slot::meta).map(|meta| meta.layout);
        place(&mut slots);

        let mut survivors = Vec::new();
        let mut next = Some(GameId(0));
        for slot in slots {
            match (slot.meta(), next) {
                (Some(meta), Some(next)) if next < meta.first_game => {
                    let cause = "no segment that can be read holds these games";
                    let cause = StorageError::new(StorageErrorKind::Damaged, folder, cause);
                    report.lose(Lost::Games(next..meta.first_game), cause);
                }
                _ => {}
            }
            if slot.survivor.is_ok() {
                next = slot.meta().map(|meta| meta.end_game());
            }
            match slot.survivor {
                Ok(survivor) => survivors.push(survivor),
                Err(fault) => report.lose(Lost::Segment, fault),
            }
        }
        Ok(Self { survivors, layout: layout.or(newest).unwrap_or_default() })
    }
}

/// Whether a file is beyond reading. What another release or other rights could read is not given up as lost.
fn is_damage(fault: &StorageError) -> bool {
    let is_refusal = fault.is_io(ErrorKind::PermissionDenied) || fault.is_io(ErrorKind::OutOfMemory);
    fault.kind() != StorageErrorKind::NewerFormat && !is_refusal
}

impl Slot {
    fn open(vfs: &dyn Vfs, folder: &Path, name: SegmentName, listed: Option<SegmentRef>) -> Result<Self> {
        let mut description = None;
        let survivor = rescue_segment(vfs, name.path(folder), listed).and_then(|file| {
            for need in [Need::ToRead, Need::ToWrite] {
                file.require_known(sections::ALL, need)?;
            }
            let meta = Segment::read_meta(&file);
            description = meta.as_ref().ok().copied();
            let described = meta.and_then(|meta| Ok((meta, Segment::read_numbering(&file, &meta)?)));
            let fault = match described {
                Ok((meta, numbering)) => {
                    let segment = Segment::with_meta(file, meta, numbering)?;
                    return Ok(Survivor { segment, unplaced: None, has_its_gaps: true });
                }
                Err(fault) => fault,
            };
            let rows = |name, len: usize| (file.section(name).len() / len).min(MAX_ROWS as usize) as u32;
            let mut meta =
                unknown_meta(name, rows(sections::GAMES[0], GameRow::LEN), rows(sections::MOVES, 2));
            meta.skipped = Numbering::read(&file).unwrap_or_default().last().skipped;
            let numbering = Segment::read_numbering(&file, &meta);
            let has_its_gaps = numbering.is_ok() && description.is_none();
            let segment = Segment::with_meta(file, meta, numbering.unwrap_or_default())?;
            Ok(Survivor { segment, unplaced: Some(fault), has_its_gaps })
        });
        match survivor {
            Err(fault) if !is_damage(&fault) => Err(fault),
            survivor => {
                let description = description.filter(|_| survivor.is_ok());
                Ok(Self {
                    name,
                    covers: description.map_or([name; 2], |meta| meta.covers),
                    description,
                    survivor,
                })
            }
        }
    }

    /// Its description, if its ids are known.
    fn meta(&self) -> Option<Meta> {
        self.survivor
            .as_ref()
            .ok()
            .filter(|survivor| survivor.unplaced.is_none())
            .map(|survivor| survivor.segment.meta)
    }

    fn is_sound(&self) -> bool {
        self.survivor.as_ref().is_ok_and(|survivor| survivor.segment.file.damaged_blocks().next().is_none())
    }

    /// Whether no commit can have held both.
    fn clashes_with(&self, other: &Self) -> bool {
        let (older, newer) = if self.covers < other.covers { (self, other) } else { (other, self) };
        let ids = older.meta().zip(newer.meta());
        older.covers[1] >= newer.covers[0]
            || ids.is_some_and(|(older, newer)| older.end_game() > newer.first_game)
    }
}

/// Enough to read games by. The layout does not matter, since no board is read.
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
        layout: Layout::default(),
        skipped: [0; 2],
        comments: None,
    }
}

/// Chooses segments without a manifest. A combined segment has a higher name than its parts, and so has one that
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

/// Brings in unlisted segments for listed ones that are damaged or do not open. A copy that was made during a commit
/// has such segments: the parts of a combined one, or a later one that its own went into.
fn use_unlisted(
    vfs: &dyn Vfs,
    folder: &Path,
    slots: &mut Vec<Slot>,
    report: &mut SalvageReport,
) -> Result<()> {
    let listed: Vec<_> = slots.iter().map(|slot| slot.name).collect();
    let mut unlisted = segment_names(vfs, folder)?;
    unlisted.retain(|name| !listed.contains(name));
    for slot in std::mem::take(slots) {
        slots.extend(sound_parts(vfs, folder, &slot, &unlisted)?.unwrap_or(vec![slot]));
    }
    let gaps = bound_gaps(slots);
    fill_gaps(vfs, folder, slots, &unlisted, &gaps)?;
    // A stand-in that is newer than all that is listed shows that the manifest is old, so what follows counts too.
    if slots.iter().any(|slot| listed.iter().all(|&name| name < slot.name)) {
        let end = slots.iter().map(|slot| slot.covers[1].0).max().unwrap_or(0);
        fill_gaps(
            vfs,
            folder,
            slots,
            &unlisted,
            &[[SegmentName(end.saturating_add(1)), SegmentName(u64::MAX)]],
        )?;
    }
    let used = slots.iter().filter(|slot| unlisted.contains(&slot.name));
    let used: Vec<_> = used.map(|slot| slot.name.path(Path::new("")).display().to_string()).collect();
    if !used.is_empty() {
        let cause =
            format!("it lists segments that are missing or damaged, so these were used: {}", used.join(", "));
        report.lose(
            Lost::Manifest,
            StorageError::new(StorageErrorKind::Damaged, &Manifest::path(folder), cause),
        );
    }
    Ok(())
}

/// The segments that a damaged one was combined from, if they are all there and sound.
fn sound_parts(
    vfs: &dyn Vfs,
    folder: &Path,
    combined: &Slot,
    unlisted: &[SegmentName],
) -> Result<Option<Vec<Slot>>> {
    let Some(whole) = combined.description else { return Ok(None) };
    let older: Vec<_> =
        unlisted.iter().copied().filter(|name| (whole.covers[0]..combined.name).contains(name)).collect();
    if older.is_empty() || combined.is_sound() {
        return Ok(None);
    }
    let mut parts = choose(vfs, folder, &older)?;
    parts.retain(|part| part.is_sound() && part.covers[1] <= whole.covers[1]);
    let ids = |meta: Meta| meta.end_game().0 - meta.first_game.0;
    let ends = parts.first().zip(parts.last()).map(|(first, last)| [first.covers[0], last.covers[1]]);
    let is_complete =
        ends == Some(whole.covers) && parts.iter().filter_map(Slot::meta).map(ids).sum::<u64>() == ids(whole);
    Ok(is_complete.then_some(parts))
}

/// Adds the unlisted segments that cover part of a gap.
fn fill_gaps(
    vfs: &dyn Vfs,
    folder: &Path,
    slots: &mut Vec<Slot>,
    unlisted: &[SegmentName],
    gaps: &[[SegmentName; 2]],
) -> Result<()> {
    if gaps.is_empty() {
        return Ok(());
    }
    for &name in unlisted.iter().rev() {
        let slot = Slot::open(vfs, folder, name, None)?;
        let [first, last] = slot.covers;
        let is_rival = |other: &Slot| other.survivor.is_ok() && other.clashes_with(&slot);
        // As without a manifest, the higher name wins. But nothing that opens gives way to damage.
        let prevails = |rival: &Slot| rival.name < name && slot.is_sound();
        if slot.meta().is_some()
            && gaps.iter().any(|gap| first <= gap[1] && gap[0] <= last)
            && slots.iter().filter(|other| is_rival(other)).all(prevails)
        {
            slots.retain(|other| !is_rival(other));
            slots.push(slot);
        }
    }
    slots.sort_by_key(|slot| slot.covers[0]);
    Ok(())
}

/// Gives each listed segment that does not open the most that it can have covered, as its neighbours tell.
fn bound_gaps(slots: &mut [Slot]) -> Vec<[SegmentName; 2]> {
    let mut gaps = Vec::new();
    for at in 0..slots.len() {
        if slots[at].survivor.is_ok() {
            continue;
        }
        let before = slots[..at].iter().rev().find_map(Slot::meta).map_or(0, |meta| meta.covers[1].0);
        let after = slots[at..].iter().find_map(Slot::meta).map_or(u64::MAX, |meta| meta.covers[0].0);
        let last = slots[at].name.0.min(after.saturating_sub(1));
        slots[at].covers = [SegmentName(before.saturating_add(1)), SegmentName(last)];
        gaps.push(slots[at].covers);
    }
    gaps
}

/// Gives each segment that has lost its first ids those that its neighbours imply, unless they disagree.
fn place(slots: &mut [Slot]) {
    for at in (0..slots.len()).chain((0..slots.len()).rev()) {
        let before = at.checked_sub(1).map_or(Some((GameId(0), NodeId(0))), |before| {
            slots[before].meta().map(|meta| (meta.end_game(), meta.end_node()))
        });
        let after = slots.get(at + 1).and_then(Slot::meta);
        let Ok(Survivor { segment, unplaced: unplaced @ Some(_), has_its_gaps: true }) =
            &mut slots[at].survivor
        else {
            continue;
        };
        let meta = &mut segment.meta;
        let after = after.and_then(|after| {
            let game = after.first_game.0.checked_sub(meta.end_game().0)?;
            Some((GameId(game), NodeId(after.first_node.0.checked_sub(meta.end_node().0)?)))
        });
        if let Some(first) = before.or(after).filter(|&first| after.is_none_or(|after| after == first)) {
            (meta.first_game, meta.first_node) = first;
            *unplaced = None;
        }
    }
}
