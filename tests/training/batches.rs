use okonomi::go::{GameNode, Rank, RuleSet, Symmetry};
use okonomi::store::Stride;
use okonomi::{
    Batch, ErrorKind, Filter, Game, Move, NodeId, NodeIndex, Options, Position, Sample, Sampler, Size, Writer,
};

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
    let played = symmetry.turn_move(line[at + 1].played().unwrap(), game.size());
    let is_legal = |point| played.point == Some(point) || board.allows(Move::new(played.color, point));
    (
        history.take(HISTORY).flat_map(|board| board.to_board().to_dense()).collect(),
        game.size().points().map(liberties).collect(),
        game.size().points().map(is_legal).chain([true]).collect(),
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
        let mut epoch = sampler
            .history(HISTORY)
            .liberties(true)
            .legal_moves(true)
            .data(true)
            .data_names_no_points(true)
            .epoch(0);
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
    assert_eq!(refusal(sampler.clone().data(true).random_symmetry(true), 1), ErrorKind::Conflict);
    assert_eq!(refusal(sampler, usize::MAX), ErrorKind::OverLimit);
    assert_eq!(refusal(store.sampler(&Filter::new(), 1).unwrap(), 1), ErrorKind::MixedSizes);
}

#[test]
fn a_recorded_move_is_legal_in_its_own_mask() {
    // A suicide, and then a move on a stone.
    let (_folder, store) = store_of(&[line("3", "B[ba] W[cc] B[ab] W[aa] B[cc]")]);
    let mut batch = Batch::default();
    store.sampler(&Filter::new(), 1).unwrap().legal_moves(true).fill_batch_at(&mut batch, &[3, 4]).unwrap();
    assert_eq!(batch.samples.iter().map(Sample::next_index).collect::<Vec<_>>(), [0, 8]);
    assert_eq!(
        [batch.legal[0], batch.legal[8], batch.legal[10 + 8], batch.legal[10 + 1]],
        [true, false, true, false]
    );
}

#[test]
fn a_start_keeps_its_ko_in_every_layout_and_through_an_export() {
    let start = Position {
        board: ". X O .\nX K X O\n. X O .".parse::<okonomi::Board>().unwrap().swapped(),
        to_play: okonomi::Color::Black,
    };
    let mut game = Game::starting_at(&start);
    game.add_move(NodeIndex::ROOT, "B[]".parse().unwrap()).unwrap();
    for options in [Options::new(), Options::new().small()] {
        let folder = tempfile::tempdir().unwrap();
        let writer = Writer::open(&folder, options).unwrap();
        writer.add(&line("4x3", "")).unwrap();
        writer.add(&okonomi::sgf::parse(okonomi::sgf::to_string(&game)).unwrap()[0]).unwrap();
        writer.commit().unwrap();
        let store = okonomi::Store::open(&folder).unwrap();
        let mut batch = Batch::default();
        store.sampler(&Filter::new(), 1).unwrap().legal_moves(true).fill_batch(&mut batch, 1).unwrap();
        assert_eq!((batch.samples[0].position, batch.legal[5]), (start, false));
        assert_eq!((store.board(NodeId(2)).unwrap().ko(), store.verify().unwrap().is_sound()), (None, true));
        let edit = okonomi::edits::Edit::new().unset("OKONOMIKO");
        assert_eq!(writer.edit(&[okonomi::GameId(1)], &edit).unwrap_err().kind(), ErrorKind::WrongProperty);
    }
}

#[test]
fn a_batch_can_have_the_ranks_the_rules_the_handicap_and_the_ending() {
    let roots = [
        "BR[3k]WR[2p]RU[Chinese (Ing)]HA[4]RE[W+T]",
        "RU[koSIMPLEscoreTERRITORYtaxSEKIsui0]RE[0]",
        "RU[house rules]BR[1d]",
    ];
    let (_folder, store) =
        store_of(&roots.map(|root| okonomi::sgf::parse(format!("(;{root};W[aa])")).unwrap().remove(0)));
    let mut batch = Batch::default();
    store.sampler(&Filter::new(), 1).unwrap().facts(true).fill_batch_at(&mut batch, &[0, 1, 2]).unwrap();
    assert_eq!(
        (batch.facts[0].ranks, batch.facts[0].rules),
        ([Some(Rank::Kyu(3)), Some(Rank::Pro(2))], Some(RuleSet::Ing))
    );
    let arrays = batch.into_arrays();
    let bytes = |name| &arrays.iter().find(|array| array.name == name).unwrap().bytes[..];
    assert_eq!([bytes("rules"), bytes("handicap"), bytes("ended")], [[6, 1, 0], [4, 0, 0], [3, 1, 0]]);
    let ranks = bytes("ranks").as_chunks().0.iter().map(|&rank| f32::from_le_bytes(rank));
    assert_eq!(format!("{:?}", Vec::from_iter(ranks)), "[-2.0, 11.0, NaN, NaN, 1.0, NaN]");
}
