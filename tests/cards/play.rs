//! Hints as steps, and saving a game.

use okonomi::cards::{Deck, Error, Hand, Level, Order, Play, Puzzle, Rules};

use crate::common::Rng;

/// Saved by `cards play --seed 7 --level hard` after giving up a hand, a wrong answer and a hint. It never changes.
const SAVED: &[u8] = include_bytes!("../golden/saved-game");

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - 4);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn refusal(bytes: &[u8]) -> &'static str {
    let Err(Error::SavedGame(cause)) = Play::restore(bytes) else { panic!("{bytes:?} was not refused") };
    cause
}

#[test]
fn a_hint_has_the_last_step_and_then_the_first_too() {
    let deck = Deck::from_hands(Puzzle::default(), Order::Sorted, Hand::new([3, 3, 8, 8])).unwrap();
    let mut play = Play::new(&deck, 0).unwrap();
    let [first, _, last] = deck.puzzle().solve(play.hand())[0].steps();
    assert_eq!(Vec::from_iter(play.take_hint().steps()), [last]);
    assert_eq!(Vec::from_iter(play.take_hint().steps()), [first, last]);
    assert_eq!(play.take_hint().to_string(), "start with 8 / 3, and end with 8 / (1/3)");
    assert_eq!(play.answer("8/(3-8/3)"), Ok(1));
}

#[test]
fn a_game_that_is_restored_at_every_turn_goes_as_one_that_is_not() {
    for (target, rules) in [(-3, Rules::Standard), (24, Rules::Whole), (10, Rules::LeftToRight)] {
        let puzzle = Puzzle::new(target, rules);
        let hands = ["1 2 3 4", "9 1 2 3", "0 0 0 0", "7 2 5 1"].map(|cards| cards.parse().unwrap());
        let mut steady = Play::new(&Deck::from_hands(puzzle, Order::Sorted, hands).unwrap(), 5).unwrap();
        let mut restored = steady.clone();
        let mut rng = Rng::new(1);
        for _ in 0..40 {
            restored = Play::restore(&restored.save()).unwrap();
            assert_eq!((restored.hand(), restored.score()), (steady.hand(), steady.score()));
            let right = puzzle.solve(steady.hand())[0].to_string();
            match rng.below(4) {
                0 => assert_eq!(restored.take_hint(), steady.take_hint()),
                1 => assert_eq!(restored.give_up(), steady.give_up()),
                2 => assert_eq!(restored.answer("1"), steady.answer("1")),
                _ => assert_eq!(restored.answer(&right), steady.answer(&right)),
            }
        }
        assert!(steady.score().played > 8, "the deck was not spent twice");
    }
}

#[test]
fn a_saved_game_has_the_same_bytes_in_every_release() {
    let deck = Deck::build(Puzzle::default(), Order::Sorted, 1..=9).unwrap().at_level(Level::Hard).unwrap();
    let mut play = Play::new(&deck, 7).unwrap();
    play.give_up();
    play.answer("3*8").unwrap_err();
    play.take_hint();
    assert_eq!(play.save(), SAVED);
    assert_eq!(Play::restore(SAVED).unwrap().answer("(3 * 3 - 3) * 4"), Ok(2));
}

#[test]
fn the_largest_saved_game_has_the_stated_size() {
    let deck = Deck::from_hands(Puzzle::default(), Order::Kept, (0..=u16::MAX).map(Hand::from_code)).unwrap();
    let saved = Play::new(&deck, 0).unwrap().save();
    assert_eq!(saved.len(), Play::MAX_SAVED_BYTES);
    assert_eq!(Play::restore(&saved).unwrap().save(), saved);
}

#[test]
fn damage_to_a_saved_game_is_refused() {
    assert_eq!(refusal(include_bytes!("../../examples/24.deck")), "it is not a saved game");
    for at in 0..SAVED.len() {
        refusal(&SAVED[..at]);
        let mut flipped = SAVED.to_vec();
        flipped[at] ^= 4;
        refusal(&flipped);
    }
}

#[test]
fn a_saved_game_that_could_not_go_on_is_refused() {
    let changed = |at: usize, bytes: &[u8]| {
        let mut saved = SAVED.to_vec();
        saved[at..at + bytes.len()].copy_from_slice(bytes);
        with_checksum(saved)
    };
    assert!(refusal(&changed(9, &[2])).contains("upgrade"));
    let no_solvable_hand = vec![0x11; SAVED.len() - 76];
    let impossible: [(usize, &[u8]); 7] = [
        (10, &[3]),
        (11, &[3]),
        (12, &[25]),
        (52, &[0xff; 8]),
        (68, &[135]),
        (70, &[0x11, 0x11]),
        (72, &no_solvable_hand),
    ];
    for (at, bytes) in impossible {
        assert_eq!(refusal(&changed(at, bytes)), "it describes no game that can be played", "at {at}");
    }
}
