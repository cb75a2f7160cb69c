//! Drawing random positions for training.

mod npy;
mod population;
mod random;
mod sampler;

pub use sampler::{Sample, Sampler};
