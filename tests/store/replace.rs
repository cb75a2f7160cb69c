//! Importing files that have changed.

use okonomi::{Filter, GameId, Import, NodeId, Options, Skip};

use crate::scratch::Scratch;

/// Files as `name:games`, with a letter for each game's name and `?` for one that cannot be read.
fn files(text: &str) -> Import<'static> {
    let game =
        |name: char| if name == '?' { "(;GM[11])".into() } else { format!("(;SZ[9]GN[{name}];B[ee])") };
    text.split(' ').fold(Import::new().replace(true), |import, file| {
        let (name, games) = file.split_once(':').unwrap();
        import.reader(name, std::io::Cursor::new(games.chars().map(game).collect::<String>()))
    })
}

/// The games after some imports, each as its id, name, file and place.
fn after(imports: impl IntoIterator<Item = Import<'static>>) -> String {
    let scratch = Scratch::new(Options::new());
    for import in imports {
        scratch.writer.import_with(import).unwrap();
    }
    let store = scratch.commit();
    let games = store.games(&Filter::new()).map(Result::unwrap).map(|entry| {
        let name = &store.game(entry.id).unwrap().root().values("GN").concat();
        format!("{}{name}@{}{}", entry.id, entry.file.unwrap(), entry.index)
    });
    games.collect::<Vec<_>>().join(" ")
}

#[test]
fn only_the_games_that_changed_are_swapped() {
    assert_eq!(after(["f:ABC g:D", "f:AXC"].map(files)), "0A@f0 2C@f2 3D@g0 4X@f1");
    assert_eq!(after(["f:ABC", "f:A"].map(files)), "0A@f0");
}

#[test]
fn an_unchanged_file_changes_nothing_whatever_is_skipped() {
    assert_eq!(after(["f:AAB", "f:AAB"].map(|text| files(text).skip(Skip::None))), "0A@f0 1A@f1 2B@f2");
    assert_eq!(after(["f:AAB", "f:AAB"].map(files)), "0A@f0 1B@f2");
}

#[test]
fn a_game_that_moves_within_its_file_is_not_a_duplicate_of_its_old_self() {
    assert_eq!(after(["f:AB", "f:BA"].map(files)), "2B@f0 3A@f1");
}

#[test]
fn a_game_that_moves_to_another_file_stays_in_the_store() {
    assert_eq!(after(["f:AB g:C", "f:A g:CB"].map(files)), "0A@f0 2C@g0 3B@g1");
    // Here it is first skipped for the sake of its old copy, which must then stay.
    assert_eq!(after(["f:AB g:C", "g:CB f:A"].map(files)), "0A@f0 1B@f1 2C@g0");
}

#[test]
fn what_cannot_be_read_now_stays_as_it_was() {
    assert_eq!(after(["f:ABC", "f:X?"].map(files)), "1B@f1 3X@f0");
    assert_eq!(after(["f:AB", "f:", "f:?"].map(files)), "0A@f0 1B@f1");
}

#[test]
fn a_file_of_the_same_name_from_another_source_is_left_alone() {
    let imports = [files("f:A").source("club"), files("f:B"), files("f:C").source("school"), files("f:D")];
    assert_eq!(after(imports), "0A@f0 2C@f0 3D@f0");
}

#[test]
fn two_files_of_one_name_in_one_import_do_not_replace_each_other() {
    assert_eq!(after(["f:A f:B", "f:A f:B", "f:A f:X"].map(files)), "0A@f0 2X@f0");
}

#[test]
fn one_of_several_files_of_a_name_removes_no_game_of_the_others() {
    assert_eq!(after(["f:A f:B", "f:B"].map(files)), "0A@f0 1B@f0");
    assert_eq!(after(["f:A f:B", "f:X"].map(files)), "0A@f0 1B@f0 2X@f0");
    assert_eq!(after(["f:AC f:B f:D", "f:B f:X"].map(files)), "0A@f0 1C@f1 2B@f0 3D@f0 4X@f0");
    assert_eq!(after(["f:A f:B", "f:? f:X"].map(files)), "0A@f0 1B@f0 2X@f0");
}

#[test]
fn copies_of_one_file_are_replaced_together() {
    let copy = || files("f:A").replace(false).skip(Skip::None);
    assert_eq!(after([copy(), copy(), files("f:X")]), "2X@f0");
}

#[test]
fn the_swap_is_one_commit_and_is_reported() {
    let scratch = Scratch::new(Options::new());
    scratch.writer.import_with(files("f:ABC")).unwrap();
    let before = scratch.commit();
    let report = scratch.writer.import_with(files("f:AX")).unwrap();
    assert_eq!((report.games, report.duplicates, report.replaced), (1, 1, 2));
    assert_eq!(before.refresh().unwrap().info(), before.info());
    let info = scratch.commit().info();
    assert_eq!((info.games, info.commits), (2, before.info().commits + 1));
}

#[test]
fn a_game_that_has_only_moved_keeps_the_comments_added_to_it() {
    let scratch = Scratch::new(Options::new());
    scratch.writer.import_with(files("f:A")).unwrap();
    scratch.writer.comment_on_node(NodeId(1), "Bold.", "club").unwrap();
    scratch.writer.import_with(files("f:NA")).unwrap();
    let comments = scratch.commit().comments(GameId(2)).unwrap();
    let comments: Vec<_> = comments.iter().map(|comment| (comment.node, comment.body.text())).collect();
    assert_eq!(comments, [(Some(NodeId(5)), Some("Bold."))]);
}
