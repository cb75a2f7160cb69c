//! A workload, and what promise 1 allows to be found after each of its operations.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use Step::*;
use okonomi::cards::{self, Deck, Hand, Order, Puzzle};
use okonomi::comments::CommentPlace;
use okonomi::games::{Skip, Sort};
use okonomi::store::{CommentId, StorageErrorKind, Stride};
use okonomi::values::Explored;
use okonomi::{Board, Context, Filter, Game, GameId, Import, NodeIndex, Options, Query, Store, Writer, sgf};

use super::fixture::{numbered_position, small_size, storage};
use crate::common::{Rng, Shape, random_game};
use crate::simulated::{Disk, Simulated};

/// Its parent must be created too.
pub const STORE: &str = "go/store";
pub const DECK: &str = "24.deck";

#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// Drops any writer and opens one, with this stride and memory budget.
    Open(u8, usize),
    Add(usize),
    ImportText(usize),
    /// Adds the games of a copy of the store's last commit.
    MergeCopy,
    Put(usize, usize),
    /// Deletes the first value.
    Delete,
    /// Keeps the values that have no context.
    Retain,
    /// Finishes segments, and commits none.
    Snapshot,
    Comment,
    /// Edits the newest comment, and deletes the oldest.
    CorrectComments,
    /// Edits the oldest game and the newest.
    Edit,
    /// Gives a player another alias, and undoes the oldest of three.
    Alias,
    /// Adds a copy of the newest game, and dedupes.
    Dedupe,
    /// Imports two records of one game, of which the second has more facts.
    ImportCopies,
    /// Splits the newest copy from its game.
    Split,
    /// Imports a folder of two files, renames one, deletes the other, and syncs.
    SyncFolder,
    /// Removes the oldest game.
    Remove,
    Commit,
    Compact,
    /// Writes a deck of this many hands.
    WriteDeck(u16),
}

pub const AMPLE: usize = 1 << 24;
/// So little that tables, indexes and values spill to files.
const SCANT: usize = 1 << 14;

#[rustfmt::skip]
pub const WORKLOAD: &[Step] = &[
    Open(1, AMPLE), ImportText(4), Put(0, 3), Commit, WriteDeck(100),
    Add(1), Comment, Alias, Commit, Remove, Put(2, 4), Alias, Commit, Add(3), Commit,
    Add(1), Put(9, 10), Snapshot, // Never committed.
    Open(4, SCANT), ImportText(2), Put(3, 5), Delete, Comment, Commit, WriteDeck(900),
    Open(4, AMPLE), Remove, Retain, Commit, Comment, Compact, MergeCopy, Commit, Remove, Add(1), Compact,
    Comment, Edit, Commit, CorrectComments, Alias, SyncFolder, Commit, Dedupe, Edit, CorrectComments, Compact,
    ImportCopies, Commit, Split, Commit,
];

/// What the next program to run does.
pub const RECOVERY: &[Step] = &[Open(2, AMPLE), Commit, Add(1), Put(1, 2), Commit];

/// All that a store holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Contents {
    games: BTreeMap<GameId, Game>,
    /// The lead of each copy.
    leads: BTreeMap<GameId, GameId>,
    /// The games whose file has been renamed.
    renamed: Vec<GameId>,
    next_game: u64,
    /// The comments on one position.
    comments: BTreeMap<CommentId, String>,
    /// By board and context.
    values: BTreeMap<(Vec<u8>, Vec<u8>), Vec<u8>>,
    /// The aliases of one player.
    aliases: Vec<String>,
}

const NEW_NAME: &str = "renamed.sgf";

fn commented_board() -> Board {
    numbered_position(99).board
}

impl Contents {
    pub fn of(store: &Store) -> okonomi::Result<Self> {
        let mut contents = Self { next_game: store.info().next_game.0, ..Self::default() };
        for entry in store.games(&Filter::new().records(true), Sort::Id) {
            let entry = entry?;
            contents.games.insert(entry.id, store.game(entry.id)?);
            contents.leads.extend(entry.copy_of.map(|lead| (entry.id, lead)));
            contents.renamed.extend((entry.file.as_deref() == Some(NEW_NAME)).then_some(entry.id));
        }
        for comment in store.lookup(&commented_board(), &Query::new())?.comments() {
            let comment = comment?;
            contents.comments.extend(comment.id.zip(comment.body.text().map(str::to_owned)));
        }
        for explored in store.explored() {
            let Explored { position, context, value, .. } = explored?;
            contents
                .values
                .insert((position.board.packed().to_vec(), context.bytes().to_vec()), value.to_vec());
        }
        contents.aliases.extend(store.aliases()?.into_iter().flat_map(|player| player.aliases));
        Ok(contents)
    }

    fn add(&mut self, game: Game) {
        self.games.insert(GameId(self.next_game), game);
        self.next_game += 1;
    }
}

/// What may be found. `None` is no store, or no deck.
#[derive(Clone, Debug)]
pub struct Allowed {
    stores: Vec<Option<Contents>>,
    decks: Vec<Option<usize>>,
}

impl Default for Allowed {
    fn default() -> Self {
        Self { stores: vec![None], decks: vec![None] }
    }
}

/// What the store holds, if it is sound.
fn read_store(disk: &Disk) -> Result<Option<Contents>, Box<dyn Error>> {
    let store = match Store::open_on(Simulated::on(disk.clone()).vfs(), STORE).map_err(storage) {
        Err(error) if error.kind() != StorageErrorKind::Damaged && !has_files(disk) => return Ok(None),
        opened => opened?,
    };
    store.verify()?.faults.into_iter().next().map_or(Ok(()), Err)?;
    Ok(Some(Contents::of(&store)?))
}

fn has_files(disk: &Disk) -> bool {
    disk.names(STORE).iter().any(|name| name != "lock" && name != "manifest.tmp")
}

impl Allowed {
    /// Holds a disk to the promise, as a reader finds it.
    pub fn check(&self, disk: &Disk) -> Result<(), Box<dyn Error>> {
        let deck = match Deck::open_on(&Simulated::on(disk.clone()).vfs(), Path::new(DECK)) {
            Err(cards::Error::Storage(error))
                if error.io_error().is_some_and(|error| error.kind() == ErrorKind::NotFound) =>
            {
                None
            }
            opened => Some(opened?.len()),
        };
        if !self.decks.contains(&deck) {
            return Err(format!("the deck has {deck:?} hands, not one of {:?}", self.decks).into());
        }
        let found = read_store(disk)?;
        let count = found.as_ref().map(|found| found.games.len());
        if self.stores.contains(&found) {
            Ok(())
        } else {
            Err(format!("no commit is like this one, with {count:?} games").into())
        }
    }
}

/// Checks that a writer opens, and then leaves nothing but the store's own files.
pub fn check_writer_opens(disk: &Disk) -> Result<(), Box<dyn Error>> {
    let machine = Simulated::on(disk.clone());
    let _writer = Writer::open(STORE, Options::new().vfs(machine.vfs()))?;
    let (segments, names) =
        (Store::open_on(machine.vfs(), STORE)?.info().segments, machine.disk().names(STORE));
    if names.len() == segments + 2 { Ok(()) } else { Err(format!("garbage among {names:?}").into()) }
}

/// A program at work on a machine.
pub struct Run {
    pub machine: Simulated,
    pub writer: Option<Writer>,
    /// What the next commit will hold.
    working: Contents,
    rng: Rng,
    /// What is allowed once this many operations have been done.
    timeline: Vec<(usize, Allowed)>,
}

impl Run {
    pub fn new(disk: Disk, allowed: Allowed) -> Self {
        let (machine, working) = (Simulated::on(disk), Contents::default());
        Self { machine, writer: None, working, rng: Rng::new(1), timeline: vec![(0, allowed)] }
    }

    pub fn allowed(&self) -> &Allowed {
        self.allowed_after(usize::MAX)
    }

    /// What may be found after a crash that follows the operation with this number.
    pub fn allowed_after(&self, operation: usize) -> &Allowed {
        let known = self.timeline.partition_point(|&(done, _)| done <= operation.saturating_add(1));
        &self.timeline[known - 1].1
    }

    /// Stops at the first error.
    pub fn perform(&mut self, steps: &[Step]) -> Result<(), Box<dyn Error>> {
        steps.iter().try_for_each(|&step| self.step(step))
    }

    /// Allows more from the next operation on.
    fn begin(&mut self, change: impl FnOnce(&mut Allowed)) {
        self.revise(self.machine.clock() + 1, change);
    }

    /// Allows less from now on.
    fn acknowledge(&mut self, change: impl FnOnce(&mut Allowed)) {
        self.revise(self.machine.clock(), change);
    }

    fn revise(&mut self, from: usize, change: impl FnOnce(&mut Allowed)) {
        let mut allowed = self.allowed().clone();
        change(&mut allowed);
        self.timeline.retain(|&(done, _)| done <= from);
        self.timeline.push((from, allowed));
    }

    fn commit(&mut self, commit: fn(&Writer) -> okonomi::Result<()>) -> okonomi::Result<()> {
        let contents = Some(self.working.clone());
        self.begin(|allowed| allowed.stores.push(contents.clone()));
        commit(self.writer.as_ref().unwrap())?;
        self.acknowledge(|allowed| allowed.stores = vec![contents]);
        Ok(())
    }

    fn open(&mut self, stride: u8, memory: usize) -> Result<(), Box<dyn Error>> {
        self.writer = None;
        if self.allowed().stores.contains(&None) {
            self.begin(|allowed| allowed.stores.push(Some(Contents::default())));
        }
        let options = Options::new().vfs(self.machine.vfs()).threads(1).memory_budget(memory);
        self.writer = Some(Writer::open(STORE, options.stride(Stride::new(stride).unwrap()))?);
        // What a writer finds, it may build on: from now on that is the last commit.
        let found = read_store(&self.machine.disk())?;
        assert!(self.allowed().stores.contains(&found), "a writer found what was never committed");
        self.working = found.clone().unwrap();
        self.acknowledge(|allowed| allowed.stores = vec![found]);
        Ok(())
    }

    fn step(&mut self, step: Step) -> Result<(), Box<dyn Error>> {
        match step {
            Open(stride, memory) => self.open(stride, memory)?,
            Commit => self.commit(Writer::commit)?,
            Compact => self.commit(Writer::compact)?,
            WriteDeck(hands) => {
                let deck = Deck::from_hands(Puzzle::default(), Order::Kept, (0..hands).map(Hand::from_code))?;
                self.begin(|allowed| allowed.decks.push(Some(deck.len())));
                deck.write_on(&self.machine.vfs(), Path::new(DECK))?;
                self.acknowledge(|allowed| allowed.decks = vec![Some(deck.len())]);
            }
            _ => self.change(step)?,
        }
        Ok(())
    }

    fn change(&mut self, step: Step) -> okonomi::Result<()> {
        let Self { machine, writer, working, rng, .. } = self;
        let (writer, shape) = (writer.as_ref().unwrap(), Shape { sizes: vec![small_size()], length: 6 });
        match step {
            Add(count) => {
                for number in 0..count {
                    let mut game = random_game(rng, &shape);
                    game.set_data(NodeIndex::ROOT, &rng.bytes(3 * (1 - number % 2))).unwrap();
                    writer.add(&game)?;
                    working.add(game);
                }
            }
            ImportText(count) => {
                let text: String = (0..count).map(|_| sgf::to_string(&random_game(rng, &shape))).collect();
                writer.import_with(Import::new().reader("games.sgf", text.as_bytes()).skip(Skip::None))?;
                sgf::parse(&text).unwrap().into_iter().for_each(|game| working.add(game));
            }
            MergeCopy => {
                let copy = Store::open_on(Simulated::on(machine.disk()).vfs(), STORE)?;
                let filter = Filter::new().player("kim");
                writer.merge(&copy, &filter, Skip::None)?;
                for entry in copy.games(&filter, Sort::Id) {
                    working.add(copy.game(entry?.id)?);
                }
            }
            Put(first, end) => {
                for number in first..end {
                    let (position, value) = (numbered_position(number), rng.bytes(5));
                    let context = vec![7; number % 2];
                    writer.put_in(&position, &Context::new(&context), &value)?;
                    working.values.insert((position.board.packed().to_vec(), context), value);
                }
            }
            Delete => {
                assert!(writer.delete(&numbered_position(0))?);
                working.values.remove(&(numbered_position(0).board.packed().to_vec(), Vec::new()));
            }
            Retain => {
                writer.retain(|explored| explored.context.is_empty())?;
                working.values.retain(|(_, context), _| context.is_empty());
            }
            Snapshot => assert_eq!(Contents::of(&writer.snapshot()?)?, *working),
            Comment => {
                let text = format!("Comment {}", working.comments.len());
                let id = writer.add_comment(CommentPlace::Board(&commented_board()), text.as_str(), "")?;
                working.comments.insert(id, text);
            }
            CorrectComments => {
                let (&id, text) = working.comments.last_key_value().unwrap();
                let text = format!("{text}, corrected");
                writer.edit_comment(id, text.as_str(), None)?;
                working.comments.insert(id, text);
                writer.delete_comment(working.comments.pop_first().unwrap().0)?;
            }
            Edit => {
                let result = format!("B+{}", rng.between(1, 99));
                let ids = [working.games.keys().next(), working.games.keys().last()].map(|id| *id.unwrap());
                writer.edit(&ids, &okonomi::edits::Edit::new().set("RE", &result))?;
                for id in ids {
                    working.games.get_mut(&id).unwrap().set_property(NodeIndex::ROOT, "RE", &result).unwrap();
                }
            }
            Alias => {
                let alias =
                    working.aliases.last().map_or("Player".to_owned(), |last| format!("{last} again"));
                writer.alias("Somebody", &[&alias])?;
                working.aliases.push(alias);
                if working.aliases.len() == 3 {
                    writer.unalias(&working.aliases.remove(0))?;
                }
            }
            Dedupe => {
                let (&lead, game) = working.games.last_key_value().unwrap();
                let copy = writer.add(game)?;
                assert_eq!(writer.dedupe(&Filter::new().player("synced"))?.groups[0].copies, [copy]);
                working.leads.insert(copy, lead);
                working.add(game.clone());
            }
            ImportCopies => {
                let moves: String = ('a'..='k').map(|x| format!(";B[{x}a];W[{x}k]")).collect();
                let text = format!("(;SZ[11]KM[7]{moves})(;SZ[11]PB[Bo]PW[Cy]{moves})");
                assert_eq!(
                    writer.import_with(Import::new().reader("copies.sgf", text.as_bytes()))?.copies,
                    1
                );
                working.leads.insert(GameId(working.next_game), GameId(working.next_game + 1));
                sgf::parse(&text).unwrap().into_iter().for_each(|game| working.add(game));
            }
            Split => {
                let (copy, lead) = working.leads.pop_last().unwrap();
                assert_eq!(writer.split(copy)?, [lead]);
            }
            SyncFolder => sync_folder(writer, working)?,
            _ => writer.remove(working.games.pop_first().unwrap().0)?,
        }
        Ok(())
    }
}

fn sync_folder(writer: &Writer, working: &mut Contents) -> okonomi::Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let kept = "(;SZ[4]PB[Synced];B[bb])";
    fs::write(path("a.sgf"), "(;SZ[4]PB[Deleted];B[aa])").unwrap();
    fs::write(path("b.sgf"), kept).unwrap();
    writer.import_with(Import::new().path(&folder))?;
    fs::remove_file(path("a.sgf")).unwrap();
    fs::rename(path("b.sgf"), path(NEW_NAME)).unwrap();
    writer.import_with(Import::new().path(&folder).sync(true))?;
    working.next_game += 1;
    working.renamed.push(GameId(working.next_game));
    working.add(sgf::parse(kept).unwrap().remove(0));
    Ok(())
}
