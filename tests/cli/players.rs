//! `players` and `alias`, and names that match nothing.

use serde_json::json;

use super::room::{Room, assert_has, pluck};

#[test]
fn players_are_listed_with_their_records_and_dates() {
    let room = Room::stocked();
    let lund = json!({"name": "Bo Lund", "aliases": [], "spellings": ["Bo Lund"], "games": 2, "wins": 0,
        "losses": 2, "first": "1999-12", "last": "2001-05-06"});
    assert_eq!(room.json("players s LUND"), lund);
    assert_eq!(room.column("players s", "name"), json!(["Ada Reed", "Bo Lund", "Dee Marsh", "Eli"]));
    assert_eq!(room.column("players s --until 1999", "name"), json!(["Bo Lund", "Dee Marsh"]));
    let expected = "  games    wins  losses     won  first       last        name
      2       1       0  100.0%  2001-05-06  2001-05-06  Ada Reed
1 of 4 players
";
    assert_eq!(room.text("players s --limit 1"), expected);
}

#[test]
fn a_part_of_a_name_does_not_run_across_its_words() {
    let room = Room::new();
    room.feed("import s -", "(;PB[Takemiya Masato]PW[Iyama Jun])(;PB[Lee Sedo]PW[Akiyama Kei])");
    assert_eq!(room.column("players s iyama", "name"), json!(["Akiyama Kei", "Iyama Jun"]));
    assert_eq!(room.column("players s 'lee se do'", "name"), json!(["Lee Sedo"]));
}

#[test]
fn an_alias_joins_two_names_until_it_is_undone() {
    let room = Room::stocked();
    assert_eq!(room.json("alias s 'Dee Marsh' Eli 'D. Marsh'"), json!({"aliases": 2}));
    assert_eq!(room.text("alias s"), "Dee Marsh = D. Marsh = Eli\n");
    assert_eq!(room.column("games s --player 'd. marsh' --exact", "id"), json!([1, 2]));
    assert_has(&room.json("players s eli"), json!({"name": "Dee Marsh", "games": 2, "wins": 1}));
    assert_eq!(room.json("show s --game 2")["black"], "Eli");

    assert_eq!(room.text("alias s --remove ELI"), "Removed 1 alias\n");
    assert_eq!(room.column("games s --player marsh", "id"), json!([1]));
    assert!(room.run("alias s --remove Eli").stderr.contains("is no alias"));
}

#[test]
fn a_list_of_aliases_is_loaded_whole_or_not_at_all() {
    let room = Room::stocked();
    room.write("bad.txt", "Ada Reed = Reed\nBo Lund\n");
    room.fails("alias s --from bad.txt", 1, "bad.txt: line 2");
    assert_eq!(room.text("alias s"), "");

    room.write("list.txt", "\u{feff}# Pen names\r\nAda Reed = Reed = A.\u{a0}R.\0\r\n\r\nBo Lund\tLund\r\n");
    assert_eq!(room.json("alias s --from list.txt"), json!({"aliases": 3}));
    let listed = room.text("alias s");
    assert_eq!(listed, "Ada Reed = A. R. = Reed\nBo Lund = Lund\n");
    room.text("import copy games");
    room.feed("alias copy --from -", &listed);
    assert_eq!(room.text("alias copy"), listed);
    room.text("alias copy '#1 fan' Fanny");
    assert_eq!(room.run("alias copy").stderr.matches("would read the next line").count(), 1);
}

#[test]
fn a_name_that_matches_nothing_brings_near_ones() {
    let room = Room::stocked();
    for command in ["games s", "lookup s --size 9 --moves G7", "search s --node 1 --rect E9:J5"] {
        let ran = room.run(&format!("{command} --player 'Ada Read'"));
        assert!(ran.status == 0 && ran.stderr.contains("did you mean \"Ada Reed\"?"), "{ran:?}");
    }
    assert_eq!(room.run("games s --player ada --exact --json").stdout, "");
    // The names are known here, though no game has both.
    room.text("games s --player ada --opponent marsh");
    assert_eq!(room.column("games s --opponent marsh", "id"), json!([1]));
}

#[test]
fn a_name_that_fits_several_players_or_a_team_says_who_they_are() {
    let room = Room::stocked();
    room.feed("import s -", "(;SZ[9]PB[Ada Finch]PW[Gus & Hana];B[gc])");
    for command in [
        "games s",
        "players s",
        "comments s",
        "lookup s --size 9 --moves G7",
        "sample s --seed 1",
        "dedupe s",
        "merge t s",
        "export s --out -",
        "edit s --set RO=1 --dry-run",
    ] {
        room.fails(&format!("{command} --player ada"), 0, "\"ada\" stands for \"Ada Reed\", \"Ada Finch\"");
    }
    room.fails("games s --white hana", 0, "\"hana\" stands for \"Gus & Hana\"");
    let partial = json!([{"name": "reed", "players": ["Ada Reed"], "more": false, "teams": false}]);
    assert_eq!(room.json("lookup s --size 9 --moves G7 --player reed")["partial_names"], partial);
}

#[test]
fn a_list_of_aliases_may_have_quotes() {
    for list in [
        "\"Ada Reed\"\t\"Ada \"\"Ko\"\" R\"\t\"\"\r\n\"\"\t\"\"\r\n",
        "\"# Pen names\"\n\"Ada Reed = Ada \"\"Ko\"\" R\"\n",
        "“Ada Reed” = Ada \"Ko\" R",
        "\"Ada Reed\" = \"Ada \"\"Ko\"\" R\"",
    ] {
        let room = Room::stocked();
        room.feed("alias s --from -", list);
        assert_eq!(room.text("alias s"), "Ada Reed = Ada \"Ko\" R\n", "{list}");
    }
}

#[test]
fn wins_are_also_given_from_the_side_of_the_player() {
    let room = Room::stocked();
    let found = room.json("lookup s --size 9 --moves G7 --player lund");
    assert_has(&found, json!({"black_wins": 1, "white_wins": 1, "player_wins": 0, "player_losses": 2}));
    assert_eq!(pluck(&found["moves"], "player_losses"), json!([2, 0]));
    let found =
        room.json("search s --node 1 --rect E9:J5 --player ada --main-line --max-move 1 --until 2001");
    assert_has(&found, json!({"games": 1, "player_wins": 1, "player_losses": 0}));
    assert!(room.json("lookup s --size 9 --moves G7").get("player_wins").is_none());
}
