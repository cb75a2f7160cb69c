//! A game stays the same game through its files, merges, salvages and exports.

use std::fs;

use okonomi::comments::CommentPlace;
use okonomi::games::Skip;
use okonomi::store::Disputed;
use okonomi::{Board, Filter, Game, Import, NodeId, Options, Size, Store, Writer};

use super::computers::{Computer, game};

fn won(number: usize, result: &str) -> String {
    game(number, &format!("RE[{result}]"), 80)
}

/// It has imported game 1 from `a.sgf` and game 2 from `b.sgf`, and game 1 has a note and an event.
fn teacher() -> Computer {
    let computer = Computer::new();
    computer.write("a.sgf", won(1, "B+R"));
    computer.write("b.sgf", won(2, "B+R"));
    computer.import();
    computer.comment(computer.id(1), 5, "Mine.");
    computer.edit(computer.id(1), "EV", "Cup");
    computer
}

fn two_teachers() -> [Computer; 2] {
    let both = [teacher(), Computer::new()];
    both[1].merge(&both[0]);
    both
}

const GAMES: [&str; 2] = ["Guest 1/B+R/Cup x1", "Guest 2/B+R/ x1"];
const NOTE: [&str; 1] = ["Mine. @Guest 1:5"];

#[test]
fn a_plain_import_takes_a_new_version_and_removes_nothing_else() {
    let it = teacher();
    it.write("a.sgf", won(1, "W+R"));
    it.write("b.sgf", won(3, "B+R"));
    let report = it.import();
    assert_eq!([report.games, report.replaced, report.removed], [2, 1, 0]);
    assert_eq!(it.games(), ["Guest 1/W+R/Cup x1", GAMES[1], "Guest 3/B+R/ x1"]);
    assert_eq!(it.notes(), NOTE);

    it.write("a.sgf", won(1, "B+R"));
    it.import_with("", Import::new().replace(true));
    assert_eq!(it.games(), [GAMES[0], "Guest 3/B+R/ x1"], "a file may go back to an old version");
    assert_eq!(it.notes(), NOTE);
}

#[test]
fn what_counts_as_a_new_version() {
    let short = "(;PB[Ann];B[pd];W[dc];B[pp];W[dq])";
    for (old, new, is_version) in [
        (&*game(1, "", 30), &*game(1, "", 90), true),
        (&game(1, "", 80), &game(1, "", 80).replace("PW[Guest 1]DT[2024", "PW[Bo]DT[1999"), true),
        (short, "(;PB[Ann];B[pd];W[dc];B[pp];W[dq];B[cp])", true),
        (short, "(;PB[Bo];B[pd];W[dc];B[pp];W[dq];B[cp])", false),
        (short, "(;PB[Ann];B[pd];W[dc];B[qp];W[dp])", false),
        (short, "(;PB[Ann];B[pd])", false),
        ("(;AB[aa]C[One problem.])", "(;AB[ab]C[Another.])", false),
    ] {
        let it = Computer::new();
        let [_, report] = [old, new].map(|text| {
            it.write("a.sgf", text);
            it.import()
        });
        assert_eq!(report.replaced, u64::from(is_version), "{new}");
    }
}

#[test]
fn a_second_import_with_an_encoding_corrects_the_first_for_good() {
    let it = Computer::new();
    let text = game(1, "", 60).replace("PB[Me]", "PB[\u{1}]");
    let (start, end) = text.split_once('\u{1}').unwrap();
    it.write("a.sgf", [start.as_bytes(), b"\xb5\xb9\xbb\xf9", end.as_bytes()].concat());
    it.import_with("", Import::new().encoding("latin1".parse().unwrap()));
    it.import_with("", Import::new().encoding("cp949".parse().unwrap()));
    it.import_with("", Import::new().encoding("cp949".parse().unwrap()));
    let store = it.store();
    assert_eq!(
        (store.info().records, store.entry(it.id(1)).unwrap().info.black.unwrap()),
        (1, "돌샘".to_owned())
    );
}

#[test]
fn a_file_is_the_same_file_whichever_folder_above_it_is_imported() {
    let it = Computer::new();
    it.write("jan/round.sgf", won(1, "B+R"));
    it.write("feb/round.sgf", won(2, "B+R"));
    it.import_with("jan/round.sgf", Import::new());
    it.import_with("feb", Import::new().replace(true));
    it.write("jan/round.sgf", won(1, "W+R"));
    assert_eq!(it.sync().unchanged, 1);
    assert_eq!(it.games(), ["Guest 1/W+R/ x1", GAMES[1]]);
    it.delete("jan/round.sgf");
    assert_eq!(it.import_with("feb", Import::new().sync(true)).removed, 0);
    assert_eq!(it.sync().removed, 1);
}

#[test]
fn a_game_that_comes_back_anywhere_has_its_notes_and_edits_again() {
    for (name, text, games) in [
        ("a.sgf", won(1, "B+R"), GAMES),
        ("else/where.sgf", game(1, "RE[B+R]EV[League]C[Reviewed.]", 84), GAMES),
        ("a.sgf", game(1, "RE[B+R]EV[League]", 80), ["Guest 1/B+R/League x1", GAMES[1]]),
    ] {
        let it = teacher();
        it.delete("a.sgf");
        assert_eq!(it.sync().removed, 1);
        it.writer.compact().unwrap();
        assert_eq!((it.games().len(), it.notes()), (1, vec!["Mine.".to_owned()]));
        it.write(name, text);
        it.sync();
        assert_eq!(it.games(), games);
        assert_eq!(it.notes(), NOTE);
    }
}

#[test]
fn of_an_edit_and_a_correction_in_the_file_the_newer_wins() {
    let it = teacher();
    for (file, edit, result) in
        [("RE[B+R]C[More.]", "0", "Draw"), ("RE[W+R]", "B+T", "W+R"), ("RE[W+R]C[More.]", "W+T", "W+T")]
    {
        it.edit(it.id(1), "RE", edit);
        it.write("a.sgf", game(1, file, 80));
        it.import();
        assert_eq!(it.games()[0], format!("Guest 1/{result}/Cup x1"));
    }
}

#[test]
fn the_other_records_of_a_game_take_on_the_notes_and_edits_of_one_that_goes() {
    let it = teacher();
    it.write("c.sgf", game(1, "PC[Club]", 80));
    it.import();
    it.writer.remove_matching(&Filter::new().file("a.sgf")).unwrap();
    assert_eq!(it.games(), ["Guest 1//Cup x1", GAMES[1]]);
    assert_eq!(it.notes(), NOTE);
}

#[test]
fn a_removed_game_stays_out_until_its_file_changes_or_it_is_restored() {
    let [it, other] = two_teachers();
    it.writer.remove(it.id(1)).unwrap();
    it.writer.compact().unwrap();
    it.write("copy.sgf", won(1, "B+R") + &won(2, "B+R"));
    it.delete("b.sgf");
    assert_eq!([it.import().left_out, it.sync().games, it.merge(&other).left_out], [2, 0, 1]);
    assert_eq!((it.games(), it.notes()), (vec![GAMES[1].to_owned()], Vec::new()));

    assert_eq!(it.import_with("", Import::new().restore(true)).games, 1);
    it.writer.remove(it.id(1)).unwrap();
    it.write("a.sgf", won(1, "W+R"));
    assert_eq!(it.sync().games, 1);
}

#[test]
fn a_window_of_self_play_forgets_its_oldest_removals() {
    let folder = tempfile::tempdir().unwrap();
    let writer = Writer::open(&folder, Options::new()).unwrap();
    let sizes = [0, 1, 2].map(|round| {
        for number in 0..1500 {
            let mut game = Game::new(Size::STANDARD);
            game.set_property(okonomi::NodeIndex::ROOT, "GN", &format!("{round} {number:04}")).unwrap();
            writer.add(&game).unwrap();
        }
        writer.remove_matching(&Filter::new().except_last(10)).unwrap();
        writer.compact().unwrap();
        Store::open(&folder).unwrap().info().bytes
    });
    assert_eq!(sizes, [sizes[0]; 3]);
}

#[test]
fn after_a_salvage_a_sync_restores_what_was_lost_and_not_what_was_removed() {
    let it = Computer::new();
    let text = |number: usize| game(number, &format!("C[{}]", format!("Words {number}. ").repeat(500)), 80);
    (1..=9).for_each(|number| it.write(&format!("{number}.sgf"), text(number)));
    it.import();
    it.comment(it.id(5), 5, "Mine.");
    it.edit(it.id(5), "EV", "Cup");
    it.writer.remove(it.id(2)).unwrap();
    it.commits();
    let expected = (it.games(), it.notes());
    let spoilt = it.home.path().join("spoilt");
    Store::open(it.home.path().join("store")).unwrap().backup(&spoilt).unwrap();
    for file in fs::read_dir(&spoilt).unwrap().map(|entry| entry.unwrap().path()) {
        let mut bytes = fs::read(&file).unwrap();
        if let Some(at) = bytes.windows(8).position(|window| window == b"Words 5.") {
            bytes[at] ^= 1;
            fs::write(file, bytes).unwrap();
        }
    }
    let saved = it.home.path().join("saved");
    okonomi::salvage(spoilt, &saved, Options::new()).unwrap();
    let it = Computer { writer: Writer::open(saved, Options::new()).unwrap(), ..it };
    assert!(it.games().len() < 8);
    assert_eq!(it.sync().left_out, 1);
    assert_eq!((it.games(), it.notes()), expected);
}

#[test]
fn a_file_that_is_edited_between_merges_stays_one_game_with_one_note() {
    let [laptop, desktop] = two_teachers();
    desktop.write("a.sgf", won(1, "B+R"));
    desktop.import();
    for take in 1..4 {
        laptop.write("a.sgf", game(1, &format!("RE[B+R]C[Take {take}.]"), 80));
        laptop.sync();
        assert_eq!([laptop.merge(&desktop).games, desktop.merge(&laptop).replaced], [0, 1]);
        assert_eq!(desktop.import().games, 0, "its file is behind");
    }
    for it in [laptop, desktop] {
        assert_eq!(
            (it.games(), it.notes()),
            (GAMES.map(String::from).to_vec(), NOTE.map(String::from).to_vec())
        );
        assert_eq!(it.store().game(it.id(1)).unwrap().root().comment().unwrap(), "Take 3.");
    }
}

#[test]
fn a_merge_removes_games_only_when_it_is_told_to() {
    let [laptop, desktop] = two_teachers();
    laptop.writer.remove(laptop.id(2)).unwrap();
    laptop.delete("a.sgf");
    laptop.sync();
    assert_eq!([desktop.merge(&laptop).removals, laptop.merge(&desktop).left_out], [2, 2]);
    assert_eq!((desktop.games().len(), laptop.games().len()), (2, 0));
    assert_eq!(desktop.merge_removals(&laptop), 2);

    laptop.write("a.sgf", won(1, "B+R"));
    laptop.sync();
    assert_eq!((laptop.merge_removals(&desktop), desktop.merge(&laptop).games), (0, 1));
    assert_eq!((desktop.games(), desktop.notes()), (vec![GAMES[0].to_owned()], vec![NOTE[0].to_owned()]));
}

#[test]
fn both_stores_choose_the_later_of_two_changes_and_name_the_other() {
    let both = two_teachers();
    for (it, value) in both.iter().zip(["First", "Second"]) {
        it.edit(it.id(1), "EV", value);
        it.writer.edit_comment(okonomi::store::CommentId(0), value, None).unwrap();
        it.writer.alias(value, &["Tiger"]).unwrap();
    }
    for (to, from) in [(1, 0), (0, 1)] {
        let conflicts = both[to].merge(&both[from]).conflicts;
        let kinds: Vec<_> = conflicts.iter().map(|it| &it.what).collect();
        assert!(matches!(
            kinds[..],
            [Disputed::Property { .. }, Disputed::Comment { .. }, Disputed::Alias { .. }]
        ));
        assert!(
            conflicts
                .iter()
                .all(|it| (it.kept.as_deref(), it.lost.as_deref()) == (Some("Second"), Some("First")))
        );
        assert_eq!(
            [&both[to].games()[0], &both[to].notes()[0]],
            ["Guest 1/B+R/Second x1", "Second @Guest 1:5"]
        );
        assert_eq!(both[to].aliases(), ["Second = Tiger"]);
    }
    assert_eq!(both[1].merge(&both[0]).conflicts, []);
}

#[test]
fn undone_aliases_splits_and_joins_travel() {
    let [laptop, desktop] = two_teachers();
    laptop.write("c.sgf", game(1, "PC[Club]", 80));
    laptop.import();
    laptop.writer.alias("Ada", &["Tiger"]).unwrap();
    desktop.merge(&laptop);
    assert_eq!((desktop.games().len(), desktop.aliases().len()), (2, 1));

    let records = laptop.store().duplicates(&Filter::new()).unwrap().concat();
    laptop.writer.split(records[1]).unwrap();
    laptop.writer.unalias("Tiger").unwrap();
    laptop.merge(&desktop);
    desktop.merge(&laptop);
    assert_eq!((laptop.games().len(), desktop.games().len(), desktop.aliases().len()), (3, 3, 0));

    laptop.writer.join(&records).unwrap();
    laptop.merge(&desktop);
    desktop.merge(&laptop);
    assert_eq!((laptop.games().len(), desktop.games().len()), (2, 2));
}

#[test]
fn a_player_whom_two_stores_spell_differently_gets_the_later_spelling() {
    let [laptop, desktop] = two_teachers();
    laptop.writer.alias("Kim Dol", &["Bear"]).unwrap();
    desktop.writer.alias("KIM DO-L", &["Tiger"]).unwrap();
    laptop.merge(&desktop);
    desktop.merge(&laptop);
    for computer in [laptop, desktop] {
        assert_eq!(computer.store().aliases().unwrap()[0].name, "KIM DO-L");
        assert_eq!(computer.writer.alias("KIM DO-L", &["Bear", "Tiger"]).unwrap(), 0);
    }
}

/// Every comment with its source and its move, and every board that has comments of its own.
fn all_comments(it: &Computer) -> Vec<String> {
    let store = it.store();
    let search = okonomi::comments::CommentSearch::new();
    let found = store.find_comments(&search).map(Result::unwrap);
    let mut lines: Vec<_> = found
        .map(|it| format!("{:?}", (it.comment.body, it.comment.source, it.move_number, it.board)))
        .collect();
    lines.sort();
    lines
}

#[test]
fn an_export_gives_back_games_comments_and_aliases_and_changes_nothing_at_home() {
    let it = teacher();
    it.write("c.sgf", game(3, "C[From the file.]", 80) + "(;B[aa])(;B[bb])");
    it.import();
    it.writer.join(&[okonomi::GameId(3), okonomi::GameId(4)]).unwrap();
    it.comment(it.id(3), 0, "Odd ]\\ text:\r\n\n\tof two lines ");
    let reached = it.store().board(NodeId(5)).unwrap();
    it.writer.add_comment(CommentPlace::Board(&reached), "On its position.", "Ada").unwrap();
    it.writer.add_comment(CommentPlace::Board(&Board::new("9".parse().unwrap())), "In no game.", "").unwrap();
    it.writer.alias("Ada", &["Tiger"]).unwrap();
    let texts: Vec<_> = it.store().to_sgf(&Filter::new()).map(Result::unwrap).collect();
    assert!(texts[0].contains("C[Mine.\n\nOn its position.]") && texts.len() == 6, "{texts:?}");
    let store = it.store();
    let shown = store.comments_along(it.id(1), .., okonomi::comments::CommentKind::All).unwrap();
    let shown: Vec<_> = shown.map(Result::unwrap).collect();
    assert_eq!(
        Vec::from_iter(shown.iter().map(|comment| comment.body.text().unwrap())),
        ["Mine.", "On its position."]
    );

    let view = |it: &Computer| (it.games(), all_comments(it), it.aliases());
    let expected = view(&it);
    for other in [&Computer::new(), &it] {
        other.write("all.sgf", texts.concat());
        other.import_with("all.sgf", Import::new());
        assert_eq!(view(other), expected);
    }

    it.writer.delete_comment(okonomi::store::CommentId(0)).unwrap();
    assert_eq!(it.import_with("all.sgf", Import::new().skip(Skip::Identical)).comments, 0);
}

#[test]
fn a_comment_that_another_program_has_changed_in_an_export_stays_in_the_record() {
    let it = teacher();
    let other = Computer::new();
    let text: String = it.store().to_sgf(&Filter::new()).map(Result::unwrap).collect();
    other.write("all.sgf", text.replace("C[Mine.]", "C[Yours.]"));
    other.import();
    let comments = other.store().comments(other.id(1)).unwrap();
    assert_eq!(Vec::from_iter(comments.iter().map(|it| (it.id, it.body.text()))), [(None, Some("Yours."))]);
}

#[test]
fn an_edit_takes_space_for_what_it_changes() {
    let it = Computer::new();
    (1..=20).for_each(|number| {
        it.write(&format!("{number}.sgf"), game(number, &format!("C[{}]", "Words. ".repeat(3000)), 80))
    });
    it.import();
    let before = it.store().info().bytes;
    it.writer.edit_matching(&Filter::new(), &okonomi::edits::Edit::new().set("EV", "Cup")).unwrap();
    assert!(it.store().info().bytes - before < 20 * 300);
}
