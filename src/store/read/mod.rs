//! A snapshot of a store, and everything that can be asked of it.

mod backup;
mod comments;
mod duplicates;
mod find;
mod games;
mod lookup;
mod nodes;
mod query;
mod removed;
mod snapshot;
mod values;

pub use backup::BackupReport;
pub(crate) use duplicates::same_main_line;
pub use find::Found;
pub use games::GameEntry;
pub use lookup::{Hit, Matches, NextMove, Summary};
pub use nodes::Node;
pub use query::Query;
pub use snapshot::{Store, StoreInfo};
pub use values::Value;
