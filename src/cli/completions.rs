//! `okonomi completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::Cli;
use crate::cli::failure::CommandResult;
use crate::cli::output::Output;

/// Print a script that completes commands and options in a shell
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  source <(okonomi completions bash)
  okonomi completions zsh > ~/.zfunc/_okonomi
  okonomi completions fish > ~/.config/fish/completions/okonomi.fish")]
pub struct Args {
    /// The shell
    shell: Shell,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        // The generator panics if it cannot write, so it must not meet a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "okonomi", &mut script);
        out.verbatim(&String::from_utf8_lossy(&script))
    }
}
