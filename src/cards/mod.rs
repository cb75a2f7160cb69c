//! The 24 Game: combine four cards with `+ - * /` to make 24.
//!
//! A [`Hand`] is four cards in 16 bits. A [`Puzzle`] solves hands in [`Step`]s, checks answers in exact
//! arithmetic, and tells how hard a hand is. A [`Deck`] holds hands at two bytes each, in a file or inside your
//! program, and deals them, at a [`Level`] if you like. [`Play`] keeps the score of a game, and saves it.
//!
//! ```
//! use okonomi::cards::{Deck, Hand, Order, Puzzle};
//!
//! let puzzle = Puzzle::default();
//! let hand = Hand::new([8, 3, 8, 3])?;
//! assert_eq!(puzzle.solve(hand)[0].to_string(), "8 / (3 - 8 / 3)");
//! assert_eq!(puzzle.check(hand, "8 ÷ (3 - 8 ÷ 3)"), Ok(24));
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("24.deck");
//! Deck::build(puzzle, Order::Sorted, 1..=9)?.write(&path)?;
//! let deck = Deck::open(&path)?;
//! assert_eq!(deck.len(), 404);
//! assert!(deck.contains(hand));
//! for hand in deck.deal(7).take(3) {
//!     println!("{hand}: {}", puzzle.solve(hand)[0]);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answer;
mod deck;
mod difficulty;
mod error;
mod hand;
mod play;
mod puzzle;
mod rules;
mod step;

pub use deck::{Deal, Deck};
pub use difficulty::Level;
pub use error::{Error, Mistake, MistakeKind};
pub use hand::{Hand, Order};
pub use play::{Play, Score};
pub use puzzle::{Puzzle, Solution};
pub use rules::{Rules, Target};
pub use step::{Fraction, Hint, Operator, Step};
