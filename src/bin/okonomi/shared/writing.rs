//! The options of commands that write much.

use clap::builder::BoolishValueParser;
use okonomi::api::Given;
use okonomi::{Options, PositionIndex, Stride};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Writing")]
pub struct WritingArgs {
    /// A tenth of the size, with the same answers: the same as --stride 64 --index thin
    #[arg(long, conflicts_with_all = ["stride", "index"])]
    small: bool,
    /// Store one board in N, from 1 to 64: smaller, but slower to read [default: the store's, at first 1]
    #[arg(long, value_name = "N")]
    stride: Option<Stride>,
    /// How positions are found; thin is smaller, but slower [default: the store's, at first full]
    #[arg(long, value_name = "full|thin")]
    index: Option<PositionIndex>,
    /// Whether to keep the index that makes `search` fast [default: the store's, at first yes]
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pattern_index: Option<bool>,
    /// How many threads work; ids never depend on it [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// The memory to work in: 64M, 2G, or a number of MiB [default: 512M]
    #[arg(long, value_name = "SIZE", value_parser = memory)]
    memory: Option<usize>,
}

impl WritingArgs {
    pub fn options(&self) -> Options {
        let options = if self.small { Options::new().small() } else { Options::new() };
        options
            .given(self.stride, Options::stride)
            .given(self.index, Options::index)
            .given(self.pattern_index, Options::pattern_index)
            .given(self.threads, Options::threads)
            .given(self.memory, Options::memory_budget)
    }
}

fn memory(text: &str) -> Result<usize, &'static str> {
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let unit = match unit.trim().to_ascii_uppercase().as_str() {
        "" | "M" | "MB" | "MIB" => Some(1_usize << 20),
        "G" | "GB" | "GIB" => Some(1 << 30),
        _ => None,
    };
    let bytes = number.parse::<usize>().ok().zip(unit).and_then(|(number, unit)| number.checked_mul(unit));
    bytes.filter(|&bytes| bytes > 0).ok_or("expected a whole number of MiB or GiB, such as 64M or 2G")
}
