//! What a program that builds games and shares a writer relies on.

use std::panic::{AssertUnwindSafe, catch_unwind};

use okonomi::games::Origin;
use okonomi::go::Points;
use okonomi::{Error, GameId, Import, NodeIndex, Options, Position, sgf};

use super::scratch::{Scratch, game};
use crate::common::{Rng, Shape, random_game};

#[test]
fn node_ids_are_right_for_a_game_built_out_of_stored_order() {
    let scratch = Scratch::new(Options::new());
    let rng = &mut Rng::new(5);
    let mut out_of_order = 0;
    for _ in 0..50 {
        let mut built = random_game(rng, &Shape::default());
        let indexes: Vec<_> = built.nodes().map(|node| node.index()).collect();
        built.add_node(rng.pick(&indexes)).unwrap();
        let ids = scratch.writer.add_with_ids(&built, Origin::new()).unwrap();
        let store = scratch.commit();
        let entry = store.entry(ids.game).unwrap();
        assert_eq!((entry.root, &entry.ids_of(&built)), (ids.root, &ids));
        for node in built.nodes() {
            let id = ids.node(node.index()).unwrap();
            assert_eq!(store.board(id).unwrap(), node.board());
            assert_eq!(store.played(id).unwrap(), node.played());
            assert_eq!(
                store.node(id).unwrap().parent,
                node.parent().and_then(|parent| ids.node(parent.index()))
            );
            out_of_order += usize::from(id != entry.node_id(node.index()));
        }
        assert_eq!(ids.node(built.add_node(NodeIndex::ROOT).unwrap()), None);
    }
    assert!(out_of_order > 50);
}

#[test]
fn a_komi_that_is_set_in_points_stays_so_in_a_store_and_in_sgf() {
    for root in [";KM[6.5]", ";AP[foxwq]"] {
        for komi in (-4000..=4000).map(|quarters| Points::from_hundredths(25 * quarters)) {
            let mut built = game(root);
            built.set_komi(komi);
            let text = sgf::to_string(&built);
            let read = sgf::Reader::new(text.as_bytes()).next().unwrap().unwrap();
            assert_eq!((read.game.info().komi, read.warnings), (Some(komi), vec![]), "{text}");
        }
    }
    let scratch = Scratch::new(Options::new());
    let mut built = game(";KM[3.75]");
    assert_eq!(built.info().komi, Some(Points::from_hundredths(750)));
    built.set_komi(Points::from_hundredths(375));
    assert_eq!(built.root().values("KM"), ["+3.75"]);
    scratch.writer.add(&built).unwrap();
    assert_eq!(scratch.commit().entry(GameId(0)).unwrap().info.komi, Some(Points::from_hundredths(375)));
}

#[test]
fn a_writer_that_a_panic_has_poisoned_refuses_values_too() {
    let Scratch { writer, .. } = &Scratch::new(Options::new());
    let import = Import::new().reader("f", &b"(;)"[..]).observer(|_| panic!("the observer fails"));
    assert!(catch_unwind(AssertUnwindSafe(|| writer.import_with(import))).is_err());
    let position = Position::default();
    assert!(matches!(writer.put(&position, b"lost"), Err(Error::WriterFailed)));
    assert!(matches!(writer.update(&position, |_| Some(b"lost")), Err(Error::WriterFailed)));
    assert!(matches!(writer.get(&position), Err(Error::WriterFailed)));
    assert!(matches!(writer.commit(), Err(Error::WriterFailed)));
}
