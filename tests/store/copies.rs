//! A played game counts once, and none of its records is lost.

use std::fs;

use okonomi::edits::Edit;
use okonomi::games::{Skip, Sort};
use okonomi::import::ImportReport;
use okonomi::study::ReviewQuery;
use okonomi::{Board, Error, Filter, GameId, Import, NodeId, Options, PatternQuery, Query, Store, Winner};

use super::same_game::{FACTS, moves, record};
use super::scratch::{Scratch, game};

/// Imports each record as a file of its own, named by its number from `first`.
fn import(scratch: &Scratch, first: usize, records: &[String]) -> ImportReport {
    let texts: Vec<String> = records.iter().map(|nodes| format!("({nodes})")).collect();
    let files = texts.iter().zip(first..);
    let import = files.fold(Import::new(), |import, (text, number)| {
        import.reader(&format!("{number}.sgf"), text.as_bytes())
    });
    scratch.writer.import_with(import).unwrap()
}

fn store_of(records: &[String]) -> Scratch {
    let scratch = Scratch::new(Options::new());
    import(&scratch, 0, records);
    scratch
}

fn ids(store: &Store, filter: Filter) -> Vec<u64> {
    store.games(&filter, Sort::Id).map(|entry| entry.unwrap().id.0).collect()
}

/// The records of each linked game, after a commit.
fn linked(scratch: &Scratch) -> Vec<Vec<u64>> {
    let store = scratch.commit();
    assert!(store.verify().unwrap().is_sound());
    let games = store.duplicates(&Filter::new()).unwrap();
    games.into_iter().map(|records| records.into_iter().map(|id| id.0).collect()).collect()
}

/// Three records of one game, which the second leads.
fn three_records() -> [String; 3] {
    [record("EV[Cup]", 60, 60), record(FACTS, 60, 60), record("KM[6.5]PB[Ada Stone]", 60, 60)]
}

#[test]
fn a_game_from_several_collections_counts_once_everywhere() {
    let scratch = Scratch::new(Options::new());
    let report = import(&scratch, 0, &three_records());
    assert_eq!((report.games, report.copies), (3, 2));
    let store = scratch.commit();
    assert_eq!((store.info().games, store.info().records), (1, 3));
    assert_eq!(
        (ids(&store, Filter::new()), ids(&store, Filter::new().records(true))),
        (vec![1], vec![0, 1, 2])
    );

    let summary = store.lookup(&Board::default(), &Query::new().by_year(true)).unwrap().summary().unwrap();
    let counts = [
        summary.games,
        summary.hits,
        summary.results.black_wins,
        summary.moves[0].games,
        summary.years.unwrap()[0].of,
    ];
    assert_eq!(counts, [1; 5]);
    let found = store.search(&"X X".parse().unwrap(), &PatternQuery::new()).unwrap();
    assert_eq!((found.summary().unwrap().games, found.games().unwrap()), (1, vec![GameId(1)]));
    assert_eq!(store.players("ada", &Filter::new()).unwrap()[0].games, 1);
    assert_eq!(store.sampler(&Filter::new(), 1).unwrap().positions(), 60);
    assert_eq!(store.to_sgf(&Filter::new()).count(), 3);
}

#[test]
fn adding_and_skipping_nothing_link_nothing_until_a_dedupe() {
    let scratch = Scratch::new(Options::new());
    let [first, second, third] = three_records();
    scratch.writer.add(&game(&first)).unwrap();
    let text = format!("({second})");
    scratch.writer.import_with(Import::new().reader("b.sgf", text.as_bytes()).skip(Skip::None)).unwrap();
    assert_eq!(scratch.commit().info().games, 2);
    // A new copy goes to one of the two, and leaves them two.
    import(&scratch, 2, &[third]);
    assert_eq!(scratch.commit().info().games, 2);
    let planned = scratch.commit().copies(&Filter::new()).unwrap();
    assert_eq!(scratch.writer.dedupe(&Filter::new()).unwrap(), planned);
    assert_eq!((planned.linked, linked(&scratch)), (1, vec![vec![1, 0, 2]]));
}

#[test]
fn the_game_has_the_best_facts_of_its_records() {
    let lead = record("PB[Black]PW[Bo Lund]BR[1d]WR[2d]EV[Cup]DT[2001]RE[B+]", 60, 60);
    let copy = record("PB[Ada Stone]EV[3rd Cup, final]DT[2001-05]RE[B+2.5]KM[6.5]", 60, 60);
    let store = store_of(&[lead.clone(), copy]).commit();
    let expected = "PB[Ada Stone]PW[Bo Lund]BR[1d]WR[2d]EV[3rd Cup, final]DT[2001-05]RE[B+2.5]KM[6.5]";
    assert_eq!(store.entry(GameId(0)).unwrap().info, game(&format!(";{expected}")).info());
    assert_eq!(store.game(GameId(0)).unwrap(), game(&lead));
    let filter = Filter::new().black("ada").komi("6.5".parse().unwrap()).since("2001-03".parse().unwrap());
    assert_eq!(ids(&store, filter), [0]);
}

#[test]
fn a_game_is_found_by_what_any_record_says() {
    let copy = record("PB[石田]EV[Meijin]RU[Japanese]", 60, 60);
    let store = store_of(&[record(&format!("{FACTS}EV[Cup]"), 60, 60), copy]).commit();
    let all = Filter::new;
    for filter in [
        all().player("石田"),
        all().event("meijin"),
        all().property("RU", "jap"),
        all().file("1.sgf"),
        all().games([GameId(1)]),
    ] {
        assert_eq!(ids(&store, filter), [0]);
    }
    let summary =
        store.lookup(&Board::default(), &Query::new().filter(all().player("石田"))).unwrap().summary();
    assert_eq!(summary.unwrap().results.player_wins, Some(1));
}

#[test]
fn the_lead_is_the_record_with_most_facts_among_the_whole_ones() {
    assert_eq!(linked(&store_of(&[record("", 62, 62) + ";B[]", record(FACTS, 60, 60)])), [[1, 0]]);
    let scratch = store_of(&[record("", 120, 120), record(FACTS, 60, 60)]);
    assert_eq!(linked(&scratch), [[0, 1]]);
    assert_eq!(ids(&scratch.commit(), Filter::new().player("ada").winner(Winner::Black)), [0]);
}

#[test]
fn an_edit_of_any_record_wins_and_settles_a_dispute() {
    let scratch = store_of(&[record(FACTS, 60, 60), record("RE[W+R]EV[Cup]", 60, 60)]);
    let disputed = || scratch.commit().copies(&Filter::new()).unwrap().disputed.len();
    let won_by = |winner| ids(&scratch.commit(), Filter::new().winner(winner));
    assert_eq!((disputed(), won_by(Winner::Black)), (1, vec![0]));
    // The copy says so already, and now that holds for the game.
    assert_eq!(scratch.writer.edit(&[GameId(1)], &Edit::new().set("RE", "W+R")).unwrap(), 1);
    assert_eq!((disputed(), won_by(Winner::White)), (0, vec![0]));
    scratch.writer.edit(&[GameId(0)], &Edit::new().set("RE", "0").unset("EV")).unwrap();
    assert_eq!(won_by(Winner::Draw), [0]);
    assert!(ids(&scratch.commit(), Filter::new().event("cup")).is_empty());
}

#[test]
fn what_only_a_turned_copy_has_is_found_as_it_was_written() {
    let lead = format!(";{FACTS}{}C[Both say this.]{}", moves(0..5, false), moves(5..60, false));
    let copy = format!(
        ";{}C[Both say this.]({})(;W[jc]C[Left.]TR[jc];B[jd])",
        moves(0..5, true),
        moves(5..60, true)
    );
    let store = store_of(&[lead, copy.clone()]).commit();
    let root = store.entry(GameId(1)).unwrap().root.0;
    let lookup = |node: u64| store.lookup(&store.board(NodeId(root + node)).unwrap(), &Query::new()).unwrap();

    let fork = lookup(5).summary().unwrap();
    assert_eq!((fork.games, fork.hits, lookup(5).comments().count()), (1, 1, 1));
    let moves: Vec<_> =
        fork.moves.iter().map(|next| (next.played.to_string(), next.games, next.black_wins)).collect();
    assert_eq!(moves, [("W[jc]".to_owned(), 1, 0), ("W[qs]".to_owned(), 1, 1)]);

    let hit = lookup(61).hits().next().unwrap().unwrap();
    assert_eq!(
        (hit.game, hit.symmetry.number(), lookup(61).games().unwrap()),
        (GameId(1), 0, vec![GameId(0)])
    );
    assert_eq!(lookup(61).comments().next().unwrap().unwrap().body.text(), Some("Left."));
    assert_eq!(super::scratch::exported(&store.to_sgf(&Filter::new()).nth(1).unwrap().unwrap()), game(&copy));
}

#[test]
fn a_start_that_two_games_share_does_not_make_them_one() {
    let scratch = store_of(&[record("", 60, 60), record("GN[One]", 120, 120), record("GN[Two]", 70, 120)]);
    assert_eq!(scratch.commit().info().games, 2);
}

#[test]
fn a_copy_is_found_among_many_games_of_its_opening_and_among_many_copies() {
    let others =
        (0..100).map(|number| format!(";{}", moves((0..40).chain(42 + 2 * number..62 + 2 * number), false)));
    let copies = (0..100).map(|number| record(&format!("GN[{number}]"), 60, 60));
    let scratch = store_of(&others.chain(copies).collect::<Vec<_>>());
    assert_eq!(import(&scratch, 200, &[record("", 80, 80)]).copies, 1);
    assert_eq!(scratch.commit().info().games, 101);
}

#[test]
fn removing_a_game_takes_all_its_records_and_removing_a_file_only_its_own() {
    let scratch = store_of(&three_records());
    assert_eq!(scratch.writer.remove_matching(&Filter::new().file("1.sgf")).unwrap(), [GameId(1)]);
    assert_eq!(linked(&scratch), [[2, 0]]);
    let info = scratch.commit().entry(GameId(2)).unwrap().info;
    assert_eq!((info.event.as_deref(), info.date), (Some("Cup"), None));
    scratch.writer.remove(GameId(0)).unwrap();
    assert!(matches!(scratch.commit().game(GameId(2)), Err(Error::Removed(_))));
}

#[test]
fn a_join_and_a_split_hold_through_imports_dedupes_compactions_and_merges() {
    let scratch = store_of(&[&three_records()[..], &[record("", 10, 10)]].concat());
    assert_eq!(scratch.writer.split(GameId(2)).unwrap(), [GameId(1)]);
    assert_eq!(scratch.writer.join(&[GameId(3), GameId(2)]).unwrap(), GameId(2));
    import(&scratch, 4, &[record("GN[Late]", 60, 60)]);
    scratch.writer.compact().unwrap();
    let other = Scratch::new(Options::new());
    other.writer.merge(&scratch.commit(), &Filter::new(), Skip::Identical).unwrap();
    for scratch in [&scratch, &other] {
        assert_eq!(scratch.writer.dedupe(&Filter::new()).unwrap().linked, 0);
        assert_eq!(linked(scratch), [vec![1, 0, 4], vec![2, 3]]);
    }
    scratch.writer.join(&[GameId(0), GameId(3)]).unwrap();
    assert_eq!(linked(&scratch), [[1, 0, 2, 3, 4]]);
}

#[test]
fn a_split_before_a_dedupe_keeps_the_two_apart() {
    let scratch = Scratch::new(Options::new());
    for nodes in three_records() {
        scratch.writer.add(&game(&nodes)).unwrap();
    }
    scratch.writer.split(GameId(0)).unwrap();
    scratch.writer.dedupe(&Filter::new()).unwrap();
    assert_eq!(linked(&scratch), [[1, 2]]);
}

#[test]
fn a_sync_lets_another_record_lead_and_keeps_a_split_through_a_new_version() {
    let scratch = Scratch::new(Options::new());
    let folder = tempfile::tempdir().unwrap();
    let write = |number: usize, nodes: &str| {
        fs::write(folder.path().join(format!("{number}.sgf")), format!("({nodes})"))
    };
    let sync = || scratch.writer.import_with(Import::new().path(&folder).sync(true)).unwrap();
    three_records().iter().enumerate().for_each(|(number, nodes)| write(number, nodes).unwrap());
    sync();
    let id =
        scratch.writer.add_comment(okonomi::comments::CommentPlace::Node(NodeId(70)), "Mine.", "").unwrap();
    scratch.writer.edit(&[GameId(1)], &Edit::new().set("PW", "Bo Reed")).unwrap();
    fs::remove_file(folder.path().join("1.sgf")).unwrap();
    sync();
    assert_eq!(linked(&scratch), [[2, 0]]);
    let store = scratch.commit();
    assert_eq!(
        (store.comment(id).unwrap().game.is_some(), ids(&store, Filter::new().white("reed"))),
        (true, vec![2])
    );

    scratch.writer.split(GameId(0)).unwrap();
    write(0, &record("EV[Winter Cup]", 60, 60)).unwrap();
    assert_eq!((sync().replaced, scratch.commit().info().games), (1, 2));
}

#[test]
fn a_game_stays_in_its_training_set_when_a_longer_record_takes_the_lead() {
    let scratch = store_of(&[record("", 60, 60)]);
    let sides = || {
        let sampler = scratch.commit().sampler(&Filter::new(), 1).unwrap();
        Vec::from_iter((1..100).map(|share| sampler.test_set(f64::from(share) / 100.0).is_ok()))
    };
    let before = sides();
    import(&scratch, 1, &[record("", 90, 90)]);
    assert_eq!((linked(&scratch), sides()), (vec![vec![1, 0]], before));
}

#[test]
fn a_review_compares_a_game_with_none_of_its_records() {
    let store = store_of(&[&three_records()[..], &[record("PB[Cy]", 6, 40)]].concat()).commit();
    for mine in [store.game(GameId(0)).unwrap(), game(&record("GN[Not stored]", 60, 60))] {
        let review = store.review(&mine, &ReviewQuery::new()).unwrap();
        assert_eq!((review.novelty, review.copies), (Some(7), vec![GameId(1)]));
    }
}
