//! Copying what is intact in a damaged store into a new one.

use std::collections::BTreeSet;
use std::path::Path;

use super::side_tables::{is_in_place, is_well_formed};
use super::survivors::{Survivor, Survivors};
use super::{Lost, SalvageReport};
use crate::engine::{self, Index, StagedStore, StorageError};
use crate::store::build::for_each_prepared;
use crate::store::records::sections;
use crate::store::segment::{Segment, StoredGame};
use crate::store::{Error, GameId, Options, Origin, Result, Writer};

/// Copies all that is intact in a damaged store into a new one, and lists what is lost.
///
/// `from` is only read, and need not open: its manifest or some segments may be gone. `to` must be missing or
/// an empty folder. It is written as one commit, at the stride of `from` unless `options` give one. The new
/// store appears only when it is whole, and a failure leaves nothing in the way of another try.
///
/// A game needs only its row, moves and properties, all of which must pass their checksums. Boards and indexes
/// are made anew, so damage to them loses nothing. Removed games stay out, and ids close up. An added comment
/// whose game is lost is kept as a comment on its position.
///
/// ```no_run
/// let report = okonomi::salvage("games", "games-saved", okonomi::Options::new())?;
/// for loss in &report.losses {
///     eprintln!("lost {loss}");
/// }
/// # Ok::<(), okonomi::Error>(())
/// ```
pub fn salvage(from: impl AsRef<Path>, to: impl AsRef<Path>, options: Options) -> Result<SalvageReport> {
    let from = from.as_ref();
    let mut report = SalvageReport::default();
    let Survivors { survivors, stride } = Survivors::open(&*options.vfs, from, &mut report)?;
    let staged = StagedStore::new(&options.vfs, from, to.as_ref())?;
    let stride = options.stride.unwrap_or(stride);
    let report = copy(survivors, &staged, &options.stride(stride), report).map_err(|error| match error {
        Error::Storage(fault) => staged.explain(fault).into(),
        other => other,
    })?;
    staged.finish()?;
    Ok(report)
}

fn copy(
    survivors: Vec<Survivor>,
    staged: &StagedStore,
    options: &Options,
    report: SalvageReport,
) -> Result<SalvageReport> {
    let writer = Writer::staged(staged, options)?;
    let mut copier = Copier { writer: &writer, removed: BTreeSet::new(), report };
    survivors.iter().for_each(|survivor| copier.read_removals(&survivor.segment));
    let mut segments = Vec::new();
    for Survivor { segment, unplaced } in survivors {
        copier.copy_games(&segment, unplaced)?;
        segments.push(segment);
    }
    segments.iter().try_for_each(|segment| copier.copy_comments(segment))?;
    segments.iter().try_for_each(|segment| copier.copy_values(segment))?;
    writer.commit()?;
    copier.report.copied.values = writer.change(|state| state.view.value_count())?;
    Ok(copier.report)
}

struct Copier<'a> {
    writer: &'a Writer,
    removed: BTreeSet<GameId>,
    report: SalvageReport,
}

impl Copier<'_> {
    fn read_removals(&mut self, segment: &Segment) {
        for number in 0..segment.removal_count() {
            match segment.file.row(segment.file.section(sections::REMOVALS), number) {
                Ok(&id) => drop(self.removed.insert(GameId(u64::from_le_bytes(id)))),
                Err(fault) => self.report.lose(Lost::Removals, fault),
            }
        }
    }

    fn copy_games(&mut self, segment: &Segment, unplaced: Option<StorageError>) -> Result<()> {
        let Self { writer, removed, report } = self;
        let is_placed = unplaced.is_none();
        if let Some(fault) = unplaced.filter(|_| segment.meta.games > 0) {
            report.lose(Lost::Ids, fault);
        }
        let is_removed = |id: GameId| is_placed && removed.contains(&id);
        let lose = |report: &mut SalvageReport, kind: fn(_) -> Lost, id: GameId, fault| {
            report.lose(if is_placed { kind(id..GameId(id.0 + 1)) } else { Lost::Segment }, fault);
        };
        let kept = || (0..segment.meta.games).filter(|&number| !is_removed(segment.game_id(number)));
        for number in kept() {
            if let Err(fault) = segment.game(number) {
                lose(report, Lost::Games, segment.game_id(number), fault);
            }
        }
        let games = kept().filter_map(|number| segment.game(number).ok()).map(Ok);
        let wanted = |game: StoredGame<'_>| !game.is_dropped();
        writer.change(|state| {
            for_each_prepared(games, wanted, false, state.settings.threads, |game, prepared| {
                let prepared = match prepared {
                    Ok(Some(prepared)) => prepared,
                    Err(Error::Storage(fault)) => {
                        lose(report, Lost::Games, game.id(), fault);
                        return Ok(());
                    }
                    other => return other.map(drop),
                };
                let origin = game.origin().unwrap_or_else(|fault| {
                    lose(report, Lost::Origins, game.id(), fault);
                    Origin::new()
                });
                let added = state.add(&prepared, origin)?;
                let nodes = prepared.node_count().into();
                let copied = &mut report.copied;
                if is_placed {
                    copied.push((game.id(), segment.node_id(game.root())), added, nodes);
                } else {
                    copied.games += 1;
                    copied.nodes += nodes;
                }
                Ok(())
            })
        })
    }

    fn copy_comments(&mut self, segment: &Segment) -> Result<()> {
        let Self { writer, removed, report } = self;
        let read = |offset| segment.added_comment(offset);
        let indexes = [&segment.added_by_key, &segment.added_by_game];
        writer.change(|state| {
            for added in records(segment, segment.added_len(), &indexes, read) {
                let mut added = match added {
                    Ok(added) if added.place.is_some_and(|(game, _)| removed.contains(&game)) => continue,
                    Ok(added) => added,
                    Err(fault) => {
                        report.lose(Lost::Comments, fault);
                        continue;
                    }
                };
                let moved = &report.copied;
                added.place = added.place.and_then(|(game, node)| moved.game(game).zip(moved.node(node)));
                if added.place.is_some_and(|(game, _)| game >= state.view.info().next_game) {
                    state.finish_segment()?;
                }
                if !is_in_place(&state.view, &added)? {
                    added.place = None;
                }
                state.add_comment(&added)?;
                report.copied.comments += 1;
            }
            Ok(())
        })
    }

    fn copy_values(&mut self, segment: &Segment) -> Result<()> {
        let read = |offset| match segment.value_entry(offset)? {
            entry if is_well_formed(entry) => Ok((entry, offset + entry.bytes.len())),
            _ => {
                let values = segment.file.section(sections::VALUES);
                Err(segment.file.damaged(values, offset, "an explored position makes no sense"))
            }
        };
        for entry in records(segment, segment.values_len(), &[&segment.values_by_key], read) {
            match entry {
                Ok(entry) => self.writer.put(&entry.position(), entry.value())?,
                Err(fault) => self.report.lose(Lost::Values, fault),
            }
        }
        Ok(())
    }
}

/// The records that lie end to end in `len` bytes. `read` gives the one at an offset, and where it ends. After
/// one that cannot be read, what is left of the indexes says where the next starts.
fn records<T>(
    segment: &Segment,
    len: usize,
    indexes: &[&Index],
    read: impl Fn(usize) -> engine::Result<(T, usize)>,
) -> impl Iterator<Item = engine::Result<T>> {
    let mut offset = 0;
    let mut starts = None;
    std::iter::from_fn(move || {
        let record = (offset < len).then(|| read(offset))?;
        offset = record.as_ref().map_or_else(
            |_| {
                let starts: &Vec<usize> = starts.get_or_insert_with(|| indexed_offsets(segment, indexes));
                starts.get(starts.partition_point(|&start| start <= offset)).copied().unwrap_or(len)
            },
            |&(_, end)| end,
        );
        Some(record.map(|(record, _)| record))
    })
}

fn indexed_offsets(segment: &Segment, indexes: &[&Index]) -> Vec<usize> {
    let mut offsets: Vec<_> =
        indexes.iter().flat_map(|index| index.intact_payloads(&segment.file)).map(|at| at as usize).collect();
    offsets.sort_unstable();
    offsets
}
