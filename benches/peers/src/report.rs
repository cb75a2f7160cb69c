//! Ratios from criterion's estimates, as a table and as a chart.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::PathBuf;
use std::time::Instant;

use crate::floors;
use crate::positions::{BATCH, OURS};
use crate::values::VALUES;
use crate::writes::COMMITS;

const PEERS: [&str; 3] = ["LMDB", "redb", "SQLite"];

/// A line of the table: its title, the figures of which the lowest counts, and their operations.
const WORK: [(&str, &[&str], usize); 10] = [
    ("find, hit", &["hit", "hit through ids"], 1),
    ("find, miss", &["miss"], 1),
    ("find, 99th percentile", &["slow hit"], 1),
    ("find_many, per position", &["batch"], BATCH),
    ("board by id", &["board"], 1),
    ("import, synced", &["load"], 1),
    ("find, read back", &["hit, read back"], 1),
    ("find, warmed", &["hit, warmed"], 1),
    ("board, read back", &["board, read back"], 1),
    ("board, warmed", &["board, warmed"], 1),
];
/// The first lines of the table, which the chart shows.
const CHARTED: usize = 4;

/// What criterion has measured, and what has been measured beside it, by group and name.
pub struct Figures {
    results: PathBuf,
    noted: BTreeMap<[String; 2], f64>,
}

impl Figures {
    pub fn new(results: PathBuf) -> Self {
        Self { results, noted: BTreeMap::new() }
    }

    pub fn note(&mut self, group: &str, name: &str, figure: f64) {
        self.noted.insert([group, name].map(String::from), figure);
    }

    /// Times work that writes too much to be repeated.
    pub fn time<R>(&mut self, group: &str, name: &str, work: impl FnOnce() -> R) {
        let start = Instant::now();
        work();
        self.note(group, name, start.elapsed().as_nanos() as f64);
    }

    /// A figure, if it was measured. A time is in nanoseconds for one iteration.
    fn get(&self, group: &str, name: &str, statistic: &str) -> Option<f64> {
        self.noted.get(&[group, name].map(String::from)).copied().or_else(|| {
            let text = std::fs::read(self.results.join(group).join(name).join("new/estimates.json")).ok()?;
            serde_json::from_slice::<serde_json::Value>(&text).ok()?[statistic]["point_estimate"].as_f64()
        })
    }
}

fn shown(nanoseconds: Option<f64>) -> String {
    match nanoseconds {
        None => String::new(),
        Some(time) if time >= 1e8 => format!("{:.2} s", time / 1e9),
        Some(time) if time >= 1e5 => format!("{:.2} ms", time / 1e6),
        Some(time) => format!("{time:.0} ns"),
    }
}

/// Prints the table, and writes the chart to the file that `OKONOMI_CHART` names.
pub fn print(figures: &Figures) {
    let others: Vec<_> = [floors::NAME].into_iter().chain(PEERS).collect();
    let columns = [&OURS[..], &others].concat();
    println!("| work | {} |\n|{}", columns.join(" | "), " --- |".repeat(1 + columns.len()));
    let mut bars = Vec::new();
    for (title, names, operations) in WORK {
        let time = |group: &str| {
            let times = names.iter().filter_map(|name| figures.get(group, name, "median"));
            times.reduce(f64::min).map(|time| time / operations as f64)
        };
        let fastest = PEERS.into_iter().filter_map(time).reduce(f64::min);
        let ratios = OURS.map(|group| Some(fastest? / time(group)?));
        let mut cells: Vec<_> = columns.iter().map(|group| shown(time(group))).collect();
        for (cell, ratio) in cells.iter_mut().zip(ratios) {
            cell.extend(ratio.map(|ratio| format!(" ({ratio:.1}x)")));
        }
        println!("| {title} | {} |", cells.join(" | "));
        bars.push((title, ratios));
    }
    let size =
        |group: &&str| figures.get(group, "bytes", "").map_or(String::new(), |bytes| format!("{bytes:.1}"));
    println!("| bytes a position | {} |\n", columns.iter().map(size).collect::<Vec<_>>().join(" | "));

    for (title, group, suffix, statistic, operations) in [
        ("commit of one game", "commits", "", "mean", COMMITS / 10),
        ("put", "values", " put", "mean", VALUES / 10),
        ("get", "values", " get", "median", 1),
        ("get, miss", "values", " miss", "median", 1),
    ] {
        let time =
            |who: &str| Some(figures.get(group, &format!("{who}{suffix}"), statistic)? / operations as f64);
        let ours = time("okonomi");
        for peer in ["LMDB", "fjall", "first release"] {
            if let Some(ratio) = time(peer).zip(ours).map(|(theirs, ours)| theirs / ours) {
                println!("{title}: {} against {peer}'s {} ({ratio:.1}x)", shown(ours), shown(time(peer)));
            }
        }
    }
    if let Some(path) = std::env::var_os("OKONOMI_CHART") {
        std::fs::write(path, chart(&bars[..CHARTED]).unwrap()).unwrap();
    }
}

/// Bars on a logarithmic scale that start at the fastest peer.
fn chart(bars: &[(&str, [Option<f64>; 3])]) -> Result<String, std::fmt::Error> {
    const COLORS: [&str; 3] = ["#b4531f", "#2d6a8f", "#4d7c3a"];
    let (x, bottom) = (|ratio: f64| 210.0 + 130.0 * ratio.log2(), 50 + 66 * bars.len());
    let mut svg = String::new();
    let height = bottom + 30;
    writeln!(
        svg,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{height}" font-family="sans-serif" font-size="13">"#
    )?;
    writeln!(svg, r#"<rect width="720" height="{height}" fill="white"/>"#)?;
    writeln!(
        svg,
        r#"<text x="12" y="26" font-weight="bold">Times as fast as the fastest general store</text>"#
    )?;
    for (at, (name, color)) in OURS.into_iter().zip(COLORS).enumerate() {
        writeln!(svg, r#"<text x="{}" y="26" fill="{color}">&#9632; {name}</text>"#, 450 + 85 * at)?;
    }
    for ratio in [1.0, 2.0, 4.0, 8.0] {
        let (x, label) = (x(ratio), bottom + 16);
        writeln!(
            svg,
            r##"<path d="M{x} 44V{bottom}" stroke="#ddd"/><text x="{x}" y="{label}" text-anchor="middle">{ratio}x</text>"##
        )?;
    }
    for (row, (title, ratios)) in bars.iter().enumerate() {
        writeln!(svg, r#"<text x="12" y="{}">{title}</text>"#, 82 + 66 * row)?;
        for (at, ratio) in ratios.iter().enumerate().filter_map(|(at, ratio)| Some((at, (*ratio)?))) {
            let (start, end, y, color) = (x(1.0), x(ratio), 60 + 66 * row + 18 * at, COLORS[at]);
            writeln!(svg, r#"<path d="M{start} {y}H{end:.1}" stroke="{color}" stroke-width="16"/>"#)?;
            writeln!(svg, r#"<text x="{:.1}" y="{}">{ratio:.1}x</text>"#, end.max(start) + 6.0, y + 5)?;
        }
    }
    Ok(svg + "</svg>\n")
}
