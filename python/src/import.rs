//! Imports, with their progress.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use okonomi::api::Given;
use okonomi::{Cancel, Import, ImportEvent, Problem};
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::failure::Result;
use crate::request::{json, parse};
use crate::waiting::interruptibly;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Request {
    paths: Vec<PathBuf>,
    source: Option<String>,
    skip: String,
    encoding: Option<String>,
    strict: bool,
    replace: bool,
    sync: bool,
    allow_empty: bool,
    moved_from: Option<PathBuf>,
    max_unpacked: Option<u64>,
}

/// The counts that an import has reached.
#[derive(Clone, Copy, Default)]
struct Progress {
    files: u64,
    found: u64,
    games: u64,
}

impl Request {
    fn to_import(&self) -> Result<Import<'_>> {
        let encoding = self.encoding.as_deref().map(|label| parse("encoding", label)).transpose()?;
        let import = self.paths.iter().fold(Import::new(), Import::path);
        Ok(import
            .skip(parse("skip", &self.skip)?)
            .strict(self.strict)
            .replace(self.replace)
            .sync(self.sync)
            .allow_empty(self.allow_empty)
            .given(self.source.as_deref(), Import::source)
            .given(encoding, Import::encoding)
            .given(self.moved_from.as_deref(), Import::moved_from)
            .given(self.max_unpacked, Import::max_unpacked_bytes))
    }
}

/// The import only leaves its counts where the caller's thread finds them, so it never waits for `tell`.
pub fn run(
    py: Python<'_>,
    writer: &okonomi::Writer,
    request: &Request,
    tell: Option<&Py<PyAny>>,
) -> Result<String> {
    let progress = Mutex::new(Progress::default());
    let progress = || progress.lock().unwrap_or_else(PoisonError::into_inner);
    let import = |cancel: &Cancel| {
        let observe = |event: ImportEvent<'_>| match event {
            ImportEvent::Found(files) => progress().found += files,
            ImportEvent::Progress(report) => {
                let mut progress = progress();
                progress.files = report.files;
                progress.games = report.games;
            }
            _ => {}
        };
        Ok(writer.import_with(request.to_import()?.cancelled_by(cancel).observer(observe))?)
    };
    let tick = |py: Python<'_>| {
        let Progress { files, found, games } = *progress();
        tell.map(|tell| tell.call1(py, (files, found, games))).transpose()?;
        Ok(())
    };
    let report = interruptibly(py, import, tick)?;
    tick(py)?;
    let mut reply = json!(report);
    reply["problems"] = report.problems.iter().map(problem_line).collect();
    json(reply)
}

fn problem_line(Problem { path, line, cause, rejected, .. }: &Problem) -> Value {
    json!({ "path": path, "line": line, "cause": cause, "rejected": rejected })
}
