//! The rules of replay, the packing and the keys, all of which are part of the file format.

use crate::common::{Rng, Shape, naive_boards, random_game};

#[test]
fn random_games_replay_as_the_naive_rules_say() {
    let (mut rng, mut kos) = (Rng::new(1), 0);
    for _ in 0..400 {
        let shape = Shape::random(&mut rng);
        let game = random_game(&mut rng, &shape);
        for (node, naive) in game.nodes().zip(naive_boards(&game)) {
            assert_eq!(node.board().packed(), naive.packed(), "{node:?} of {game:?}");
            kos += usize::from(naive.ko.is_some());
        }
    }
    assert!(kos > 100, "only {kos} kos");
}
