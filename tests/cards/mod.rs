//! The 24 Game, through its public API.

mod deck;
mod levels;
mod play;
mod solver;
