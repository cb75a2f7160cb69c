//! Piecing together the segments of a damaged store.

use std::io::ErrorKind;
use std::path::Path;

use crate::engine::{
    Fields, Manifest, Need, Result, SegmentName, SegmentRef, StorageError, StorageErrorKind, Vfs,
    rescue_segment, segment_names,
};
use crate::games::GameRow;
use crate::store::{
    GameId, Layout, Lost, MAX_ROWS, Meta, NodeId, Numbering, SalvageReport, Segment, sections,
};

/// What can still be opened of a store, oldest first.
#[derive(Debug)]
pub(super) struct Survivors {
    pub of_games: Vec<Survivor>,
    pub of_values: Vec<Segment>,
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

/// The segments of games follow each other, and so do those of values. Neither chain says anything of the other.
#[derive(Clone, Copy)]
struct Chain<'a> {
    vfs: &'a dyn Vfs,
    folder: &'a Path,
    is_of_values: bool,
}

impl Survivors {
    pub fn open(vfs: &dyn Vfs, folder: &Path, report: &mut SalvageReport) -> Result<Self> {
        let chains = [false, true].map(|is_of_values| Chain { vfs, folder, is_of_values });
        let read_manifest = || Manifest::read(vfs, folder, Need::ToWrite);
        let ([mut slots, value_slots], layout) = loop {
            match read_manifest() {
                Ok(manifest) => {
                    let mut slots = [chains[0].listed(&manifest)?, chains[1].listed(&manifest)?];
                    // A writer may have combined a segment with others in the meantime.
                    let is_whole = slots.iter().flatten().all(|slot| slot.survivor.is_ok());
                    if is_whole || !read_manifest().is_ok_and(|latest| latest != manifest) {
                        use_unlisted(chains, &mut slots, report)?;
                        break (slots, Layout::decode(&mut Fields(&manifest.settings)));
                    }
                }
                Err(fault) => {
                    let names = segment_names(vfs, folder).unwrap_or_default();
                    if names.is_empty() || !is_damage(&fault) {
                        return Err(fault);
                    }
                    report.lose(Lost::Manifest, fault);
                    break ([chains[0].choose(&names)?, chains[1].choose(&names)?], None);
                }
            }
        };
        let newest =
            slots.iter().chain(&value_slots).filter_map(|slot| Some((slot.name, slot.meta()?.layout)));
        let newest = newest.max_by_key(|&(name, _)| name).map(|(_, layout)| layout);
        place(&mut slots);
        let among_games: Vec<_> = slots.iter().map(|slot| slot.name).collect();

        let mut survivors = Vec::new();
        let mut next = Some(GameId(0));
        for slot in slots {
            if let Some((meta, next)) = slot.meta().zip(next)
                && next < meta.first_game
            {
                let cause = "no segment that can be read holds these games";
                let cause = StorageError::new(StorageErrorKind::Damaged, folder, cause);
                report.lose(Lost::Games(next..meta.first_game), cause);
            }
            if slot.survivor.is_ok() {
                next = slot.meta().map(|meta| meta.end_game());
            }
            survivors.extend(report.keep(Lost::Segment, slot.survivor));
        }
        let mut of_values = Vec::new();
        for slot in value_slots.into_iter().filter(|slot| !among_games.contains(&slot.name)) {
            of_values.extend(report.keep(Lost::Values, slot.survivor).map(|survivor| survivor.segment));
        }
        Ok(Self { of_games: survivors, of_values, layout: layout.or(newest).unwrap_or_default() })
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
        let description = description.filter(|_| survivor.is_ok());
        let covers = description.map_or([name; 2], |meta| meta.covers);
        match survivor {
            Err(fault) if !is_damage(&fault) => Err(fault),
            survivor => Ok(Self { name, covers, description, survivor }),
        }
    }

    /// Its description, if its ids are known.
    fn meta(&self) -> Option<Meta> {
        let survivor = self.survivor.as_ref().ok()?;
        survivor.unplaced.is_none().then_some(survivor.segment.meta)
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
    Meta { games, nodes, comments: None, ..Meta::empty(name, Layout::default()) }
}

/// Brings in unlisted segments for listed ones that are damaged or do not open. A copy that was made during a commit
/// has such segments: the parts of a combined one, or a later one that its own went into.
fn use_unlisted(
    chains: [Chain<'_>; 2],
    slots: &mut [Vec<Slot>; 2],
    report: &mut SalvageReport,
) -> Result<()> {
    let Chain { vfs, folder, .. } = chains[0];
    let listed: Vec<_> = slots.iter().flatten().map(|slot| slot.name).collect();
    let mut unlisted = segment_names(vfs, folder)?;
    unlisted.retain(|name| !listed.contains(name));
    for (chain, slots) in chains.iter().zip(slots.iter_mut()) {
        for slot in std::mem::take(slots) {
            slots.extend(chain.sound_parts(&slot, &unlisted)?.unwrap_or(vec![slot]));
        }
        let gaps = bound_gaps(slots);
        chain.fill_gaps(slots, &unlisted, &gaps)?;
    }
    // A stand-in that is newer than all that is listed shows that the manifest is old, so what follows counts too.
    if slots.iter().flatten().any(|slot| listed.iter().all(|&name| name < slot.name)) {
        for (chain, slots) in chains.iter().zip(slots.iter_mut()) {
            let end = slots.iter().map(|slot| slot.covers[1].0).max().unwrap_or(0);
            chain.fill_gaps(
                slots,
                &unlisted,
                &[[SegmentName(end.saturating_add(1)), SegmentName(u64::MAX)]],
            )?;
        }
    }
    let used = slots.iter().flatten().filter(|slot| unlisted.contains(&slot.name));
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

impl Chain<'_> {
    /// Whether a slot is known to belong to the other chain. One that does not open may belong to either.
    fn excludes(&self, slot: &Slot) -> bool {
        slot.survivor.as_ref().is_ok_and(|survivor| survivor.segment.is_of_values() != self.is_of_values)
    }

    /// Its part of a manifest, which lists the segments of games first.
    fn listed(&self, manifest: &Manifest) -> Result<Vec<Slot>> {
        let open = |&listed: &SegmentRef| Slot::open(self.vfs, self.folder, listed.name, Some(listed));
        let all = manifest.segments.iter().map(open).collect::<Result<Vec<_>>>()?;
        let own = if self.is_of_values {
            all.iter().rposition(|slot| self.excludes(slot)).unwrap_or(0)..all.len()
        } else {
            0..all.iter().position(|slot| self.excludes(slot)).unwrap_or(all.len())
        };
        let belongs = |(at, slot): &(usize, Slot)| {
            if slot.survivor.is_ok() { !self.excludes(slot) } else { own.contains(at) }
        };
        Ok(all.into_iter().enumerate().filter(belongs).map(|(_, slot)| slot).collect())
    }

    /// Chooses segments without a manifest. A combined segment has a higher name than its parts, and so has one that
    /// took the place of abandoned work: of two that clash, the higher name wins.
    fn choose(&self, names: &[SegmentName]) -> Result<Vec<Slot>> {
        let mut slots: Vec<Slot> = Vec::new();
        for &name in names.iter().rev() {
            let slot = Slot::open(self.vfs, self.folder, name, None)?;
            if !self.excludes(&slot) && !slots.iter().any(|chosen| chosen.clashes_with(&slot)) {
                slots.push(slot);
            }
        }
        slots.sort_by_key(|slot| slot.covers);
        Ok(slots)
    }

    /// The segments that a damaged one was combined from, if they are all there and sound.
    fn sound_parts(&self, combined: &Slot, unlisted: &[SegmentName]) -> Result<Option<Vec<Slot>>> {
        let Some(whole) = combined.description else { return Ok(None) };
        let older: Vec<_> =
            unlisted.iter().copied().filter(|name| (whole.covers[0]..combined.name).contains(name)).collect();
        if older.is_empty() || combined.is_sound() {
            return Ok(None);
        }
        let mut parts = self.choose(&older)?;
        parts.retain(|part| part.is_sound() && part.covers[1] <= whole.covers[1]);
        let ids = |meta: Meta| meta.end_game().0 - meta.first_game.0;
        let ends = parts.first().zip(parts.last()).map(|(first, last)| [first.covers[0], last.covers[1]]);
        let is_complete = ends == Some(whole.covers)
            && parts.iter().filter_map(Slot::meta).map(ids).sum::<u64>() == ids(whole);
        Ok(is_complete.then_some(parts))
    }

    /// Adds the unlisted segments that cover part of a gap.
    fn fill_gaps(
        &self,
        slots: &mut Vec<Slot>,
        unlisted: &[SegmentName],
        gaps: &[[SegmentName; 2]],
    ) -> Result<()> {
        if gaps.is_empty() {
            return Ok(());
        }
        for &name in unlisted.iter().rev() {
            let slot = Slot::open(self.vfs, self.folder, name, None)?;
            let [first, last] = slot.covers;
            let is_rival = |other: &Slot| other.survivor.is_ok() && other.clashes_with(&slot);
            // As without a manifest, the higher name wins. But nothing that opens gives way to damage.
            let prevails = |rival: &Slot| rival.name < name && slot.is_sound();
            if slot.meta().is_some()
                && !self.excludes(&slot)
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
