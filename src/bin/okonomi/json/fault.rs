//! Damage in a file.

use okonomi::StorageError;
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct Fault {
    file: String,
    offset: Option<u64>,
    /// The file, the offset and the cause.
    pub message: String,
}

impl Fault {
    pub fn new(fault: &StorageError) -> Self {
        Self { file: fault.path().display().to_string(), offset: fault.offset(), message: fault.to_string() }
    }
}
