//! Any bytes as a deck, and a valid deck spoilt with checksums to match. One that opens must be consistent.
//! A saved game is spoilt likewise, and one that is restored must go on.

#![no_main]

use std::collections::BTreeSet;

use okonomi::cards::{Deck, Play};
use okonomi_fuzz::common::Rng;
use okonomi_fuzz::spoilt::spoilt;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let spoilt = spoilt(include_bytes!("../../examples/24.deck"), &mut Rng::from_bytes(input));
    for deck in [input, &spoilt].into_iter().flat_map(Deck::from_bytes) {
        for (index, hand) in deck.hands().enumerate() {
            assert_eq!((deck.get(index).ok(), deck.index_of(hand)), (Some(hand), Some(index)));
        }
        assert!(deck.get(deck.len()).is_err());
        // A left-to-right hand may be dealt in another order than it is stored in.
        let dealt: BTreeSet<_> = deck.deal(1).take(deck.len()).map(|hand| deck.index_of(hand)).collect();
        assert!(dealt.into_iter().eq((0..deck.len()).map(Some)));
        let (puzzle, hand) = (deck.puzzle(), deck.deal(2).draw());
        if let Some(solution) = puzzle.solve(hand).first() {
            assert_eq!(puzzle.check(hand, &solution.to_string()), Ok(solution.value()));
        }
    }
    if let Ok(mut play) = Play::restore(&spoilt_game(input)) {
        assert_eq!(play.save(), spoilt_game(input));
        play.take_hint();
        let solution = play.puzzle().solve(play.hand()).swap_remove(0);
        assert!(play.answer(&solution.to_string()).is_ok());
    }
});

/// Each pair of bytes is a place among the first 256 bytes of a saved game, and what is put there.
fn spoilt_game(input: &[u8]) -> Vec<u8> {
    let (body, _checksum) = include_bytes!("../../tests/golden/saved-game").split_last_chunk::<4>().unwrap();
    let mut saved = body.to_vec();
    for &[place, byte] in input.as_chunks().0 {
        saved[usize::from(place)] = byte;
    }
    saved.extend(crc32fast::hash(&saved).to_le_bytes());
    saved
}
