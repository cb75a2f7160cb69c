//! Drawing random positions for training.

mod arrays;
mod batch;
mod epoch;
mod npy;
mod population;
mod random;
mod sampler;
mod shuffle;

pub use arrays::BatchArray;
pub use batch::Batch;
pub use epoch::Epoch;
pub use sampler::{Sample, Sampler};
