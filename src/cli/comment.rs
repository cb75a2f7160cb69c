//! `okonomi comment`.

use std::path::PathBuf;

use serde::Serialize;

use crate::api::{self, Page, PlaceRequest};
use crate::cli::failure::{CommandResult, Failure};
use crate::cli::output::Output;
use crate::cli::shared::input;
use crate::cli::shared::position::PositionArgs;
use crate::comments::{CommentBody, CommentPlace};
use crate::store::CommentId;
use crate::{Filter, GameId, NodeId, Options, Store, Writer};

/// Add a comment to a node or to any position, played or not; edit or delete one that was added
#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("body").args(["text", "from", "delete"]).required(true))]
#[command(mut_group("position", |group| group.args(["game", "edit", "delete"])))]
#[command(mut_arg("move_number", |arg| {
    arg.help("The move of --game or --sgf; 0 is the board before the first [default: the end]")
}))]
#[command(after_help = "\
`comments --added` lists the ids. A comment on a node goes when `remove` takes its game.

Examples:
  okonomi comment go.okonomi --game 7 --move 50 --text \"Too slow.\" --source club
  okonomi comment go.okonomi --moves \"Q16 D4\" --from notes.txt
  okonomi comment go.okonomi --board diagram.txt --tag ownership --from ownership.bin
  okonomi comment go.okonomi --edit 12 --text \"Too slow, but solid.\"
  okonomi comment go.okonomi --delete 12")]
pub struct Args {
    /// The store's folder
    store: PathBuf,
    /// In place of a position: a game of the store, at --move
    #[arg(long, value_name = "ID", conflicts_with = "size")]
    game: Option<GameId>,
    /// In place of a position: the added comment whose text is replaced. Its source stays unless one is given
    #[arg(long, value_name = "ID", conflicts_with_all = ["size", "move_number"])]
    edit: Option<CommentId>,
    /// In place of a position and a text: the added comment to delete
    #[arg(long, value_name = "ID", conflicts_with_all = ["size", "move_number", "tag", "source"])]
    delete: Option<CommentId>,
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
struct Added {
    id: CommentId,
    /// `None` for a comment on a position.
    node: Option<NodeId>,
}

#[derive(Debug, Serialize)]
struct Changed {
    id: CommentId,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let (id, verb) = match (self.edit, self.delete) {
            (Some(id), _) => {
                let body = self.body()?;
                self.commit(|writer| writer.edit_comment(id, body, self.source.as_deref()))?;
                (id, "Edited")
            }
            (_, Some(id)) => {
                self.commit(|writer| writer.delete_comment(id))?;
                (id, "Deleted")
            }
            (None, None) => return self.add(out),
        };
        out.print_with(&Changed { id }, |out, _| out.text(format_args!("{verb} comment {id}")))
    }

    fn add(&self, out: &mut Output) -> CommandResult {
        if self.from.as_deref().is_some_and(input::is_stdin) && self.position.reads_stdin() {
            return Err(Failure::usage("standard input cannot be both the position and the comment"));
        }
        let (node, board) = match self.game {
            Some(game) => {
                let request =
                    PlaceRequest { game: Some(game), move_number: self.position.move_number, node: None };
                let no_comments = Page { limit: Some(0), ..Page::default() };
                let shown = api::show(&Store::open(&self.store)?, &request, no_comments)?;
                (shown.node, shown.board)
            }
            None => {
                let position = self.position.request(&Filter::new())?;
                (position.node, position.board.unwrap_or_default().board)
            }
        };
        let body = self.body()?;
        let place = node.map_or(CommentPlace::Board(&board), CommentPlace::Node);
        let id = self
            .commit(|writer| writer.add_comment(place, body, self.source.as_deref().unwrap_or_default()))?;
        out.print_with(&Added { id, node }, |out, _| match node {
            Some(node) => out.text(format_args!("Added a comment to node {node}, with the id {id}")),
            None => out.text(format_args!("Added a comment to the position, with the id {id}")),
        })
    }

    fn commit<T>(&self, change: impl FnOnce(&Writer) -> crate::Result<T>) -> CommandResult<T> {
        let writer = Writer::open(&self.store, Options::new().create(false))?;
        let changed = change(&writer)?;
        writer.commit()?;
        Ok(changed)
    }

    fn body(&self) -> CommandResult<CommentBody> {
        let bytes = match &self.from {
            Some(path) => input::read(path, CommentBody::MAX_BYTES)?,
            None => self.text.clone().unwrap_or_default().into_bytes(),
        };
        if let Some(tag) = &self.tag {
            return Ok(CommentBody::Data { tag: tag.clone(), bytes });
        }
        // A byte order mark is taken off, and may name UTF-16.
        match encoding_rs::UTF_8.decode(&bytes) {
            (text, _, false) => Ok(CommentBody::Text(text.into_owned())),
            _ => {
                let path = self.from.clone().unwrap_or_default();
                Err(Failure::in_file(input::shown(&path), "it is not UTF-8; --tag stores any bytes"))
            }
        }
    }
}
