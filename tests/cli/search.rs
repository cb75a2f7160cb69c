//! The `search` command, run as a user runs it.

use std::io::Write;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

/// A stone on the 3-3 point in four games; the third has it in another corner, the fourth in white.
const GAMES: &str = "
(;SZ[9]PB[Ana]PW[Bo]DT[1851]RE[B+R];B[cc];W[cb];B[ee])
(;SZ[9]PB[Cy]PW[Bo]DT[1859]RE[W+2];B[cc];W[ge];B[bc])
(;SZ[9]PB[Di]PW[Ed]DT[2001]RE[B+1];B[gg];W[ff];B[ee];W[hh])
(;SZ[9]PB[Di]PW[Ed]RE[W+1];B[ee];W[cc];B[cb])";
const CORNER: &str = "+------\n| . . .\n| . . .\n| . . X\n";

struct Fixture(TempDir);

impl Fixture {
    fn new() -> Self {
        let fixture = Self(TempDir::new().unwrap());
        std::fs::write(fixture.0.path().join("games.sgf"), GAMES).unwrap();
        assert!(fixture.run("import store games.sgf", "").status.success());
        fixture
    }

    fn run(&self, args: &str, input: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_okonomi"));
        command.current_dir(&self.0).args(args.split(' '));
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // Wrong usage ends the command before it reads.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        child.wait_with_output().unwrap()
    }

    fn search(&self, args: &str) -> Value {
        let done = self.run(&format!("search store --json {args}"), CORNER);
        assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
        serde_json::from_slice(&done.stdout).unwrap()
    }
}

#[test]
fn a_point_is_one_entry_for_both_colours() {
    let found = Fixture::new().search("--pattern - --size 9");
    assert_eq!([&found["games"], &found["hits"], &found["black_wins"], &found["white_wins"]], [3, 3, 2, 1]);
    let first = json!({
        "x": 2, "y": 1, "total": 2, "black": 1, "white": 1,
        "after_elsewhere": 1, "black_wins": 1, "white_wins": 1,
        "by_black": {"after_elsewhere": 1, "black_wins": 0, "white_wins": 1},
        "by_white": {"after_elsewhere": 0, "black_wins": 1, "white_wins": 0},
    });
    assert_eq!(found["continuations"][0], first);
    assert_eq!(found["continuations"][1]["total"], 1);
}

#[test]
fn hits_come_in_pages_and_lie_as_in_their_games() {
    let fixture = Fixture::new();
    let page = &fixture.search("--pattern - --size 9 --offset 2 --limit 5")["matches"];
    assert_eq!(page.as_array().unwrap().len(), 1);
    assert_eq!([&page[0]["black"], &page[0]["top_left"], &page[0]["bottom_right"]], ["Di", "gg", "ii"]);
    assert_eq!(page[0]["continuation"], json!({"color": "W", "point": "hh"}));
    assert_eq!(fixture.search("--pattern - --size 9 --offset 18446744073709551615")["matches"], json!([]));
}

#[test]
fn options_narrow_and_widen_the_search() {
    let fixture = Fixture::new();
    let cases = [
        ("--size 19", 0),
        ("--size 9 --swap-colors", 4),
        ("--size 9 --swap-colors --max-move 1", 3),
        ("--size 9 --next B", 1),
        ("--size 9 --player bo", 2),
        ("--size 9 --anchor 0,0,0,0", 3),
    ];
    for (args, hits) in cases {
        assert_eq!(fixture.search(&format!("--pattern - {args}"))["hits"], hits, "{args}");
    }
}

#[test]
fn a_rectangle_of_a_position_is_a_pattern() {
    let fixture = Fixture::new();
    let expected = fixture.search("--pattern - --size 9");
    for position in ["--node 1", "--sgf games.sgf --move 1", "--moves C7 --size 9"] {
        for rect in ["A9:C7", "cc:aa"] {
            assert_eq!(fixture.search(&format!("{position} --rect {rect}")), expected, "{position} {rect}");
        }
    }
}

#[test]
fn people_get_a_lettered_diagram_above_a_table() {
    let done = Fixture::new().run("search store --pattern - --size 9", CORNER);
    let text = String::from_utf8(done.stdout).unwrap();
    assert!(text.starts_with("+------\n| . . .\n| . b a\n| . . X\n\n3 games, 3 hits; Black won 2"), "{text}");
    let words: Vec<_> = text.split_whitespace().collect();
    assert!(words.join(" ").contains("a 2,1 B 1 0.0% 100.0% 1 W 1 100.0% 0.0% 0 b 1,1 W"), "{text}");
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let (fixture, wide) = (Fixture::new(), "X".repeat(26));
    let cases = [
        ("--pattern -", "X.\nX\n", 1, "standard input: line 2 of the diagram has 1 points"),
        ("--pattern -", "X?\n", 1, "unknown symbol '?'"),
        ("--pattern -", "", 1, "no rows"),
        ("--pattern -", "*x\no*\n", 1, "only wildcards"),
        ("--pattern -", &wide, 1, "over 25x25"),
        ("--pattern - --size 2", CORNER, 1, "does not fit"),
        ("--pattern -", "| X . |\n", 1, "borders on opposite sides"),
        ("--pattern - --anchor 1,2,0,0", CORNER, 1, "leaves no placement"),
        ("--pattern missing.txt", "", 1, "missing.txt: cannot read"),
        ("--node 1 --rect A9", "", 1, "two corners"),
        ("--node 1 --rect A9:T1", "", 1, "the rectangle: "),
        ("--node 999 --rect A9:C7", "", 1, "no node 999"),
        ("--pattern - --anchor 1,2,3", CORNER, 2, "four numbers"),
        ("--pattern - --anchor 2,1,0,0", CORNER, 2, "must not be greater"),
        ("--pattern - --next Z", CORNER, 2, "--next"),
        ("--pattern - --node 1", CORNER, 2, "cannot be used with"),
        ("--pattern - --move 1", CORNER, 2, "cannot be used with"),
        ("--pattern - --rect A9:C7", CORNER, 2, "cannot be used with"),
        ("--node 1", "", 2, "--rect"),
        ("--rect A9:C7", "", 2, "required"),
    ];
    for (args, input, status, cause) in cases {
        let done = fixture.run(&format!("search store {args}"), input);
        let message = String::from_utf8_lossy(&done.stderr);
        assert_eq!((done.status.code(), done.stdout.len()), (Some(status), 0), "{args}: {message}");
        assert!(message.contains(cause), "{args}: {message}");
    }
}
