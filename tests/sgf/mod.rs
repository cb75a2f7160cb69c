//! The SGF reader and writer, on the sample files and on games of any shape.

mod encodings;
mod formats;
mod limits;
mod repairs;

use std::path::Path;

use okonomi::games::Sort;
use okonomi::go::Point;
use okonomi::sgf::{self, Reader, Record};
use okonomi::{Color, Game, Move, NodeIndex, Size};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

/// Cases whose only fault is an illegal move, which is found in replay and not in reading.
const ILLEGAL_MOVES: [&str; 3] = ["ko-retaken-at-once.sgf", "occupied.sgf", "suicide.sgf"];

/// The one game of a file.
fn only(bytes: impl AsRef<[u8]>) -> Record {
    let mut read: Vec<_> = Reader::new(bytes.as_ref()).collect();
    assert_eq!(read.len(), 1, "{read:?}");
    read.remove(0).unwrap()
}

/// Why the first game of a file is refused.
fn refusal(bytes: impl AsRef<[u8]>) -> String {
    Reader::new(bytes.as_ref())
        .next()
        .unwrap()
        .map(|record| record.game.node_count())
        .unwrap_err()
        .to_string()
}

fn cases() -> Vec<(String, Vec<u8>, Value)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/sgf-cases");
    let expected: serde_json::Map<String, Value> =
        serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    expected
        .into_iter()
        .map(|(name, case)| (name.clone(), std::fs::read(folder.join(name)).unwrap(), case))
        .collect()
}

fn facts(game: &Game) -> Value {
    let info = game.info();
    let board = game.main_line().last().unwrap().board();
    let stones = |color| {
        let points = game.size().points().filter(|&point| board.stone(point) == Some(color));
        let mut names: Vec<String> = points.map(|point| point.to_string()).collect();
        names.sort();
        names
    };
    json!({
        "size": [game.size().columns(), game.size().rows()],
        "moves": game.main_line().filter_map(|node| node.played()).count(),
        "nodes": game.node_count(),
        "black_stones": stones(Color::Black),
        "white_stones": stones(Color::White),
        "black": info.black,
        "white": info.white,
        "komi": info.komi.map(|komi| komi.to_f64()),
        "winner": info.outcome.map(|outcome| outcome.winner.to_string()),
        "date": info.date.map(|date| date.to_string()),
        "comments": game.main_line().filter_map(|node| node.comment()).collect::<Vec<_>>(),
    })
}

#[test]
fn each_sample_file_reads_as_expected() {
    let cases = cases();
    assert_eq!(cases.len(), 51);
    for (name, bytes, case) in cases {
        let read: Vec<_> = Reader::new(&bytes).collect();
        if case["outcome"] == "refused" {
            assert!(matches!(read[..], [Err(_)]), "{name}: {read:?}");
            continue;
        }
        let records: Vec<Record> = read.into_iter().map(|record| record.expect(&name)).collect();
        assert_eq!(case["games"], records.len(), "{name}");
        let repaired = case["outcome"] == "repaired" && !ILLEGAL_MOVES.contains(&name.as_str());
        let warns =
            repaired || ["enc-latin1-undeclared.sgf", "root-without-semicolon.sgf"].contains(&name.as_str());
        assert_eq!(!records[0].warnings.is_empty(), warns, "{name}: {:?}", records[0].warnings);
        let found = facts(&records[0].game);
        for (key, value) in case.as_object().unwrap() {
            if !["why", "outcome", "games"].contains(&key.as_str()) {
                assert_eq!(&found[key], value, "{name}: {key}");
            }
        }
        for Record { game, .. } in records {
            assert_eq!(sgf::parse(sgf::to_string(&game)).unwrap(), [game], "{name}");
        }
    }
}

#[test]
fn a_sample_file_cut_anywhere_keeps_its_first_moves() {
    let moves = |game: &Game| game.main_line().filter_map(|node| node.played()).collect::<Vec<_>>();
    for (name, bytes, _) in cases().into_iter().filter(|case| case.1.len() < 600) {
        let Ok(whole) = sgf::parse(&bytes) else { continue };
        for length in 0..bytes.len() {
            match Reader::new(&bytes[..length]).next().unwrap() {
                Ok(cut) => assert!(moves(&whole[0]).starts_with(&moves(&cut.game)), "{name} at {length}"),
                Err(error) => {
                    assert!(error.to_string().starts_with("the file"), "{name} at {length}: {error}")
                }
            }
        }
    }
}

/// Text that is rich in what SGF and its encodings give a meaning to.
fn text() -> impl Strategy<Value = String> {
    let pieces = vec![
        "[",
        "]",
        "\\",
        "(",
        ")",
        ";",
        ":",
        " ",
        "\n",
        "\r",
        "\t",
        "\0",
        "\x1b$B",
        "\u{feff}",
        "B[aa]",
        ";W[",
        "(;",
        "GM[1]",
        ")(;CA[gbk",
        "SZ[9]",
        "AB[aa:cc]",
        "C[",
        "é",
        "碁",
        "a",
        "PB",
    ];
    let piece = prop_oneof![4 => prop::sample::select(pieces).prop_map(String::from), 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(piece, 0..12).prop_map(|pieces| pieces.concat())
}

fn game() -> impl Strategy<Value = Game> {
    let point = || (0..25_u8, 0..25_u8);
    let color = || prop::sample::select(&[Color::Black, Color::White][..]);
    let node = (
        prop::option::weighted(0.4, any::<prop::sample::Index>()),
        prop::option::weighted(0.8, (color(), prop::option::weighted(0.9, point()))),
        prop::collection::vec((point(), prop::option::of(color())), 0..3),
        prop::collection::vec(("C|LB|PB|AP|[A-Z]{1,3}|[A-Z]{64}", text()), 0..3),
    );
    (1..=25_u8, prop::option::of(1..=25_u8), prop::collection::vec(node, 1..25)).prop_map(
        |(columns, rows, nodes)| {
            let size = Size::new(columns, rows.unwrap_or(columns)).unwrap();
            let on_board = |(x, y)| Point::new(x % size.columns(), y % size.rows()).unwrap();
            let mut game = Game::new(size);
            let mut added = Vec::<NodeIndex>::new();
            for (parent, played, setup, properties) in nodes {
                let node = match added.last() {
                    Some(&last) => game.add_node(parent.map_or(last, |parent| *parent.get(&added))).unwrap(),
                    None => NodeIndex::ROOT,
                };
                added.push(node);
                game.set_move(node, played.map(|(color, point)| Move { color, point: point.map(on_board) }))
                    .unwrap();
                for (point, stone) in setup {
                    game.set_stone(node, on_board(point), stone).unwrap();
                }
                for (name, value) in properties {
                    // The names of moves and setup are refused, and leave the game as it was.
                    game.add_property(node, &name, &value).ok();
                }
            }
            game
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn written_games_read_back_equal_and_without_warnings(games in prop::collection::vec(game(), 1..3)) {
        let mut bytes = Vec::new();
        games.iter().for_each(|game| sgf::write(game, &mut bytes).unwrap());
        let records: Vec<Record> = Reader::new(&bytes).map(Result::unwrap).collect();
        // A variation may have been given a player of its own.
        let mut warnings = records.iter().flat_map(|record| &record.warnings);
        prop_assert!(warnings.all(|warning| warning.kind() == sgf::WarningKind::Players));
        prop_assert_eq!(records.into_iter().map(|record| record.game).collect::<Vec<_>>(), games);
    }

    #[test]
    #[ignore = "long"]
    fn exported_games_import_equal(games in prop::collection::vec(game(), 1..3)) {
        use okonomi::{Filter, Import, Options, Store, Writer};
        use okonomi::games::Skip;

        // An import makes a game of each branch that names players of its own.
        let mut games = games;
        for game in &mut games {
            let nodes: Vec<_> = game.nodes().skip(1).map(|node| node.index()).collect();
            nodes.into_iter().for_each(|node| ["PB", "PW"].into_iter().for_each(|name| drop(game.remove_property(node, name))));
        }
        let folder = tempfile::tempdir().unwrap(); let path = folder.path().join("store"); let file = folder.path().join("all.sgf");
        let writer = Writer::open(&path, Options::new().threads(1)).unwrap();
        games.iter().for_each(|game| _ = writer.add(game).unwrap());
        writer.commit().unwrap();
        Store::open(&path).unwrap().export_sgf(&file, &Filter::new()).unwrap();
        writer.import_with(Import::new().path(&file).skip(Skip::None)).unwrap();
        writer.commit().unwrap();
        let store = Store::open(&path).unwrap();
        let imported = store.games(&Filter::new(), Sort::Id).skip(games.len());
        prop_assert_eq!(imported.map(|entry| store.game(entry.unwrap().id).unwrap()).collect::<Vec<_>>(), games);
    }

    #[test]
    fn any_bytes_give_sound_games_or_printable_errors(
        parts in prop::collection::vec((text(), prop::collection::vec(any::<u8>(), 0..3)), 0..8),
    ) {
        let mut bytes = b"(;FF[4]".to_vec();
        parts.iter().for_each(|(text, noise)| bytes.extend(text.bytes().chain(noise.iter().copied())));
        for read in Reader::new(&bytes) {
            let messages = match read {
                Ok(Record { game, warnings, .. }) => {
                    prop_assert_eq!(sgf::parse(sgf::to_string(&game)).unwrap(), [game]);
                    warnings.iter().map(ToString::to_string).collect()
                }
                Err(error) => error.to_string(),
            };
            prop_assert!(!messages.contains(char::is_control), "{messages:?}");
        }
    }
}
