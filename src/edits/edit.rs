//! Editing the properties of stored games.

use std::collections::BTreeMap;

use super::{EditLog, EditedProperty};
use crate::comments::CommentBody;
use crate::filter::Filter;
use crate::games::{GameBytes, GameEntry, MAX_TREE, Origin};
use crate::go::{Game, KO_MARK, NodeIndex, Property, Size, as_given, is_game_information, is_structural};
use crate::store::{
    Conflict, Disputed, Error, ErrorKind, GameId, History, Result, Stamp, State, Store, Writer,
};

/// Properties to set and to unset, for [`Writer::edit`](crate::Writer::edit).
///
/// They are those of a game's root. Information about the whole game, such as `PB` or `RE`, is also taken off the
/// later nodes of the main line. If a name is given twice, the last counts.
///
/// ```
/// use okonomi::{GameId, Options, Writer};
/// use okonomi::edits::Edit;
/// # let folder = tempfile::tempdir()?;
/// # okonomi::internals::write_two_games(folder.path())?;
///
/// let writer = Writer::open(&folder, Options::new())?;
/// writer.edit(&[GameId(0)], &Edit::new().set("PB", "Ada Stone").unset("DT"))?;
/// let info = writer.snapshot()?.entry(GameId(0))?.info;
/// assert_eq!((info.black.as_deref(), info.date), (Some("Ada Stone"), None));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Edit {
    /// The values for each name, and none to unset it.
    pub(super) changes: BTreeMap<String, Vec<String>>,
}

impl Edit {
    /// No change yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives a property this value, as plain text. A komi or a margin is in points, as in [`Game::add_property`].
    pub fn set(mut self, name: &str, value: &str) -> Self {
        self.changes.insert(name.to_owned(), vec![value.to_owned()]);
        self
    }

    /// Takes a property off.
    pub fn unset(mut self, name: &str) -> Self {
        self.changes.insert(name.to_owned(), Vec::new());
        self
    }

    /// Refuses a name that SGF forbids or that would change the board, and a value that is too long.
    pub fn check(&self) -> Result<()> {
        for (name, values) in &self.changes {
            let cause = match name.as_str() {
                "CA" | "FF" | "GM" => "it describes a file, not a game".to_owned(),
                _ if is_structural(name) || name == KO_MARK => "that would change the board".to_owned(),
                _ if Property::new(name).is_err() => {
                    format!(
                        "the name of a property is 1 to {} capital letters, such as PB",
                        Property::MAX_NAME
                    )
                }
                _ => {
                    Error::limit(
                        "the property",
                        values.iter().map(String::len).sum(),
                        CommentBody::MAX_BYTES,
                    )?;
                    continue;
                }
            };
            let name: String = name.chars().take(Property::MAX_NAME).collect();
            return Err(Error::invalid(
                ErrorKind::WrongProperty,
                format!("{name:?} cannot be edited: {cause}"),
            ));
        }
        Ok(())
    }

    /// The dates, ranks, results, komi and handicaps that it sets but that are not understood, by name. They are
    /// stored as written, and filters take the fact for unknown.
    pub fn not_understood(&self) -> Vec<&str> {
        let is_unknown = |name: &str, value: &str| {
            let mut game = Game::new(Size::STANDARD);
            ["BR", "DT", "HA", "KM", "RE", "WR"].contains(&name)
                && game.add_property(NodeIndex::ROOT, name, value).is_ok()
                && game.info() == Default::default()
        };
        let unknown =
            self.changes.iter().filter(|(name, values)| values.iter().any(|value| is_unknown(name, value)));
        unknown.map(|(name, _)| name.as_str()).collect()
    }
}

impl Writer {
    /// Sets and unsets properties of some games, and gives the number of those that this changes.
    ///
    /// Ids stay as they are, and an import still knows an edited game's file for a duplicate. If an id or a
    /// property is refused, no game changes. An edit takes a few hundred bytes, however long the game is. The old
    /// text stays on disk until [`Writer::compact`].
    ///
    /// An edit changes the record that is named, and the facts that it sets hold for that record's whole game.
    pub fn edit(&self, games: &[GameId], edit: &Edit) -> Result<u64> {
        edit.check()?;
        self.change(|state| state.edit(games, edit))
    }

    /// Edits every game that a filter keeps. Gives their ids, and the number of those that have changed.
    ///
    /// The record that changes is the lead, or the first that meets any conditions on the file and the source.
    pub fn edit_matching(&self, filter: &Filter, edit: &Edit) -> Result<(Vec<GameId>, u64)> {
        edit.check()?;
        self.change(|state| {
            state.finish_segment()?;
            let mut firsts = BTreeMap::new();
            for record in state.view.kept_records(filter) {
                let id = record?.id();
                let part = state.view.part_of(id)?.filter(|_| !filter.records);
                let first = firsts.entry(part.map_or(id, |part| part.game.lead())).or_insert(id);
                if part.is_some_and(|part| !part.is_copy()) {
                    *first = id;
                }
            }
            let games = Vec::from_iter(firsts.into_values());
            let changed = state.edit(&games, edit)?;
            Ok((games, changed))
        })
    }
}

impl State {
    fn edit(&mut self, games: &[GameId], edit: &Edit) -> Result<u64> {
        for &id in games {
            self.catch_up_with_game(id)?;
            self.view.live_game(id)?;
        }
        let mut changed = 0;
        for &id in games {
            changed += u64::from(self.edit_record(id, edit)?);
        }
        Ok(changed)
    }

    fn edit_record(&mut self, id: GameId, edit: &Edit) -> Result<bool> {
        self.amend(id, |store, game, log| {
            for (name, values) in &edit.changes {
                let newest = store.newest_edit(id, name)?;
                let is_shared = is_game_information(name) && store.records_of(id)?.len() > 1;
                let base = log.properties.get(name).map_or_else(|| base_in(game, name), |edited| edited.base);
                let before = game.clone();
                let exact = |value: &String| as_given(name, value, || game.is_from_fox()).into_owned();
                let values: &Vec<_> = &values.iter().map(exact).collect();
                game.set_game_property(name, values)?;
                // To confirm what one record says overrules the others.
                if *game != before || (is_shared && newest.as_ref().is_none_or(|(editor, _)| *editor != id)) {
                    let own = log.properties.remove(name).unwrap_or_default().history;
                    let history =
                        own.joined(&newest.map(|(_, edited)| edited.history).unwrap_or_default()).continued();
                    let values = game.root().values(name).to_vec();
                    log.properties.insert(name.clone(), EditedProperty { history, values, base });
                }
            }
            Ok(())
        })
    }

    /// Takes on the edits of another record, or of this one in another store, as far as they prevail. Says whether any
    /// did. If this record's file has `corrected` a property since the edit, what it says counts as the next edit.
    pub fn take_edits(
        &mut self,
        id: GameId,
        theirs: &EditLog,
        corrected: Stamp,
        conflicts: &mut Vec<Conflict>,
    ) -> Result<bool> {
        self.amend(id, |store, game, log| {
            for (name, theirs) in &theirs.properties {
                let unedited = || EditedProperty {
                    values: values_in(game, name).cloned().collect(),
                    base: base_in(game, name),
                    history: History::default(),
                };
                let ours = log.properties.get(name).cloned().unwrap_or_else(unedited);
                if ours.history.has_seen(&theirs.history) && !theirs.history.prevails_over(&ours.history) {
                    continue;
                }
                let mut note = |kept: &EditedProperty, lost: &EditedProperty| {
                    let [kept, lost] = [kept, lost]
                        .map(|edited| Some(edited.values.join(", ")).filter(|_| !edited.values.is_empty()));
                    conflicts.extend(Conflict::between(
                        Disputed::Property { game: id, name: name.clone() },
                        kept,
                        lost,
                    ));
                };
                let is_corrected = ours.base != theirs.base && ours.base != 0 && theirs.base != 0;
                let new = if is_corrected && corrected > theirs.history.newest().max(ours.history.newest()) {
                    note(&ours, theirs);
                    EditedProperty { history: ours.history.joined(&theirs.history).then(corrected), ..ours }
                } else {
                    match store
                        .newest_edit(id, name)?
                        .filter(|(_, rival)| rival.history.rivals(&theirs.history))
                    {
                        Some((_, rival)) if rival.history.prevails_over(&theirs.history) => {
                            note(&rival, theirs)
                        }
                        Some((_, rival)) => note(theirs, &rival),
                        None => {}
                    }
                    if !theirs.history.prevails_over(&ours.history) {
                        continue;
                    }
                    EditedProperty {
                        history: ours.history.joined(&theirs.history),
                        base: ours.base,
                        ..theirs.clone()
                    }
                };
                game.set_game_property(name, &new.values)?;
                log.properties.insert(name.clone(), new);
            }
            Ok(())
        })
    }

    /// Gives a record another file, place or source.
    pub fn relabel(&mut self, id: GameId, origin: Origin<'_>) -> Result<()> {
        let store = self.view_for_edit(id)?;
        let record = store.live_game(id)?;
        if record.origin()? != origin {
            self.builder()?.restate(record, &GameEntry::of(record)?.info, origin)?;
        }
        Ok(())
    }

    /// Writes an edit of a game, if `change` changes its log. Says whether it did.
    fn amend(
        &mut self,
        id: GameId,
        change: impl FnOnce(&Store, &mut Game, &mut EditLog) -> Result<()>,
    ) -> Result<bool> {
        let store = self.view_for_edit(id)?;
        let stored = store.live_game(id)?;
        let old_log = stored.log_or_new()?;
        let mut log = old_log.clone();
        let mut game = stored.decode_without_data(false)?;
        change(&store, &mut game, &mut log)?;
        if log == old_log {
            return Ok(false);
        }
        let mut bytes = GameBytes { data: stored.data()?, ..stored.bytes_without_data()? };
        bytes.tree = bytes.tree_with_properties_of(&game).into();
        Error::limit("the game's text and setup", bytes.tree.len(), MAX_TREE)?;
        self.builder()?.add_edit(stored, bytes.fingerprint(), &game.info(), stored.origin()?, Some(&log))?;
        self.duplicates.forget();
        self.unsettle(id)?;
        Ok(true)
    }

    /// The view, once it has the last word on every record of a game.
    fn view_for_edit(&mut self, id: GameId) -> Result<Store> {
        self.make_room()?;
        self.catch_up_with_game(id)?;
        if self.view.part_of(id)?.is_some_and(|part| self.unsettled.contains_key(&part.game.lead())) {
            self.finish_segment()?;
        }
        Ok(self.view.clone())
    }

    /// Lets the view have the last word on a game, and refuses one that is being removed.
    fn catch_up_with_game(&mut self, id: GameId) -> Result<()> {
        self.require_not_removing(id)?;
        self.catch_up_if(|builder| id >= builder.meta.first_game || builder.edits(id))
    }
}

/// The hash of what a game says of a property, wherever on its main line that may be written.
fn base_in(game: &Game, name: &str) -> u32 {
    EditedProperty::hash(values_in(game, name))
}

fn values_in<'a>(game: &'a Game, name: &'a str) -> impl Iterator<Item = &'a String> {
    let reach = if is_game_information(name) { usize::MAX } else { 1 };
    game.main_line().take(reach).flat_map(move |node| node.values(name))
}

impl Store {
    /// The edit of a property that holds for a record, with the record that has it. For a fact that is the newest in
    /// the whole game.
    pub(crate) fn newest_edit(&self, id: GameId, name: &str) -> Result<Option<(GameId, EditedProperty)>> {
        let mut edits = Vec::new();
        for id in if is_game_information(name) { self.records_of(id)? } else { vec![id] } {
            let edited = self.live_game(id)?.log()?.and_then(|mut log| log.properties.remove(name));
            edits.extend(edited.map(|edited| (id, edited)));
        }
        Ok(edits.into_iter().max_by_key(|(editor, edited)| (edited.history.newest(), *editor == id)))
    }
}
