use okonomi::go::{GameNode, Symmetry};
use okonomi::store::Stride;
use okonomi::{Batch, ErrorKind, Filter, Game, Move, Options, Sample, Sampler, Size, Writer};

use super::{line, store_of};
use crate::common::{NaiveBoard, Rng, Shape, naive_boards, random_game};

const HISTORY: usize = 5;

/// What a batch should have for the node at this place in a main line: boards, liberties, legal moves and data.
fn expected(game: &Game, at: usize, symmetry: Symmetry) -> (Vec<u8>, Vec<u8>, Vec<bool>, Vec<u8>) {
    let (line, boards): (Vec<_>, _) = (game.main_line().collect(), naive_boards(game));
    let is_new = |node: GameNode<'_>| node.played().is_some() || node.setup().next().is_some();
    let earlier =
        (1..=at).rev().filter(|&node| is_new(line[node])).map(|node| boards[node - 1].turned(symmetry));
    let board = boards[at].turned(symmetry);
    let history =
        [board.clone()].into_iter().chain(earlier).chain(std::iter::repeat(NaiveBoard::new(game.size())));
    let liberties = |point| board.stone(point).map_or(0, |_| board.group(point).1.len() as u8);
    let color = line[at + 1].played().unwrap().color;
    (
        history.take(HISTORY).flat_map(|board| board.to_board().to_dense()).collect(),
        game.size().points().map(liberties).collect(),
        game.size().points().map(|point| board.allows(Move::new(color, point))).chain([true]).collect(),
        line[at + 1].data().to_vec(),
    )
}

#[test]
fn history_liberties_and_legal_moves_turn_with_their_sample() {
    for (size, stride) in [(Size::new(5, 5).unwrap(), Stride::ONE), (Size::new(6, 3).unwrap(), Stride::MAX)] {
        let (folder, rng) = (tempfile::tempdir().unwrap(), &mut Rng::new(1));
        let writer = Writer::open(&folder, Options::new().stride(stride)).unwrap();
        let mut games: Vec<_> =
            (0..25).map(|_| random_game(rng, &Shape { sizes: vec![size], length: 60 })).collect();
        for game in &mut games {
            for node in game.nodes().map(GameNode::index).collect::<Vec<_>>() {
                game.set_data(node, &vec![rng.below(256) as u8; rng.below(3)]).unwrap();
            }
            writer.add(game).unwrap();
        }
        let store = writer.snapshot().unwrap();
        let sampler = store.sampler(&Filter::new(), 1).unwrap().random_symmetry(true);
        let mut epoch = sampler.history(HISTORY).liberties(true).legal_moves(true).data(true).epoch(0);
        let (mut batch, area) = (Batch::default(), size.area());
        while epoch.fill_batch(&mut batch, 100).unwrap() > 0 {
            assert_eq!(batch.data_by_sample().count(), batch.samples.len());
            for (number, (sample, data)) in batch.samples.iter().zip(batch.data_by_sample()).enumerate() {
                let found = (
                    batch.boards.chunks(HISTORY * area).nth(number).unwrap().to_vec(),
                    batch.liberties.chunks(area).nth(number).unwrap().to_vec(),
                    batch.legal.chunks(area + 1).nth(number).unwrap().to_vec(),
                    data.to_vec(),
                );
                let at = sample.node.0 - store.entry(sample.game).unwrap().root.0;
                assert_eq!(found, expected(&games[sample.game.0 as usize], at as usize, sample.symmetry));
                assert_eq!(sample.move_number, store.node(sample.node).unwrap().move_number);
            }
        }
        assert!(epoch.place() > 300);
    }
}

#[test]
fn a_batch_has_the_draws_of_its_sampler_and_only_what_was_asked_for() {
    let (_folder, store) = store_of(&[line("3", "B[aa] W[bb] B[cc]"), line("4", "B[aa]")]);
    let mut sampler = store.sampler(&Filter::new().size("3".parse().unwrap()), 1).unwrap();
    let (mut samples, mut batch) = ([Sample::default(); 50], Batch::default());
    sampler.clone().fill(&mut samples).unwrap();
    sampler.clone().liberties(true).legal_moves(true).data(true).fill_batch(&mut batch, 40).unwrap();
    for part in samples.chunks(25) {
        sampler.fill_batch(&mut batch, 25).unwrap();
        assert_eq!(batch.samples, part);
        assert_eq!(
            [batch.boards.len(), batch.liberties.len(), batch.legal.len(), batch.data_lens.len()],
            [225, 0, 0, 0]
        );
    }

    let mut refusal = |mut sampler: Sampler, count| sampler.fill_batch(&mut batch, count).unwrap_err().kind();
    assert_eq!(refusal(sampler.clone().history(usize::MAX), 1), ErrorKind::OverLimit);
    assert_eq!(refusal(sampler, usize::MAX), ErrorKind::OverLimit);
    assert_eq!(refusal(store.sampler(&Filter::new(), 1).unwrap(), 1), ErrorKind::MixedSizes);
}
