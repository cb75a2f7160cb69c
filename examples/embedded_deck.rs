//! An app that carries its deck inside it, and deals three hands with their solutions.
//!
//! `cargo run --example embedded_deck -- 7` deals with the seed 7. The deck was made by
//! `okonomi cards build examples/24.deck`.

use std::error::Error;

use okonomi::cards::Deck;

static DECK: &[u8] = include_bytes!("24.deck");

fn main() -> Result<(), Box<dyn Error>> {
    let seed: u64 = std::env::args().nth(1).map_or(Ok(0), |seed| seed.parse())?;
    let deck = Deck::from_bytes(DECK)?;
    println!("{} hands in {} bytes", deck.len(), DECK.len());
    for hand in deck.deal(seed).take(3) {
        for solution in deck.puzzle().solve(hand).iter().take(1) {
            println!("{hand}:  {solution} = {}", solution.value());
        }
    }
    Ok(())
}
