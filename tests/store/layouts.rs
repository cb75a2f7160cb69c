//! No answer depends on a store's layout, and the small one is small.

use okonomi::games::Sort;
use okonomi::go::Symmetry;
use okonomi::internals::probes_on_this_thread;
use okonomi::store::Stride;
use okonomi::*;

use super::scratch::Scratch;
use crate::common::{Layout, Rng, crowding_game, random_games};
use crate::simulated::Simulated;

/// Ids, boards, finds, lookups, a search and seeded draws, as text.
fn answers(store: &Store) -> Vec<String> {
    let mut answers = Vec::new();
    for entry in store.games(&Filter::new(), Sort::Id).map(Result::unwrap) {
        for id in (0..u64::from(entry.nodes)).map(|node| NodeId(entry.root.0 + node)) {
            let board = store.board(id).unwrap();
            let turned = board.turned(Symmetry::ALL[id.0 as usize % 4]);
            let lookup = store.lookup(&turned, &Query::new()).unwrap();
            let hits: Vec<_> = lookup.hits().take(3).map(Result::unwrap).collect();
            let found = (store.find(&turned).unwrap(), lookup.summary().unwrap(), hits);
            answers.push(format!("{id} {:?} {found:?}", board.packed()));
        }
        answers.push(format!("{entry:?}"));
    }
    let matches =
        store.search(&"X O".parse().unwrap(), &PatternQuery::new().size(Size::square(5).unwrap())).unwrap();
    answers.extend(matches.hits().map(|hit| format!("{:?}", hit.unwrap())));
    let mut samples = vec![Sample::default(); 50];
    store.sampler(&Filter::new(), 7).unwrap().random_symmetry(true).fill(&mut samples).unwrap();
    answers.push(format!("{samples:?}"));
    answers
}

#[test]
#[ignore = "long"]
fn compact_moves_a_store_between_any_two_layouts_and_changes_no_answer() {
    let machine = Simulated::default();
    let writer = |options: Options| Writer::open("store", options.vfs(machine.vfs())).unwrap();
    let open = || Store::open_on(machine.vfs(), "store").unwrap();
    let first = writer(Options::new());
    random_games(3, 60).iter().for_each(|game| _ = first.add(game).unwrap());
    first.remove(GameId(7)).unwrap();
    first.commit().unwrap();
    drop(first);
    let expected = answers(&open());

    let layouts = Layout::all(&[1, 16, 64]);
    let mut sizes = vec![None; layouts.len()];
    for from in 0..layouts.len() {
        for to in (0..from).flat_map(|other| [from, other]).chain([from]) {
            writer(layouts[to].apply(Options::new())).compact().unwrap();
            let store = open();
            assert_eq!(Layout::of(&store.info()), layouts[to]);
            assert!(answers(&store) == expected, "{:?}", layouts[to]);
            assert!(store.verify().unwrap().is_sound());
            assert_eq!(*sizes[to].get_or_insert(store.info().bytes), store.info().bytes);
        }
    }
    assert!(sizes.last() < sizes.first());
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "probes are not counted")]
fn a_find_takes_few_probes_however_many_boards_share_a_thin_key() {
    for count in [1_u32, 4, 5, 100, 2000] {
        let rng = &mut Rng::new(count.into());
        let scratch = Scratch::new(Options::new().small().pattern_index(false));
        let games: Vec<_> = (0..2 * count).map(|_| crowding_game(rng, 4)).collect();
        games[..count as usize].iter().for_each(|game| _ = scratch.writer.add(game).unwrap());
        let store = scratch.commit();
        let mut most = 0;
        for (number, game) in games.iter().enumerate().step_by(1 + count as usize / 100) {
            let board = game.main_line().last().unwrap().board().turned(rng.pick(&Symmetry::ALL));
            let before = probes_on_this_thread();
            let found = store.find(&board).unwrap().map(|found| found.node);
            most = most.max(probes_on_this_thread() - before);
            assert_eq!(found, (number < count as usize).then_some(NodeId(5 * number as u64 + 4)));
        }
        // Each board that is compared comes from a probe, so this bounds those too.
        assert!((1..=2 * u64::from((5 * count).ilog2()) + 8).contains(&most), "{most} probes among {count}");
    }
}

#[test]
fn a_store_goes_on_past_the_cap_on_the_nodes_of_a_segment() {
    const CAP: u32 = 500;
    let games = random_games(4, 80);
    let fill = |options: Options| {
        let scratch = Scratch::new(options);
        games.iter().for_each(|game| _ = scratch.writer.add(game).unwrap());
        // The first segments are finished by now, and their games must still count as duplicates.
        let text = sgf::to_string(&games[0]);
        let again = scratch.writer.import_with(Import::new().reader("again", text.as_bytes())).unwrap();
        assert_eq!(again.duplicates, 1);
        scratch.writer.compact().unwrap();
        scratch.commit()
    };
    let capped = fill(Options::new().small().max_segment_nodes(CAP));
    let info = capped.info();
    assert!(info.nodes > 3 * u64::from(CAP) && info.segments as u64 >= info.nodes.div_ceil(CAP.into()));
    assert!(capped.verify().unwrap().is_sound());
    assert!(answers(&capped) == answers(&fill(Options::new())));
}

#[test]
fn the_estimate_of_the_small_layout_is_close() {
    let fill = |options: Options| {
        let scratch = Scratch::new(options);
        scratch.writer.import(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/games")).unwrap();
        scratch.commit()
    };
    let small = fill(Options::new().small()).info().bytes;
    for store in [Options::new(), Options::new().stride(Stride::new(16).unwrap())].map(fill) {
        let estimate = store.bytes_if_small().unwrap();
        assert!(
            small < store.info().bytes && estimate.abs_diff(small) < small / 10,
            "{estimate} for {small}"
        );
    }
}

#[test]
fn the_small_layout_writes_a_shared_property_once_and_gives_every_game_back() {
    let game = |number: usize| {
        let mut game = Game::new(Size::square(5).unwrap());
        let event = format!("The {}th tournament of a club with a rather long name", number / 50);
        for (name, value) in [("EV", event), ("GN", number.to_string()), ("C", "Hello".repeat(number % 3))] {
            game.add_property(NodeIndex::ROOT, name, &value).unwrap();
        }
        if number.is_multiple_of(7) {
            game.set_stone(NodeIndex::ROOT, "cc".parse().unwrap(), Some(Color::Black)).unwrap();
            game.add_property(NodeIndex::ROOT, &"X".repeat(60 + number % 3), "long").unwrap();
        }
        game
    };
    let fill = |options: Options| {
        let scratch = Scratch::new(options.pattern_index(false));
        let text: String = (0..600).chain([3, 599]).map(|number| sgf::to_string(&game(number))).collect();
        scratch.writer.import_with(Import::new().reader("club.sgf", text.as_bytes())).unwrap();
        scratch.commit()
    };
    let [small, usual] = [Options::new().small(), Options::new().stride(Stride::MAX)].map(fill);
    assert!(small.info().bytes + 600 * 40 < usual.info().bytes);
    assert!(small.verify().unwrap().is_sound());
    assert_eq!(small.info().games, 600);
    assert!((0..600).map(GameId).all(|id| small.game(id).unwrap() == usual.game(id).unwrap()));
}
