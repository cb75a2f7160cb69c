use std::collections::BTreeSet;

use okonomi::{Batch, Epoch, ErrorKind, Filter, NodeId, Sample};

use super::{line, store_of};
use crate::common::random_games;

/// The rest of an epoch, drawn so many at a time.
fn rest(mut epoch: Epoch, at_a_time: usize) -> Vec<Sample> {
    let (mut samples, mut buffer) = (Vec::new(), vec![Sample::default(); at_a_time]);
    while let filled @ 1.. = epoch.fill(&mut buffer).unwrap() {
        samples.extend(&buffer[..filled]);
    }
    assert_eq!((epoch.remaining(), epoch.place()), (0, epoch.positions()));
    samples
}

fn nodes(samples: &[Sample]) -> Vec<NodeId> {
    samples.iter().map(|sample| sample.node).collect()
}

#[test]
fn an_epoch_has_each_position_that_can_be_drawn_once_and_each_epoch_its_own_order() {
    let (_folder, store) = store_of(&random_games(1, 40));
    let mut sampler = store.sampler(&Filter::new(), 3).unwrap();
    let mut drawn = vec![Sample::default(); 30 * sampler.positions() as usize];
    sampler.fill(&mut drawn).unwrap();
    drawn.sort_by_key(|sample| sample.node);
    drawn.dedup();
    let other_seed = store.sampler(&Filter::new(), 4).unwrap();
    let mut orders = BTreeSet::new();
    for epoch in [sampler.epoch(0), sampler.epoch(1), sampler.epoch(u64::MAX), other_seed.epoch(0)] {
        let mut samples = rest(epoch, 100);
        assert!(orders.insert(nodes(&samples)));
        samples.sort_by_key(|sample| sample.node);
        assert!(samples == drawn);
    }
}

#[test]
fn shards_share_out_the_same_draws_and_any_place_can_be_resumed() {
    let (_folder, store) = store_of(&random_games(2, 20));
    let epoch = store.sampler(&Filter::new(), 1).unwrap().random_symmetry(true).epoch(5);
    let whole = rest(epoch.clone(), 33);
    assert_eq!(whole.iter().map(|sample| sample.symmetry).collect::<BTreeSet<_>>().len(), 8);
    for (index, count) in [(0, 1), (0, 7), (6, 7), (whole.len(), whole.len() + 1), (3, usize::MAX)] {
        let shard = epoch.clone().shard(index as u64, count as u64).unwrap();
        let expected: Vec<_> = whole.iter().skip(index).step_by(count).copied().collect();
        assert_eq!(shard.positions(), expected.len() as u64);
        for place in [0, 1, 40, usize::MAX] {
            assert!(
                rest(shard.clone().starting_at(place as u64), 7) == expected[place.min(expected.len())..]
            );
        }
    }
    let of_a_shard = epoch.clone().shard(1, 2).unwrap().shard(2, 3).unwrap();
    assert!(rest(of_a_shard, 1) == rest(epoch.clone().shard(5, 6).unwrap(), 64));
    for (index, count) in [(0, 0), (2, 2)] {
        assert_eq!(epoch.clone().shard(index, count).unwrap_err().kind(), ErrorKind::OutOfRange);
    }
}

#[test]
fn the_order_of_an_epoch_never_changes() {
    let (_folder, store) = store_of(&[line("9", &"B[] W[] ".repeat(500))]);
    let samples = rest(store.sampler(&Filter::new(), 7).unwrap().random_symmetry(true).epoch(2), 64);
    let first: Vec<_> = samples[..5].iter().map(|sample| (sample.node.0, sample.symmetry.number())).collect();
    assert_eq!(first, [(94, 2), (956, 6), (428, 7), (552, 4), (605, 5)]);
}

#[test]
fn every_shard_has_the_same_number_of_batches() {
    for positions in 1..=26 {
        let (_folder, store) = store_of(&[line("3", &"B[] ".repeat(positions))]);
        let epoch = store.sampler(&Filter::new(), 1).unwrap().epoch(0);
        for (shards, size) in [(2, 1), (2, 2), (2, 4), (3, 1), (3, 4), (5, 2)] {
            let mut batch = Batch::default();
            let shard = |index| epoch.clone().shard(index, shards).unwrap();
            if (positions as u64) < shards {
                assert_eq!(shard(0).fill_batch(&mut batch, size).unwrap_err().kind(), ErrorKind::OutOfRange);
                continue;
            }
            for index in 0..shards {
                let (mut epoch, mut batches) = (shard(index), Vec::new());
                while epoch.fill_batch(&mut batch, size).unwrap() > 0 {
                    batches.push(batch.samples.clone());
                }
                assert_eq!(batches.len(), positions.div_ceil(shards as usize).div_ceil(size));
                assert!(batches.iter().all(|batch| batch.len() <= size));
                let mut drawn = batches.concat();
                drawn.dedup_by(|a, b| size == 1 && a == b);
                assert_eq!(drawn, rest(shard(index), 5));
            }
        }
    }
}
