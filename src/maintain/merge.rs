//! Adding the contents of another store.

use std::collections::HashMap;

use crate::comments::{AddedComment, Owner};
use crate::edits::EditLog;
use crate::filter::Filter;
use crate::games::{Origin, Prepared, Search, Skip, StoredGame};
use crate::identity::Arrivals;
use crate::store::{GameId, MergeReport, Result, State, Store, Writer, for_each_game};
use crate::values::{Clash, Explored, Value};

impl Writer {
    /// Adds the games of another store that a filter keeps, with their comments. This store's ids stay.
    ///
    /// Comments on positions and explored positions belong to no game, and come only if the filter has no
    /// other condition than their size, though such a comment also meets a condition on its own source. A value here
    /// stays as it is, and the report counts those that the source has otherwise. Of two
    /// [evaluations](crate::analysis::Evaluation), that with more visits stays in every kind of merge.
    /// Aliases come whatever the filter.
    ///
    /// New versions, links, splits, comments, edits and aliases all come, and so do their deletions. Where both
    /// stores have changed one thing the later change wins, and the report names the value that lost. So two stores
    /// that have merged each other agree, and the same merge again changes nothing. A record that has gone from this
    /// store stays out, and one that has gone from the source stays here: see [`Writer::merge_removals`].
    ///
    /// With [`Skip::None`] every record and comment is added as a new one, and nothing is linked or corrected.
    ///
    /// ```
    /// use okonomi::{Filter, GameId, Options, Store, Writer};
    /// use okonomi::games::Skip;
    /// # let folder = tempfile::tempdir()?;
    /// # okonomi::internals::write_two_games(folder.path())?;
    /// # let other_folder = tempfile::tempdir()?;
    ///
    /// let writer = Writer::open(&other_folder, Options::new())?;
    /// let report = writer.merge(&Store::open(&folder)?, &Filter::new().black("cy"), Skip::Identical)?;
    /// writer.commit()?;
    /// assert_eq!(report.game(GameId(1)), Some(GameId(0)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn merge(&self, source: &Store, filter: &Filter, skip: Skip) -> Result<MergeReport> {
        self.merge_by(source, filter, skip, Clash::Keep)
    }

    /// As [`Writer::merge`], but the source's values take the place of those here, even if it has been merged before.
    pub fn merge_replacing(&self, source: &Store, filter: &Filter, skip: Skip) -> Result<MergeReport> {
        self.merge_by(source, filter, skip, Clash::Replace)
    }

    /// As [`Writer::merge`], but where both stores have a value for a position in a context, it becomes what
    /// `combine` makes of the source's and ours.
    ///
    /// The result belongs to the position as the source has it, and our value's symmetry turns our moves that way.
    /// `combine` runs as the closure of [`Writer::update`] does. The store remembers whose values it has taken, so the
    /// same commit again changes nothing. A later commit with other values is combined whole.
    ///
    /// ```
    /// use okonomi::{Filter, Options, Position, Writer};
    /// use okonomi::games::Skip;
    /// # let folders = [tempfile::tempdir()?, tempfile::tempdir()?];
    ///
    /// let main = Writer::open(&folders[0], Options::new())?;
    /// let worker = Writer::open(&folders[1], Options::new())?;
    /// main.put(&Position::default(), &[30])?;
    /// worker.put(&Position::default(), &[12])?;
    ///
    /// let visits = worker.snapshot()?;
    /// main.merge_with(&visits, &Filter::new(), Skip::Identical, |theirs, ours| [theirs.value[0] + ours.bytes[0]])?;
    /// assert_eq!(*main.get(&Position::default())?.unwrap().bytes, [42]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn merge_with<V: AsRef<[u8]>>(
        &self,
        source: &Store,
        filter: &Filter,
        skip: Skip,
        mut combine: impl FnMut(&Explored<'_>, Value<'_>) -> V,
    ) -> Result<MergeReport> {
        self.merge_by(
            source,
            filter,
            skip,
            Clash::Combine(&mut |theirs, ours| combine(theirs, ours).as_ref().to_vec()),
        )
    }

    /// Removes the records that have gone from another store, among those here that a filter keeps, and gives their
    /// ids. One that has come back here since then stays.
    pub fn merge_removals(&self, source: &Store, filter: &Filter) -> Result<Vec<GameId>> {
        self.change(|state| {
            state.finish_segment()?;
            let exits = state.view.gone_from(source, filter)?;
            state.take_out(&exits)?;
            Ok(exits.into_keys().collect())
        })
    }

    fn merge_by(&self, source: &Store, filter: &Filter, skip: Skip, clash: Clash<'_>) -> Result<MergeReport> {
        self.require_writable()?;
        let (mut report, ours) =
            self.change(|state| Ok((state.merge(source, filter, skip)?, state.view.clone())))?;
        // Half a merge must not be committed, since the rest could not be had without combining twice.
        self.merge_values(&ours, source, filter, clash, &mut report).inspect_err(|_| self.fail())?;
        Ok(report)
    }
}

/// For each record of the source that has added comments, edits or links, the record here that stands for it. It is
/// `None` for one that has gone from here, but whose comments are still wanted.
type Homes = HashMap<GameId, Option<GameId>>;

impl State {
    fn merge(&mut self, source: &Store, filter: &Filter, skip: Skip) -> Result<MergeReport> {
        let mut report = MergeReport::default();
        // Only in a finished segment can a game be known by what it was before an edit.
        self.finish_segment()?;
        let first_new = self.next_game();
        let homes = self.merge_games(source, filter, skip, &mut report)?;
        self.finish_segment()?;
        let store = self.view.clone();
        let comments = || comments_to_merge(source, filter, &store, &homes);
        if skip == Skip::None {
            for added in comments() {
                let added = added?;
                self.add_comment(added)?;
                report.comments += u64::from(!added.is_deleted());
            }
        } else {
            self.take_comments(comments, &mut report)?;
            let mut arrivals = Arrivals { first: Some(first_new), ..Arrivals::default() };
            for game in source.linked_games()? {
                let mut records = Vec::new();
                for (id, home) in game.row.ids().filter_map(|id| Some((id, *homes.get(&id)?))) {
                    let version =
                        || store.last_version(source.live_game(id)?.print()?).map(|(_, version)| version);
                    records.extend(home.map_or_else(version, |home| Ok(Some(home)))?);
                }
                arrivals.games.push((records, game.row.splits.clone()));
            }
            self.take_splits(&arrivals.games)?;
            let exits = self.take_fates(source, &mut arrivals, &mut report)?;
            self.finish_builder()?;
            self.depart(&exits)?;
            report.replaced = exits.len() as u64;
            report.copies = self.welcome(arrivals, &mut report.conflicts)?;
            report.removals = self.view.gone_from(source, filter)?.len() as u64;
        }
        report.aliases = self.take_aliases(source.alias_table()?.rows(), &mut report.conflicts)?;
        Ok(report)
    }

    /// Makes the source's edits to the records here that they were made from, and gives those records.
    fn merge_edits(&mut self, source: &Store, filter: &Filter, report: &mut MergeReport) -> Result<Homes> {
        let before = self.view.clone();
        let mut twins = Homes::new();
        for game in source.kept_records(filter) {
            let game = game?;
            let Some(log) = game.log()? else { continue };
            if let Some(twin) = edited_twin(&before, source, &prepare(source, game, filter)?, &log)? {
                report.edited_games += u64::from(self.take_edits(twin, &log, 0, &mut report.conflicts)?);
                twins.insert(game.id(), Some(twin));
            }
        }
        // The search for duplicates needs every edit so far.
        self.catch_up_if(|builder| builder.edit_count() > 0)?;
        Ok(twins)
    }

    fn merge_games(
        &mut self,
        source: &Store,
        filter: &Filter,
        skip: Skip,
        report: &mut MergeReport,
    ) -> Result<Homes> {
        // Edits come first, so that no game is left out for the sake of one that then changes.
        let mut homes =
            if skip == Skip::None { Homes::new() } else { self.merge_edits(source, filter, report)? };
        let before = self.view.clone();
        let barred = before.barred_from(source)?;
        let threads = self.settings.threads;
        let prepare = |game: StoredGame<'_>| prepare(source, game, filter);
        for_each_game(source.kept_records(filter), threads, prepare, |game, prepared| {
            let prepared = prepared?;
            let log = game.log()?;
            let print = log.as_ref().map_or(prepared.identity_hash, |log| log.original);
            let twin = match homes.get(&game.id()) {
                Some(&edited) => edited,
                None if skip == Skip::None => None,
                None if log.is_none() => {
                    self.like_of(&prepared, Search::Identical)?.or(unedited_twin(&before, &prepared)?)
                }
                // Records that edits have made alike stay two, as they are wherever both were before that.
                None => self.like_of(&prepared, Search::Identical)?.filter(|&twin| {
                    let log = before.live_game(twin).ok().and_then(|twin| twin.log().ok()?);
                    twin < before.info().next_game && log.is_none_or(|log| log.original == print)
                }),
            };
            let home = match (twin, barred.contains_key(&print)) {
                (Some(twin), _) => {
                    report.duplicates += 1;
                    Some(twin)
                }
                (None, true) => {
                    let home = before.home_of(print)?;
                    *if home.is_some() { &mut report.duplicates } else { &mut report.left_out } += 1;
                    if let Some((home, log)) = home.zip(log) {
                        let has_changed =
                            self.take_edits(home.id, &log, home.corrected, &mut report.conflicts)?;
                        report.edited_games += u64::from(has_changed);
                    }
                    if before.has_removed(print)? {
                        return Ok(());
                    }
                    None
                }
                (None, false) => {
                    // A folder of the other store's may be on another machine, and no sync here must answer for it.
                    let origin = Origin { folder: None, ..game.origin()? };
                    let added = self.add_with_log(&prepared, origin, log.as_ref())?;
                    report.push((game.id(), game.root_id()), added, prepared.node_count().into());
                    Some(added.0)
                }
            };
            if !source.all_added_to(game.id())?.is_empty() || source.part_of(game.id())?.is_some() {
                homes.insert(game.id(), home);
            }
            Ok(())
        })?;
        Ok(homes)
    }
}

/// The first record that was this game until it was edited.
fn unedited_twin(store: &Store, game: &Prepared) -> Result<Option<GameId>> {
    let mut twins = Vec::new();
    for id in store.all_with_print(game.identity_hash) {
        let id = id?;
        twins.extend(store.live_game(id)?.is_or_was(&game.bytes)?.then_some(id));
    }
    Ok(twins.into_iter().min())
}

/// The record here that an edited one of the source was made from. If either store has several with its print, only
/// a shared edit can tell which that is, and two games must not become one.
fn edited_twin(store: &Store, source: &Store, game: &Prepared, log: &EditLog) -> Result<Option<GameId>> {
    let is_alone = !source.has_several_from(log.original)? && !store.has_several_from(log.original)?;
    for id in store.all_with_print(log.original) {
        let record = store.live_game(id?)?;
        let shares_an_edit = record.log_or_new()?.properties.iter().any(|(name, ours)| {
            let theirs = log.properties.get(name).map_or(&[][..], |theirs| theirs.history.versions());
            ours.history.versions().iter().any(|version| theirs.contains(version))
        });
        if (is_alone || shares_an_edit) && record.shares_original(&game.bytes, log)? {
            return Ok(Some(record.id()));
        }
    }
    Ok(None)
}

/// As much of a record as a filter keeps, with its own facts.
fn prepare(source: &Store, game: StoredGame<'_>, filter: &Filter) -> Result<Prepared> {
    if filter.main_line && game.row.main_line() != game.row.nodes() {
        Ok(Prepared::new(&game.decode(true)?))
    } else {
        Ok(Prepared { info: source.own_info(game)?, ..Prepared::copy_of(game)? })
    }
}

/// The source's added comments that come with a merge, deleted ones included, each with its place in `store`.
fn comments_to_merge<'a>(
    source: &'a Store,
    filter: &'a Filter,
    store: &'a Store,
    homes: &'a Homes,
) -> impl Iterator<Item = Result<AddedComment<'a>>> {
    let on_games = filter.split_sources().1;
    let place_here = move |there: AddedComment<'a>| {
        let Some((id, node)) = there.place else {
            let comes = if there.is_deleted() {
                on_games.keeps_positions_of(there.board.size())
            } else {
                source.keeps_added(filter, &there)?
            };
            let is_removed = there.owner.map_or(Ok(false), |owner| store.has_removed(owner.print))?;
            return Ok((comes && !is_removed).then_some(there));
        };
        // A game's added comments come with it, whatever their own source.
        let Some(&home) = homes.get(&id) else { return Ok(None) };
        let game = source.live_game(id)?;
        if filter.main_line && !game.is_on_main_line(node) {
            return Ok(None);
        }
        let offset = game.offset_of(node)?;
        let print = there.owner.map_or_else(|| game.print(), |owner| Ok(owner.print))?;
        let place = home.map(|home| store.place_in(home, offset)).transpose()?;
        Ok(Some(AddedComment { place, owner: Some(Owner { print, offset }), ..there }))
    };
    source.all_added().filter_map(move |placed| placed.and_then(|(_, there)| place_here(there)).transpose())
}
