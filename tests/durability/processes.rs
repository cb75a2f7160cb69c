//! Real processes and real files: kills, readers beside a writer, two writers, a read-only folder.
//!
//! A test that needs a second process runs itself again, and finds the store's path in its environment.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use okonomi::comments::CommentPlace;
use okonomi::games::Sort;
use okonomi::store::StorageErrorKind;
use okonomi::{Filter, Game, GameId, Options, Store, Writer};

use super::fixture::{STORE, numbered_position, open, small_store, storage};
use super::quiz::Quiz;
use crate::common::{Rng, random_games};
use crate::simulated::Simulated;

const CHILD: &str = "OKONOMI_TEST_CHILD";

fn childs_store() -> Option<PathBuf> {
    env::var_os(CHILD).map(PathBuf::from)
}

fn this_test_again(program: &Path, store: &Path, name: &str) -> Command {
    let mut command = Command::new(program);
    command.args(["--exact", &format!("durability::processes::{name}"), "--nocapture", "--include-ignored"]);
    command.env(CHILD, store);
    command
}

/// The games of a commit, which is numbered from 1.
fn games_of(commit: u64) -> Vec<Game> {
    random_games(commit, 3)
}

/// Commits for ever, and prints the number of each commit once it has been acknowledged.
fn write_for_ever(path: &Path) -> ! {
    println!("\ncommit starting");
    let writer = Writer::open(path, Options::new()).unwrap();
    let mut commit = whole_commits(&Store::open(path).unwrap());
    loop {
        // This fails, and ends the process, if the parent has gone.
        println!("commit {commit}");
        commit += 1;
        let ids: Vec<_> = games_of(commit).iter().map(|game| writer.add(game).unwrap()).collect();
        writer.put(&numbered_position(0), &commit.to_le_bytes()).unwrap();
        writer.add_comment(CommentPlace::Board(&numbered_position(0).board), commit.to_string(), "").unwrap();
        if commit > 1 {
            writer.remove(GameId(ids[0].0 - 1)).unwrap();
        }
        if commit.is_multiple_of(5) { writer.compact() } else { writer.commit() }.unwrap();
    }
}

/// The number of commits in a store that [`write_for_ever`] wrote, all of which must be whole.
fn whole_commits(store: &Store) -> u64 {
    let position = numbered_position(0);
    let commits =
        store.get(&position).unwrap().map_or(0, |n| u64::from_le_bytes(n.bytes[..].try_into().unwrap()));
    let ids: Vec<_> = store.games(&Filter::new(), Sort::Id).map(|entry| entry.unwrap().id.0).collect();
    assert!(ids.into_iter().eq((0..3 * commits).filter(|id| id % 3 != 2 || id + 1 == 3 * commits)));
    let comments = store.lookup(&position.board, &okonomi::Query::new()).unwrap().comments().count();
    assert_eq!(comments as u64, commits);
    for (id, game) in (3 * commits.saturating_sub(1)..3 * commits).zip(games_of(commits)) {
        assert_eq!(store.game(GameId(id)).unwrap(), game);
    }
    commits
}

/// A process in [`write_for_ever`]. Dropping it kills it.
struct OtherWriter {
    child: Child,
    said: Box<dyn Iterator<Item = Option<u64>>>,
}

impl OtherWriter {
    /// Returns when it is about to open the store.
    fn start(store: &Path, test: &str) -> Self {
        let mut command = this_test_again(&env::current_exe().unwrap(), store, test);
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        let mut said = lines.filter_map(|line| Some(line.strip_prefix("commit ")?.parse().ok()));
        assert_eq!(said.next(), Some(None));
        Self { child, said: Box::new(said) }
    }

    fn next_commit(&mut self) -> u64 {
        self.said.next().flatten().expect("the writer has died")
    }

    /// Gives the last commit that it acknowledged since [`OtherWriter::next_commit`].
    fn kill(mut self) -> Option<u64> {
        assert_eq!(self.child.try_wait().unwrap(), None, "the writer has died");
        self.child.kill().unwrap();
        self.said.by_ref().flatten().last()
    }
}

impl Drop for OtherWriter {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
#[ignore = "long"]
fn a_killed_writer_loses_no_commit_and_leaves_no_lock_or_garbage() {
    childs_store().inspect(|path| write_for_ever(path));
    let (mut rng, mut kills, mut untidy, mut unacknowledged) = (Rng::new(200), 0, 0, 0);
    for _ in 0..10 {
        let (folder, mut known) = (tempfile::tempdir().unwrap(), 0);
        let path = folder.path().join("store");
        let file_count = || fs::read_dir(&path).map_or(0, Iterator::count);
        for _ in 0..20 {
            let mut other =
                OtherWriter::start(&path, "a_killed_writer_loses_no_commit_and_leaves_no_lock_or_garbage");
            (0..rng.below(4)).for_each(|_| known = other.next_commit());
            let longest = rng.pick(&[300, 3000, 10_000]);
            thread::sleep(Duration::from_micros(rng.below(longest) as u64));
            known = other.kill().unwrap_or(known);

            let (seen, files) = (Store::open(&path).map(|store| whole_commits(&store)), file_count());
            let _writer = Writer::open(&path, Options::new()).unwrap();
            let store = Store::open(&path).unwrap();
            let found = whole_commits(&store);
            assert!(seen.as_ref().map_or(found == 0, |&seen| seen == found), "{seen:?}");
            assert!(found == known || found == known + 1, "{found} commits, {known} acknowledged");
            assert!(store.verify().unwrap().is_sound());
            assert_eq!(file_count(), store.info().segments + 2);
            untidy += usize::from(files > file_count());
            (kills, unacknowledged, known) = (kills + 1, unacknowledged + found - known, found);
        }
    }
    println!(
        "{kills} kills: {untidy} left files to clean up, {unacknowledged} a commit not yet acknowledged"
    );
    assert!(untidy > 0, "no kill came in the middle of a commit");
}

#[test]
fn readers_see_whole_commits_and_outlive_merges() {
    childs_store().inspect(|path| write_for_ever(path));
    let folder = tempfile::tempdir().unwrap();
    let mut other = OtherWriter::start(folder.path(), "readers_see_whole_commits_and_outlive_merges");
    while other.next_commit() < 2 {}
    let first = Store::open(folder.path()).unwrap();
    let (start, mut followed, mut opens) = (whole_commits(&first), first.clone(), 0);
    let mut last = start;
    while last < start + 60 {
        followed = followed.refresh().unwrap();
        let commits = [last, whole_commits(&followed), whole_commits(&Store::open(folder.path()).unwrap())];
        assert!(commits.is_sorted(), "{commits:?}");
        assert_eq!(other.child.try_wait().unwrap(), None);
        (last, opens) = (commits[2], opens + 2);
    }
    // Its files were merged away long ago.
    assert_eq!(whole_commits(&first), start);
    assert!(first.verify().unwrap().is_sound());
    println!("{opens} snapshots opened during {} commits by another process", last - start);
}

#[test]
#[ignore = "long"]
fn fifty_backups_during_commits_and_compactions_all_verify() {
    childs_store().inspect(|path| write_for_ever(path));
    let folder = tempfile::tempdir().unwrap();
    let live = folder.path().join("live");
    let mut other = OtherWriter::start(&live, "fifty_backups_during_commits_and_compactions_all_verify");
    for number in 0..50 {
        let acknowledged = other.next_commit();
        let path = folder.path().join(number.to_string());
        let report = Store::open(&live).unwrap().backup(&path).unwrap();
        let copy = Store::open(&path).unwrap();
        assert!(copy.verify().unwrap().is_sound());
        assert!(whole_commits(&copy) >= acknowledged);
        assert_eq!((report.games, report.bytes), (copy.info().games, copy.info().bytes));
    }
    other.kill();
}

#[test]
fn a_reader_starts_again_if_a_merge_overtakes_it_at_any_point() {
    let disk = small_store(1);
    let quiz = Quiz::new(&open(&disk).unwrap());
    // The manifest is read, and then the segments are mapped.
    for operation in 0..=super::fixture::SEGMENTS {
        let machine = Simulated::on(disk.clone());
        let options = Options::new().vfs(machine.vfs());
        machine.before(operation, move || Writer::open(STORE, options).unwrap().compact().unwrap());
        let store = Store::open_on(machine.vfs(), STORE).unwrap();
        assert_eq!((store.info().segments, quiz.mark(&store).right), (2, quiz.len()));
    }
}

#[test]
fn a_second_writer_is_refused_until_the_first_has_gone() {
    childs_store().inspect(|path| write_for_ever(path));
    let folder = tempfile::tempdir().unwrap();
    let refusal = || storage(Writer::open(folder.path(), Options::new()).unwrap_err()).kind();
    let mut other = OtherWriter::start(folder.path(), "a_second_writer_is_refused_until_the_first_has_gone");
    for _ in 0..20 {
        other.next_commit();
        assert_eq!(refusal(), StorageErrorKind::Locked);
    }
    other.kill();
    let writer = Writer::open(folder.path(), Options::new()).unwrap();
    assert_eq!(refusal(), StorageErrorKind::Locked);
    drop(writer);
    Writer::open(folder.path(), Options::new()).unwrap();
    assert!(whole_commits(&Store::open(folder.path()).unwrap()) >= 19);
}

#[test]
#[cfg(unix)]
fn a_read_only_folder_is_read_and_refuses_a_writer() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;

    if let Some(path) = childs_store() {
        let (store, quiz) = (Store::open(&path).unwrap(), Quiz::new(&open(&small_store(1)).unwrap()));
        assert_eq!(quiz.mark(&store).right, quiz.len());
        assert!(store.verify().unwrap().is_sound());
        let error = storage(Writer::open(&path, Options::new()).unwrap_err());
        return assert_eq!(error.io_error().unwrap().kind(), std::io::ErrorKind::PermissionDenied);
    }
    let set_mode = |path: &Path, mode| fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let (path, program) = (folder.path().join("store"), folder.path().join("test"));
    super::fixture::fill(&path, Options::new(), 0);
    fs::remove_file(path.join("lock")).unwrap();
    fs::read_dir(&path).unwrap().for_each(|file| set_mode(&file.unwrap().path(), 0o444));
    // Another user may not reach the build folder. A copy made in this process could be held open for writing
    // by another test's child, and so refuse to run.
    assert!(Command::new("cp").arg(env::current_exe().unwrap()).arg(&program).status().unwrap().success());
    [(folder.path(), 0o755), (&program, 0o755), (&path, 0o555)]
        .into_iter()
        .for_each(|(path, mode)| set_mode(path, mode));

    let mut command = this_test_again(&program, &path, "a_read_only_folder_is_read_and_refuses_a_writer");
    // Permissions do not bind root.
    if fs::metadata(&path).unwrap().uid() == 0 {
        command.uid(65_534).gid(65_534);
    }
    let output = command.current_dir(folder.path()).output().unwrap();
    set_mode(&path, 0o755);
    assert!(
        output.status.success() && String::from_utf8_lossy(&output.stdout).contains("1 passed"),
        "{output:?}"
    );
}
