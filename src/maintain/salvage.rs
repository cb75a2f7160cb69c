//! Copying what is intact in a damaged store into a new one.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::{Survivor, Survivors};
use crate::comments::copy_comments;
use crate::copies::salvage_links;
use crate::edits::Edits;
use crate::engine::{StagedStore, StorageError};
use crate::files::FileState;
use crate::games::{MAX_TREE, Origin, Prepared, StoredGame};
use crate::go::{Game, NodeIndex};
use crate::identity::{Fate, FateKind, Fates};
use crate::players::Aliases;
use crate::store::{Error, GameId, Lost, Options, Result, SalvageReport, Segment, Writer, for_each_game};
use crate::values::well_formed_entry;

/// Copies all that is intact in a damaged store into a new one, and lists what is lost.
///
/// `from` is only read, and need not open: its manifest or some segments may be gone. `to` must be missing or
/// an empty folder. It is written as one commit, in the layout of `from` unless `options` give one. The new
/// store appears only when it is whole, and a failure leaves nothing in the way of another try.
///
/// A game needs only its row, moves and properties, all of which must pass their checksums. Boards and indexes
/// are made anew, so damage to them loses nothing, and damage to a node's data loses only that. Removed games stay out, and ids close up. An added comment
/// whose game is lost waits on its position, until an import brings the game back. Edits, links and deletions hold, and comments get new ids.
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
    let survivors = Survivors::open(&*options.vfs, from, &mut report)?;
    let staged = StagedStore::new(&options.vfs, from, to.as_ref())?;
    let copied = Writer::staged(&staged, survivors.layout, &options)
        .and_then(|writer| copy(survivors, &writer, report));
    let report = copied.map_err(|error| match error {
        Error::Storage(fault) => staged.explain(fault).into(),
        other => other,
    })?;
    staged.finish()?;
    Ok(report)
}

fn copy(survivors: Survivors, writer: &Writer, report: SalvageReport) -> Result<SalvageReport> {
    let mut copier = Copier { writer, removed: BTreeSet::new(), report };
    let (segments, unplaced): (Vec<_>, Vec<_>) =
        survivors.of_games.into_iter().map(|Survivor { segment, unplaced, .. }| (segment, unplaced)).unzip();
    segments.iter().for_each(|segment| copier.read_removals(segment));
    let edits = Edits::read(&segments, &mut copier.report);
    for (segment, unplaced) in segments.iter().zip(unplaced) {
        copier.copy_games(segment, unplaced, &edits)?;
    }
    writer.change(|state| copy_comments(state, &segments, &copier.removed, &mut copier.report))?;
    segments.iter().chain(&survivors.of_values).try_for_each(|segment| copier.copy_values(segment))?;
    // After a loss, merging the same commits again is a way to get values back.
    if copier.report.losses.is_empty() {
        for merged in segments.iter().filter_map(|segment| segment.merged().ok()) {
            writer.change(|state| state.add_merged(merged))?;
        }
    }
    copier.copy_aliases(&segments)?;
    copier.copy_fates(&segments, &edits)?;
    copier.copy_files(&segments)?;
    writer.change(|state| salvage_links(state, &segments, &mut copier.report))?;
    writer.commit()?;
    copier.report.copied.values = writer.snapshot()?.explored_count()?;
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
            let row = self.report.keep(Lost::Removals, segment.file.row(segment.removals, number));
            self.removed.extend(row.map(|&id| GameId(u64::from_le_bytes(id))));
        }
    }

    fn copy_games(
        &mut self,
        segment: &Segment,
        unplaced: Option<StorageError>,
        edits: &Edits<'_>,
    ) -> Result<()> {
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
        let games =
            || kept().filter_map(|number| segment.game(number).ok()).filter(|game| !game.is_dropped());
        let log_of = |game: StoredGame<'_>| Some((game.id(), edits.log_of(game.id(), Some(game), report)?));
        let logs: HashMap<_, _> = games().filter(|_| is_placed).filter_map(log_of).collect();
        // Nothing that follows from a game's moves and text is taken on trust.
        let prepare = |stored: StoredGame<'_>| {
            let mut game = stored.decode_without_data(false)?;
            logs.get(&stored.id()).and_then(|log| log.apply(&mut game));
            let lost_data = rescue_data(stored, &mut game);
            Ok((Prepared::new(&game), lost_data))
        };
        writer.change(|state| {
            for_each_game(games().map(Ok), state.settings.threads, prepare, |game, prepared| {
                let (prepared, lost_data) = match prepared {
                    Ok(prepared) => prepared,
                    Err(fault) => {
                        lose(report, Lost::Games, game.id(), fault);
                        return Ok(());
                    }
                };
                if let Some(fault) = lost_data {
                    lose(report, Lost::Data, game.id(), fault);
                }
                let relabelled = if is_placed { edits.relabelled(game, report) } else { game };
                let origin = relabelled.origin().unwrap_or_else(|fault| {
                    lose(report, Lost::Origins, game.id(), fault);
                    Origin::new()
                });
                let added = state.add_with_log(&prepared, origin, logs.get(&game.id()))?;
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

    fn copy_aliases(&mut self, segments: &[Segment]) -> Result<()> {
        let mut aliases = Aliases::default();
        for segment in segments {
            let rows = self.report.keep(Lost::Aliases, segment.alias_rows());
            rows.into_iter().flatten().for_each(|row| aliases.apply(row));
        }
        self.report.copied.aliases = aliases.players().map(|player| player.aliases.len() as u64).sum();
        self.writer.change(|state| state.write_aliases(aliases.rows().cloned().collect()).map(drop))
    }

    /// Copies the fates. The edits of a game that is lost wait for it, as if it had left its file.
    fn copy_fates(&mut self, segments: &[Segment], edits: &Edits<'_>) -> Result<()> {
        let report = &mut self.report;
        let mut fates = Fates::default();
        for segment in segments {
            fates.0.extend(report.keep(Lost::Removals, segment.fates()).unwrap_or_default());
        }
        for id in edits.logged().filter(|id| !self.removed.contains(id)) {
            if report.copied.game(id).is_none()
                && let Some(log) = edits.log_of(id, None, report)
            {
                let fate = fates.0.entry(log.original).or_insert(Fate::new(FateKind::Here, 0));
                fate.estate.get_or_insert_default().log = Some(log);
            }
        }
        self.writer.change(|state| fates.0.iter().try_for_each(|(&print, fate)| state.add_fate(print, fate)))
    }

    /// Copies the records of files. If a game may be missing, each is marked for a sync to read it again.
    fn copy_files(&mut self, segments: &[Segment]) -> Result<()> {
        let report = &mut self.report;
        for record in segments.iter().flat_map(|segment| segment.file_records(|_| None)) {
            report.keep(Lost::Files, record);
        }
        let is_harmless =
            |lost: &Lost| matches!(lost, Lost::Comments | Lost::Values | Lost::Aliases | Lost::Data(_));
        let is_whole = report.losses.iter().all(|loss| is_harmless(&loss.what));
        self.writer.change(|state| {
            state.finish_builder()?;
            let store = state.view.clone();
            let print_of = |old: GameId| store.live_game(report.copied.game(old)?).ok()?.print().ok();
            for (folder, mut record) in
                segments.iter().flat_map(|segment| segment.file_records(print_of)).flatten()
            {
                if !is_whole && record.state != FileState::Gone {
                    record.state = FileState::Unread;
                }
                state.add_file(folder, &record)?;
            }
            Ok(())
        })
    }

    fn copy_values(&mut self, segment: &Segment) -> Result<()> {
        let read =
            |offset| well_formed_entry(segment, offset).map(|(entry, _)| (entry, offset + entry.bytes.len()));
        for entry in segment.end_to_end(segment.values, [&segment.values_by_key], read) {
            let Some((_, entry)) = self.report.keep(Lost::Values, entry) else { continue };
            match entry.value() {
                Some(value) => self.writer.put_in(&entry.position(), &entry.context(), value)?,
                None => drop(self.writer.delete_in(&entry.position(), &entry.context())?),
            }
        }
        Ok(())
    }
}

/// Gives a game's nodes the data that can still be read, and returns the first fault.
fn rescue_data(stored: StoredGame<'_>, game: &mut Game) -> Option<StorageError> {
    let mut first_fault = None;
    let mut room = MAX_TREE;
    for (index, node) in (0..).zip(stored.row.nodes()) {
        let fault = match stored.segment.data(node) {
            Ok(data @ [policy, plain]) if policy.len() + plain.len() <= room => {
                room -= policy.len() + plain.len();
                game.attached_mut(NodeIndex(index))
                    .into_iter()
                    .for_each(|attached| *attached = data.map(Box::from));
                continue;
            }
            Ok(_) => stored.damaged("the data of a game's nodes makes no sense"),
            Err(fault) => fault,
        };
        first_fault.get_or_insert(fault);
    }
    first_fault
}
