//! Stores, servers and a client that sends exactly what it is told.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

pub const GAMES: [&str; 3] = [
    "(;SZ[9]PB[Ana]PW[Bo]DT[1990]RE[B+R];B[gc]C[Calm.](;W[cg];B[gg])(;W[ee]))(;SZ[9]PB[Cy]RE[W+1];B[cc];W[gg])",
    "(;SZ[9]PB[Di]PW[Ed]DT[2001]RE[W+2];B[gc]C[Calm.];W[cg])",
    "(;SZ[9]PB[Flo]PW[Gus]RE[B+3];B[gg]C[\u{1b}[2J<script>];W[dd])(;SZ[9];B[ee])",
];
/// Longer than anything should take on a busy machine.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// A folder with a store in it.
pub struct Site(pub TempDir);

impl Site {
    pub fn new(games: &str) -> Self {
        let site = Self(TempDir::new().unwrap());
        site.import("games.sgf", games);
        site
    }

    pub fn import(&self, file: &str, games: &str) {
        std::fs::write(self.0.path().join(file), games).unwrap();
        self.json(&format!("import store {file} --source club"));
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_okonomi"));
        command.env_remove("OKONOMI_TOKEN").env_remove("OKONOMI_PEER_TOKENS");
        command.current_dir(&self.0).args(args.split_whitespace());
        command
    }

    pub fn run(&self, args: &str) -> Output {
        self.command(args).output().unwrap()
    }

    pub fn json(&self, args: &str) -> Value {
        let done = self.run(&format!("{args} --json"));
        assert!(done.status.success(), "{args}: {}", String::from_utf8_lossy(&done.stderr));
        serde_json::from_slice(&done.stdout).unwrap()
    }

    pub fn serve(&self, args: &str) -> Server {
        Server::start(self.command(&format!("serve {args}")).arg(self.0.path().join("store")))
    }
}

pub struct Server {
    pub child: Child,
    pub url: String,
}

pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Reply {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|_| panic!("{}\n{}", self.head, self.body))
    }
}

impl Server {
    pub fn start(command: &mut Command) -> Self {
        let child = command.args(["--port", "0", "--json"]).stdout(Stdio::piped()).spawn().unwrap();
        let (mut server, mut line) = (Self { child, url: String::new() }, String::new());
        BufReader::new(server.child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        server.url = serde_json::from_str::<Value>(&line).unwrap()["url"].as_str().unwrap().to_owned();
        server
    }

    pub fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(self.url.trim_start_matches("http://")).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    /// Sends a method and a target, and headers that each end in CR LF.
    pub fn send(&self, request: &str, headers: &str) -> Reply {
        self.send_with_body(request, headers, "")
    }

    pub fn post(&self, target: &str, body: &str) -> Reply {
        let headers = format!("Host: localhost\r\nContent-Length: {}\r\n", body.len());
        self.send_with_body(&format!("POST {target}"), &headers, body)
    }

    fn send_with_body(&self, request: &str, headers: &str, body: &str) -> Reply {
        let (mut stream, mut bytes) = (self.connect(), Vec::new());
        stream
            .write_all(format!("{request} HTTP/1.1\r\nConnection: close\r\n{headers}\r\n").as_bytes())
            .unwrap();
        // A server that refuses to read on may reset the connection after its reply.
        let _ = stream.write_all(body.as_bytes());
        let _ = stream.read_to_end(&mut bytes);
        let text = String::from_utf8(bytes).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Reply { status: head[9..12].parse().unwrap(), head: head.to_owned(), body: body.to_owned() }
    }

    pub fn get(&self, target: &str) -> Reply {
        self.send(&format!("GET {target}"), "Host: localhost\r\n")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
