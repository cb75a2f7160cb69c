//! A store from a release without links gets them from its first import, merge or dedupe, and loses nothing.

use okonomi::games::{GameEntry, Skip, Sort};
use okonomi::{Filter, Import, Options, Store, Writer, salvage};
use tempfile::TempDir;

use super::golden::{STORES, copy_of, set_of};

/// A copy of each golden store of versions 1 and 2. Each has twelve empty games.
fn old_stores() -> impl Iterator<Item = TempDir> {
    [1, 2].into_iter().flat_map(|version| STORES.map(|(name, _)| copy_of(&set_of(version).join(name))))
}

fn import(writer: &Writer, skip: Skip) {
    writer.import_with(Import::new().reader("new.sgf", &b"(;SZ[5]PB[New])"[..]).skip(skip)).unwrap();
}

#[test]
fn the_first_import_merge_or_dedupe_links_the_copies_and_keeps_every_record() {
    let empty = tempfile::tempdir().unwrap();
    let empty = Writer::open(&empty, Options::new()).unwrap().snapshot().unwrap();
    let upgrades: [&dyn Fn(&Writer); 3] = [
        &|writer| import(writer, Skip::Identical),
        &|writer| drop(writer.merge(&empty, &Filter::new(), Skip::Identical).unwrap()),
        &|writer| drop(writer.dedupe(&Filter::new()).unwrap()),
    ];
    for (upgrade, folder) in
        upgrades.into_iter().flat_map(|upgrade| old_stores().map(move |it| (upgrade, it)))
    {
        let old = Store::open(&folder).unwrap();
        let linked = old.copies(&Filter::new()).unwrap().linked;
        assert!(linked >= 10 && old.info().games == old.info().records);
        let writer = Writer::open(&folder, Options::new()).unwrap();
        upgrade(&writer);
        for commit in [Writer::commit, Writer::compact] {
            commit(&writer).unwrap();
            let store = old.refresh().unwrap();
            assert!(store.verify().unwrap().is_sound());
            assert_eq!(store.info().records - store.info().games, linked);
            for entry in old.games(&Filter::new(), Sort::Id).map(Result::unwrap) {
                assert_eq!(store.game(entry.id).unwrap(), old.game(entry.id).unwrap());
                assert_eq!(store.comments(entry.id).unwrap(), old.comments(entry.id).unwrap());
                let place = |entry: GameEntry| (entry.root, entry.file, entry.index, entry.source);
                assert_eq!(place(store.entry(entry.id).unwrap()), place(entry));
            }
        }
    }
}

#[test]
fn other_writes_and_a_salvage_link_nothing_and_leave_that_to_the_first_import() {
    for folder in old_stores() {
        let linked = Store::open(&folder).unwrap().copies(&Filter::new()).unwrap().linked;
        let writer = Writer::open(&folder, Options::new()).unwrap();
        // These two are identical, and are meant to be two games.
        import(&writer, Skip::None);
        import(&writer, Skip::None);
        writer.compact().unwrap();
        let saved = tempfile::tempdir().unwrap();
        assert!(salvage(&folder, &saved, Options::new()).unwrap().losses.is_empty());
        for writer in [writer, Writer::open(&saved, Options::new()).unwrap()] {
            let copies = || writer.snapshot().map(|store| store.info().records - store.info().games).unwrap();
            assert_eq!(copies(), 0);
            import(&writer, Skip::Identical);
            assert_eq!(copies(), linked);
        }
    }
}

#[test]
fn an_old_store_follows_the_rule_for_names_as_it_is() {
    for folder in old_stores() {
        let store = Store::open(&folder).unwrap();
        let games = |name: &str| store.count_games(&Filter::new().player(name)).unwrap();
        assert!(games("Björn Öst") > 0);
        assert_eq!(
            [games("BJO\u{308}RN OST (1500)"), games("ost"), games("st")],
            [games("Björn Öst"), games("öst"), 0]
        );
    }
}

#[test]
fn a_tree_that_was_stored_as_one_game_is_read_anew_as_all_of_its_games() {
    let tests = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    let folder = copy_of(&tests.join("golden/v2-branches"));
    let writer = Writer::open(&folder, Options::new()).unwrap();
    let games = tempfile::tempdir().unwrap();
    let name = "sgf-games-in-branches.sgf";
    std::fs::copy(tests.join("data/server-cases").join(name), games.path().join(name)).unwrap();
    // The store has the file from a folder of this name.
    writer.import_with(Import::new().path(&games).sync(true).moved_from("/games")).unwrap();
    let report = writer.import(&games).unwrap();
    assert_eq!((report.games, report.replaced, report.left_out), (3, 1, 0));
}
