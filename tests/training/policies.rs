use okonomi::games::Skip;
use okonomi::go::EditError;
use okonomi::{Batch, Filter, Game, NodeId, NodeIndex, Options, Size, Store, Writer};

use super::{line, store_of};
use crate::common::{Rng, Shape, random_game, random_size, turn};

/// Numbers that 16 bits hold exactly, of which the one at `peak` is the greatest. Some policies are mostly 0.
fn random_policy(rng: &mut Rng, size: Size, peak: usize) -> Vec<f32> {
    let rarity = rng.pick(&[1, 2, 20]);
    let scale = rng.pick(&[1.0, 1.0 / 2048.0, 65536.0]);
    let number = |index| match index == peak {
        true => 2048.0,
        false if rng.one_in(rarity) => rng.below(4096) as f32 - 2048.0,
        false => 0.0,
    };
    (0..=size.area()).map(number).map(|number| number * scale).collect()
}

#[test]
fn policies_turn_with_their_boards_and_agree_with_their_moves() {
    let rng = &mut Rng::new(35);
    let sizes = ["19", "25", "9x5", "2x7", "1"].map(|size| size.parse().unwrap());
    for size in sizes.into_iter().chain([random_size(rng), random_size(rng)]) {
        let mut games: Vec<_> =
            (0..8).map(|_| random_game(rng, &Shape { sizes: vec![size], length: 40 })).collect();
        let mut given = Vec::new();
        for game in &mut games {
            for (node, played) in game.nodes().map(|node| (node.index(), node.played())).collect::<Vec<_>>() {
                let peak = played.and_then(|played| size.index_of(played.point?)).unwrap_or(size.area());
                let policy = (!rng.one_in(5)).then(|| random_policy(rng, size, peak));
                policy.iter().for_each(|policy| game.set_policy(node, policy).unwrap());
                let data = vec![7; rng.below(3)];
                game.set_data(node, &data).unwrap();
                given.push((policy, data));
            }
        }
        let (folder, first) = store_of(&games);
        let [merged, saved] = ["merged", "saved"].map(|name| folder.path().join(name));
        let writer = Writer::open(&merged, Options::new().small()).unwrap();
        writer.merge(&first, &Filter::new(), Skip::None).unwrap();
        writer.compact().unwrap();
        okonomi::salvage(&merged, &saved, Options::new()).unwrap();

        let store = Store::open(saved).unwrap();
        assert!(store.verify().unwrap().is_sound());
        assert_eq!(store.game(okonomi::GameId(7)).unwrap(), games[7]);
        let mut batch = Batch::default();
        let sampler = store.sampler(&Filter::new(), 1).unwrap().random_symmetry(true);
        sampler.policy(true).fill_batch(&mut batch, 400).unwrap();
        for (sample, found) in batch.samples.iter().zip(batch.policy.chunks(size.area() + 1)) {
            let next = NodeId(sample.node.0 + 1);
            let (policy, data) = &given[next.0 as usize];
            assert_eq!((&store.policy(next).unwrap(), store.data(next).unwrap()), (policy, &data[..]));
            let Some(policy) = policy else {
                assert!(found.iter().all(|number| number.is_nan()));
                continue;
            };
            assert!(
                found
                    .iter()
                    .enumerate()
                    .all(|(at, &it)| at == sample.next_index() || it < found[sample.next_index()])
            );
            assert_eq!(found[size.area()], policy[size.area()]);
            for (point, &number) in size.points().zip(policy) {
                assert_eq!(found[size.index_of(turn(point, sample.symmetry, size)).unwrap()], number);
            }
        }
    }
}

#[test]
fn a_number_is_rounded_by_less_than_a_two_thousandth() {
    let rng = &mut Rng::new(2);
    let mut game = Game::new(Size::STANDARD);
    for greatest in [1e-30, 1.0, 3e5, 9e37] {
        let policy: Vec<f32> =
            (0..362).map(|_| greatest * (-(rng.below(20_000) as f32) / 1000.0).exp()).collect();
        game.set_policy(NodeIndex::ROOT, &policy).unwrap();
        let stored = game.root().policy().unwrap();
        assert!(
            policy.iter().zip(stored).all(|(given, stored)| (given - stored).abs() <= given / 2000.0 + 1e-40)
        );
    }
    for wrong in [vec![0.0; 361], vec![f32::NAN; 362], vec![f32::NEG_INFINITY; 362]] {
        assert_eq!(game.set_policy(NodeIndex::ROOT, &wrong), Err(EditError::Policy(Size::STANDARD)));
    }
}

#[test]
fn a_policy_takes_two_bytes_a_point_or_four_for_each_that_is_not_zero() {
    let [none, few, all] = [None, Some(10), Some(362)].map(|numbers| {
        let mut game = line("19", &"B[] ".repeat(1000));
        for (node, numbers) in game
            .nodes()
            .map(|node| node.index())
            .collect::<Vec<_>>()
            .into_iter()
            .zip(numbers.into_iter().cycle())
        {
            game.set_policy(node, &Vec::from_iter((0..362).map(|at| f32::from(at < numbers)))).unwrap();
        }
        store_of(&[game]).1.info().bytes / 1001
    });
    assert!(few - none <= 4 * 10 + 9 && all - none <= 2 * 362 + 10, "{none} {few} {all}");
}
