//! Whom a name in a filter means, and filters that are slips.

use okonomi::edits::Edit;
use okonomi::games::Sort;
use okonomi::go::plain_name;
use okonomi::study::TreeQuery;
use okonomi::{
    Board, Color, ErrorKind, Filter, GameId, Options, Pattern, PatternQuery, Position, Query, Size, Store,
};

use super::scratch::{Scratch, game};

/// A game for each value of a property.
fn store_of(property: &str, values: &[&str]) -> (Scratch, Store) {
    let scratch = Scratch::new(Options::new());
    for value in values {
        scratch.writer.add(&game(&format!(";{property}[{}]", value.replace(']', "\\]")))).unwrap();
    }
    let store = scratch.commit();
    (scratch, store)
}

fn ids(store: &Store, filter: &Filter) -> Vec<u64> {
    store.games(filter, Sort::Id).map(|entry| entry.unwrap().id.0).collect()
}

#[test]
fn a_name_means_the_players_who_fit_it_best() {
    let players = [
        "Ono Kaz",
        "Sono Kaz",
        "Ono Kaz jr.",
        "Ono Kaz & Mei Lan",
        "Pak Se Ri",
        "Pak Se-ri (1840)",
        "Go U",
        "Gou Wen",
        "石田 花子",
        "石川花子",
        "Ono Kaz, Ri Tan, Lu Mo",
        "Tan, Wei",
    ];
    let (_, store) = store_of("PB", &players);
    for (name, expected, is_whole) in [
        ("ono kaz", &[0][..], true),
        ("ono", &[0, 2], false),
        ("kaz", &[0, 1, 2], false),
        ("ka", &[], false),
        ("no kaz", &[], false),
        ("Mei Lan", &[3], false),
        ("Lu Mo", &[10], false),
        ("& Mei", &[3], false),
        ("Ono Kaz & Mei Lan", &[3], true),
        ("tan", &[11], false),
        ("Tan Wei", &[11], true),
        ("PAK SERI", &[4, 5], true),
        ("seri", &[4, 5], false),
        ("1840", &[], false),
        ("Gou", &[7], false),
        ("Go U", &[6], true),
        ("石田花子", &[8], true),
        ("花子", &[8, 9], false),
        ("田花", &[8], false),
    ] {
        assert_eq!(ids(&store, &Filter::new().player(name)), expected, "{name}");
        assert_eq!(ids(&store, &Filter::new().opponent(name)), expected, "{name}");
        let exact = ids(&store, &Filter::new().black(name).exact(true));
        assert_eq!(exact, if is_whole { expected } else { &[] }, "{name}");
        let listed = store.players(name, &Filter::new().exact(true)).unwrap();
        assert_eq!(listed.iter().map(|player| player.games).sum::<u64>(), exact.len() as u64, "{name}");
    }
}

#[test]
fn a_whole_name_counts_only_while_a_game_has_it() {
    let (scratch, store) = store_of("PW", &["Ono", "Ono Kaz", "Ono Mei"]);
    let ono = Filter::new().player("Ono");
    assert_eq!(ids(&store, &ono), [0]);
    assert_eq!(
        ids(&store, &ono.clone().games([GameId(1)])),
        [0; 0],
        "the other conditions do not change whom it means"
    );
    scratch.writer.edit(&[GameId(0)], &Edit::new().set("PW", "Kaz")).unwrap();
    assert_eq!(ids(&scratch.commit(), &ono), [1, 2]);
    scratch.writer.alias("Ono Mei", &["Ono"]).unwrap();
    assert_eq!(ids(&scratch.commit(), &ono), [2]);
}

#[test]
fn spellings_that_read_alike_are_one_name() {
    for alike in [
        &["李小石", "\u{f9e1}小石", "李 小石", "李\u{3000}小石"][..],
        &["김돌", "\u{1100}\u{1175}\u{11b7}\u{1103}\u{1169}\u{11af}"],
        &["ダン", "タ\u{3099}ン", "ﾀﾞﾝ"],
        &["Groß Jürgen", "GROSS JURGEN", "groß ju\u{308}rgen", "Ｇｒｏｓｓ Ｊｕｒｇｅｎ"],
        &["Łukasz Ørn", "lukasz orn"],
        &["ΟΔΥΣ", "οδύς"],
        &["Yi Ch'ang-ho", "Yi Ch’ang Ho", "Yi, Changho", " yi\u{a0}changho "],
        &["wren", "wren (1620)", "wren(987)", "wren [3k]", "wren(5段)"],
    ] {
        let (_, store) = store_of("PB", alike);
        for name in alike {
            assert_eq!(ids(&store, &Filter::new().player(name).exact(true)).len(), alike.len(), "{name}");
        }
        assert_eq!(store.players("", &Filter::new()).unwrap().len(), 1, "{alike:?}");
    }
    for [one, other] in [
        ["Go U", "Gou"],
        ["ダン", "タン"],
        ["Li Jo (2)", "Li Jo"],
        ["Li Jo (b)", "Li Jo (s)"],
        ["(1500)", "(1600)"],
    ] {
        assert_ne!(plain_name(one), plain_name(other));
    }
    let (_, store) = store_of("PB", &["wren (1620)", "김돌"]);
    assert_eq!(store.players("re", &Filter::new()).unwrap()[0].name, "wren");
    assert_eq!(store.players("기", &Filter::new()).unwrap(), [], "a syllable is no part of another");
}

#[test]
fn an_event_matches_by_whole_words() {
    let events =
        ["7th Oak", "17th Oak", "7th  Oak, final", "Oakland-Reno Women's Cup", "第7期樫戦", "第17期樫戦"];
    let (_, store) = store_of("EV", &events);
    for (words, expected) in [
        ("7TH oak", &[0, 2][..]),
        ("oak", &[0, 1, 2]),
        ("oak final", &[2]),
        ("reno women", &[3]),
        ("women’s cup", &[3]),
        ("7期樫", &[4]),
        ("樫", &[4, 5]),
        ("land", &[]),
    ] {
        assert_eq!(ids(&store, &Filter::new().event(words)), expected, "{words}");
    }
}

#[test]
fn an_empty_name_or_an_unknown_property_is_refused() {
    let (scratch, store) = store_of("JD", &["Showa 8"]);
    let all = Filter::new;
    let blank = [
        all().player(""),
        all().black(" "),
        all().white(""),
        all().opponent(""),
        all().event(""),
        all().source(""),
        all().file(""),
    ];
    let unknown =
        ["Place", "SZ", "B", "CA", ""].map(|name| (all().property(name, "x"), ErrorKind::WrongProperty));
    for (filter, kind) in blank.map(|filter| (filter, ErrorKind::Blank)).into_iter().chain(unknown) {
        let absent = Board::new(Size::square(3).unwrap());
        let pattern: Pattern = "XO".parse().unwrap();
        for error in [
            store.count_games(&filter).err(),
            store.lookup(&absent, &Query::new().filter(filter.clone())).err(),
            store.search(&pattern, &PatternQuery::new().filter(filter.clone())).err(),
            store.sampler(&filter, 0).err(),
            scratch.writer.edit_matching(&filter, &Edit::new().set("PB", "Oops")).err(),
            scratch.writer.remove_matching(&filter).err(),
        ] {
            assert_eq!(error.map(|error| error.kind()), Some(kind), "{filter:?}");
        }
    }
    let store = scratch.commit();
    assert_eq!(ids(&store, &all().property("jd", "SHŌWA")), [0]);
    assert_eq!(ids(&store, &all().property("PC", "")), [0; 0]);
    assert_eq!(store.entry(GameId(0)).unwrap().info.black, None);
}

#[test]
fn with_a_handicap_the_empty_board_stands_for_its_stones() {
    let scratch = Scratch::new(Options::new());
    for nodes in [
        ";HA[3]AB[dd][dp][pd];W[qp]",
        ";HA[3]AB[pp][dp][pd];W[cd]",
        ";HA[0];B[dd];B[pp];B[dp];W[jj]",
        ";;B[pd]",
    ] {
        scratch.writer.add(&game(nodes)).unwrap();
    }
    let store = scratch.commit();
    let games = |stones| {
        let found = store.lookup(&Board::default(), &Query::new().filter(Filter::new().handicap(stones)));
        found.unwrap().summary().unwrap().games
    };
    assert_eq!([0, 2, 3, 30].map(games), [1, 0, 3, 0]);
    let tree =
        store.tree(&Position::default(), &TreeQuery::new().filter(Filter::new().handicap(3))).unwrap().game;
    assert_eq!(
        (tree.root().setup().count(), tree.root().to_play(), tree.root().children().count()),
        (3, Color::White, 2)
    );
}

#[test]
fn a_part_of_a_name_does_not_run_from_inside_one_word_into_the_next() {
    let scratch = Scratch::new(Options::new());
    for black in ["Akiyama Jo", "Ada Reed & Takemiya Mas", "Takemiya Mas", "Lee Se Dol"] {
        scratch.writer.add(&game(&format!(";PB[{black}]"))).unwrap();
    }
    let store = scratch.commit();
    for (part, name) in [("iyama", "Akiyama Jo"), ("sedol", "Lee Se Dol"), ("lee sed", "Lee Se Dol")] {
        let found = store.players(part, &Filter::new()).unwrap();
        assert_eq!(Vec::from_iter(found.iter().map(|player| &player.name)), [name], "{part}");
    }
}
