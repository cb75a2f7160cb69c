//! Any bytes as a deck, and a valid deck spoilt with checksums to match. One that opens must be consistent.

#![no_main]

use std::collections::BTreeSet;

use okonomi::cards::Deck;
use okonomi_fuzz::common::Rng;
use okonomi_fuzz::spoilt::spoilt;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let spoilt = spoilt(include_bytes!("../../examples/24.deck"), &mut Rng::from_bytes(input));
    for deck in [input, &spoilt].into_iter().flat_map(Deck::from_bytes) {
        for (index, hand) in deck.hands().enumerate() {
            assert_eq!((deck.get(index).ok(), deck.index_of(hand)), (Some(hand), Some(index)));
        }
        assert!(deck.get(deck.len()).is_err());
        let dealt: BTreeSet<_> = deck.deal(1).take(deck.len()).collect();
        assert!(dealt.into_iter().eq(deck.hands()));
        let (puzzle, hand) = (deck.puzzle(), deck.deal(2).draw());
        if let Some(solution) = puzzle.solve(hand).first() {
            assert_eq!(puzzle.check(hand, &solution.to_string()), Ok(solution.value()));
        }
    }
});
