//! What Linux knows of this process, and taking files out of memory. It reads `/proc` and calls GNU `dd`.

use std::path::Path;
use std::process::Command;

/// The number after a name in a file of this process.
pub fn counter(file: &str, name: &str) -> u64 {
    let text = std::fs::read_to_string(Path::new("/proc/self").join(file)).unwrap();
    text.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next()?.parse().ok()).unwrap()
}

/// Takes the files of a folder out of the page cache. Nobody may have them mapped.
pub fn evict(folder: &Path) {
    for file in std::fs::read_dir(folder).unwrap() {
        let input = format!("if={}", file.unwrap().path().display());
        let status = Command::new("dd").args([&input, "iflag=nocache", "count=0", "status=none"]).status();
        assert!(status.unwrap().success());
    }
}
