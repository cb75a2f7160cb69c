//! Files as servers and engines write them, and options as people type them.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::room::{Room, assert_has, long_game};

fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

fn cases(folder: &str) -> Map<String, Value> {
    serde_json::from_slice(&std::fs::read(data(folder).join("expected.json")).unwrap()).unwrap()
}

fn copy_case(room: &Room, name: &str) -> Vec<u8> {
    let bytes = std::fs::read(data("import-cases").join(name)).unwrap();
    room.write(format!("cases/{name}"), &bytes);
    bytes
}

#[test]
fn each_sample_gives_its_games_as_a_file_in_a_folder_and_through_a_pipe() {
    let room = Room::new();
    let mut total = 0;
    for (name, mut case) in cases("import-cases") {
        let bytes = copy_case(&room, &name);
        let case = case.as_object_mut().unwrap();
        let [_, outcome, games] = ["why", "outcome", "games"].map(|key| case.remove(key).unwrap());
        case.entry("komi").and_modify(|komi| *komi = json!(komi.as_f64()));
        total += games.as_u64().unwrap();
        let report = room.run(&format!("import {name} cases/{name} --skip none --json")).json();
        assert_has(&report, json!({"games": games, "rejected": 0}));
        // These two formats never declare an encoding.
        let is_guessed = !bytes.is_ascii() && [".gib", ".ngf"].iter().any(|format| name.ends_with(format));
        assert_eq!(report["warnings"] != 0, outcome == "repaired" || is_guessed, "{name}");
        let mut game = room.json(&format!("show {name} --game 0"));
        for color in ["black_stones", "white_stones"] {
            game[color].as_array_mut().unwrap().sort_by_key(ToString::to_string);
        }
        assert_has(&game, Value::Object(case.clone()));
        let piped = room.feed("import piped - --skip none --json", bytes).json();
        assert_has(&piped, json!({"games": games, "nodes": report["nodes"], "rejected": 0}));
    }
    assert_has(
        &room.run("import all cases --skip none --json").json(),
        json!({"games": total, "rejected": 0}),
    );
}

#[test]
fn lookup_takes_a_position_from_a_record_in_any_format() {
    let room = Room::new();
    for name in ["gib-handicap-gbk.gib", "ngf-handicap.ngf", "ugf-even-sjis.ugf"] {
        let bytes = copy_case(&room, name);
        room.run(&format!("import s cases/{name}"));
        assert_eq!(room.run(&format!("lookup s --sgf cases/{name} --json")).json()["games"], 1);
        assert_eq!(room.feed("lookup s --sgf - --move 20 --json", bytes).json()["games"], 1);
    }
    assert_eq!(room.json("lookup s --sgf cases/gib-handicap-gbk.gib --encoding gbk")["games"], 1);
}

#[test]
fn a_move_that_the_record_allows_passes_strict() {
    let room = Room::new();
    let ko = copy_case(&room, "ko-allowed.sgf");
    assert_has(&room.json("import s cases/ko-allowed.sgf --strict"), json!({"games": 1, "warnings": 0}));
    room.write("unmarked.sgf", String::from_utf8(ko).unwrap().replace("KO[]", ""));
    room.fails("import s unmarked.sgf --strict", 1, "retakes a ko");
    let group = ";B[aa];W[ca];B[ee];W[ab];B[ed];W[bb];B[ba]";
    let single = ";W[ab];W[ba];B[aa]";
    for (rules, moves, warnings) in [
        ("koSIMPLEscoreAREAtaxNONEsui1", group, 0),
        ("NZ", group, 0),
        ("Tromp-Taylor", group, 0),
        ("Ing Goe", group, 0),
        ("koSIMPLEscoreAREAtaxNONEsui0", group, 1),
        ("Stone scoring", group, 1),
        ("NZ", single, 1),
    ] {
        let imported = room.feed("import s - --skip none --json", format!("(;SZ[5]RU[{rules}]{moves})"));
        assert_eq!(imported.json()["warnings"], warnings, "{rules}");
    }
}

#[test]
fn the_games_in_the_branches_of_a_tree_are_stored_and_exported_apart() {
    let room = Room::new();
    copy_case(&room, "info-in-branches.sgf");
    assert_has(&room.json("import s cases/info-in-branches.sgf --strict"), json!({"games": 2}));
    assert_eq!(room.column("games s --black 'Bex Marlow'", "index"), json!([1]));
    assert_has(&room.feed("import s - --json", room.text("export s --out -")).json(), json!({"games": 0}));
}

#[test]
fn junk_is_refused_in_a_few_lines() {
    let room = Room::new();
    room.write("many.sgf", "(;SZ[99])".repeat(300));
    let lines = |options: &str| room.run(&format!("import s many.sgf {options}")).stderr.lines().count();
    assert_eq!([lines(""), lines("--all-warnings")], [52, 301]);
    room.write("brackets.sgf", format!("{} x (;SZ[9];B[ee])", "(".repeat(300_000)));
    assert_eq!(room.json("import s brackets.sgf")["games"], 1);
}

#[test]
fn a_stored_problem_has_the_player_that_it_names() {
    use okonomi::api::PositionRequest;
    use okonomi::{Color, NodeId, Store};

    let room = Room::new();
    copy_case(&room, "player-to-move.sgf");
    room.text("import s cases");
    let store = Store::open(room.path("s")).unwrap();
    let to_play = |node| {
        let mut request = PositionRequest::default();
        request.node = Some(NodeId(node));
        request.resolve(&store, &okonomi::Filter::new()).unwrap().to_play
    };
    assert_eq!([0, 1, 2, 3].map(to_play), [Color::White, Color::White, Color::White, Color::Black]);
}

#[test]
fn each_sample_diagram_finds_what_its_plain_form_does() {
    let room = Room::new();
    room.text(&format!("import s '{}/examples/games'", env!("CARGO_MANIFEST_DIR")));
    for (name, case) in cases("diagram-cases") {
        let rows: Vec<&str> = case["plain"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
        let size = case["size"].as_u64().unwrap_or(19);
        let plain = room.feed(&format!("search s --pattern - --size {size} --json"), rows.join("\n")).json();
        let path = data("diagram-cases").join(&name);
        assert_eq!(room.json(&format!("search s --pattern '{}'", path.display())), plain, "{name}");
    }
}

#[test]
fn a_given_encoding_overrules_the_guess_and_the_declaration() {
    let room = Room::new();
    room.write("a.sgf", b"(;PB[\xC1\xD6])(;CA[ISO-8859-1]PB[\xBA\xA3])");
    room.fails("import guessed a.sgf", 0, "--encoding");
    assert_has(&room.json("import s a.sgf --encoding cp936"), json!({"warnings": 0}));
    assert_eq!(room.column("games s", "black"), json!(["林", "海"]));
    room.write("club/a.sgf", b"(;PB[\xC1\xD6])");
    for flags in ["--sync", "--sync --encoding gbk", "--sync"] {
        room.run(&format!("import synced club {flags}"));
    }
    assert_eq!(room.column("games synced", "black"), json!(["林"]));
    room.fails("import s a.sgf --encoding klingon", 2, "not a supported encoding");
}

#[test]
fn warnings_of_one_kind_are_counted_after_the_first_few() {
    let room = Room::new();
    let komi: String = (0..40).map(|number| format!("(;GN[{number}]KM[750])\n")).collect();
    room.write("fox.sgf", komi + "(;B[aa];W[aa])");
    let ran = room.run("import s fox.sgf --json");
    assert_eq!(ran.json()["warnings"], 41);
    let lines: Vec<&str> = ran.stderr.lines().collect();
    assert_eq!(lines.len(), 7, "{ran:?}");
    assert!(
        lines[5].contains("fox.sgf:41: W A19 is illegal") && lines[6].contains("35 more warnings about komi")
    );
    assert_eq!(room.run("import t fox.sgf --all-warnings").stderr.lines().count(), 41);
}

#[test]
fn an_import_that_passes_everything_over_says_what_and_why() {
    let room = Room::new();
    (0..7).for_each(|number| room.write(format!("notes/{number}.go"), "text"));
    room.fails("import s notes", 0, "4.go and 2 more files");
    room.fails("import s notes", 0, "reads SGF, GIB, NGF and UGF");
    assert_eq!(room.run("import s notes games").stderr, "");
}

#[test]
fn options_are_read_as_people_type_them() {
    let room = Room::stocked();
    let plain = room.json("lookup s --size 9 --moves 'C7 G4'");
    assert_eq!(plain["games"], 2);
    for moves in ["1. C7 2. G4", "1.C7, 2.G4", "1) C7 2) G4"] {
        assert_eq!(room.json(&format!("lookup s --size 9×9 --moves '{moves}'")), plain);
    }
    room.fails("lookup s --moves 'Q16 4'", 1, "move 2");
    room.write("dated.sgf", long_game(0, "DT[1980-07-21]"));
    room.text("import s dated.sgf");
    assert_eq!(room.column("games s --since 1980/7/21 --until 1980/7", "id"), json!([3]));
    room.write("note.txt", "\u{FEFF}Slow.");
    room.text("comment s --game 3 --from note.txt");
    assert_eq!(room.json("show s --game 3")["comments"], json!(["Slow."]));
    assert_eq!(room.json("remove s --game '1, 2'")["ids"], json!([1, 2]));
}
