//! Operations on a real store and on the model, side by side.

use std::ffi::OsString;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use okonomi::games::{Origin, Skip};
use okonomi::import::ImportReport;
use okonomi::internals::Vfs;
use okonomi::values::Explored;
use okonomi::{GameId, Import, NodeId, Options, Store, Value, Writer, sgf};

use super::check::unless;
use super::contents::{Contents, File, Provenance, Record};
use super::folder::Folder;
use super::follow::Followed;
use super::questions::{Conditions, FILES, Question, SOURCES};
use super::setting::{Operation, Reached, Setting};
use super::values::{Clash, combine};
use crate::common::{Layout, NaiveBoard, Rng, crowding_game, has_values, random_game};

pub const SKIPS: [Skip; 3] = [Skip::None, Skip::Identical, Skip::Identical];

/// A store, its model, and the writer.
pub struct Run {
    pub reached: Reached,
    pub(super) setting: Setting,
    vfs: Arc<dyn Vfs>,
    folder: PathBuf,
    /// `None` only while it is being reopened.
    writer: Option<Writer>,
    /// The writer's view, with its layout.
    pub(super) working: (Contents, Layout),
    pub(super) committed: (Contents, Layout),
    pub(super) store: Store,
    /// The last segment that was the store's only one, and what it holds.
    pub(super) base: Option<(OsString, Contents)>,
    /// The files of the last import, to be changed and imported again.
    files: Vec<File>,
    pub(super) synced: Folder,
    /// How many other stores have been made beside this one.
    others: usize,
}

impl Run {
    /// Creates a store in a new folder. Stores to merge are made beside it.
    pub fn new(vfs: Arc<dyn Vfs>, folder: &Path, setting: Setting, rng: &mut Rng) -> Self {
        Self::in_layout(vfs, folder, setting, Layout::random(rng), rng)
    }

    pub fn in_layout(
        vfs: Arc<dyn Vfs>,
        folder: &Path,
        setting: Setting,
        layout: Layout,
        rng: &mut Rng,
    ) -> Self {
        let start = (Contents::default(), layout);
        let writer = Writer::open(folder, start.1.apply(options(&vfs, &setting, rng))).unwrap();
        Self {
            reached: Reached::default(),
            store: Store::open_on(Arc::clone(&vfs), folder).unwrap(),
            setting,
            vfs,
            folder: folder.to_owned(),
            writer: Some(writer),
            working: start.clone(),
            committed: start,
            base: None,
            files: Vec::new(),
            synced: Folder::default(),
            others: 0,
        }
    }

    pub fn apply(&mut self, operation: Operation, rng: &mut Rng) {
        match operation {
            Operation::Add => self.add(rng),
            Operation::AddMany => {
                let rng = &mut rng.fork();
                let most = if self.setting.spot_checks { 40 } else { 70 };
                (0..rng.between(10, most)).for_each(|_| self.add(rng));
            }
            Operation::Import => self.import(rng),
            Operation::Remove => self.remove(rng),
            Operation::RemoveMatching => self.remove_matching(rng),
            Operation::Comment => (0..rng.between(1, 6)).for_each(|_| self.comment(rng)),
            Operation::EditComment => (0..rng.between(1, 4)).for_each(|_| self.edit_comment(rng)),
            Operation::DeleteComment => (0..rng.between(1, 2)).for_each(|_| self.delete_comment(rng)),
            Operation::Edit => (0..rng.between(1, 4)).for_each(|_| self.edit(rng, false)),
            Operation::EditMatching => self.edit(rng, true),
            Operation::Dedupe => self.dedupe(rng),
            Operation::Join => (0..rng.between(1, 6)).for_each(|_| self.join(rng)),
            Operation::Split => self.split(rng),
            Operation::Alias => (0..rng.between(1, 3)).for_each(|_| self.alias(rng)),
            Operation::Sync => self.sync(rng),
            Operation::Put => (0..rng.between(1, 12)).for_each(|_| self.put(rng)),
            Operation::Update => (0..rng.between(1, 6)).for_each(|_| self.update(rng)),
            Operation::Delete => (0..rng.between(1, 6)).for_each(|_| self.delete(rng)),
            Operation::Retain => self.retain(rng),
            Operation::Snapshot => self.snapshot(rng),
            Operation::Merge => self.merge(rng),
            Operation::Commit => self.commit(rng, false),
            Operation::Compact => self.commit(rng, true),
            Operation::Reopen => self.reopen(rng),
        }
        self.working.0.settle();
    }

    pub(super) fn writer(&self) -> &Writer {
        self.writer.as_ref().unwrap()
    }

    /// A new game, or one that is a duplicate of a stored one in some sense, or nearly.
    pub(super) fn random_record(&self, rng: &mut Rng) -> Rc<Record> {
        let games = &self.working.0.games;
        if games.is_empty() || !rng.one_in(3) {
            let rng = &mut rng.fork();
            let is_crowding = self.setting.crowds && rng.one_in(2);
            return Record::new(if is_crowding {
                crowding_game(rng, 8)
            } else {
                random_game(rng, &self.setting.shape)
            });
        }
        let [one, other] = [(); 2].map(|()| &games[rng.below(games.len())].record);
        // Only long games can be copies of each other.
        let old = if one.moves() >= 20 { one } else { other };
        let old = if old.has_data() { old.with_data(Vec::new) } else { Rc::clone(old) };
        if rng.one_in(3) {
            return old;
        }
        if rng.one_in(2) {
            return old.retold(rng);
        }
        let len = old.main_line - usize::from(rng.one_in(5));
        Record::new(old.line(len, rng.pick(old.game.size().symmetries()), rng.one_in(2)))
    }

    /// The same for a game that need not pass through SGF, and so may have data on its nodes.
    fn record_to_add(&self, rng: &mut Rng) -> Rc<Record> {
        let games = &self.working.0.games;
        match rng.below(12) {
            0 if !games.is_empty() => Rc::clone(&games[rng.below(games.len())].record),
            1 => self.random_record(rng).with_data(|| vec![7; 3]),
            2 | 3 => {
                self.random_record(rng).with_data(|| vec![rng.below(256) as u8; rng.pick(&[0, 0, 1, 40])])
            }
            _ => self.random_record(rng),
        }
    }

    fn add(&mut self, rng: &mut Rng) {
        let record = self.record_to_add(rng);
        let file = rng.maybe(4, |rng| (rng.pick(&FILES), rng.below(4) as u32));
        let source = rng.maybe(4, |rng| rng.pick(&SOURCES));
        let origin = file.map_or(Origin::new(), |(file, index)| Origin::new().file(file, index));
        let id = self
            .writer()
            .add_with_ids(&record.game, source.into_iter().fold(origin, Origin::source))
            .unwrap();
        let from = Provenance { file: file.map(|file| file.0), index: file.map_or(0, |file| file.1), source };
        assert_eq!(id.game.0, self.working.0.add(&record, from) as u64);
    }

    /// Changes the files of the last import as people do: games come, go, move and are spoilt.
    fn edit_files(&mut self, rng: &mut Rng) {
        if self.files.is_empty() || rng.one_in(3) {
            self.files =
                (0..rng.between(1, 3)).map(|_| File { name: rng.pick(&FILES), games: Vec::new() }).collect();
        }
        for _ in 0..rng.below(10) {
            let (new, count) = (self.random_record(rng), self.files.len());
            let games = &mut self.files[rng.below(count)].games;
            let at = rng.below(games.len() + 1);
            match (rng.below(10), at < games.len()) {
                (0, true) => games[at] = None,
                (1 | 2, true) => games[at] = Some(new),
                (3, true) => drop(games.remove(at)),
                (4, true) => {
                    let moved = games.remove(at);
                    self.files[rng.below(count)].games.push(moved);
                }
                (5, _) => games.insert(at, Some(new)),
                _ => games.push(Some(new)),
            }
        }
    }

    fn import(&mut self, rng: &mut Rng) {
        self.edit_files(rng);
        let (source, skip, replace) =
            (rng.maybe(4, |rng| rng.pick(&SOURCES)), rng.pick(&SKIPS), rng.one_in(2));
        let mut import = source.into_iter().fold(Import::new().skip(skip).replace(replace), Import::source);
        let mut rejected = 0;
        for file in &self.files {
            let text = |game: &Option<Rc<Record>>| {
                game.as_ref().map_or_else(|| "(;GM[11])".to_owned(), |record| sgf::to_string(&record.game))
            };
            import = import.reader(file.name, Cursor::new(file.games.iter().map(text).collect::<String>()));
            rejected +=
                file.games.iter().filter(|game| game.is_none()).count() + usize::from(file.games.is_empty());
        }
        let report = self.writer().import_with(import).unwrap();
        assert_eq!((report.files, report.rejected), (self.files.len() as u64, rejected as u64));
        let followed = self.follow_import(&report, skip);
        let contents = &self.working.0;
        let records = || self.files.iter().flat_map(|file| file.games.iter().flatten());
        assert_eq!(report.games + report.duplicates + report.left_out, records().count() as u64);
        assert!(records().all(|record| contents.accounts_for(record)), "an imported game is lost");
        for from in followed.gone.iter().map(|&id| &contents.games[id].from) {
            assert!(
                replace
                    && from.source == source
                    && self.files.iter().any(|file| from.file == Some(file.name))
            );
        }
    }

    pub(super) fn follow_import(&mut self, report: &ImportReport, skip: Skip) -> Followed {
        let store = self.writer().snapshot().unwrap();
        let followed = self.working.0.follow(&store, skip != Skip::None, None);
        assert_eq!(
            (report.games, report.nodes, report.copies),
            (followed.games, followed.nodes, followed.copies)
        );
        assert_eq!(report.removed + report.replaced, followed.gone.len() as u64);
        assert_eq!((followed.changed_notes, followed.new_notes), (0, 0), "an import has changed a note");
        self.reached.replaced += report.replaced;
        self.reached.copies += report.copies;
        self.reached.notes_handed_over += followed.moved_notes;
        self.reached.edits_handed_over += followed.edits;
        followed
    }

    fn remove(&mut self, rng: &mut Rng) {
        let id = rng.below(self.working.0.games.len() + 1);
        if unless(self.writer().remove(GameId(id as u64)), self.working.0.game_error(id)).is_some() {
            let contents = &mut self.working.0;
            contents.records_of(id).into_iter().for_each(|id| contents.remove(id));
        }
    }

    fn remove_matching(&mut self, rng: &mut Rng) {
        let conditions = Conditions::singles(rng, &self.setting.shape.sizes);
        let conditions = rng.pick(&conditions);
        let removed = self.writer().remove_matching(&conditions.filter()).unwrap();
        assert_eq!(removed, self.working.0.matching_records(&conditions));
        let store = self.writer().snapshot().unwrap();
        let gone = self.working.0.follow(&store, false, None).gone;
        assert!(gone.into_iter().eq(removed.iter().map(|id| id.0 as usize)));
    }

    pub(super) fn random_board(&self, rng: &mut Rng) -> NaiveBoard {
        self.working.0.random_board(rng, &self.setting.shape.sizes)
    }

    fn snapshot(&self, rng: &mut Rng) {
        let (contents, sizes) = (&self.working.0, &self.setting.shape.sizes);
        let snapshot = self.writer().snapshot().unwrap();
        contents.check_records(&snapshot, rng, sizes);
        contents.check_lookup(&snapshot, &self.random_board(rng), &Question::random(rng, sizes));
        assert_eq!(snapshot.refresh().unwrap().info(), self.store.info());
    }

    /// Merges a store that is made for the purpose, or this store's own last commit.
    fn merge(&mut self, rng: &mut Rng) {
        let conditions =
            rng.maybe(2, |rng| Conditions::random(rng, &self.setting.shape.sizes)).unwrap_or_default();
        let is_own = rng.one_in(3) && self.committed.0.games.len() < 100;
        let (source, contents) = if is_own {
            (self.store.clone(), self.committed.0.clone())
        } else {
            self.other_store(&mut rng.fork())
        };
        let skip = rng.pick(&SKIPS);
        let combine_both =
            |theirs: &Explored<'_>, ours: Value<'_>| combine(theirs.value, &ours.bytes, ours.symmetry);
        // Its own values may have been merged before, which only a replacing merge overlooks.
        let clash =
            if is_own { Clash::Replace } else { rng.pick(&[Clash::Keep, Clash::Replace, Clash::Combine]) };
        let report = match clash {
            Clash::Keep => self.writer().merge(&source, &conditions.filter(), skip),
            Clash::Replace => self.writer().merge_replacing(&source, &conditions.filter(), skip),
            Clash::Combine => self.writer().merge_with(&source, &conditions.filter(), skip, combine_both),
        };
        let report = report.unwrap();
        let first = self.working.0.games.len();
        let merged = self.writer().snapshot().unwrap();
        let followed = self.working.0.follow(&merged, skip != Skip::None, Some(&contents));
        assert_eq!(
            (report.games, report.nodes, report.copies),
            (followed.games, followed.nodes, followed.copies)
        );
        assert_eq!((report.replaced, report.comments), (followed.gone.len() as u64, followed.new_notes));
        assert_eq!(report.edited_comments + report.deleted_comments, followed.changed_notes);
        let offered = contents.kept_records(&conditions).count() as u64;
        assert_eq!(report.games + report.duplicates + report.left_out, offered);
        let counts =
            self.working.0.values.merge(&contents.values, clash, |size| conditions.keeps_positions_of(size));
        assert_eq!([report.values, report.value_conflicts, report.values_left_out], counts);
        self.reached.combined_values += if clash == Clash::Combine { report.values_changed } else { 0 };
        self.reached.merged_aliases += report.aliases;
        let corrections = [report.edited_comments, report.deleted_comments, report.edited_games];
        self.reached.merged_corrections.iter_mut().zip(corrections).for_each(|(sum, count)| *sum += count);
        if skip != Skip::None {
            let again = self.writer().merge(&source, &conditions.filter(), skip).unwrap();
            let changed =
                [again.games, again.replaced, again.comments, again.edited_comments, again.edited_games];
            assert_eq!(
                (changed, again.deleted_comments, again.aliases),
                ([0; 5], 0, 0),
                "a repeat has changed something"
            );
        }
        if skip != Skip::None && rng.one_in(2) {
            (0..3).for_each(|_| self.put(rng));
            let again = self.writer().merge_with(&source, &conditions.filter(), skip, combine_both).unwrap();
            assert_eq!((again.values, again.values_changed), (0, 0));
        }
        let mut next = first;
        for (id, old) in contents.games.iter().enumerate() {
            let new = report.game(GameId(id as u64)).map(|new| &self.working.0.games[new.0 as usize]);
            if let Some(new) = new {
                assert_eq!(report.game(GameId(id as u64)), Some(GameId(next as u64)));
                assert!(
                    conditions.keeps_record(&contents, id)
                        && (conditions.main_line || new.print == old.print)
                );
                next += 1;
            }
            for node in 0..old.record.nodes.len() {
                let new = new
                    .filter(|_| conditions.keeps_node(old, node))
                    .map(|new| NodeId((new.root + node) as u64));
                assert_eq!(report.node(NodeId((old.root + node) as u64)), new);
            }
        }
    }

    fn other_store(&mut self, rng: &mut Rng) -> (Store, Contents) {
        self.others += 1;
        let setting = Setting {
            shape: self.setting.shape.clone(),
            spot_checks: self.setting.spot_checks,
            ..Setting::random(rng)
        };
        let folder = self.folder.with_extension(self.others.to_string());
        let mut other = Self::new(Arc::clone(&self.vfs), &folder, setting, rng);
        // A copy that has since been corrected on its own.
        if rng.one_in(2) && self.committed.0.games.len() < 100 {
            other.writer().merge(&self.store, &okonomi::Filter::new(), Skip::None).unwrap();
            let copy = other.writer().snapshot().unwrap();
            other.working.0.follow(&copy, false, None);
            other.working.0.values = self.committed.0.values.clone();
        }
        for record in (0..rng.below(10)).map(|_| self.record_to_add(rng)) {
            other.writer().add(&record.game).unwrap();
            other.working.0.add(&record, Provenance::default());
        }
        for _ in 0..rng.below(12) {
            use Operation::{
                Add, Alias, Comment, Delete, DeleteComment, Edit, EditComment, Join, Put, Remove, Split,
            };
            let operations =
                [Add, Alias, Comment, EditComment, DeleteComment, Edit, Put, Delete, Remove, Join, Split];
            other.apply(rng.pick(&operations), rng);
        }
        other.writer().commit().unwrap();
        (other.store.refresh().unwrap(), other.working.0)
    }

    fn commit(&mut self, rng: &mut Rng, compact: bool) {
        assert_eq!(
            self.store.refresh().unwrap().info(),
            self.store.info(),
            "a change shows before its commit"
        );
        let (before, old_files) = (self.store.clone(), self.base.as_ref().map(|base| base.0.clone()));
        if compact { self.writer().compact() } else { self.writer().commit() }.unwrap();
        self.store = self.store.refresh().unwrap();
        let old = std::mem::replace(&mut self.committed, self.working.clone());
        let (info, files) = (self.store.info(), self.segment_files());
        assert_eq!(info.segments, files.len(), "the folder has {files:?}");
        assert!(info.commits - before.info().commits <= 1);
        self.reached.merges += usize::from(!compact && old_files.is_some_and(|base| !files.contains(&base)));
        let mut files = files;
        files.retain(|name| !has_values(&self.vfs.read(&self.folder.join(name), u64::MAX).unwrap()));
        self.base = match &files[..] {
            [only] => Some((only.clone(), self.committed.0.clone())),
            _ => self.base.take().filter(|base| files.contains(&base.0)),
        };
        if compact && self.committed.0.next_node() <= self.setting.max_nodes as usize {
            assert!(files.len() <= 1);
            assert_eq!(info.segments - files.len(), self.committed.0.values.0.len().min(1));
        }

        let rng = &mut rng.fork();
        self.check(rng);
        // An older snapshot does not change, though its files may be gone.
        let board = self.random_board(rng);
        old.0.check_lookup(&before, &board, &Question::default());
    }

    fn reopen(&mut self, rng: &mut Rng) {
        self.writer = None;
        let store = Store::open_on(Arc::clone(&self.vfs), &self.folder).unwrap();
        assert_eq!((store.info(), self.segment_files().len()), (self.store.info(), store.info().segments));
        self.store = store;
        let layout = rng.maybe(2, Layout::random);
        let mut options = options(&self.vfs, &self.setting, rng);
        if let Some(layout) = layout {
            options = layout.apply(options);
        }
        self.writer = Some(Writer::open(&self.folder, options.create(false)).unwrap());
        self.working = (self.committed.0.clone(), layout.unwrap_or(self.committed.1));
    }

    /// Everything in the folder but the manifest and the lock.
    fn segment_files(&self) -> Vec<OsString> {
        let names = self.vfs.list(&self.folder).unwrap();
        names.into_iter().filter(|name| name != "manifest" && name != "lock").collect()
    }
}

fn options(vfs: &Arc<dyn Vfs>, setting: &Setting, rng: &mut Rng) -> Options {
    (Options::new().vfs(Arc::clone(vfs)).threads(rng.pick(&[1, 1, 1, 3])))
        .key_bits(setting.key_bits)
        .memory_budget(setting.memory)
        .max_segment_nodes(setting.max_nodes)
}
