//! Combining neighbouring segments into one, with the amendments to what they hold folded in.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use super::{Builder, Layout, Result, Segment, Settings, Store, for_each_game};
use crate::copies::LinkRow;
use crate::engine::NewSegment;
use crate::files::FileState;
use crate::filter::Filter;
use crate::games::{GameEntry, Prepared};
use crate::identity::Fates;
use crate::players::Aliases;

/// A rewrite of the segments from one on, which may take several new segments.
///
/// Each game and comment of those segments is written as it is now, so the rows that amended them can go. The
/// rows that amend earlier segments are carried over. The store is only right again when all of it is done.
/// Any values of those segments are left out, so the writer must have copied them.
pub(super) struct Rewrite<'a> {
    /// The store as it was before.
    store: &'a Store,
    from: usize,
    /// The folders whose files are worth remembering, if others are to be forgotten.
    live_folders: Option<HashSet<&'a str>>,
    /// For each segment, its links that still hold.
    links: Vec<Vec<&'a LinkRow>>,
}

impl<'a> Rewrite<'a> {
    pub fn new(store: &'a Store, from: usize) -> Result<Self> {
        let forgets = from == 0 && store.segments().iter().any(|segment| segment.removal_count() > 0);
        let mut links = vec![Vec::new(); store.segments().len()];
        for game in store.linked_games()? {
            // A row of one record and no split only hides older rows.
            if from > 0 || game.row.members.len() > 1 || !game.row.splits.is_empty() {
                links[game.home].push(&game.row);
            }
        }
        Ok(Self { store, from, live_folders: forgets.then(|| live_folders(store)).transpose()?, links })
    }

    /// Whether a segment would come out as it is.
    pub fn leaves_alone(&self, number: usize, layout: Layout) -> Result<bool> {
        let store = self.store;
        let segment = &store.segments()[number];
        let amends = segment.removal_count() > 0 || segment.edit_count() > 0 || segment.has_revisions();
        let is_amended = !store.amended(number)?.amendments.is_empty();
        let has_other_layout =
            (segment.meta.layout != layout || !segment.meta.is_current()) && segment.meta.nodes > 0;
        let has_old_links = segment.link_rows().count() > self.links[number].len();
        if amends || is_amended || has_old_links || has_other_layout || !segment.values.is_empty() {
            return Ok(false);
        }
        for row in store.comment_rows(number) {
            let (_, row) = row?;
            if store.revision_after(number, row.id)?.is_some() || !store.has_its_game(&row)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Copies a range of the segments into one.
    pub fn combine(&self, range: Range<usize>, settings: &Settings) -> Result<NewSegment> {
        let segments = &self.store.segments()[range.clone()];
        let first = &segments[0].meta;
        let last = &segments[segments.len() - 1];
        let first_ids = (first.first_game, first.first_node, self.store.first_comment(range.start));
        let mut builder = Builder::new(first_ids, last.meta.link_counts(), settings)?;
        for number in range.clone() {
            self.copy_games(&mut builder, number, settings.threads)?;
            self.copy_comments(&mut builder, number)?;
            self.carry_amendments(&mut builder, number)?;
            self.links[number].iter().try_for_each(|row| builder.link_rows.write(&row.encode()))?;
            builder.merged.write(self.store.segments()[number].merged()?)?;
        }
        if !builder.skip_to(last.meta.end_game(), last.meta.end_node()) {
            return Err(last.damaged("the segment's counts do not agree with its games").into());
        }
        builder.comments.end = self.store.first_comment(range.end);
        builder.meta.covers = [first.covers[0], last.meta.covers[1]];
        self.copy_files(&mut builder, segments, range.start == 0)?;
        Aliases::read(segments)?.rows().try_for_each(|row| builder.aliases.write(&row.encode()))?;
        let mut fates = Fates::read(segments)?;
        fates.forget(self.store.info().records);
        fates.0.iter().try_for_each(|(&print, fate)| builder.fates.write(&fate.encode(print)))?;
        Ok(builder.finish()?)
    }

    fn copy_games(&self, builder: &mut Builder, number: usize, threads: usize) -> Result<()> {
        let segment = &self.store.segments()[number];
        let amended = self.store.amended(number)?;
        let games =
            segment.games().filter_map(|game| game.and_then(|game| amended.current(game)).transpose());
        for_each_game(games.map(|game| Ok(game?)), threads, Prepared::copy_of, |game, prepared| {
            if !builder.skip_to(game.id(), segment.node_id(game.nodes()?.start)) {
                return Err(game.damaged("a game does not start where the one before it ends").into());
            }
            builder.add_game(&prepared?, game.origin()?, game.log()?.as_ref())?;
            Ok(())
        })
    }

    fn copy_comments(&self, builder: &mut Builder, number: usize) -> Result<()> {
        let store = self.store;
        for row in store.comment_rows(number) {
            let (_, row) = row?;
            let revision = store.revision_after(number, row.id)?;
            if row.id >= store.first_comment(number) {
                let added = revision.unwrap_or(row);
                if store.has_its_game(&added)? {
                    builder.comments.add(&added)?;
                }
            } else if row.id < store.first_comment(self.from) && revision.is_none() {
                // Without this row the older one would come back, so if its game is gone only its text goes.
                builder.comments.add(&if store.has_its_game(&row)? { row } else { row.emptied() })?;
            }
        }
        Ok(())
    }

    /// Copies a segment's removals and edits of the games that stay where they are.
    fn carry_amendments(&self, builder: &mut Builder, number: usize) -> Result<()> {
        let store = self.store;
        let segment = &*store.segments()[number];
        let first_rewritten = store.segments()[self.from].meta.first_game;
        for id in segment.removals()?.filter(|&id| id < first_rewritten) {
            if let Some(game) = store.unamended_game(id)? {
                builder.add_removal(id, game.row.nodes().len());
            }
        }
        for edit in segment.edits()?.filter(|edit| edit.game < first_rewritten) {
            if let Some(game) = store.current_game(edit.game)?.filter(|game| std::ptr::eq(game.home, segment))
            {
                builder.restate(game, &GameEntry::of(game)?.info, game.origin()?)?;
            }
        }
        Ok(())
    }

    /// Copies the newest record of each file. In the first segment, one that says a file is gone hides nothing.
    fn copy_files(&self, builder: &mut Builder, segments: &[Arc<Segment>], is_first: bool) -> Result<()> {
        let records = || self.store.file_records(segments).enumerate();
        let mut newest: HashMap<&str, HashMap<u64, usize>> = HashMap::new();
        for (at, record) in records() {
            let (folder, record) = record?;
            newest.entry(folder).or_default().insert(record.key, at);
        }
        for (at, record) in records() {
            let (folder, record) = record?;
            let is_needed = match record.state {
                FileState::Gone => !is_first,
                _ => self.live_folders.as_ref().is_none_or(|folders| folders.contains(folder)),
            };
            if is_needed && newest[folder][&record.key] == at {
                builder.add_file(folder, &record)?;
            }
        }
        Ok(())
    }
}

/// The folders that still have a game in the store, their own or a borrowed one.
fn live_folders(store: &Store) -> Result<HashSet<&str>> {
    let mut folders = HashSet::new();
    for game in store.kept_records(&Filter::new()) {
        let game = game?;
        folders.extend(game.home.folder(game.row.folder())?);
    }
    for record in store.file_records(store.segments()) {
        let (folder, record) = record?;
        for borrowed in record.borrowed {
            if !folders.contains(folder) && store.with_print(borrowed.print)?.is_some() {
                folders.insert(folder);
            }
        }
    }
    Ok(folders)
}
