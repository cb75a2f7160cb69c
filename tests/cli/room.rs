//! A temporary folder to run the binary in.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::{TempDir, tempdir};

/// Three games on 9x9: ids 0 to 2, with nodes 0-4, 5-8 and 9-11. The second is the first's opening, mirrored.
pub const GAMES: [(&str, &str); 3] = [
    (
        "a.sgf",
        "(;SZ[9]PB[Ada Reed]PW[Bo Lund]BR[3d]WR[5d]EV[Spring Cup]DT[2001-05-06]KM[6.5]RE[B+R]AN[Cy]
          ;B[gc]C[Corner.]TR[gc]LB[fd:A](;W[cf];B[ee]C[Centre.])(;W[dc]C[Closer.]))",
    ),
    ("b.sgf", "(;SZ[9]PB[Bo Lund]PW[Dee Marsh]BR[5d]WR[2k]DT[1999-12]KM[-2]RE[W+1.5];B[cc];W[gf];B[])"),
    ("sub/c.sgf", "(;SZ[9]PB[Eli]PW[Ada Reed]HA[2]AB[gc][cg]RE[0];W[ee];B[ef])"),
];

pub struct Room(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

impl Room {
    /// Has the folder `games`, with [`GAMES`].
    pub fn new() -> Self {
        let room = Self(tempdir().unwrap());
        GAMES.iter().for_each(|(name, text)| room.write(format!("games/{name}"), text));
        room
    }

    /// Also has those games in the store `s`.
    pub fn stocked() -> Self {
        let room = Self::new();
        room.text("import s games");
        room
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn names(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Spaces divide the arguments, except within single quotes.
    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_okonomi"));
        for (number, part) in args.split('\'').enumerate() {
            if number % 2 == 1 {
                command.arg(part)
            } else {
                command.args(part.split_whitespace())
            };
        }
        command.current_dir(&self.0).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn feed(&self, args: &str, input: impl AsRef<[u8]>) -> Ran {
        let mut child = self.command(args).spawn().unwrap();
        // A command that fails early does not read its input.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { status: output.status.code().unwrap(), stdout, stderr }
    }

    pub fn run(&self, args: &str) -> Ran {
        self.feed(args, "")
    }

    /// The output of a command that must succeed without a word on standard error.
    pub fn text(&self, args: &str) -> String {
        self.quiet(args).stdout
    }

    pub fn json(&self, args: &str) -> Value {
        self.quiet(&format!("{args} --json")).json()
    }

    pub fn lines(&self, args: &str) -> Vec<Value> {
        self.quiet(&format!("{args} --json")).lines()
    }

    /// One field of each line.
    pub fn column(&self, args: &str, key: &str) -> Value {
        pluck(&self.lines(args).into(), key)
    }

    #[track_caller]
    pub fn fails(&self, args: &str, status: i32, message: &str) {
        let ran = self.run(args);
        assert!(ran.status == status && ran.stderr.contains(message), "{args}: {ran:?}");
    }

    fn quiet(&self, args: &str) -> Ran {
        let ran = self.run(args);
        assert_eq!((ran.status, ran.stderr.as_str()), (0, ""), "{args}");
        ran
    }
}

/// One field of each object in a list.
pub fn pluck(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item.get(key).unwrap().clone()).collect()
}

/// Asserts the fields that are named, and ignores the rest.
#[track_caller]
pub fn assert_has(found: &Value, expected: Value) {
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(found.get(key), Some(value), "{key} in {found}");
    }
}

/// A legal 19x19 game of 36 moves. Games with different numbers below 19 × 19 have different moves.
pub fn long_game(number: usize, root: &str) -> String {
    let letter = |at: usize| char::from(b'a' + (at % 19) as u8);
    let pair = |at| format!(";B[{}c];W[{}p]", letter(number + at), letter(number / 19 + at));
    format!("(;SZ[19]{root}{})\n", (0..18).map(pair).collect::<String>())
}
