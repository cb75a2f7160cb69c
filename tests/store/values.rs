//! Explored positions, with several threads on one writer.

use std::collections::{BTreeSet, HashMap};
use std::thread;

use okonomi::{Color, Move, Options, Position, Size, Store, Value, Writer};

use super::scratch::{Scratch, game};
use crate::common::{Rng, naive_boards, random_games};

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

/// Puts, updates and reads positions that no other thread touches, and now and then commits.
fn explore(writer: &Writer, own: &[Position], known: &mut HashMap<Position, Vec<u8>>, rng: &mut Rng) {
    for _ in 0..400 {
        let (position, len) = (rng.pick(own), rng.pick(&[0, 16, 16, 16, 200]));
        let (asked, new) = (turned(&position, rng), rng.bytes(len));
        match rng.below(200) {
            0 => writer.commit().unwrap(),
            1..80 => assert_eq!(bytes(writer.get(&asked).unwrap()).as_ref(), known.get(&position)),
            80..160 => {
                writer.put(&asked, &new).unwrap();
                known.insert(position, new);
            }
            _ => {
                let old = known.insert(position, new.clone());
                let change = |seen: Option<Value<'_>>| {
                    assert_eq!(bytes(seen), old);
                    Some(new)
                };
                writer.update(&asked, change).unwrap();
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
                for (own, known) in positions.chunks(positions.len() / THREADS).zip(&mut known) {
                    let (writer, mut rng) = (&writer, rng.fork());
                    scope.spawn(move || explore(writer, own, known, &mut rng));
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
            let all: HashMap<_, _> = known.iter().flatten().collect();
            for position in &positions {
                assert_eq!(
                    bytes(store.get(&turned(position, rng)).unwrap()).as_ref(),
                    all.get(position).copied()
                );
            }
            assert_eq!((store.value_count().unwrap(), store.values().count()), (all.len() as u64, all.len()));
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
    let put_as = okonomi::Symmetry::new(5).unwrap();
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
