//! What the routes answer.

use std::time::{Duration, Instant};

use serde_json::json;

use super::rig::{GAMES, PATIENCE, Site};

#[test]
fn routes_answer_as_the_commands_do() {
    let site = Site::new(&GAMES.concat());
    let server = site.serve("");
    std::fs::write(site.0.path().join("pattern"), "X.\n..").unwrap();
    let cases = [
        ("info", "info store"),
        ("lookup?size=9&moves=G7", "lookup store --size 9 --moves G7"),
        ("lookup?node=1&no_symmetry&main_line=1", "lookup store --node 1 --no-symmetry --main-line"),
        ("lookup?node=0&since=1995&limit=1", "lookup store --node 0 --since 1995 --limit 1"),
        ("lookup?node=1&moves=C3&offset=1", "lookup store --node 2 --offset 1"),
        (
            "search?pattern=X.%0A..&size=9&swap_colors",
            "search store --pattern pattern --size 9 --swap-colors",
        ),
        ("search?node=1&rect=E9:J5&next=B", "search store --node 1 --rect E9:J5 --next B"),
        (
            "lookup?node=1&by_year&sort=newest&swap_colors&player=ana&where=RE%3D%2B&where=PW%3D",
            "lookup store --node 1 --by-year --sort newest --swap-colors --player ana --where RE=+ --where PW=",
        ),
        ("review?game=0&since=1995", "review store --game 0 --since 1995"),
        ("report?player=ana&limit=1", "report store --player ana --limit 1"),
        (
            "search?node=2&rect=E9:J5&in_order&orders",
            "search store --node 2 --rect E9:J5 --in-order --orders",
        ),
        ("games/0?move=1", "show store --game 0 --move 1"),
        ("nodes/4", "show store --node 4"),
    ];
    for (route, command) in cases {
        assert_eq!(server.get(&format!("/v1/{route}")).json(), site.json(command), "{route}");
    }
    let nearest = site.json("similar store --node 2 --offset 1 --limit 1");
    assert_eq!(server.get("/v1/similar?node=2&offset=1&limit=1").json(), json!({"games": [nearest]}));
    let svg =
        String::from_utf8(site.run("show store --node 2 --from 1 --svg - --crop A9:E5").stdout).unwrap();
    assert_eq!(server.get("/v1/nodes/2?svg&from=1&crop=A9:E5").json()["svg"], svg);
    let page = server.get("/v1/games?winner=W&limit=1").json();
    assert_eq!(page, json!({"games": [site.json("games store --black Cy")], "more": true, "total": 2}));
    assert_eq!(server.get("/v1/games?winner=W&offset=1&limit=1").json()["more"], false);
    let first = site.json("comments store --limit 1");
    assert_eq!(server.get("/v1/comments?limit=1").json()["comments"], json!([first]));
    assert_eq!(server.get("/v1/comments?added").json(), json!({"comments": [], "more": false}));
    let sgf = server.get("/v1/games/0/sgf").body;
    assert_eq!(okonomi::sgf::parse(sgf).unwrap(), okonomi::sgf::parse(GAMES[0]).unwrap()[..1]);
}

#[test]
fn players_trees_and_exports_are_those_of_the_commands() {
    let site = Site::new(&GAMES.concat());
    site.json("alias store Ana Di");
    let server = site.serve("");
    assert_eq!(server.get("/v1/players?part=di").json()["players"], json!([site.json("players store di")]));
    assert_eq!(server.get("/v1/aliases").json()["players"], json!([site.json("alias store")]));
    let printed = |args: &str| String::from_utf8(site.run(&format!("{args} --out -")).stdout).unwrap();
    assert_eq!(
        server.get("/v1/tree?size=9&depth=2&player=ana").json()["sgf"],
        printed("tree store --node 0 --depth 2 --player ana")
    );
    assert_eq!(server.get("/v1/export?node=1&winner=W").body, printed("export store --node 1 --winner W"));
    assert_eq!(server.get("/v1/tree?max_nodes=10001").status, 400);
    assert_eq!(server.get("/v1/tree?anchor=0,0,0,0").status, 400);
}

#[test]
fn a_record_is_sent_for_a_review() {
    let site = Site::new(&GAMES.concat());
    let server = site.serve("");
    let record = "(;SZ[9];B[gc];W[aa])";
    std::fs::write(site.0.path().join("mine.sgf"), record).unwrap();
    let mut expected = site.json("review store --sgf mine.sgf");
    expected.as_object_mut().unwrap().retain(|key, _| key != "file" && key != "index");
    assert_eq!(expected["novelty"], 2);
    assert_eq!(server.post("/v1/review", record).json(), expected);
    assert_eq!(server.get("/v1/review?sgf=(;SZ%5B9%5D;B%5Bgc%5D;W%5Baa%5D)").json(), expected);
    let page = server.post("/v1/reviews?offset=1&limit=1", &format!("(;SZ[99]){record}(;)")).json();
    assert_eq!((&page["reviews"], &page["more"]), (&json!([expected]), &json!(true)));
    assert!(server.post("/v1/reviews", "(;)(;SZ[99])").body.contains("game 2, line 1: "));
    let annotated = server.post("/v1/review?annotate", record).json();
    assert!(annotated["sgf"].as_str().unwrap().contains("New on the whole board"));
    assert_eq!(server.post("/v1/review", "no record").status, 400);
    assert_eq!(server.post("/v1/review", &" ".repeat((1 << 20) + 1)).status, 413);
    assert_eq!(server.post("/v1/lookup", record).status, 405);
}

#[test]
fn positions_are_replayed_with_captures_and_ko() {
    let site = Site::new(GAMES[0]);
    let server = site.serve("");
    let ko = "/v1/position?size=5x4&moves=ba,ca,ab,db,bc,cc,pass,bb,cb";
    let position = json!({
        "size": [5, 4], "black_stones": ["ba", "ab", "cb", "bc"], "white_stones": ["ca", "db", "cc"],
        "ko": "bb", "to_play": "W", "children": [],
    });
    assert_eq!(server.get(ko).json(), position);
    let retaken = server.get(&format!("{ko},bb"));
    assert_eq!(retaken.json()["error"], "move 10: W B3 is illegal: it retakes a ko at once");
    let variation = json!({"node": 4, "played": {"color": "W", "point": "ee"}});
    assert_eq!(server.get("/v1/position?node=1").json()["children"][1], variation);
}

#[test]
fn new_commits_are_seen_without_a_restart() {
    let site = Site::new(GAMES[0]);
    let server = site.serve("");
    let await_games = |games: u64| {
        let start = Instant::now();
        while server.get("/v1/lookup?size=9").json()["games"] != games {
            assert!(start.elapsed() < PATIENCE, "never {games} games");
            std::thread::sleep(Duration::from_millis(20));
        }
    };
    await_games(2);
    site.import("more.sgf", GAMES[2]);
    await_games(4);
    site.json("remove store --game 0");
    site.json("compact store");
    await_games(3);
    assert_eq!(server.get("/v1/games/0").status, 410);
}

#[test]
fn damage_is_reported_without_a_path() {
    let site = Site::new(&format!("(;SZ[9]C[{0}MIDDLE{0}])", "words ".repeat(5000)));
    for file in std::fs::read_dir(site.0.path().join("store")).unwrap().map(|entry| entry.unwrap().path()) {
        let mut bytes = std::fs::read(&file).unwrap();
        if let Some(at) = bytes.windows(6).position(|window| window == b"MIDDLE") {
            bytes[at] ^= 1;
            std::fs::write(file, bytes).unwrap();
        }
    }
    let server = site.serve("");
    for route in ["/v1/games/0/sgf", "/v1/lookup?size=9", "/v1/nodes/0"] {
        let reply = server.get(route);
        assert_eq!(reply.status, 500, "{route}");
        assert_eq!(reply.json(), json!({"error": "the store could not be read; the server's log says why"}));
    }
}

#[test]
fn a_record_comes_with_its_variations_marks_and_added_comments() {
    let record = "(;SZ[9]PB[Ana]AB[aa]PL[W];W[gc]C[Calm.](;B[cg]TR[gc])(;AE[aa]))";
    let site = Site::new(&[GAMES[1], record].concat());
    site.json("comment store --node 6 --text Odd.");
    let server = site.serve("");
    let mut expected = json!({
        "size": [9, 9], "root": null, "information": {"PB": "Ana"}, "to_play": "W", "other_records": [],
        "nodes": [
            {"parent": null, "setup": [["aa", "B"]], "played": null, "properties": {"PL": ["W"]}},
            {"parent": 0, "played": {"color": "W", "point": "gc"}, "text": "Calm."},
            {"parent": 1, "played": {"color": "B", "point": "cg"}, "marks": [{"type": "triangle", "point": "gc"}]},
            {"parent": 1, "setup": [["aa", null]], "played": null},
        ],
    });
    assert_eq!(server.post("/v1/record", record).json(), expected);
    assert_eq!(server.get("/v1/info").json()["games"], 2);

    expected["root"] = json!(3);
    expected["nodes"][3]["added"] = server.get("/v1/nodes/6").json()["node_comments"].clone();
    assert_eq!(expected["nodes"][3]["added"][0]["text"], "Odd.");
    assert_eq!(server.get("/v1/record?game=1").json(), expected);
    assert_eq!(server.get("/v1/record?game=1&offset=3").json()["nodes"], json!([expected["nodes"][3]]));

    assert_eq!(server.get("/v1/record").status, 400);
    assert_eq!(server.get("/v1/record?game=2").status, 404);
    assert_eq!(server.post("/v1/record", "no record").status, 400);
    assert_eq!(server.post("/v1/record", &" ".repeat((1 << 20) + 1)).status, 413);
}

#[test]
fn a_record_has_the_verdicts_of_its_review_and_draws_any_node() {
    let site = Site::new("(;SZ[9]SBKV[50]SBKS[1];B[aa]SBKV[20]SBKS[-3]LB[cc:Zq];W[bb])");
    let server = site.serve("");
    assert!(server.get("/v1/record?game=0").json().get("analysis").is_none());
    assert!(server.get("/v1/record?game=0&svg&at=1").json()["svg"].as_str().unwrap().contains("Zq"));
    assert_eq!(server.get("/v1/record?game=0&svg&at=3").status, 400);
    assert_eq!(server.get("/v1/record?game=0&at=1").status, 400);

    site.json("analyse store --from-records");
    let analysis = &site.serve("").get("/v1/record?game=0").json()["analysis"];
    assert_eq!(analysis["mistakes"], json!([1]));
    assert_eq!(analysis["verdicts"][0]["points_lost"], 4.0);
    assert_eq!(analysis["verdicts"][1]["black_lead"], json!(null));
}

#[test]
fn territory_is_among_a_comments_marks() {
    let site = Site::new("(;SZ[9];B[cc]C[As marked.]TB[aa:ba]TW[ii])");
    let shown = site.command("show store --node 1").output().unwrap();
    assert!(
        String::from_utf8(shown.stdout).unwrap().contains("Marks: black_territory A9 B9, white_territory J1")
    );
    let turned = site.serve("").get("/v1/lookup?size=9&moves=G7").json();
    assert_eq!(turned["comments"][0]["marks"][2], json!({"type": "white_territory", "point": "ai"}));
}

#[test]
fn a_wrong_number_is_refused_in_plain_words() {
    let site = Site::new(GAMES[1]);
    let server = site.serve("");
    for (route, cause) in [
        ("games/x/sgf", r#"game: "x" is not a whole number"#),
        ("nodes/-1", r#"node: "-1" is not 0 or more"#),
        ("games?limit=", r#"limit: "" is not a whole number"#),
        ("games?handicap=300", r#"handicap: "300" is not a small enough number"#),
        ("report?player=a&latest=1.5", r#"latest: "1.5" is not a whole number"#),
    ] {
        assert_eq!(server.get(&format!("/v1/{route}")).json()["error"], cause);
    }
    let refusal = site.command("show store --game x").output().unwrap();
    assert!(String::from_utf8(refusal.stderr).unwrap().contains(r#""x" is not a whole number"#));
}

#[test]
fn a_record_that_is_full_of_marks_comes_in_pages() {
    let site = Site::new(GAMES[1]);
    let server = site.serve("");
    let first = server.post("/v1/record", &format!("(;SZ[25]{})", ";TR[aa:yy]".repeat(100_000)));
    assert!(first.body.len() < 5 << 20);
    assert_eq!(first.json()["next_offset"], first.json()["nodes"].as_array().unwrap().len());
}

#[test]
fn a_diagram_is_given_in_a_plain_form() {
    let site = Site::new(GAMES[1]);
    let server = site.serve("");
    let corner = server.get("/v1/diagram?text=$$Wc13%0A$$+--%0A$$+%7C+1+?%0A$$+%7C+2+a").json();
    assert_eq!(
        corner,
        json!({"rows": ["O*", "X."], "borders": ["left", "top"], "size": [13, 13], "to_play": "W"})
    );
    let ragged = server.get("/v1/diagram?text=XO%0AX").json();
    assert_eq!(ragged["error"], "line 2 of the diagram has 1 points, but the first row has 2");
}

#[test]
fn a_comment_on_a_position_is_found_with_its_board() {
    let site = Site::new(GAMES[1]);
    site.json("comment store --size 2 --moves A2 --text Cramped.");
    let found = site.serve("").get("/v1/comments").json();
    assert_eq!(found["comments"][0]["board"], "X .\n. .\n");
    assert_eq!(found["comments"][1].get("board"), None);
}
