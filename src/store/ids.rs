//! The numbers of games and nodes.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u64);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl FromStr for $name {
            type Err = ParseIntError;

            fn from_str(text: &str) -> Result<Self, ParseIntError> {
                text.parse().map(Self)
            }
        }
    };
}

id! {
    /// A game's number in a store: from 0, in order of arrival. It never changes and is never used again.
    GameId
}

id! {
    /// A node's number in a store: from 0, in order of arrival. It never changes and is never used again.
    ///
    /// A game's nodes have neighbouring numbers, in the order of [`Game::nodes`](crate::Game::nodes).
    NodeId
}
