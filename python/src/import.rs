//! Imports.

use std::path::PathBuf;

use okonomi::api::Given;
use okonomi::{Import, Problem};
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::failure::Result;
use crate::request::{json, parse};
use crate::task::Task;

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
    restore: bool,
    allow_empty: bool,
    moved_from: Option<PathBuf>,
    max_unpacked: Option<u64>,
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
            .restore(self.restore)
            .allow_empty(self.allow_empty)
            .given(self.source.as_deref(), Import::source)
            .given(encoding, Import::encoding)
            .given(self.moved_from.as_deref(), Import::moved_from)
            .given(self.max_unpacked, Import::max_unpacked_bytes))
    }
}

pub fn run(writer: &okonomi::Writer, request: &Request, task: &Task) -> Result<String> {
    let import = request.to_import()?;
    let report = writer.import_with(import.observer(|event| task.observe(event)))?;
    let mut reply = json!(report);
    reply["problems"] = report.problems.iter().map(problem_line).collect();
    json(reply)
}

fn problem_line(Problem { path, line, cause, rejected, kind, .. }: &Problem) -> Value {
    json!({ "path": path, "line": line, "cause": cause, "rejected": rejected, "kind": kind.map(|kind| kind.to_string()) })
}
