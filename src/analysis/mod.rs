//! What engines have found: evaluations by position, and the programs that make and show them.
//!
//! `docs/analysis.md` is the guide for players.

mod evaluation;
mod situation;
mod verdict;

pub use evaluation::{Candidate, Evaluation};
pub use situation::Situation;
pub use verdict::Verdict;

pub(crate) use situation::*;

#[cfg(feature = "engines")]
mod analyser;
#[cfg(feature = "engines")]
mod gtp;
#[cfg(feature = "engines")]
pub(crate) mod katago;
#[cfg(feature = "engines")]
mod ledger;
#[cfg(feature = "engines")]
mod process;
#[cfg(feature = "engines")]
pub(crate) mod saved;

#[cfg(feature = "engines")]
pub use self::{
    analyser::Analyser,
    gtp::GtpEngine,
    ledger::{AnalysisReport, Progress, Refusal},
};
