//! Making a store follow a folder.

use std::fs;
use std::path::PathBuf;

use okonomi::comments::CommentPlace;
use okonomi::edits::Edit;
use okonomi::games::Sort;
use okonomi::import::ImportReport;
use okonomi::store::{CommentId, SyncRefusal};
use okonomi::{Error, Filter, GameId, Import, NodeId, Options, Result};
use tempfile::{TempDir, tempdir};

use super::scratch::Scratch;

struct Followed {
    scratch: Scratch,
    home: TempDir,
}

impl Followed {
    /// A store that has been synced with these files.
    fn new(files: &str) -> Self {
        let followed = Self { scratch: Scratch::new(Options::new()), home: tempdir().unwrap() };
        followed.sync_to(files);
        followed
    }

    fn folder(&self) -> PathBuf {
        self.home.path().join("games")
    }

    /// Leaves a folder with only these files, given as `name:games`. A game is a capital letter, which gives its
    /// moves. The small letter is the same game with another name, and `?` is one that cannot be read.
    fn write(&self, folder: &str, files: &str) -> PathBuf {
        let game = |name: char| match name {
            '?' => "(;GM[11])".to_owned(),
            _ => format!("(;GN[{name}];B[{0}a];W[{0}s])", name.to_ascii_lowercase()),
        };
        let folder = self.home.path().join(folder);
        if folder.exists() {
            fs::remove_dir_all(&folder).unwrap();
        }
        fs::create_dir(&folder).unwrap();
        for (name, games) in files.split_whitespace().map(|file| file.split_once(':').unwrap()) {
            fs::write(folder.join(format!("{name}.sgf")), games.chars().map(game).collect::<String>())
                .unwrap();
        }
        folder
    }

    fn import(&self, import: Import<'_>) -> Result<ImportReport> {
        self.scratch.writer.import_with(import)
    }

    fn sync(&self) -> Result<ImportReport> {
        self.import(Import::new().path(self.folder()).sync(true))
    }

    fn sync_to(&self, files: &str) -> ImportReport {
        self.write("games", files);
        self.sync().unwrap()
    }

    /// Each game as its id, name, file and place.
    fn games(&self) -> String {
        let store = self.scratch.commit();
        let games = store.games(&Filter::new(), Sort::Id).map(Result::unwrap).map(|entry| {
            let name = store.game(entry.id).unwrap().root().values("GN").concat();
            format!("{}{name}@{}{}", entry.id, entry.file.unwrap().replace(".sgf", ""), entry.index)
        });
        games.collect::<Vec<_>>().join(" ")
    }
}

fn after(states: &[&str]) -> String {
    let followed = Followed::new(states[0]);
    for files in &states[1..] {
        followed.sync_to(files);
    }
    followed.games()
}

#[test]
fn new_changed_renamed_and_deleted_files_are_followed_and_the_others_are_not_read() {
    let followed = Followed::new("f:A g:BC h:D i:E");
    let report = followed.sync_to("f:A g:Bc j:D k:F");
    let counts =
        [report.files, report.games, report.replaced, report.removed, report.renamed, report.unchanged];
    assert_eq!(counts, [2, 2, 1, 1, 1, 1]);
    assert_eq!(followed.games(), "0A@f0 1B@g0 3D@j0 5c@g1 6F@k0");

    let before = followed.scratch.commit().info();
    let again = followed.sync().unwrap();
    assert_eq!((again.files, again.unchanged, followed.scratch.commit().info()), (0, 4, before));
}

#[test]
fn a_game_that_leaves_a_collection_with_nothing_in_its_place_counts_as_removed() {
    let report = Followed::new("f:AB").sync_to("f:A");
    assert_eq!((report.removed, report.replaced), (1, 0));
}

#[test]
fn a_game_that_moves_keeps_its_id() {
    assert_eq!(after(&["f:AB", "f:BA"]), "0A@f1 1B@f0");
    assert_eq!(after(&["f:AB g:C", "f:A g:CB"]), "0A@f0 1B@g1 2C@g0");
    assert_eq!(after(&["f:A g:B", "f:B g:A"]), "0A@g0 1B@f0");
}

#[test]
fn a_game_stays_while_any_file_has_it() {
    assert_eq!(after(&["f:A g:AB", "g:AB"]), "0A@g0 1B@g1");
    assert_eq!(after(&["f:A g:A", "f:B g:A"]), "0A@g0 1B@f0");
    // The copy takes the games with it, so the old file has only borrowed its first one.
    assert_eq!(after(&["f:AB", "f:AC g:AB", "f:AC g:DB"]), "0A@f0 1B@g1 2C@f1 3D@g0");
}

#[test]
fn a_game_stays_for_another_folder_that_has_it() {
    let followed = Followed::new("f:A g:B");
    followed.import(Import::new().path(followed.write("more", "h:CA"))).unwrap();
    followed.sync_to("g:B");
    assert_eq!(followed.games(), "0A@h1 1B@g0 2C@h0");
}

#[test]
fn a_file_that_is_not_read_whole_removes_nothing_until_it_is() {
    assert_eq!(after(&["f:AB", "f:?B"]), "0A@f0 1B@f1");
    assert_eq!(after(&["f:AB g:C", "f: g:C"]), "0A@f0 1B@f1 2C@g0");
    assert_eq!(after(&["f:AB", "f:?B", "f:B"]), "1B@f0");
}

#[test]
fn comments_and_edits_follow_a_changed_game_and_comments_outlive_a_deleted_one() {
    let followed = Followed::new("f:A g:B");
    let writer = &followed.scratch.writer;
    writer.add_comment(CommentPlace::Node(NodeId(1)), "On A.", "").unwrap();
    writer.add_comment(CommentPlace::Node(NodeId(4)), "On B.", "").unwrap();
    writer.edit(&[GameId(0)], &Edit::new().set("EV", "Cup")).unwrap();
    assert_eq!(followed.sync().unwrap().unchanged, 2);
    followed.sync_to("f:a");

    let store = followed.scratch.commit();
    assert_eq!(store.entry(GameId(2)).unwrap().info.event.as_deref(), Some("Cup"));
    let nodes = [0, 1].map(|id| store.comment(CommentId(id)).unwrap().node);
    assert_eq!(nodes, [Some(NodeId(7)), None]);
}

#[test]
fn an_unchanged_file_does_not_bring_back_what_was_removed() {
    let followed = Followed::new("f:A g:B");
    followed.scratch.writer.remove(GameId(0)).unwrap();
    followed.scratch.writer.compact().unwrap();
    assert_eq!(followed.sync().unwrap().games, 0);
}

#[test]
fn a_folder_that_is_missing_or_empty_removes_nothing_unless_told_to() {
    let followed = Followed::new("f:A g:B");
    followed.write("games", "");
    assert!(matches!(followed.sync(), Err(Error::Sync(SyncRefusal::Empty(_, 2)))));
    fs::remove_dir(followed.folder()).unwrap();
    assert!(matches!(followed.sync(), Err(Error::Sync(SyncRefusal::Unreadable(..)))));
    assert_eq!(followed.games(), "0A@f0 1B@g0");
    let report = followed.import(Import::new().path(followed.folder()).sync(true).allow_empty(true));
    assert_eq!((report.unwrap().removed, followed.games()), (2, String::new()));
}

#[test]
fn a_new_folder_is_refused_while_an_old_one_is_missing_unless_it_is_that_one_moved() {
    let followed = Followed::new("f:A g:B");
    let sync = || Import::new().path(followed.write("other", "f:A h:C")).sync(true);
    fs::remove_dir_all(followed.folder()).unwrap();
    assert!(matches!(followed.import(sync()), Err(Error::Sync(SyncRefusal::OtherFolder(..)))));
    let unknown = sync().moved_from(followed.home.path().join("never"));
    assert!(matches!(followed.import(unknown), Err(Error::Sync(SyncRefusal::UnknownFolder(_)))));
    assert_eq!(followed.games(), "0A@f0 1B@g0");

    followed.import(sync().moved_from(followed.folder())).unwrap();
    assert_eq!(followed.games(), "0A@f0 2C@h0");
    assert_eq!(followed.import(sync()).unwrap().unchanged, 2);
}

#[test]
fn a_sync_goes_on_from_an_import_and_a_replace() {
    let followed = Followed { scratch: Scratch::new(Options::new()), home: tempdir().unwrap() };
    followed.import(Import::new().path(followed.write("games", "f:A g:B h:C"))).unwrap();
    followed.import(Import::new().path(followed.write("games", "f:a g:B")).replace(true)).unwrap();
    let report = followed.sync().unwrap();
    assert_eq!((report.files, report.unchanged, report.removed), (0, 2, 1));
    assert_eq!(followed.games(), "1B@g0 3a@f0");
}
