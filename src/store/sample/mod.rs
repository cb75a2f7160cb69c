//! Drawing random positions for training.

mod dice;
mod npy;
mod population;
mod sampler;

pub use sampler::{Sample, Sampler};
