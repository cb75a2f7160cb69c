//! Importing files that have changed.

use okonomi::comments::CommentPlace;
use okonomi::games::{Skip, Sort};
use okonomi::go::Symmetry;
use okonomi::import::ImportEvent;
use okonomi::{Filter, GameId, Import, NodeId, Options, Query};

use super::scratch::Scratch;

/// Files as `name:games`, with a letter for each game's name and `?` for one that cannot be read.
fn files(text: &str) -> Import<'static> {
    let point = |name: char| char::from(b'a' + name as u8 % 19);
    let game = |name: char| match name {
        '?' => "(;GM[11])".into(),
        _ => format!("(;GN[{name}];B[{}a];W[{}c])", point(name), char::from(b'a' + name as u8 / 19)),
    };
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
    let games = store.games(&Filter::new(), Sort::Id).map(Result::unwrap).map(|entry| {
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
fn a_game_that_moves_within_its_file_keeps_its_id() {
    assert_eq!(after(["f:AB", "f:BA"].map(files)), "0A@f1 1B@f0");
}

#[test]
fn a_game_that_moves_to_another_file_stays_in_the_store() {
    assert_eq!(after(["f:AB g:C", "f:A g:CB"].map(files)), "0A@f0 1B@g1 2C@g0");
    assert_eq!(after(["f:AB g:C", "g:CB f:A"].map(files)), "0A@f0 1B@g1 2C@g0");
}

#[test]
fn a_file_that_is_not_read_whole_removes_nothing() {
    assert_eq!(after(["f:ABC", "f:X?"].map(files)), "0A@f0 1B@f1 2C@f2 3X@f0");
    assert_eq!(after(["f:AB", "f:", "f:?"].map(files)), "0A@f0 1B@f1");
}

#[test]
fn an_unreadable_game_among_shifted_ones_costs_no_game_and_doubles_none() {
    for skip in [Skip::None, Skip::Identical] {
        let imports = |texts: &[&str]| texts.iter().map(|text| files(text).skip(skip)).collect::<Vec<_>>();
        assert_eq!(after(imports(&["f:ABC", "f:NA?C", "f:NA?C"])), "0A@f1 1B@f1 2C@f3 3N@f0");
        assert_eq!(after(imports(&["f:ABC", "f:NA?C", "f:NABC"])), "0A@f1 1B@f2 2C@f3 3N@f0");
    }
}

#[test]
fn a_collection_cut_off_within_any_game_stays_as_it_was() {
    let games = ["(;SZ[9]PB[Ada];B[ee]C[Bold (very).](;W[ec])(;W[eg]))\n", "(;SZ[9]PB[Bo];B[cc];W[gg])\n"];
    let whole = games.repeat(2).concat();
    let scratch = Scratch::new(Options::new());
    let replace = |bytes: &[u8]| {
        let import = Import::new().replace(true).skip(Skip::None).reader("f", bytes);
        scratch.writer.import_with(import).unwrap()
    };
    replace(whole.as_bytes());
    for len in 0..whole.len() {
        let cut = &whole[..len];
        let preallocated = format!("{cut}{}", "\0".repeat(whole.len() - len + 1));
        // A cut just between two games cannot be told from an edit.
        let is_between_games = games.iter().any(|game| cut.trim_end().ends_with(game.trim_end()));
        for text in [cut, &preallocated].into_iter().skip(is_between_games.into()) {
            let report = replace(text.as_bytes());
            let store = scratch.writer.snapshot().unwrap();
            assert!((0..4).all(|id| store.entry(GameId(id)).is_ok()), "{text:?}");
            assert!(
                report.duplicates == 4
                    || report.problems.iter().any(|it| it.cause.contains("not read whole")),
                "{text:?}"
            );
        }
    }
    replace(whole.as_bytes());
    let ids: Vec<_> =
        scratch.commit().games(&Filter::new(), Sort::Id).map(|entry| entry.unwrap().id.0).collect();
    assert_eq!(ids, [0, 1, 2, 3]);
}

#[test]
fn a_file_is_still_replaced_after_a_copy_was_made_of_it() {
    for texts in [["f:A", "c:A f:B", "c:A f:C"], ["f:A", "f:B c:A", "f:C c:A"]] {
        let games = after(texts.map(files));
        assert!(
            games.matches('@').count() == 2 && games.contains("A@c0") && games.contains("C@f0"),
            "{games}"
        );
    }
}

#[test]
fn a_file_of_the_same_name_from_another_source_is_left_alone() {
    let imports = [files("f:A").source("club"), files("f:B"), files("f:C").source("school"), files("f:D")];
    assert_eq!(after(imports), "0A@f0 2C@f0 3D@f0");
}

#[test]
fn two_files_of_one_name_in_one_import_do_not_replace_each_other() {
    assert_eq!(after(["f:A f:B", "f:A f:B", "f:A f:X"].map(files)), "0A@f0 1B@f0 2X@f0");
}

#[test]
fn one_of_several_files_of_a_name_removes_no_game_of_the_others() {
    assert_eq!(after(["f:A f:B", "f:B"].map(files)), "0A@f0 1B@f0");
    assert_eq!(after(["f:A f:B", "f:X"].map(files)), "0A@f0 1B@f0 2X@f0");
    assert_eq!(after(["f:AC f:B f:D", "f:B f:X"].map(files)), "0A@f0 1C@f1 2B@f0 3D@f0 4X@f0");
    assert_eq!(after(["f:A f:B", "f:? f:X"].map(files)), "0A@f0 1B@f0 2X@f0");
    assert_eq!(after(["f:A f:B", "f:A f:A"].map(files)), "0A@f0 1B@f0");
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
    scratch.writer.add_comment(CommentPlace::Node(NodeId(1)), "Bold.", "club").unwrap();
    scratch.writer.import_with(files("f:NA")).unwrap();
    let comments = scratch.commit().comments(GameId(0)).unwrap();
    let comments: Vec<_> = comments.iter().map(|comment| (comment.node, comment.body.text())).collect();
    assert_eq!(comments, [(Some(NodeId(1)), Some("Bold."))]);
}

/// Comments on node `node` of the game in `f`, imports other files, and says where the comment is then.
fn comment_after(old: &str, node: u64, new: &[(&str, &str)]) -> Option<(String, u64)> {
    let scratch = Scratch::new(Options::new());
    scratch.writer.import_with(Import::new().reader("f", old.as_bytes())).unwrap();
    scratch.writer.add_comment(CommentPlace::Node(NodeId(node)), "Mine.", "me").unwrap();
    let board = scratch.commit().board(NodeId(node)).unwrap();
    let mut told = Vec::new();
    let import = Import::new().replace(true).observer(|event| {
        if let ImportEvent::CommentsKept { on_nodes, on_positions, .. } = event {
            told.push((on_nodes, on_positions));
        }
    });
    let import = new.iter().fold(import, |import, (name, text)| import.reader(name, text.as_bytes()));
    scratch.writer.import_with(import).unwrap();
    scratch.writer.compact().unwrap();
    let store = scratch.commit();
    assert!(store.verify().unwrap().is_sound());
    let matches = store.lookup(&board, &Query::new()).unwrap();
    let [comment] = &matches.comments().map(Result::unwrap).collect::<Vec<_>>()[..] else {
        panic!("not one")
    };
    assert_eq!((comment.body.text(), comment.source.as_deref()), (Some("Mine."), Some("me")));
    assert_eq!(comment.symmetry, Symmetry::IDENTITY);
    let kept = if comment.node.is_some() { (1, 0) } else { (0, 1) };
    assert_eq!(told, Vec::from_iter(store.entry(GameId(0)).is_err().then_some(kept)));
    let entry = store.entry(comment.game?).unwrap();
    Some((format!("{}{}", entry.file.unwrap(), entry.index), comment.node.unwrap().0 - entry.root.0))
}

#[test]
fn a_comment_moves_to_the_new_games_node_with_its_position() {
    let old = "(;PB[Ann];B[pd];W[dc];B[];W[])";
    let renamed = "(;PB[Anne];B[pd];W[dc];B[];W[])";
    let other = "(;PB[Bo];B[pd];W[dp])";
    for (node, new, expected) in [
        (2, vec![("f", renamed)], ("f0", 2)),
        (3, vec![("f", renamed)], ("f0", 3)),
        (4, vec![("f", "(;PB[Ann];B[pd];W[dc])")], ("f0", 2)),
        (2, vec![("f", "(;PB[Ann];N[Start];B[pd];W[dc])")], ("f0", 3)),
        (2, vec![("f", "(;PB[Ann];B[pd](;W[dd];B[pp])(;W[dc]))")], ("f0", 4)),
        (1, vec![("f", &format!("{other}{renamed}"))], ("f1", 1)),
        (2, vec![("copy", old), ("f", renamed)], ("copy0", 2)),
        (1, vec![("f", other), ("moved", old)], ("moved0", 1)),
    ] {
        assert_eq!(comment_after(old, node, &new), Some((expected.0.to_owned(), expected.1)), "{new:?}");
    }
}

#[test]
fn a_comment_that_no_new_node_can_take_stays_on_its_position() {
    let old = "(;PB[Ann];B[pd];W[dc])(;PB[Bo];B[pd])";
    for new in ["(;PB[Ann];B[pd];W[dd])", "(;PB[Ann];B[dd];W[pc])", "(;PB[Bo];B[pd])"] {
        assert_eq!(comment_after(old, 2, &[("f", new)]), None, "{new}");
    }
}

#[test]
fn an_edit_that_first_comes_in_a_cut_off_file_gets_the_comments_once_the_file_is_whole() {
    let scratch = Scratch::new(Options::new());
    let replace = |text: &str| {
        scratch.writer.import_with(Import::new().replace(true).reader("f", text.as_bytes())).unwrap()
    };
    replace("(;PB[Ann];B[pd];W[dc])(;PB[Bo];B[dd])");
    scratch.writer.add_comment(CommentPlace::Node(NodeId(2)), "Mine.", "me").unwrap();
    replace("(;PB[Anne];B[pd];W[dc])(;PB[Bo];B[d");
    replace("(;PB[Anne];B[pd];W[dc])(;PB[Bo];B[dd])");
    let store = scratch.commit();
    let entry = store.games(&Filter::new().black("Anne"), Sort::Id).next().unwrap().unwrap();
    let nodes: Vec<_> = store.comments(entry.id).unwrap().iter().map(|comment| comment.node).collect();
    assert_eq!(nodes, [Some(NodeId(entry.root.0 + 2))]);
}

#[test]
fn a_cut_off_game_that_says_something_new_is_no_duplicate() {
    let stored = "(;PB[Ann];B[pd]C[Bold.];W[dd]";
    for (text, added) in [
        ("(;PB[Ann];B[pd]C[Bo", 0),
        ("(;PB[Anne];B[pd]C[Bold.];W[dd]", 1),
        ("(;PB[Ann];B[pd]C[Bold.];W[dd]C[Calm.]", 1),
        ("(;PB[Ann]AB[aa];B[pd]", 1),
    ] {
        let scratch = Scratch::new(Options::new());
        let [_, report] = [stored, text].map(|text| {
            scratch.writer.import_with(Import::new().replace(true).reader("f", text.as_bytes())).unwrap()
        });
        assert_eq!((report.games, report.replaced), (added, 0), "{text}");
    }
}
