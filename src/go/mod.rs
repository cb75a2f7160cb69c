//! The game of Go: points, boards, rules, symmetry, keys and game trees. No I/O.

mod board;
mod color;
mod cpu;
mod diagram;
mod error;
mod game;
mod info;
mod key;
mod liberties;
mod pattern;
mod point;
mod point_set;
mod policy;
mod property;
mod quiet;
mod replay;
mod rules;
mod symmetry;
#[cfg(test)]
mod tests;
mod text;

pub use board::Board;
pub use color::Color;
pub(crate) use cpu::with_vectors;
pub use error::EditError;
pub use game::{Game, GameNode, NodeIndex};
pub use info::{Date, GameInfo, Outcome, Points, Rank, Reason, RuleSet, Winner, plain_name};
#[cfg(feature = "sgf")]
pub(crate) use info::{FOX, first_value};
pub(crate) use info::{Words, as_given, fold, is_game_information, is_team, without_rating};
pub(crate) use key::{KeySums, Target, ThinKey, Weights, mix};
pub(crate) use pattern::Wanted;
pub use pattern::{Area, Pattern};
pub use point::{Move, Point, Size};
pub(crate) use point::{read_point, star_lines};
pub use point_set::PointSet;
pub(crate) use policy::Policy;
#[cfg(feature = "sgf")]
pub(crate) use property::keeps_escaped_colons;
pub use property::{Mark, Property};
pub(crate) use property::{comment_of, is_blank, is_defined, is_markup, is_structural, marks_of};
pub(crate) use quiet::Tiles;
pub(crate) use replay::{KO_MARK, mark_ko};
pub(crate) use rules::Effect;
pub use rules::{IllegalMove, Position, Violation};
pub use symmetry::Symmetry;
pub use text::ParseError;
