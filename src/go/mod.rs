//! The game of Go: points, boards, rules, symmetry, keys and game trees. No I/O.

mod area;
mod board;
mod color;
mod cpu;
mod dense;
mod diagram;
mod error;
mod game;
mod info;
mod key;
mod liberties;
mod mark;
mod pattern;
mod point;
mod point_set;
mod position;
mod property;
mod quiet;
mod region;
mod rules;
mod size;
mod symmetry;
#[cfg(test)]
mod tests;
mod thin;
mod to_play;
mod turn;

pub use area::Area;
pub use board::Board;
pub use color::Color;
pub(crate) use cpu::with_vectors;
pub use error::{EditError, IllegalMove, ParseError, Violation};
pub use game::{Game, GameNode, NodeIndex};
pub(crate) use game::{comment_of, is_blank};
#[cfg(feature = "sgf")]
pub(crate) use info::FOX;
pub use info::{Date, GameInfo, Outcome, Points, Rank, Reason, Winner, plain_name};
pub(crate) use info::{Words, fold, is_game_information, is_team, without_rating};
pub(crate) use key::{KeySums, Weights, mix};
pub use mark::Mark;
pub(crate) use mark::{is_markup, marks_of};
pub use pattern::Pattern;
pub(crate) use pattern::Wanted;
pub use point::{Move, Point};
pub use point_set::PointSet;
pub use position::Position;
pub use property::Property;
#[cfg(feature = "sgf")]
pub(crate) use property::keeps_escaped_colons;
pub(crate) use property::{is_defined, is_structural};
pub(crate) use quiet::Tiles;
#[cfg(feature = "sgf")]
pub(crate) use region::{Region, read_point};
pub(crate) use rules::Effect;
pub use size::Size;
pub(crate) use size::star_lines;
pub use symmetry::Symmetry;
pub(crate) use thin::ThinKey;
pub(crate) use turn::Target;
