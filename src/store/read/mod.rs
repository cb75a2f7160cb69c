//! A snapshot of a store, and everything that can be asked of it.

mod added;
mod amended;
mod backup;
mod comment_search;
mod comments;
mod files;
mod find;
mod games;
mod identical;
mod lookup;
mod nodes;
mod players;
mod query;
mod recount;
mod small;
mod snapshot;
mod spoken;
mod summary;
mod values;
mod walk;
mod window;

pub(crate) use added::NodeFilter;
pub use backup::BackupReport;
pub use comment_search::{CommentSearch, FoundComment};
pub(crate) use comments::recorded;
pub use find::Found;
pub use games::GameEntry;
pub use lookup::{Hit, Matches};
pub use nodes::Node;
pub use players::Player;
pub use query::Query;
pub use snapshot::{Store, StoreInfo};
pub(crate) use spoken::{Said, Spoken};
pub use summary::{NextMove, Summary};
pub use values::{Explored, Value};
pub(crate) use window::Window;
