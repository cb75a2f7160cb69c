//! Explored positions, with several threads on one writer.

use std::collections::{BTreeSet, HashMap};
use std::sync::mpsc::channel;
use std::thread;

use okonomi::games::Skip;
use okonomi::{
    Color, Context, Error, ErrorKind, Filter, Move, Options, Position, Size, Store, Value, Writer,
};

use super::scratch::{Scratch, game};
use crate::common::{Rng, has_values, naive_boards, random_games};
use crate::simulated::{Fault, Simulated};

const THREADS: usize = 4;

/// Positions of which no two are the same under any symmetry. Some differ only in ko mark or turn.
fn positions(count: usize) -> Vec<Position> {
    let boards = random_games(3, count / 20).into_iter().flat_map(|game| naive_boards(&game));
    let least = boards.map(|board| board.size.symmetries().iter().map(|&by| board.turned(by)).min().unwrap());
    let boards = least.flat_map(|board| [crate::common::NaiveBoard { ko: None, ..board.clone() }, board]);
    let turns = |board| [Color::Black, Color::White].map(|to_play| Position { board, to_play });
    let all: Vec<_> =
        boards.collect::<BTreeSet<_>>().iter().flat_map(|board| turns(board.to_board())).collect();
    all[..count].to_vec()
}

fn turned(position: &Position, rng: &mut Rng) -> Position {
    position.turned(rng.pick(position.board.size().symmetries()))
}

fn bytes(value: Option<Value<'_>>) -> Option<Vec<u8>> {
    value.map(|value| value.bytes.into_owned())
}

/// A position, and the number of its context.
type Subject = (Position, usize);

/// The last is a thread's own, so that it can prune its values without those of others.
fn contexts(thread: usize) -> [&'static [u8]; 3] {
    [b"", b"komi 7", &b"0123"[thread..=thread]]
}

/// Writes, deletes and reads positions that no other thread writes, and now and then prunes, commits or compacts.
fn explore(
    writer: &Writer,
    thread: usize,
    all: &[Position],
    known: &mut HashMap<Subject, Vec<u8>>,
    rng: &mut Rng,
) {
    let own = all.chunks(all.len() / THREADS).nth(thread).unwrap();
    for _ in 0..500 {
        let subject = (rng.pick(&own[..100]), rng.below(3));
        let (asked, context) = (turned(&subject.0, rng), Context::new(contexts(thread)[subject.1]));
        let len = rng.pick(&[0, 16, 16, 16, 200]);
        let new = rng.bytes(len);
        match rng.below(400) {
            0 => writer.compact().unwrap(),
            1 | 2 => writer.commit().unwrap(),
            3 | 4 => {
                let snapshot = writer.snapshot().unwrap();
                assert_eq!(bytes(snapshot.get_in(&asked, &context).unwrap()).as_ref(), known.get(&subject));
            }
            5 | 6 => {
                let deleted =
                    writer.retain(|it| it.context.bytes() != contexts(thread)[2] || it.value.len() != 16);
                let expected = known.extract_if(|subject, value| subject.1 == 2 && value.len() == 16).count();
                assert_eq!(deleted.unwrap(), expected as u64);
            }
            7..120 => {
                assert_eq!(bytes(writer.get_in(&asked, &context).unwrap()).as_ref(), known.get(&subject))
            }
            120..180 => {
                assert_eq!(writer.delete_in(&asked, &context).unwrap(), known.remove(&subject).is_some())
            }
            180..320 => {
                writer.put_in(&asked, &context, &new).unwrap();
                known.insert(subject, new);
            }
            _ => {
                let old = known.insert(subject, new.clone());
                let change = |seen: Option<Value<'_>>| {
                    assert_eq!(bytes(seen), old);
                    assert_eq!(bytes(writer.get_in(&asked, &context).unwrap()), old);
                    // These may lie in a shard that another thread is updating.
                    (0..8).for_each(|_| drop(writer.get(&rng.pick(all)).unwrap()));
                    Some(new)
                };
                writer.update_in(&asked, &context, change).unwrap();
            }
        }
    }
}

#[test]
fn threads_spills_commits_and_reopenings_agree_with_a_hash_map() {
    let (positions, rng) = (positions(1200), &mut Rng::new(1));
    for key_bits in [40, 8] {
        let (folder, mut known) = (tempfile::tempdir().unwrap(), vec![HashMap::new(); THREADS]);
        let options = || Options::new().memory_budget(192 << 10).key_bits(key_bits);
        let mut spills = 0;
        for _ in 0..4 {
            let writer = Writer::open(&folder, options()).unwrap();
            thread::scope(|scope| {
                for (thread, known) in known.iter_mut().enumerate() {
                    let (writer, positions, mut rng) = (&writer, &positions, rng.fork());
                    scope.spawn(move || explore(writer, thread, positions, known, &mut rng));
                }
            });
            writer.commit().unwrap();

            // None of this is committed, though much of it reaches the disk.
            let files = || folder.path().read_dir().unwrap().count();
            let committed = files();
            positions.iter().for_each(|position| writer.put(position, &[9; 100]).unwrap());
            spills += files() - committed;
            drop(writer);
            assert_eq!(files(), committed);

            let store = Store::open(&folder).unwrap();
            for (thread, known) in known.iter().enumerate() {
                for ((position, context), value) in known {
                    let found =
                        store.get_in(&turned(position, rng), &Context::new(contexts(thread)[*context]));
                    assert_eq!(bytes(found.unwrap()).as_ref(), Some(value));
                }
            }
            let count: usize = known.iter().map(HashMap::len).sum();
            assert_eq!((store.explored_count().unwrap(), store.explored().count()), (count as u64, count));
            assert!(store.verify().unwrap().is_sound());
        }
        assert!(spills >= 4, "the budget made only {spills} files");
    }
}

#[test]
fn no_update_is_lost_among_threads_spills_and_commits() {
    let (scratch, counters) = (Scratch::new(Options::new().memory_budget(24 << 10)), positions(100));
    let (writer, (counters, others)) = (&scratch.writer, counters.split_at(3));
    let count = |value: Option<Value<'_>>| {
        value.map_or(0, |old| u32::from_le_bytes(old.bytes[..].try_into().unwrap()))
    };
    thread::scope(|scope| {
        for seed in 0..THREADS as u64 {
            scope.spawn(move || {
                let rng = &mut Rng::new(seed);
                for (turn, counter) in counters.iter().cycle().take(900).enumerate() {
                    let add_one = |old: Option<Value<'_>>| {
                        thread::yield_now();
                        Some((count(old) + 1).to_le_bytes())
                    };
                    writer.update(&turned(counter, rng), add_one).unwrap();
                    match turn % 60 {
                        0 => writer.commit().unwrap(),
                        20 | 40 => writer.put(&rng.pick(others), &[0; 200]).unwrap(),
                        _ => {}
                    }
                }
            });
        }
    });
    let store = scratch.commit();
    for counter in counters {
        assert_eq!(count(store.get(counter).unwrap()), 300 * THREADS as u32);
    }
}

#[test]
fn a_stored_move_turns_back_by_the_symmetry() {
    let (scratch, size) = (Scratch::new(Options::new()), Size::STANDARD);
    let position = Position { board: game(";AB[pd]AW[dq]").root().board(), to_play: Color::Black };
    let best: Move = "B[qo]".parse().unwrap();
    let put_as = okonomi::go::Symmetry::new(5).unwrap();
    scratch
        .writer
        .put(&position.turned(put_as), put_as.turn_move(best, size).to_string().as_bytes())
        .unwrap();
    let ask = |get: &dyn Fn(&Position) -> Option<Value<'static>>| {
        for &asked_as in size.symmetries() {
            let value = get(&position.turned(asked_as)).unwrap();
            let stored: Move = str::from_utf8(&value.bytes).unwrap().parse().unwrap();
            assert_eq!(value.symmetry.turn_move(stored, size), asked_as.turn_move(best, size));
        }
    };
    ask(&|position| scratch.writer.get(position).unwrap());
    let store = scratch.commit();
    ask(&|position| store.get(position).unwrap().map(Value::into_owned));
}

#[test]
fn merging_drops_older_values() {
    let (scratch, position) = (Scratch::new(Options::new()), Position::default());
    for round in 0..20 {
        scratch.writer.put(&position, &[round; 10_000]).unwrap();
        assert!(scratch.commit().info().bytes < 11_000);
    }
    assert_eq!(bytes(scratch.commit().get(&position).unwrap()), Some(vec![19; 10_000]));
}

/// A writer whose every shard is full after one value of 2,000 bytes.
fn scant_writer(machine: &Simulated) -> Writer {
    Writer::open("store", Options::new().vfs(machine.vfs()).memory_budget(500_000).threads(2)).unwrap()
}

#[test]
fn values_are_read_and_written_while_a_spill_waits_for_the_disk() {
    let (machine, positions) = (Simulated::default(), positions(100));
    let writer = scant_writer(&machine);
    let ((started, has_started), (release, released)) = (channel(), channel());
    machine.before(machine.clock(), move || {
        started.send(()).unwrap();
        released.recv().unwrap()
    });
    writer.put(&positions[0], b"small").unwrap();
    writer.put(&positions[1], &[1; 2000]).unwrap();
    has_started.recv().unwrap();

    assert_eq!(bytes(writer.get(&positions[1]).unwrap()).unwrap(), [1; 2000]);
    assert!(writer.delete(&positions[0]).unwrap());
    writer.update(&positions[1], |old| Some(old.unwrap().bytes[..2].to_vec())).unwrap();
    release.send(()).unwrap();

    let store = writer.snapshot().unwrap();
    assert_eq!(
        store.explored().map(Result::unwrap).map(|it| (it.position, it.value)).collect::<Vec<_>>(),
        [(positions[1], &[1, 1][..])]
    );
}

#[test]
fn a_spill_that_fails_in_the_background_fails_the_commit() {
    let machine = Simulated::default();
    let writer = scant_writer(&machine);
    machine.fail(machine.clock(), Fault::Error);
    writer.put(&Position::default(), &[1; 2000]).unwrap();
    assert!(matches!(writer.commit(), Err(Error::Storage(_))));
    assert!(matches!(writer.commit(), Err(Error::WriterFailed)));
    assert_eq!(Store::open_on(machine.vfs(), "store").unwrap().info().commits, 0);
}

#[test]
fn an_update_may_read_its_writer_and_never_write_its_values() {
    let (scratch, other, positions) =
        (Scratch::new(Options::new()), Scratch::new(Options::new()), positions(200));
    let (writer, source) = (&scratch.writer, other.commit());
    for position in &positions {
        let change = |_: Option<Value<'_>>| {
            assert_eq!(writer.get(position).unwrap(), None);
            let attempts = [
                writer.put(position, b""),
                writer.delete(position).map(drop),
                writer.update(position, |_| Some([1])),
                writer.retain(|_| false).map(drop),
                writer.merge(&source, &Filter::new(), Skip::None).map(drop),
            ];
            assert!(attempts.iter().all(|attempt| matches!(attempt, Err(Error::WriteInUpdate))));
            // Another writer is free, but not to write to this one.
            let nested = |_: Option<Value<'_>>| writer.put(position, b"").is_err().then_some([2]);
            other.writer.update(position, nested).unwrap();
            None::<[u8; 0]>
        };
        writer.update(&positions[0], change).unwrap();
    }
    assert_eq!([scratch.commit(), other.commit()].map(|store| store.explored_count().unwrap()), [0, 200]);
    let panics = || writer.update(&positions[0], |_| -> Option<[u8; 0]> { panic!("in the closure") });
    assert!(std::panic::catch_unwind(panics).is_err());
    writer.put(&positions[0], b"still works").unwrap();
}

#[test]
fn retain_spares_a_value_that_has_changed_since_it_was_judged() {
    let (scratch, position) = (Scratch::new(Options::new()), Position::default());
    scratch.writer.put(&position, b"old").unwrap();
    assert_eq!(scratch.writer.retain(|_| scratch.writer.put(&position, b"new").is_err()).unwrap(), 0);
    assert_eq!(bytes(scratch.commit().get(&position).unwrap()).unwrap(), b"new");
}

#[test]
fn the_space_of_deleted_values_comes_back_and_no_game_is_rewritten_for_a_value() {
    let machine = Simulated::default();
    let writer = scant_writer(&machine);
    writer.add(&random_games(1, 1)[0]).unwrap();
    writer.commit().unwrap();
    let bytes = || Store::open_on(machine.vfs(), "store").unwrap().info().bytes;
    let other_files = || {
        let disk = machine.disk();
        let mut names = disk.names("store");
        names.retain(|name| !has_values(disk.bytes(format!("store/{name}")).unwrap()));
        names
    };
    let (empty, games) = (bytes(), other_files());
    for (number, position) in positions(200).iter().enumerate() {
        writer.put(position, &[number as u8; 1000]).unwrap();
    }
    writer.commit().unwrap();
    assert!(bytes() > empty + 200_000);
    assert_eq!(writer.retain(|explored| explored.value[0] < 20).unwrap(), 180);
    writer.compact().unwrap();
    assert!((empty + 20_000..empty + 24_000).contains(&bytes()));
    writer.retain(|_| false).unwrap();
    writer.compact().unwrap();
    assert_eq!((bytes(), other_files()), (empty, games));
}

#[test]
fn a_context_that_is_too_long_or_bans_a_point_off_the_board_is_refused() {
    let (scratch, position) = (Scratch::new(Options::new()), Position::new(Size::square(9).unwrap()));
    let store = scratch.commit();
    let off_board = Context::EMPTY.banning(["ja".parse().unwrap()]);
    for (context, kind) in
        [(Context::new(&[0; 256]), ErrorKind::OverLimit), (off_board, ErrorKind::OutOfRange)]
    {
        assert_eq!(scratch.writer.put_in(&position, &context, b"").unwrap_err().kind(), kind);
        assert_eq!(store.get_in(&position, &context).unwrap_err().kind(), kind);
    }
}
