//! Opening trees and reviews of games, made of the store's queries.

mod annotate;
mod review;
mod survey;
mod tree;
mod wording;

pub use review::{CornerReview, Review, ReviewQuery, ReviewedMove};
pub use survey::{KnownMove, pattern_in};
pub use tree::{OpeningTree, TreeQuery};

use self::{review::*, survey::*, wording::*};
