//! `okonomi comment`.

use std::path::PathBuf;

use okonomi::{CommentBody, NodeId, Options, Writer};
use serde::Serialize;

use crate::failure::{CommandResult, Failure};
use crate::output::Output;
use crate::shared::input;
use crate::shared::position::PositionArgs;

/// Add a comment to a node, or to any position, played or not
#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("body").args(["text", "from"]).required(true))]
#[command(after_help = "\
A comment cannot be edited or taken back. One on a node goes when `remove` takes its game.

Examples:
  okonomi comment go.okonomi --node 1234 --text \"Too slow.\" --source club
  okonomi comment go.okonomi --moves \"Q16 D4\" --from notes.txt
  okonomi comment go.okonomi --board diagram.txt --tag ownership --from ownership.bin")]
pub struct Args {
    /// The store's folder
    store: PathBuf,
    /// What the comment says
    #[arg(long, allow_hyphen_values = true)]
    text: Option<String>,
    /// Read it from a file: UTF-8, or any bytes with --tag; - is standard input
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Store it as an application's data under this tag, and not as text
    #[arg(long)]
    tag: Option<String>,
    /// Who is credited with it
    #[arg(long, value_name = "NAME")]
    source: Option<String>,
    #[command(flatten)]
    position: PositionArgs,
}

#[derive(Debug, Serialize)]
struct Commented {
    /// `None` for a comment on a position.
    node: Option<NodeId>,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        if self.from.as_deref().is_some_and(input::is_stdin) && self.position.reads_stdin() {
            return Err(Failure::usage("standard input cannot be both the position and the comment"));
        }
        let position = self.position.request()?;
        let body = self.body()?;
        let source = self.source.as_deref().unwrap_or_default();
        let writer = Writer::open(&self.store, Options::new().create(false))?;
        match position.node {
            Some(node) => writer.comment_on_node(node, body, source)?,
            None => writer.comment_on_board(&position.board.unwrap_or_default(), body, source)?,
        }
        writer.commit()?;
        out.print_with(&Commented { node: position.node }, |out, commented| match commented.node {
            Some(node) => out.text(format_args!("Added a comment to node {node}")),
            None => out.text("Added a comment to the position"),
        })
    }

    fn body(&self) -> CommandResult<CommentBody> {
        let bytes = match &self.from {
            Some(path) => input::read(path, CommentBody::MAX_BYTES)?,
            None => self.text.clone().unwrap_or_default().into_bytes(),
        };
        match &self.tag {
            Some(tag) => Ok(CommentBody::Data { tag: tag.clone(), bytes }),
            None => String::from_utf8(bytes).map(CommentBody::Text).map_err(|_| {
                let path = self.from.clone().unwrap_or_default();
                Failure::in_file(input::shown(&path), "it is not UTF-8; --tag stores any bytes")
            }),
        }
    }
}
