//! `--svg`: the boards of an answer as a diagram.

use std::path::PathBuf;

use super::new_file;
use crate::api;
use crate::cli::failure::{CommandResult, Failure};
use crate::cli::output::{Output, note};
use crate::export::Staged;
use crate::study::Figure;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Diagram")]
pub struct SvgArgs {
    /// Also draw the board as a diagram, in a file that does not exist yet; - is standard output
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
    /// Draw only this rectangle of it: A19:K10
    #[arg(long, value_name = "CORNER:CORNER", requires = "svg")]
    crop: Option<String>,
}

/// Where the figures go, if they were asked for: into a file, or else to standard output.
pub struct Sheet {
    target: Option<Option<Staged>>,
    crop: Option<String>,
}

impl SvgArgs {
    /// For a command that writes another file too.
    pub fn require_apart_from(&self, other: Option<&PathBuf>) -> CommandResult {
        if other.is_some() && other == self.svg.as_ref() {
            return Err(Failure::usage("the diagram and the SGF each need a file of their own"));
        }
        Ok(())
    }

    pub fn open(self, out: &Output) -> CommandResult<Sheet> {
        Ok(Sheet { target: self.svg.map(|path| new_file::stage(out, &path)).transpose()?, crop: self.crop })
    }
}

impl Sheet {
    pub fn is_asked(&self) -> bool {
        self.target.is_some()
    }

    /// Draws the figures, if they were asked for. Unless they go to standard output, `print` then prints the answer.
    pub fn finish(
        self,
        out: &mut Output,
        figures: impl FnOnce() -> crate::Result<Vec<Figure>>,
        print: impl FnOnce(&mut Output) -> CommandResult,
    ) -> CommandResult {
        let Some(file) = self.target else { return print(out) };
        let svg = api::svg(figures()?, self.crop.as_deref())?;
        if svg.is_none() {
            note("warning", "there is no board to draw");
        }
        let Some(file) = file else { return out.verbatim(&svg.unwrap_or_default()) };
        if let Some(svg) = svg {
            file.write(svg.as_bytes())?;
        }
        print(out)
    }
}
