//! The `cards` commands, through their input and output.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use okonomi::cards::{Deck, Hand, Order, Puzzle};
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

/// A folder to run in. It holds `24.deck`, and `one.deck` with only 3 3 8 8.
struct Table(TempDir);

#[derive(Debug)]
struct Ran {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Table {
    fn new() -> Self {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join("24.deck"), include_bytes!("../../examples/24.deck")).unwrap();
        let one = Deck::from_hands(Puzzle::default(), Order::Sorted, Hand::new([3, 3, 8, 8])).unwrap();
        one.write(folder.path().join("one.deck")).unwrap();
        Self(folder)
    }

    fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_okonomi"));
        command.current_dir(self.0.path()).arg("cards").args(args.split(' '));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn feed(&self, args: &str, input: &[u8]) -> Ran {
        let mut child = self.command(args).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { status: output.status.code().unwrap(), stdout, stderr }
    }

    fn text(&self, args: &str) -> String {
        let ran = self.feed(args, b"");
        assert_eq!((ran.status, ran.stderr.as_str()), (0, ""), "{args}");
        ran.stdout
    }

    fn json(&self, args: &str) -> Vec<Value> {
        json_lines(&self.text(&format!("{args} --json")))
    }
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_built_deck_is_listed_indexed_and_dealt() {
    let table = Table::new();
    let built = table.json("build row.deck --rules left-to-right --ordered");
    assert_eq!(built, [json!({"hands": 2133, "record_bytes": 4266})]);
    assert_eq!(table.text("build 24.deck --high 13"), "1362 hands in 2724 bytes of records\n");

    let listed = table.json("list 24.deck");
    assert_eq!((listed.len(), &table.json("get 24.deck 1361")[..]), (1362, &listed[1361..]));
    let line = table.json("get one.deck 0").remove(0);
    assert!((9.38..9.39).contains(&line["difficulty"].as_f64().unwrap()));
    assert_eq!(
        line,
        json!({"index": 0, "cards": [3, 3, 8, 8], "code": 0x8833, "difficulty": line["difficulty"]})
    );
    assert_eq!(table.text("list one.deck"), "    0  3 3 8 8      0x8833   9.38\n");

    let mut dealt = table.json("deal 24.deck -n 1362 --seed 7");
    assert_eq!(dealt[..1], table.json("deal 24.deck --seed 7"));
    assert_ne!(table.json("deal 24.deck -n 20"), table.json("deal 24.deck -n 20"));
    dealt.sort_by_key(|hand| hand["index"].as_u64());
    assert_eq!(dealt, listed);
}

#[test]
fn solve_prints_solutions_or_says_that_there_are_none() {
    let table = Table::new();
    let steps = json!([
        {"left": "8", "operator": "/", "right": "3", "result": "8/3"},
        {"left": "3", "operator": "-", "right": "8/3", "result": "1/3"},
        {"left": "8", "operator": "/", "right": "1/3", "result": "24"},
    ]);
    assert_eq!(table.json("solve 3 3 8 8"), [json!({"solutions": ["8 / (3 - 8 / 3)"], "steps": [steps]})]);
    let events = json_lines(&table.feed("play one.deck --json", b"hint\nhint\nsolution\n").stdout);
    let given: Vec<_> = events[2..5].iter().map(|event| event["steps"].clone()).collect();
    assert_eq!(given, [json!([steps[2]]), json!([steps[0], steps[2]]), steps]);
    assert_eq!(table.json("solve A a 1 1"), [json!({"solutions": [], "steps": []})]);
    assert_eq!(table.text("solve 1 1 1 1"), "No solution.\n");
    assert_eq!(table.text("solve 1 1 1 1 --target -9..-2"), "1 - 1 - 1 - 1 = -2\n");
    assert_eq!(
        table.text("solve 8 1 1 1 --rules left-to-right"),
        "No solution in this order. Try 1 1 1 8.\n"
    );
}

#[test]
fn check_gives_its_verdict_in_the_exit_status() {
    let table = Table::new();
    assert_eq!(table.text("check 3 3 8 8 8÷(3-8÷3)"), "Right: that makes 24.\n");
    let right = table.json("check A 2 Q K --target 11 Qx2xA-K");
    assert_eq!(right, [json!({"correct": true, "value": 11, "mistake": null})]);
    let ran = table.feed("check 3 3 8 8 8/(3- --json", b"");
    let mistake =
        json!({"kind": "unfinished", "column": 6, "message": "column 6: expected a card, found the end"});
    assert_eq!(json_lines(&ran.stdout), [json!({"correct": false, "value": null, "mistake": mistake})]);
    assert_eq!(ran.status, 1);
}

#[test]
fn bad_input_gets_a_clear_error_and_changes_nothing() {
    let table = Table::new();
    let path = |name| table.0.path().join(name);
    fs::create_dir(path("games.okonomi")).unwrap();
    fs::write(path("notes.txt"), "my notes").unwrap();
    let mut damaged = fs::read(path("24.deck")).unwrap();
    damaged[100] ^= 1;
    fs::write(path("damaged.deck"), damaged).unwrap();
    let deep = format!("check 1 2 3 4 {}", "(".repeat(20_000));
    for (args, status, message) in [
        ("solve 1 2 3 16", 2, r#""16" is not a card"#),
        ("solve 1 2 3 4 5", 2, "a hand has four cards, not 5"),
        ("solve 1 2 3 4 --rules \x1b[2J\u{202e}", 2, "is not a set of rules"),
        ("build 24.deck --high 16", 2, "16 is not in 0..=15"),
        ("check 3 3 8 8 8 / 3", 2, "give four cards, then the answer in quotes"),
        ("build 24.deck --low 10", 2, "the range from 10 to 9 is empty"),
        ("build 24.deck --high 1", 1, "24.deck: there is no solvable hand"),
        ("build notes.txt", 1, "notes.txt: it exists and is not a deck"),
        ("build games.okonomi", 1, "games.okonomi: it exists and is not a deck"),
        ("build nowhere/24.deck", 1, "nowhere/24.deck: cannot create"),
        ("get 24.deck 404", 1, "24.deck: there is no hand 404"),
        ("list games.okonomi", 1, "games.okonomi: not a deck"),
        ("list notes.txt", 1, "notes.txt: not a deck"),
        ("list \x1b[2J\u{202e}", 1, r"\u{1b}[2J\u{202e}: cannot open"),
        ("deal damaged.deck", 1, "damaged.deck: damaged at offset 0"),
        ("check 3 3 8 8 8*8/(3-3)", 1, "the step 64 / 0 divides by zero"),
        (&deep, 1, "more than 1000 characters"),
    ] {
        let ran = table.feed(args, b"");
        assert_eq!((ran.status, ran.stdout.as_str()), (status, ""), "{ran:?}");
        assert!(ran.stderr.contains(message) && !ran.stderr.contains(['\x1b', '\u{202e}']), "{ran:?}");
    }
    assert_eq!(fs::read(path("notes.txt")).unwrap(), b"my notes");
    assert_eq!(table.json("list 24.deck").len(), 404);
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let table = Table::new();
    let mut child = table.command("deal 24.deck -n 1000000000").spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn every_command_has_examples_in_its_help() {
    let table = Table::new();
    for name in ["build", "list", "get", "deal", "solve", "check", "play"] {
        assert!(
            table.text(&format!("{name} --help")).contains(&format!("Examples:\n  okonomi cards {name}"))
        );
    }
}

#[test]
fn play_explains_hints_and_keeps_score() {
    let typed = "3*8\n 8/(3-8/3\n\n3+3+8+8\nhint\n8 ÷ (3 - 8÷3)\r\nH\nhint\nhint\n8/(3-8/3)\nscore\nsolution\n?\nQuit\n";
    let ran = Table::new().feed("play one.deck --seed 1", typed.as_bytes());
    let expected = "\
Make 24 from all four cards with + - * / and brackets. (Seed 1.)
Type an answer, or: hint, solution or skip, score, help, quit.

Hand 1: 3 3 8 8
No: use each of 3 3 8 8 once (left out: 3 8).
That is unfinished: column 10: expected +, -, *, / or ')', found the end.
No: that makes 22, not 24.
Hint: end with 8 / (1/3).
Right! +2, for a score of 2.

Hand 2: 3 3 8 8
Hint: end with 8 / (1/3).
Hint: start with 8 / 3, and end with 8 / (1/3).
Hint: start with 8 / 3, and end with 8 / (1/3).
Right! +1, for a score of 3.

Hand 3: 3 3 8 8
Score: 3. Hands solved: 2 of 2. Wrong answers: 2.
Solution: 8 / (3 - 8 / 3) = 24

Hand 4: 3 3 8 8
Type an answer, or: hint, solution or skip, score, help, quit.
Score: 3. Hands solved: 2 of 3. Wrong answers: 2.
";
    assert_eq!((ran.status, ran.stdout.as_str(), ran.stderr.as_str()), (0, expected, ""));
}

#[test]
fn play_survives_huge_lines_and_bytes_that_are_not_text() {
    let typed = [&vec![b'('; 1 << 20][..], b"\n\xff\x1b[2J\n8/(3-8/3)"].concat();
    let events = json_lines(&Table::new().feed("play one.deck --json", &typed).stdout);
    let kinds: Vec<_> = events.iter().filter_map(|event| event["mistake"]["kind"].as_str()).collect();
    assert_eq!(kinds, ["too-long", "syntax"]);
    let score = json!({"event": "score", "points": 3, "solved": 1, "played": 1, "mistakes": 2});
    assert_eq!(events.last(), Some(&score));
}

#[test]
fn a_program_can_play_turn_by_turn_with_no_deck_file() {
    let table = Table::new();
    let mut child = table.command("play -n 5 --seed 7 --json").spawn().unwrap();
    let (mut stdin, mut hands, mut last) = (child.stdin.take().unwrap(), Vec::new(), Value::Null);
    for line in BufReader::new(child.stdout.take().unwrap()).lines() {
        last = serde_json::from_str(&line.unwrap()).unwrap();
        if last["event"] == "hand" {
            let cards: [u8; 4] = serde_json::from_value(last["cards"].clone()).unwrap();
            writeln!(stdin, "{}", Puzzle::default().solve(Hand::new(cards).unwrap())[0]).unwrap();
            hands.push(last["cards"].clone());
        }
    }
    assert!(child.wait().unwrap().success());
    assert_eq!(last, json!({"event": "score", "points": 15, "solved": 5, "played": 5, "mistakes": 0}));
    assert!(table.json("deal 24.deck -n 5 --seed 7").iter().map(|hand| &hand["cards"]).eq(&hands));
}

#[test]
fn deal_and_play_take_a_level() {
    let table = Table::new();
    let listed = table.json("list 24.deck");
    let dealt = table.json("deal 24.deck -n 3 --seed 7 --level hard");
    assert!(dealt.iter().all(|line| *line == listed[line["index"].as_u64().unwrap() as usize]));
    assert_eq!(dealt[0]["cards"], json!([3, 3, 5, 7]));
    assert_eq!(table.json("play --seed 7 --level hard")[1]["cards"], dealt[0]["cards"]);
    assert_eq!(table.feed("deal 24.deck --level tough", b"").status, 2);
}

#[test]
fn a_saved_game_goes_on_and_no_other_file_is_replaced() {
    let table = Table::new();
    table.feed("play --seed 7 --level hard --save game", b"solution\nhint\n");
    let events = json_lines(&table.feed("play --save game -n 1 --json", b"(3*3-3)*4\n").stdout);
    assert_eq!(events[0]["seed"], 7);
    assert_eq!(events[1], json!({"event": "hand", "number": 2, "cards": [3, 3, 3, 4]}));
    assert_eq!(
        events[3..],
        [json!({"event": "score", "points": 2, "solved": 1, "played": 2, "mistakes": 0})]
    );

    let refused = table.feed("play --save one.deck", b"");
    assert_eq!(refused.stderr, "error: one.deck: cannot restore the game: it is not a saved game\n");
    assert_eq!(table.json("list one.deck").len(), 1);
    assert!(table.feed("play --save missing/game", b"").stderr.contains("missing/game: cannot write"));
}

#[test]
fn skip_gives_a_hand_up_and_q_ends_the_game() {
    let events = super::room::Room::new().feed("cards play --seed 1 --json", "skip\nq\nhint\n").lines();
    let names: Vec<_> = events.iter().map(|event| event["event"].as_str().unwrap()).collect();
    assert_eq!(names, ["start", "hand", "solution", "hand", "score"]);
    assert_eq!((&events[4]["played"], &events[4]["mistakes"]), (&json!(1), &json!(0)));
}
