//! Opening trees, reviews, reports and similar games, made of the store's queries, and figures to show them.

mod annotate;
mod figure;
mod problems;
mod report;
mod review;
mod similar;
mod survey;
mod svg;
mod tree;
mod wording;

pub use figure::Figure;
pub use report::{Departure, Mistake, Report, ReportQuery, StageLoss};
pub use review::{CornerReview, Review, ReviewQuery, ReviewedMove};
pub use similar::SimilarGame;
pub use survey::{KnownMove, pattern_in};
pub use tree::{OpeningTree, TreeQuery};

#[cfg(all(feature = "serde", feature = "sgf"))]
pub(crate) use review::mistakes;
#[cfg(feature = "serde")]
pub(crate) use wording::{count, game_name, wins};

use self::{annotate::*, review::*, survey::*, wording::*};
