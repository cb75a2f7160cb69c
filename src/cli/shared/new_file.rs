//! Where a file goes that an option such as `--out` asks for.

use std::path::Path;

use crate::cli::failure::Failure;
use crate::cli::output::Output;
use crate::export::Staged;

pub fn is_stdout(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A new file, or none for standard output. It is refused here, before any work is done.
pub fn stage(out: &Output, path: &Path) -> Result<Option<Staged>, Failure> {
    if is_stdout(path) && out.is_json() {
        return Err(Failure::usage("with - for a file, that file is printed and nothing else"));
    }
    Ok((!is_stdout(path)).then(|| Staged::new(path)).transpose()?)
}
