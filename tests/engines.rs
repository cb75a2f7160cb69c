//! `analyse` and `gtp` with the real KataGo and GNU Go. The README says how to run these tests.
#![cfg(all(feature = "cli", unix))]

#[allow(dead_code)]
#[path = "cli/room.rs"]
mod room;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;
use std::{env, fs};

use room::{Room, assert_has, pluck};
use serde_json::{Value, json};

/// With these settings, a search gives the same every time.
const SETTINGS: &str =
    "nnMaxBatchSize = 2\nnnCacheSizePowerOfTwo = 16\nnnMutexPoolSizePowerOfTwo = 10\nnnRandomize = false\n";
/// Black takes a ko with move 9, and White passes.
const KO: &str = "B[ba];W[ca];B[ab];W[db];B[bc];W[cc];B[ee];W[bb];B[cb];W[];B[gg]";

/// Writes a configuration, and gives the words that start KataGo with it.
fn katago(room: &Room, mode: &str, settings: &str) -> Vec<String> {
    let [program, network] = ["KATAGO", "KATAGO_NETWORK"].map(|name| env::var(name).expect(name));
    let own = match mode {
        "gtp" => {
            "rules = chinese\nmaxVisits = 2\nnumSearchThreads = 1\nlogAllGTPCommunication = false\nlogSearchInfo = false"
        }
        _ => "numAnalysisThreads = 2\nnumSearchThreadsPerAnalysisThread = 1\nwideRootNoise = 0",
    };
    room.write("katago.cfg", format!("{SETTINGS}{own}\n{settings}\n"));
    [&program, mode, "-config", "katago.cfg", "-model", &network].map(str::to_owned).into()
}

fn engine(room: &Room, mode: &str, settings: &str) -> String {
    format!("--engine '\"{}\"'", katago(room, mode, settings).join("\" \""))
}

fn room_with(games: &str) -> Room {
    let room = Room::new();
    room.write("some.sgf", games);
    assert_eq!(room.run("import s some.sgf --skip none").status, 0);
    room
}

fn lead(room: &Room, position: &str) -> f64 {
    room.json(&format!("lookup s {position}"))["evaluations"][0]["black_lead"].as_f64().unwrap()
}

#[test]
#[ignore = "needs KataGo"]
fn the_point_of_view_is_blacks_whatever_the_configuration_and_each_komi_has_its_own() {
    for view in ["BLACK", "WHITE", "SIDETOMOVE"] {
        let room = room_with("(;SZ[9]KM[20];B[ee])(;SZ[9]KM[-20];B[ee])");
        let engine = engine(
            &room,
            "analysis",
            &format!("reportAnalysisWinratesAs = {view}\nmaxPlayouts = 3\nmaxTime = 0"),
        );
        assert_has(&room.json(&format!("analyse s --all --visits 8 {engine}")), json!({"analysed": 4}));
        for moves in ["", "E5"] {
            let found = room.json(&format!("lookup s --size 9 --moves '{moves}'"));
            assert_eq!(found["evaluations"].as_array().unwrap().len(), 2);
            for evaluation in found["evaluations"].as_array().unwrap() {
                let is_ahead = evaluation["komi"] == -20.0;
                for scored in [evaluation, &evaluation["moves"][0]] {
                    let [winrate, lead] =
                        ["black_winrate", "black_lead"].map(|key| scored[key].as_f64().unwrap());
                    assert!(
                        if is_ahead { winrate > 0.8 && lead > 5.0 } else { winrate < 0.2 && lead < -5.0 },
                        "{view}: {scored}"
                    );
                }
                assert_has(evaluation, json!({"visits": 8, "engine": "g170-b6c96-s175395328-d26788732"}));
            }
        }
    }
}

#[test]
#[ignore = "needs KataGo"]
fn a_turned_board_shares_the_evaluation_and_its_moves_turn() {
    // White's stones on the fifth line have one liberty, and Black is to play.
    let stones = [
        "AB[cd][dd][ed][be][cf][df][ef]AW[ce][de][ee][fd][ff][ge]",
        "AB[dg][df][de][eh][fg][ff][fe]AW[eg][ef][ee][dd][fd][ec]",
    ];
    let room = room_with(&stones.map(|stones| format!("(;SZ[9]KM[7]PL[B]{stones})")).concat());
    let report = room.json(&format!("analyse s --all --visits 30 {}", engine(&room, "analysis", "")));
    assert_has(&report, json!({"positions": 1, "analysed": 1}));
    let best =
        |node| room.json(&format!("lookup s --node {node}"))["evaluations"][0]["moves"][0]["point"].take();
    assert_eq!([best(0), best(1)], ["fe", "ed"]);
}

/// KataGo is given only stones and a komi, and must say what it would of the whole game.
#[test]
#[ignore = "needs KataGo"]
fn prisoners_a_ko_a_pass_and_a_handicap_count_as_they_do_when_katago_is_told_the_moves() {
    let points = "B9 C9 A8 D8 B7 C7 E5 B8 C8 pass G3".split(' ');
    let moves: Vec<_> = ["B", "W"].into_iter().cycle().zip(points).collect();
    let handicap = [("B", "G7"), ("B", "C3"), ("B", "G5")];
    for (rules, stones) in [("japanese", 0), ("chinese", 0), ("japanese", 3), ("chinese", 3), ("aga", 3)] {
        let start = if stones == 0 { "" } else { "HA[3]AB[gc][cg][ge];W[hh]" };
        let room = room_with(&format!("(;SZ[9]KM[12.5]RU[{rules}]{start};{KO})"));
        room.text(&format!("analyse s --all --visits 1 {}", engine(&room, "analysis", "")));

        let moves = [&[("W", "H2")][..stones.min(1)], &moves].concat();
        let query = json!({
            "id": "game", "boardXSize": 9, "boardYSize": 9, "rules": rules, "komi": 12.5, "maxVisits": 1,
            "initialStones": handicap[..stones], "moves": moves, "analyzeTurns": Vec::from_iter(0..=moves.len()),
        });
        room.write("query", format!("{query}\n"));
        let words = katago(&room, "analysis", "reportAnalysisWinratesAs = BLACK");
        let mut direct = Command::new(&words[0]);
        direct
            .args(&words[1..])
            .current_dir(room.path("."))
            .stdin(fs::File::open(room.path("query")).unwrap());
        let replies = String::from_utf8(direct.output().unwrap().stdout).unwrap();
        assert_eq!(replies.lines().count(), moves.len() + 1, "{replies}");
        for reply in replies.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
            let ours = lead(&room, &format!("--node {}", reply["turnNumber"]));
            let theirs = reply["rootInfo"]["scoreLead"].as_f64().unwrap();
            // A position does not know that a second pass would end the game.
            let is_after_pass = reply["turnNumber"] == moves.len() - 1;
            assert!(
                is_after_pass || (ours - theirs).abs() < 0.02,
                "{rules}, {stones} stones, turn {}: {ours}, {theirs}",
                reply["turnNumber"]
            );
        }
    }
}

#[test]
#[ignore = "needs KataGo"]
fn an_illegal_move_costs_nothing_and_an_odd_komi_or_board_only_its_own_positions() {
    let room = room_with(
        "(;SZ[9];B[ee];W[ee];B[cc];W[gg])(;SZ[9]KM[0.25];B[ee];W[cc])(;SZ[21];B[ee])(;SZ[9]AB[aa]AW[ab][ba])",
    );
    let ran = room.run(&format!("analyse s --all --visits 4 --json {}", engine(&room, "analysis", "")));
    assert_has(&ran.json(), json!({"positions": 11, "analysed": 5}));
    assert_eq!(pluck(&ran.json()["refused"], "moves"), json!([[0, 1, 2], [0, 1], [0]]));
    assert!(ran.stderr.contains("game 1, at move 0 to 2: KataGo refuses 9x9 with komi 0.25"), "{ran:?}");
    let lost = pluck(&room.json("review s --game 0")["moves"], "points_lost");
    assert!(lost.as_array().unwrap().iter().all(Value::is_number), "{lost}");
}

#[test]
#[ignore = "needs KataGo"]
fn after_a_kill_the_same_command_goes_on_and_then_asks_for_nothing() {
    let room = room_with(include_str!("../examples/games/gnugo-33-9x9.sgf"));
    let command = format!("analyse s --all --visits 80 {}", engine(&room, "analysis", ""));
    let mut child = room.command(&command).spawn().unwrap();
    while room.lines("explored s --limit 1").is_empty() {
        assert!(child.try_wait().unwrap().is_none());
        sleep(Duration::from_millis(20));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let kept = room.lines("explored s").len();
    let second = room.json(&command);
    let all = second["positions"].as_u64().unwrap() as usize;
    assert!(kept < all, "{kept} of {all}");
    assert_has(&second, json!({"known": kept, "analysed": all - kept}));
    assert_has(&room.json(&command), json!({"known": all, "analysed": 0}));
    assert_eq!(room.text("verify s"), "No damage found\n");
}

struct Player(Child, BufReader<ChildStdout>);

impl Player {
    fn start(mut command: Command) -> Self {
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::inherit()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        Self(child, output)
    }

    fn line(&mut self) -> String {
        let mut line = String::new();
        assert!(self.1.read_line(&mut line).unwrap() > 0);
        line.trim().to_owned()
    }

    fn ask(&mut self, command: &str) -> String {
        writeln!(self.0.stdin.as_ref().unwrap(), "{command}").unwrap();
        self.reply(command)
    }

    fn reply(&mut self, command: &str) -> String {
        let lines: Vec<_> =
            std::iter::from_fn(|| Some(self.line()).filter(|line| !line.is_empty())).collect();
        lines.join("\n").strip_prefix('=').unwrap_or_else(|| panic!("{command}: {lines:?}")).trim().to_owned()
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        // This closes its input first.
        self.0.wait().unwrap();
    }
}

#[test]
#[ignore = "needs KataGo and GNU Go"]
fn it_plays_whole_games_against_gnu_go_with_katago_behind_it() {
    let room = Room::new();
    room.text(&format!("import s '{}/examples/games'", env!("CARGO_MANIFEST_DIR")));
    let mut ours = Player::start(room.command(&format!(
        "gtp s {}",
        engine(&room, "gtp", "allowResignation = false\nresignThreshold = -1")
    )));
    let mut gnu_go = Command::new(env::var("GNUGO").unwrap_or("gnugo".to_owned()));
    gnu_go.args(["--mode", "gtp", "--level", "1", "--seed", "7", "--chinese-rules", "--never-resign"]);
    let mut theirs = Player::start(gnu_go);
    let book = room.json("lookup s --size 9 --moves '' --to-play B")["moves"][0]["point"].take();
    assert_eq!(book, "ee");

    for (our_color, start) in [("B", "komi 7.5"), ("W", "komi 5.5"), ("W", "fixed_handicap 3")] {
        for command in ["boardsize 9", "clear_board", start] {
            let [a, b] = [&mut ours, &mut theirs].map(|player| player.ask(command));
            assert_eq!(a, b);
        }
        let mut moves: Vec<String> = Vec::new();
        for color in ["B", "W"].into_iter().cycle().skip(start.contains("handicap").into()).take(400) {
            let (mover, other) =
                if color == our_color { (&mut ours, &mut theirs) } else { (&mut theirs, &mut ours) };
            let point = mover.ask(&format!("genmove {color}")).to_uppercase();
            other.ask(&format!("play {color} {point}"));
            moves.push(point);
            if moves.ends_with(&["PASS".to_owned(), "PASS".to_owned()]) {
                break;
            }
        }
        assert!((20..400).contains(&moves.len()) && (our_color == "W" || moves[0] == "E5"), "{moves:?}");
        let stones = ours.ask("showboard").matches('X').count();
        assert_eq!(stones, theirs.ask("list_stones black").split_whitespace().count());
        assert!(ours.ask("final_score").contains('+'));
    }

    // Out of book KataGo's own reports come through, until the next command.
    for command in ["clear_board", "play B A1"] {
        ours.ask(command);
    }
    writeln!(ours.0.stdin.as_ref().unwrap(), "4 kata-analyze W 10").unwrap();
    assert_eq!(ours.line(), "=4");
    assert!(ours.line().contains(" utility "));
    writeln!(ours.0.stdin.as_ref().unwrap(), "name").unwrap();
    while !ours.line().is_empty() {}
    assert_eq!(ours.reply("name"), "okonomi");
    let played = ours.ask("kata-genmove_analyze W 10");
    let point = played.rsplit_once("play ").unwrap().1;
    ours.ask("undo");
    ours.ask(&format!("play W {point}"));
}
