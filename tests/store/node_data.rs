//! Bytes on the nodes of games.

use okonomi::games::Skip;
use okonomi::go::EditError;
use okonomi::{Filter, Game, GameId, NodeId, NodeIndex, Options};

use super::scratch::{Scratch, game};
use crate::common::{Rng, random_games};

fn with_data(mut game: Game, mut data: impl FnMut() -> Vec<u8>) -> Game {
    for node in game.nodes().map(|node| node.index()).collect::<Vec<_>>() {
        game.set_data(node, &data()).unwrap();
    }
    game
}

#[test]
fn every_node_has_its_data_across_pages_with_and_without_any() {
    let (scratch, rng) = (Scratch::new(Options::new().memory_budget(1 << 16)), &mut Rng::new(1));
    // Long runs of games without data leave whole pages empty.
    let has_data = |number: usize| matches!(number, 60..99 | 101 | 180 | 230..240);
    let games = random_games(1, 300).into_iter().enumerate().map(|(number, game)| {
        with_data(game, || {
            vec![rng.below(256) as u8; if has_data(number) { rng.pick(&[0, 1, 128]) } else { 0 }]
        })
    });
    let games: Vec<_> = games.collect();
    for game in &games {
        scratch.writer.add(game).unwrap();
    }
    let before = scratch.commit();
    scratch.writer.remove(GameId(299)).unwrap();
    scratch.writer.compact().unwrap();
    for store in [before, scratch.commit()] {
        assert!(store.verify().unwrap().is_sound() && store.info().nodes > 6000);
        for (node, id) in games[..299].iter().flat_map(Game::nodes).zip(0..) {
            assert_eq!(store.data(NodeId(id)).unwrap(), node.data(), "node {id}");
        }
    }
}

#[test]
fn data_takes_at_most_eight_more_bytes_a_move() {
    let games = random_games(2, 100);
    let [without, with] = [0, 128].map(|len| {
        let scratch = Scratch::new(Options::new());
        for game in &games {
            scratch.writer.add(&with_data(game.clone(), || vec![1; len])).unwrap();
        }
        scratch.commit().info()
    });
    assert!((with.bytes - without.bytes) / with.nodes <= 128 + 8);
}

#[test]
fn games_that_differ_only_in_their_data_are_neither_duplicates_nor_copies() {
    let moves: String = ('a'..='s').map(|x| format!(";B[{x}a];W[{x}s]")).collect();
    let [ours, theirs] = [[1, 1], [1, 2]].map(|policies| {
        let scratch = Scratch::new(Options::new());
        for policy in policies {
            scratch.writer.add(&with_data(game(&moves), || vec![policy])).unwrap();
        }
        scratch
    });
    let report = ours.writer.merge(&theirs.commit(), &Filter::new(), Skip::Identical).unwrap();
    assert_eq!((report.games, report.duplicates), (1, 1));
    assert_eq!(ours.writer.dedupe(&Filter::new()).unwrap().groups[0].copies, [GameId(1)]);
    let store = ours.commit();
    assert_eq!((store.info().games, store.left_out_of_sgf(&Filter::new()).unwrap().games_with_data), (2, 3));
}

#[test]
fn the_most_data_for_a_node_is_stored_and_more_is_refused() {
    let (scratch, mut game) = (Scratch::new(Options::new()), game(";B[aa]"));
    let refused = game.set_data(NodeIndex::ROOT, &vec![0; Game::MAX_DATA + 1]);
    assert!(matches!(refused, Err(EditError::TooMuchData { .. })), "{refused:?}");
    game.set_data(NodeIndex::ROOT, &vec![9; Game::MAX_DATA]).unwrap();
    scratch.writer.add(&game).unwrap();
    assert_eq!(scratch.commit().game(GameId(0)).unwrap(), game);
}
