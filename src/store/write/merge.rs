//! Adding the contents of another store.

use std::borrow::Cow;
use std::collections::HashMap;

use super::known_comments::KnownComments;
use super::state::State;
use super::{Skip, Writer};
use crate::store::build::{Prepared, for_each_game};
use crate::store::records::{AddedComment, EditLog, History};
use crate::store::segment::StoredGame;
use crate::store::{Cancel, CommentId, Explored, Filter, GameId, NodeId, Origin, Result, Store, Value};

/// What [`Writer::merge`] added, and how ids moved.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct MergeReport {
    /// Records added.
    pub games: u64,
    /// Those of them that were linked to another record, and so add no game.
    pub copies: u64,
    /// Their nodes.
    pub nodes: u64,
    /// Games left out because the store has them.
    pub duplicates: u64,
    /// Comments added, other than those in the games' records.
    pub comments: u64,
    /// Comments here that have taken on an edit.
    pub edited_comments: u64,
    /// Comments here that have been deleted, as they were in the other store.
    pub deleted_comments: u64,
    /// Games here that have taken on an edit.
    pub edited_games: u64,
    /// Aliases added.
    pub aliases: u64,
    /// Explored positions added or replaced.
    #[cfg_attr(feature = "serde", serde(rename = "explored_positions"))]
    pub values: u64,
    /// The games added, in order. If none was left out, this is one shift.
    pub moved: Vec<MovedIds>,
}

/// Neighbouring games of the source store, whose ids all moved by the same amount.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct MovedIds {
    /// The first game's id in the source.
    pub from_game: GameId,
    /// Its id now.
    pub to_game: GameId,
    /// How many games.
    pub games: u64,
    /// The first node's id in the source.
    pub from_node: NodeId,
    /// Its id now.
    pub to_node: NodeId,
    /// How many nodes.
    pub nodes: u64,
}

impl MergeReport {
    /// The new id of a game of the source, if it was added.
    pub fn game(&self, old: GameId) -> Option<GameId> {
        let run = self.moved[..self.moved.partition_point(|run| run.from_game <= old)].last()?;
        Some(old.0 - run.from_game.0)
            .filter(|&offset| offset < run.games)
            .map(|offset| GameId(run.to_game.0 + offset))
    }

    /// The new id of a node of the source, if it was added.
    pub fn node(&self, old: NodeId) -> Option<NodeId> {
        let run = self.moved[..self.moved.partition_point(|run| run.from_node <= old)].last()?;
        Some(old.0 - run.from_node.0)
            .filter(|&offset| offset < run.nodes)
            .map(|offset| NodeId(run.to_node.0 + offset))
    }

    /// Records one more game.
    pub(crate) fn push(&mut self, from: (GameId, NodeId), to: (GameId, NodeId), nodes: u64) {
        self.games += 1;
        self.nodes += nodes;
        match self.moved.last_mut() {
            Some(run)
                if (run.from_game.0 + run.games, run.from_node.0 + run.nodes) == (from.0.0, from.1.0) =>
            {
                run.games += 1;
                run.nodes += nodes;
            }
            _ => {
                let (from_game, from_node) = from;
                let (to_game, to_node) = to;
                self.moved.push(MovedIds { from_game, to_game, games: 1, from_node, to_node, nodes });
            }
        }
    }
}

impl Writer {
    /// Adds the games of another store that a filter keeps, with their comments. This store's ids stay.
    ///
    /// Comments on positions and explored positions belong to no game, and come only if the filter has no
    /// condition on games, though such a comment also meets a condition on its own source. The source's value
    /// wins, and one that it has deleted stays here. Unless `skip` is [`Skip::None`], comments that this store
    /// has are left out, and those added to a duplicate go to the identical game here.
    ///
    /// Unless `skip` is [`Skip::None`], records that are linked or split in the source are so here, and each new
    /// record is linked to the game that it is a copy of.
    ///
    /// Corrections come too, unless `skip` is [`Skip::None`]. A comment that the source has edited or deleted
    /// since the two stores last had the same is edited or deleted here, and so is a game's property. What was
    /// corrected only here stays. A comment that both have edited is kept in both forms, and for a property the
    /// source wins. If either store has several copies of an edited game, it is added as a game of its own. No
    /// game is removed, and the same merge again changes nothing.
    ///
    /// The source's aliases come whatever the filter, but for a name that is or was an alias here.
    ///
    /// ```
    /// use okonomi::{Filter, GameId, Options, Skip, Store, Writer};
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
        self.merge_values_by(source, filter, skip, |theirs| {
            self.put_in(&theirs.position, &theirs.context, theirs.value)
        })
    }

    /// As [`Writer::merge`], but where both stores have a value for a position in a context, it becomes what
    /// `combine` makes of the source's and ours.
    ///
    /// The result belongs to the position as the source has it, and our value's symmetry turns our moves that way.
    /// `combine` runs as the closure of [`Writer::update`] does. The same merge again combines again.
    ///
    /// ```
    /// use okonomi::{Filter, Options, Position, Skip, Writer};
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
        self.merge_values_by(source, filter, skip, |theirs| {
            self.update_in(&theirs.position, &theirs.context, |ours| match ours {
                Some(ours) => Some(Cow::Owned(combine(theirs, ours).as_ref().to_vec())),
                None => Some(Cow::Borrowed(theirs.value)),
            })
        })
    }

    fn merge_values_by(
        &self,
        source: &Store,
        filter: &Filter,
        skip: Skip,
        mut take: impl FnMut(&Explored<'_>) -> Result<()>,
    ) -> Result<MergeReport> {
        self.require_writable()?;
        let mut report = self.change(|state| state.merge(source, filter, skip))?;
        if filter.keeps_all_games() {
            for theirs in source.explored() {
                // Half a merge must not be committed, since the rest could not be had without combining twice.
                theirs.and_then(|theirs| take(&theirs)).inspect_err(|_| self.fail())?;
                report.values += 1;
            }
        }
        Ok(report)
    }
}

/// For each game of the source that has added comments, edits or links, the game here that stands for it.
type Homes = HashMap<GameId, GameId>;

impl State {
    fn merge(&mut self, source: &Store, filter: &Filter, skip: Skip) -> Result<MergeReport> {
        let mut report = MergeReport::default();
        // Only in a finished segment can a game be known by what it was before an edit.
        self.finish_segment()?;
        let first_new = self.next_game();
        let homes = self.merge_games(source, filter, skip, &mut report)?;
        if skip != Skip::None {
            report.copies = self.link_new(first_new, &Cancel::new(), |plan| {
                for game in source.linked_games()? {
                    let records: Vec<_> = game.row.ids().filter_map(|id| homes.get(&id).copied()).collect();
                    plan.bind(&records, &game.row.splits)?;
                }
                Ok(())
            })?;
        }
        self.finish_segment()?;
        let before = self.view.clone();
        let mut ours = KnownComments::new(&before);
        let comments = || comments_to_merge(source, filter, &before, &homes);
        if skip != Skip::None {
            // Corrections come first, so that no comment is left out for the sake of one that then changes.
            let mut theirs = KnownComments::new(source);
            for comment in comments() {
                let (there, here) = comment?;
                let Some(id) = outdated_by(&here, &there, &mut ours, &mut theirs)? else { continue };
                self.revise_comment(&AddedComment { id, ..here })?;
                let count = if here.is_deleted() {
                    &mut report.deleted_comments
                } else {
                    &mut report.edited_comments
                };
                *count += 1;
            }
        }
        for comment in comments() {
            let (_, here) = comment?;
            // What is left of a deleted comment comes too, so that an older copy cannot bring it back.
            if skip == Skip::None || !(ours.has_seen(&here)? || ours.has_content(&here)?) {
                self.add_comment(here)?;
                report.comments += u64::from(!here.is_deleted());
            }
        }
        report.aliases = self.merge_aliases(source)?;
        Ok(report)
    }

    /// Makes the source's edits to the games here that they were made from, and gives those games.
    fn merge_edits(&mut self, source: &Store, filter: &Filter, report: &mut MergeReport) -> Result<Homes> {
        let before = self.view.clone();
        let mut twins = Homes::new();
        for game in source.kept_records(filter) {
            let game = game?;
            let Some(log) = game.log()? else { continue };
            // Which of several copies an edit was meant for cannot be told, and two games must not become one.
            if source.has_several_from(log.original)? || before.has_several_from(log.original)? {
                continue;
            }
            let prepared = prepare(source, game, filter)?;
            let Some(twin) = self.with_same_original(&prepared, &log, before.info().next_game)? else {
                continue;
            };
            let is_news =
                |_: &str, ours: &History, theirs: &History| !ours.versions().contains(&theirs.newest());
            report.edited_games += u64::from(self.carry_edits(game, twin, is_news)?);
            twins.insert(game.id(), twin);
        }
        self.catch_up_with_edits()?;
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
        let first_new = self.next_game();
        let threads = self.settings.threads;
        let prepare = |game: StoredGame<'_>| prepare(source, game, filter);
        for_each_game(source.kept_records(filter), threads, prepare, |game, prepared| {
            let prepared = prepared?;
            let log = game.log()?;
            let comments = source.all_added_to(game.id())?;
            let twin = match homes.get(&game.id()) {
                Some(&edited) => Some(edited),
                None if skip == Skip::None => None,
                None if log.is_some() => self.identical_to(&prepared)?,
                None => self.twin_of(&prepared, None, first_new)?,
            };
            let home = if let Some(twin) = twin {
                report.duplicates += 1;
                twin
            } else {
                // A folder of the other store's may be on another machine, and no sync here must answer for it.
                let origin = Origin { folder: None, ..game.origin()? };
                let added = self.add_with_log(&prepared, origin, log.as_ref())?;
                report.push((game.id(), game.root_id()), added, prepared.node_count().into());
                added.0
            };
            if !comments.is_empty() || source.part_of(game.id())?.is_some() {
                homes.insert(game.id(), home);
            }
            Ok(())
        })?;
        Ok(homes)
    }

    /// The game here that is this one of another store, whatever either has edited.
    pub fn twin_of(
        &mut self,
        game: &Prepared,
        log: Option<&EditLog>,
        first_new: GameId,
    ) -> Result<Option<GameId>> {
        match self.identical_to(game)? {
            None => {
                self.with_same_original(game, log.unwrap_or(&EditLog::new(game.identity_hash)), first_new)
            }
            identical => Ok(identical),
        }
    }
}

/// As much of a record as a filter keeps, with its own facts.
fn prepare(source: &Store, game: StoredGame<'_>, filter: &Filter) -> Result<Prepared> {
    if filter.main_line && game.row.main_line() != game.row.nodes() {
        Ok(Prepared::new(&game.decode(true)?))
    } else {
        Ok(Prepared { info: source.own_info(game)?, ..Prepared::copy_of(game)? })
    }
}

/// The source's added comments that come with a merge, deleted ones included: each as it is there, and with the
/// place that it has in `store`.
fn comments_to_merge<'a>(
    source: &'a Store,
    filter: &'a Filter,
    store: &'a Store,
    homes: &'a Homes,
) -> impl Iterator<Item = Result<(AddedComment<'a>, AddedComment<'a>)>> {
    let takes_positions = filter.split_sources().1.keeps_all_games();
    let place_here = move |there: AddedComment<'a>| {
        let Some((id, node)) = there.place else {
            let comes =
                if there.is_deleted() { takes_positions } else { source.keeps_added(filter, &there)? };
            return Ok(comes.then_some((there, there)));
        };
        // A game's added comments come with it, whatever their own source.
        let Some(&home) = homes.get(&id) else { return Ok(None) };
        let game = source.live_game(id)?;
        if filter.main_line && !game.is_on_main_line(node) {
            return Ok(None);
        }
        let offset = game.offset_of(node)?;
        let node = NodeId(store.live_game(home)?.root_id().0 + u64::from(offset));
        Ok(Some((there, AddedComment { place: Some((home, node)), ..there })))
    };
    source.all_added().filter_map(move |placed| placed.and_then(|(_, there)| place_here(there)).transpose())
}

/// The comment here that is an earlier version of one of the source's, if there is one.
fn outdated_by(
    here: &AddedComment<'_>,
    there: &AddedComment<'_>,
    ours: &mut KnownComments<'_>,
    theirs: &mut KnownComments<'_>,
) -> Result<Option<CommentId>> {
    if here.versions.len() < 2 || ours.has_seen(here)? {
        return Ok(None);
    }
    for &version in here.versions.iter().rev() {
        // Equal comments can share a version, and the source may have corrected only some of them.
        if ours.holders(here, version)? > theirs.holders(there, version)? {
            return Ok(ours.outdate(here, version));
        }
    }
    Ok(None)
}
