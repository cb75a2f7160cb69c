//! A folder that is edited, copied, renamed and cut off at random, and imported again and again with `replace`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use okonomi::comments::CommentPlace;
use okonomi::games::{Skip, Sort};
use okonomi::{Board, Filter, Game, GameId, Import, NodeId, NodeIndex, Options, Query, Store, sgf};

use super::scratch::Scratch;
use crate::common::{Rng, Shape, random_game};

const NAMES: [&str; 5] = ["a.sgf", "a - Copy.sgf", "b.sgf", "c.sgf", "d.sgf"];

#[derive(Clone)]
struct File {
    games: Vec<Game>,
    harm: Harm,
}

#[derive(Clone, Copy, PartialEq)]
enum Harm {
    None,
    /// The file stops this many thousandths into the game with this index, modulo their number.
    Cut(usize, usize),
    /// The game with this index, likewise, cannot be read.
    Typo(usize),
}

impl File {
    fn bytes(&self) -> Vec<u8> {
        let mut games: Vec<_> = self.games.iter().map(|game| sgf::to_string(game).into_bytes()).collect();
        match self.harm {
            Harm::None => {}
            Harm::Cut(index, share) => {
                games.truncate(index % self.games.len() + 1);
                let last = games.last_mut().unwrap();
                last.truncate(1 + (last.len() - 2) * share / 1000);
            }
            Harm::Typo(index) => games[index % self.games.len()] = b"(;SZ[99];B[cc])".to_vec(),
        }
        games.concat()
    }
}

fn change(files: &mut BTreeMap<&str, File>, rng: &mut Rng) {
    let new_game = |rng: &mut Rng| random_game(rng, &Shape::default());
    let (name, other) = (rng.pick(&NAMES), rng.pick(&NAMES));
    let file = files.entry(name).or_insert_with(|| File { games: vec![new_game(rng)], harm: Harm::None });
    let at = rng.below(file.games.len());
    match rng.below(12) {
        0 | 1 => file.games[at].add_property(NodeIndex::ROOT, "GC", &rng.next_u64().to_string()).unwrap(),
        2 => file.games[at] = new_game(rng),
        3 | 4 => file.games.insert(at, new_game(rng)),
        5 if file.games.len() > 1 => drop(file.games.remove(at)),
        6 => file.harm = Harm::Cut(rng.below(100), rng.below(1000)),
        7 => file.harm = Harm::Typo(rng.below(100)),
        8 => {
            let copy = file.clone();
            files.insert(other, copy);
        }
        9 => {
            let renamed = files.remove(name).unwrap();
            files.insert(other, renamed);
        }
        _ => files.values_mut().for_each(|file| file.harm = Harm::None),
    }
}

fn ids_under(store: &Store, name: &str) -> BTreeSet<GameId> {
    store.games(&Filter::new().records(true).file(name), Sort::Id).map(|entry| entry.unwrap().id).collect()
}

/// Gives how many comments are on nodes, and how many on positions.
fn check_comments(store: &Store, comments: &[Board]) -> [usize; 2] {
    let mut places = [0; 2];
    for (number, board) in comments.iter().enumerate() {
        let query = Query::new().symmetry(false).filter(Filter::new().source("me"));
        let matches = store.lookup(board, &query).unwrap();
        let text = format!("Comment {number}");
        let found: Vec<_> =
            matches.comments().map(Result::unwrap).filter(|it| it.body.text() == Some(&text)).collect();
        assert_eq!(found.len(), 1, "{text}");
        places[usize::from(found[0].node.is_none())] += 1;
    }
    places
}

#[test]
#[ignore = "long"]
fn no_comment_is_ever_lost_and_the_store_follows_every_whole_file() {
    let (mut on_nodes, mut on_positions, mut replaced, mut harmed) = (0, 0, 0, 0);
    for seed in 0..30 {
        let rng = &mut Rng::new(seed);
        let skip = rng.pick(&[Skip::None, Skip::Identical]);
        let scratch = Scratch::new(Options::new().threads(1).memory_budget(rng.pick(&[1 << 14, 1 << 26])));
        let mut files = BTreeMap::new();
        let mut comments = Vec::new();
        let folder = tempfile::tempdir().unwrap();
        for _ in 0..20 {
            (0..rng.between(1, 4)).for_each(|_| change(&mut files, rng));
            NAMES.iter().for_each(|name| drop(fs::remove_file(folder.path().join(name))));
            files.iter().for_each(|(name, file)| fs::write(folder.path().join(name), file.bytes()).unwrap());
            replaced += scratch
                .writer
                .import_with(Import::new().path(&folder).skip(skip).replace(true))
                .unwrap()
                .replaced;
            if rng.one_in(5) {
                scratch.writer.compact().unwrap();
            }
            let store = scratch.commit();
            check_comments(&store, &comments);
            let stored: Vec<_> =
                store.games(&Filter::new().records(true), Sort::Id).map(Result::unwrap).collect();
            let game = |id: GameId| store.game(id).unwrap();
            for (name, file) in &files {
                if file.harm != Harm::None {
                    harmed += 1;
                    continue;
                }
                assert!(
                    ids_under(&store, name).iter().all(|&id| file.games.contains(&game(id))),
                    "seed {seed}"
                );
                let is_stored = |wanted: &Game| stored.iter().any(|entry| game(entry.id) == *wanted);
                assert!(file.games.iter().all(is_stored), "seed {seed}");
            }
            for _ in 0..stored.len().min(3) {
                let entry = rng.pick(&stored);
                let node = NodeId(entry.root.0 + rng.below(entry.nodes as usize) as u64);
                scratch
                    .writer
                    .add_comment(CommentPlace::Node(node), format!("Comment {}", comments.len()), "me")
                    .unwrap();
                comments.push(store.board(node).unwrap());
            }
        }
        let store = scratch.commit();
        assert!(store.verify().unwrap().is_sound());
        let places = check_comments(&store, &comments);
        on_nodes += places[0];
        on_positions += places[1];
    }
    println!("{replaced} games replaced, {harmed} harmed files, {on_nodes} + {on_positions} comments kept");
    assert!(replaced > 200 && harmed > 100 && on_nodes > 200 && on_positions > 200);
}
