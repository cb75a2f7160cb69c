//! Drawing random positions for training.

mod arrays;
mod batch;
mod epoch;
mod population;
mod random;
mod sampler;

pub use arrays::BatchArray;
pub use batch::{Batch, GameFacts};
pub use epoch::Epoch;
pub use sampler::{Sample, Sampler};

use self::{batch::*, population::*, random::*};
