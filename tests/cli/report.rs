//! A player's departures from known play, and the problems that they make.

use okonomi::sgf;
use serde_json::json;

use super::room::{Room, assert_has, pluck};

/// Games 0 to 2 are Pupil's. The first two answer G7 alike, one of them in the mirror. In the third, the opponent is new.
fn room() -> Room {
    let room = Room::new();
    let games = [
        "PB[Ana]PW[Pupil]DT[2020]RE[B+R];B[gc];W[gb];B[aa]",
        "PB[Bo]PW[Pupil]DT[2021]RE[W+R];B[cc];W[cb];B[ii]",
        "PB[Pupil]PW[Ana]DT[2022]RE[W+R];B[gc];W[ae];B[ee]",
        "PB[Ana]PW[Bo]DT[1990]RE[W+R];B[gc];W[fb]",
        "PB[Bo]PW[Ana]DT[2010]RE[W+R];B[gc];W[cg];B[hb]",
        "PB[Cy]PW[Ana]DT[2011]RE[B+R];B[gg];W[cc]",
    ];
    room.feed("import s -", games.map(|game| format!("(;SZ[9]{game})")).concat());
    room
}

#[test]
fn the_same_departure_is_one_in_any_orientation_and_the_most_repeated_is_first() {
    let room = room();
    let report = room.json("report s --player pupil");
    assert_has(&report, json!({"games": 3, "wins": 1, "losses": 2, "others": 3, "total": 2}));
    let departures = &report["departures"];
    assert_eq!(pluck(departures, "rect"), json!([null, "fa:id"]));
    for departure in departures.as_array().unwrap() {
        let played = json!({"color": "W", "point": "gb"});
        assert_has(departure, json!({"played": played, "move": 2, "games": [0, 1], "wins": 1, "losses": 1}));
    }
    assert_eq!(pluck(&departures[0]["known"], "hits"), json!([2, 1]));
    assert_eq!(departures[0]["known"][0]["point"], "cg");

    let text = room.text("report s --player pupil --limit 1");
    assert!(text.contains("W G8 on the whole board: 2 games, won 1 and lost 1\n"), "{text}");
    assert!(text.contains("Games: 0 (move 2), 1\n") && text.ends_with("1 more: --offset 1\n"), "{text}");
}

#[test]
fn filters_choose_the_others_and_latest_the_players_own() {
    let room = room();
    let report = room.json("report s --player pupil --until 2000");
    assert_has(&report, json!({"games": 3, "others": 1}));
    assert_eq!(pluck(&report["departures"][0]["known"], "point"), json!(["hd"]));
    let report = room.json("report s --player pupil --latest 2");
    assert_has(&report, json!({"games": 2, "others": 3}));
    assert_eq!(pluck(&report["departures"], "games"), json!([[1], [1]]));
    assert_has(&room.json("report s --player pupil --since 2050"), json!({"others": 0, "departures": []}));
    assert_has(&room.json("report s --player pupil --opponent bo"), json!({"games": 1, "others": 3}));
    assert_has(&room.json("report s --player pupil --size 19"), json!({"games": 0, "others": 0}));
    assert!(room.run("report s --player Pupel").stderr.contains("did you mean \"Pupil\""));
}

#[test]
fn a_problem_has_what_others_play_as_right_answers_with_their_mirror_images() {
    let room = room();
    room.text("report s --player pupil --problems out.sgf");
    let problems = sgf::parse(std::fs::read(room.path("out.sgf")).unwrap()).unwrap();
    let answers = |number: usize, name: &str| {
        let marked = problems[number].root().children().filter(|node| !node.values(name).is_empty());
        marked.map(|node| node.played().unwrap().to_string()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!([answers(0, "TE"), answers(0, "BM")], ["W[cg] W[hd] W[fb]", "W[gb]"]);
    let corner = room.text("report s --player pupil --offset 1 --problems -");
    assert!(corner.contains("VW[fa:id]") && corner.matches("TE[1]").count() == 2, "{corner}");
    assert!(problems[0].root().children().next().unwrap().comment().unwrap().ends_with("RIGHT"));
    let imported = room.json("import other out.sgf --strict");
    assert_has(&imported, json!({"games": 1, "rejected": 0}));

    room.fails("report s --player pupil --problems out.sgf", 1, "out.sgf");
    assert!(room.run("report s --player cy --until 1900 --problems none.sgf").stderr.contains("no problem"));
    assert!(!room.path("none.sgf").exists());
}
