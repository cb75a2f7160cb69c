//! `okonomi open`, with a home and a browser of its own.

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use tempfile::TempDir;

use super::rig::Server;

struct Home(TempDir);

impl Home {
    /// Its browser writes the address that it is given to the file `opened`.
    fn new() -> Self {
        let home = Self(TempDir::new().unwrap());
        home.write("my games/a.sgf", "(;SZ[9];B[cc])");
        home.write("bin/xdg-open", "#!/bin/sh\necho \"$1\" > opened");
        fs::set_permissions(home.path("bin/xdg-open"), fs::Permissions::from_mode(0o755)).unwrap();
        home
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn open(&self, folder: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_okonomi"));
        command.env_clear().env("HOME", self.0.path()).env("PATH", self.path("bin"));
        command.current_dir(&self.0).args(["open", folder]).stderr(Stdio::null());
        command
    }

    fn games(&self, folder: &str) -> u64 {
        Server::start(self.open(folder).arg("--no-browser")).get("/v1/info").json()["games"].as_u64().unwrap()
    }

    fn stores(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.path(".local/share/okonomi")).into_iter().flatten();
        entries.map(|entry| entry.unwrap().path()).collect()
    }
}

#[test]
fn a_folder_is_served_from_a_small_store_and_the_browser_is_sent_there() {
    let home = Home::new();
    let mut server = Server::start(&mut home.open("my games"));
    assert!(server.get("/").body.contains("<title>okonomi</title>"));
    assert_eq!(server.get("/v1/info").json()["stride"], 64);
    let opened = (0..2000).find_map(|_| {
        sleep(Duration::from_millis(10));
        fs::read_to_string(home.path("opened")).ok().filter(|text| text.ends_with('\n'))
    });
    assert_eq!(opened.unwrap().trim(), server.url);
    assert_eq!(fs::read_dir(home.path("my games")).unwrap().count(), 1);

    // One signal ends it.
    assert!(Command::new("kill").arg(server.child.id().to_string()).status().unwrap().success());
    assert_eq!(server.child.wait().unwrap().signal(), Some(15));
}

#[test]
fn the_store_follows_its_folder_by_any_name_and_a_bad_file_stops_nothing() {
    let home = Home::new();
    assert_eq!(home.games("my games"), 1);
    home.write("my games/new/b.sgf", "(;SZ[9];B[dd])(;SZ[9];B[ee])");
    home.write("my games/c.sgf", "no game");
    symlink("my games", home.path("link")).unwrap();
    assert_eq!(home.games("link/"), 3);
    fs::remove_file(home.path("my games/a.sgf")).unwrap();
    assert_eq!(home.games("bin/../my games"), 2);
    assert_eq!(home.stores().len(), 1);
    assert!(!home.path("opened").exists());

    // A namesake has a store of its own, and a store is served as it is.
    home.write("old/my games/a.sgf", "(;SZ[9];B[aa])");
    assert_eq!(home.games("old/my games"), 1);
    let mut games = Vec::from_iter(home.stores().iter().map(|store| home.games(store.to_str().unwrap())));
    games.sort_unstable();
    assert_eq!(games, [1, 2]);
    assert_eq!(home.games("old/my games/a.sgf"), 1);
}

#[test]
fn a_folder_without_games_is_refused_and_leaves_no_store() {
    let home = Home::new();
    for (folder, cause) in [("missing", "missing: cannot read"), ("bin", "bin: it has no game records")] {
        let done = home.open(folder).stderr(Stdio::piped()).output().unwrap();
        assert_eq!(done.status.code(), Some(1));
        assert!(String::from_utf8(done.stderr).unwrap().contains(cause), "{folder}");
    }
    assert_eq!(home.stores(), Vec::<PathBuf>::new());
}

#[test]
fn a_damaged_store_is_not_taken_for_a_folder_without_games() {
    let home = Home::new();
    home.games("my games");
    let store = home.stores().remove(0);
    fs::write(store.join("0000000001.seg"), "").unwrap();
    let done = home.open(store.to_str().unwrap()).stderr(Stdio::piped()).output().unwrap();
    assert_eq!(done.status.code(), Some(1));
    assert!(String::from_utf8(done.stderr).unwrap().contains("0000000001.seg: damaged"));
}

#[test]
fn it_takes_another_port_if_its_own_is_taken_and_does_without_a_browser() {
    let home = Home::new();
    fs::remove_file(home.path("bin/xdg-open")).unwrap();
    // If this fails, something else has the port.
    let _taken = TcpListener::bind("127.0.0.1:1919");
    let mut child = home.open("my games").stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stderr.take().unwrap()).lines();
    let advice = lines.map(Result::unwrap).find(|line| line.contains("no browser could be started"));
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(advice.is_some_and(|line| line.contains("http://127.0.0.1:") && !line.contains(":1919 ")));
}
