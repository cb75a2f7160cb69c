//! A stored game is the game that was added, whatever its text and the shape of its tree.

use okonomi::store::Stride;
use okonomi::{Game, GameId, NodeIndex, Options, Query, sgf};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::scratch::Scratch;
use crate::common::{Rng, Shape, naive_boards, random_game, random_games};

fn text() -> impl Strategy<Value = String> {
    prop::collection::vec(any::<char>(), 0..200).prop_map(String::from_iter)
}

fn games() -> impl Strategy<Value = Game> {
    let known =
        prop::sample::select(&["C", "PB", "PW", "EV", "AN", "DT", "RE", "KM", "HA", "BR", "LB", "TR"][..]);
    let name = prop_oneof![known.prop_map(str::to_owned), "[A-Z]{3,64}"];
    let properties = prop::collection::vec((any::<Index>(), name, text()), 0..12);
    (any::<u64>(), properties).prop_map(|(seed, properties)| {
        let mut game = random_game(&mut Rng::new(seed), &Shape::default());
        // The root is as likely as all other nodes together, since the game's facts are there.
        let nodes: Vec<_> = game.nodes().flat_map(|node| [NodeIndex::ROOT, node.index()]).collect();
        for (node, name, value) in properties {
            game.add_property(*node.get(&nodes), &name, &value).unwrap();
        }
        game
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_survives_the_store_and_its_merges(games in prop::collection::vec(games(), 1..4)) {
        let scratch = Scratch::new(Options::new());
        for added in 1..=games.len() {
            scratch.writer.add(&games[added - 1]).unwrap();
            let store = scratch.commit();
            for (id, game) in (0..).map(GameId).zip(&games[..added]) {
                let stored = store.game(id).unwrap();
                prop_assert_eq!(&stored, game);
                prop_assert_eq!(store.entry(id).unwrap().info, game.info());
                prop_assert_eq!(sgf::to_string(&stored), sgf::to_string(game));
            }
        }
    }
}

/// Large enough for several threads, for indexes with many buckets and for sorting by radix.
#[test]
#[ignore = "long"]
fn a_large_import_is_the_same_at_any_budget_and_number_of_threads() {
    let games = random_games(5, 2500);
    let text: String = games.iter().map(sgf::to_string).collect();
    let stores = [(1, 512 << 20, 1), (4, 3 << 15, 16)].map(|(threads, memory, stride)| {
        let options = Options::new().threads(threads).memory_budget(memory);
        let scratch = Scratch::new(options.stride(Stride::new(stride).unwrap()));
        let import =
            okonomi::Import::new().reader("all.sgf", text.as_bytes()).skip(okonomi::games::Skip::None);
        scratch.writer.import_with(import).unwrap();
        scratch.commit()
    });
    assert!(stores[0].info().nodes > 65_536 && stores[1].info().segments > 1, "{:?}", stores[1].info());
    for (id, game) in (0..).map(GameId).zip(&games) {
        let boards: Vec<_> = naive_boards(game).iter().map(|board| board.to_board()).collect();
        let answers = stores.each_ref().map(|store| {
            let root = store.entry(id).unwrap().root;
            assert_eq!(store.game(id).unwrap(), *game);
            for ((node, board), found) in (root.0..).zip(&boards).zip(store.find_many(&boards).unwrap()) {
                let found = found.unwrap();
                assert_eq!(store.board(okonomi::NodeId(node)).unwrap(), *board);
                let first = store.board(found.node).unwrap().turned(found.symmetry);
                assert!(
                    found.node.0 <= node && first.symmetry_to(board) == Some(okonomi::go::Symmetry::IDENTITY)
                );
            }
            store.lookup(&boards[boards.len() / 8], &Query::new()).unwrap().summary().unwrap()
        });
        assert_eq!(answers[0], answers[1]);
    }
}
