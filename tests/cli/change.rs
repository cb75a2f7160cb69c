//! `comment`, `remove`, `compact` and `merge`.

use serde_json::json;

use super::room::{Room, assert_has, pluck};

#[test]
fn a_comment_on_a_node_is_found_by_its_position_and_its_game() {
    let room = Room::stocked();
    assert_eq!(room.json("comment s --node 6 --text '- Solid.' --source club"), json!({"id": 0, "node": 6}));
    let comments = &room.json("lookup s --size 9 --moves G7")["comments"];
    assert_has(
        &comments[0],
        json!({"text": "- Solid.", "source": "club", "game": 1, "node": 6, "symmetry": 1}),
    );
    assert_eq!(comments[1]["text"], "Corner.");
    assert_eq!(room.json("show s --game 1")["comments"], json!(["- Solid."]));
}

#[test]
fn a_position_that_was_never_played_takes_text_and_data() {
    let room = Room::stocked();
    assert_eq!(room.feed("comment s --moves K10 --from -", "Bold.\n").status, 0);
    room.write("data", [0, 0xFF]);
    assert_eq!(room.json("comment s --moves K10 --tag eval --from data"), json!({"id": 1, "node": null}));
    let comments = |flags: &str| room.json(&format!("lookup s --moves K10 {flags}"))["comments"].clone();
    assert_eq!(pluck(&comments(""), "text"), json!(["Bold.\n", null]));
    assert_eq!(pluck(&comments("--text-only"), "type"), json!(["text"]));
    let data = json!({"id": 1, "type": "data", "text": null, "tag": "eval", "bytes": "00ff", "source": null,
        "game": null, "node": null, "move": null, "symmetry": 0, "marks": []});
    assert_eq!(comments("--tag eval"), json!([data]));
}

#[test]
fn a_bad_comment_is_refused() {
    let room = Room::stocked();
    room.write("latin", b"caf\xE9");
    room.fails("comment s --node 0 --from latin", 1, "latin: it is not UTF-8");
    room.fails("comment s --node 0 --text ' '", 1, "blank");
    room.fails("comment s --node 99 --text x", 1, "no node 99");
    room.fails("comment s --board - --from -", 2, "standard input");
    assert_eq!(room.json("lookup s --node 0")["comments"], json!([]));
}

#[test]
fn removed_games_leave_every_answer_and_other_ids_stay() {
    for which in ["--game 0", "--game 0,0", "--file a.sgf", "--source Cy", "--file a.sgf --source Cy"] {
        let room = Room::stocked();
        assert_eq!(room.json(&format!("remove s {which}")), json!({"games": 1, "ids": [0]}), "{which}");
        assert_eq!(room.column("games s", "id"), json!([1, 2]));
        assert_has(&room.json("lookup s --node 6"), json!({"games": 1, "black_wins": 0, "comments": []}));
        assert_has(&room.json("info s"), json!({"games": 2, "nodes": 7}));
        room.fails("show s --node 1", 1, "game 0 has been removed");
    }
}

#[test]
fn nothing_is_removed_by_accident() {
    let room = Room::stocked();
    room.fails("remove s", 2, "choose the games");
    room.fails("remove s --records", 2, "choose the games");
    assert_eq!(room.run("remove s --game 0 --file b.sgf --json").json()["games"], 0);
    room.fails("remove s --game 0,7", 1, "no game 7");
    room.fails("remove s --except 7", 1, "no game 7");
    room.fails("edit s --except 7 --set PB=Oops", 1, "no game 7");
    for command in [
        "remove s --file ''",
        "remove s --source ''",
        "edit s --black '' --set PB=Oops",
        "merge t s --event ''",
    ] {
        room.fails(command, 1, "the name is empty");
    }
    room.fails("edit s --where Place=Osaka --set PB=Oops", 1, "no game has the property PLACE");
    for which in ["--file sgf", "--file b.sgf --source Cy"] {
        let ran = room.run(&format!("remove s {which} --json"));
        assert_eq!((ran.status, &ran.json()["games"]), (0, &json!(0)), "{which}");
        assert!(ran.stderr.contains("no game meets the filters"), "{which}");
    }
    assert_eq!(room.json("info s")["games"], 3);
}

#[test]
fn compacting_changes_the_stride_and_no_answer() {
    let room = Room::stocked();
    room.text("comment s --node 6 --text Solid.");
    room.text("remove s --game 0");
    let answers = || (room.lines("games s --final"), room.json("lookup s --node 6"));
    let (before, info) = (answers(), room.json("info s"));
    let report = room.json("compact s --stride 4");
    let after = room.json("info s");
    assert_has(&report, json!({"bytes_before": info["bytes"], "bytes": after["bytes"], "segments": 1}));
    assert_has(&after, json!({"stride": 4, "games": 2}));
    assert_eq!(answers(), before);
}

#[test]
fn merging_shards_equals_one_import_and_reports_how_ids_moved() {
    let room = Room::stocked();
    room.text("merge first s --file a.sgf");
    room.text("merge rest s --file b.sgf");
    room.text("merge rest s --handicap 2");
    let reports = room.lines("merge all first rest s");
    let moved = json!([{"from_game": 0, "to_game": 1, "games": 2, "from_node": 0, "to_node": 5, "nodes": 7}]);
    assert_has(&reports[1], json!({"store": "rest", "games": 2, "nodes": 7, "moved": moved}));
    assert_has(&reports[2], json!({"games": 0, "duplicates": 3, "moved": []}));
    assert_eq!(room.lines("games all --final"), room.lines("games s --final"));
    assert_eq!(
        room.text("merge all rest --skip none"),
        "Added 2 games (7 nodes) from rest\n  games 0-1 -> 3-4, nodes 0-6 -> 12-18\n"
    );
}

#[test]
fn a_missing_source_merges_nothing() {
    let room = Room::stocked();
    room.fails("merge all s gone", 1, "gone");
    assert!(!room.path("all").exists());
}

#[test]
fn game_takes_lists_and_ranges_in_every_command() {
    let room = Room::stocked();
    room.write("stone.txt", "X");
    for (number, command) in [
        "games s",
        "players s",
        "comments s",
        "lookup s --size 9 --moves ''",
        "search s --size 9 --pattern stone.txt",
        "dedupe s --dry-run",
        "merge t s --dry-run",
        "remove s --dry-run",
        "edit s --set EV=Cup --dry-run",
        "tree s --size 9 --moves '' --min-games 1 --out OUT",
        "export s --out OUT",
        "sample s --count 9 --seed 1",
    ]
    .into_iter()
    .enumerate()
    {
        let answers = ["--game 0,1", "--game 0-1", "--game 1 --game 0", "--game 1"].into_iter().enumerate();
        let answers: Vec<_> = answers
            .map(|(run, games)| {
                room.run(&format!(
                    "{} {games} --json",
                    command.replace("OUT", &format!("{number}-{run}.sgf"))
                ))
            })
            .map(|ran| (ran.status, ran.stdout))
            .collect();
        assert!(
            answers[0].0 == 0 && answers[1..3].iter().all(|answer| *answer == answers[0]),
            "{command}: {answers:?}"
        );
        assert!(answers[3] != answers[0] || command.starts_with("dedupe"), "{command}: {answers:?}");
    }
}
