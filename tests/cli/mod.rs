//! The commands, through the binary's input, output and exit status.

#[cfg(unix)]
mod analyse;
mod cards;
mod change;
mod copies;
mod correct;
mod damage;
mod export;
mod figures;
mod games;
mod gtp;
mod import;
mod input_forms;
#[cfg(unix)]
mod interrupt;
mod lookup;
#[cfg(target_os = "linux")]
mod memory;
mod packed;
mod players;
mod report;
mod room;
mod saved_analysis;
mod search;
mod study;
mod terminal;
mod usage;
mod values;
