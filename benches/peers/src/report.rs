//! Ratios from criterion's estimates, as a table and as a chart.

use std::fmt::Write;
use std::path::Path;

use crate::positions::{BATCH, Sizes};
use crate::writes::{COMMITS, VALUES};

const OURS: [&str; 2] = ["stride 1", "stride 16"];
const PEERS: [&str; 3] = ["LMDB", "redb", "SQLite"];

/// A line of the table: its title, the benchmarks of which the quickest counts, and their operations.
const WORK: [(&str, &[&str], usize); 7] = [
    ("board by id", &["board"], 1),
    ("find, hit", &["hit", "hit through ids"], 1),
    ("find, hit as stored", &["hit as stored"], 1),
    ("find, miss", &["miss"], 1),
    ("find_many, per position", &["batch"], BATCH),
    ("find_many, as stored", &["batch as stored"], BATCH),
    ("import, synced", &["load"], 1),
];

/// Nanoseconds for one iteration, if the benchmark ran.
fn estimate(results: &Path, group: &str, name: &str, statistic: &str) -> Option<f64> {
    let text = std::fs::read(results.join(group).join(name).join("new/estimates.json")).ok()?;
    serde_json::from_slice::<serde_json::Value>(&text).ok()?[statistic]["point_estimate"].as_f64()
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
pub fn print(results: &Path, sizes: &Sizes) {
    println!("| work | {} | {} |\n|{}", OURS.join(" | "), PEERS.join(" | "), " --- |".repeat(6));
    let mut bars = Vec::new();
    for (title, names, operations) in WORK {
        let time = |group: &str| {
            let times = names.iter().filter_map(|name| estimate(results, group, name, "median"));
            times.reduce(f64::min).map(|time| time / operations as f64)
        };
        let fastest = PEERS.into_iter().filter_map(time).reduce(f64::min);
        let ratios = OURS.map(|group| Some(fastest? / time(group)?));
        let ratio = |at: usize| ratios[at].map_or(String::new(), |ratio| format!(" (**{ratio:.1}x**)"));
        let ours = [0, 1].map(|at| shown(time(OURS[at])) + &ratio(at));
        println!("| {title} | {} | {} |", ours.join(" | "), PEERS.map(time).map(shown).join(" | "));
        bars.push((title, ratios));
    }
    let size = |group: &str| {
        sizes.borrow().get(group).map_or(String::new(), |&[bytes, patterns]| {
            if patterns > 0.0 {
                format!("{bytes:.1}, and {patterns:.1} for patterns")
            } else {
                format!("{bytes:.1}")
            }
        })
    };
    println!("| bytes per position | {} | {} |\n", OURS.map(size).join(" | "), PEERS.map(size).join(" | "));

    for (title, group, [ours, theirs], statistic, operations) in [
        ("commit of one game", "commits", ["okonomi", "LMDB"], "mean", COMMITS / 10),
        ("put", "values", ["okonomi put", "LMDB put"], "mean", VALUES / 10),
        ("get", "values", ["okonomi get", "LMDB get"], "median", 1),
        ("get, miss", "values", ["okonomi miss", "LMDB miss"], "median", 1),
    ] {
        let time =
            |name: &str| estimate(results, group, name, statistic).map(|time| time / operations as f64);
        if let Some(ratio) = time(theirs).zip(time(ours)).map(|(theirs, ours)| theirs / ours) {
            println!("{title}: {} against LMDB's {} ({ratio:.1}x)", shown(time(ours)), shown(time(theirs)));
        }
    }
    if let Some(path) = std::env::var_os("OKONOMI_CHART") {
        std::fs::write(path, chart(&bars).unwrap()).unwrap();
    }
}

/// Bars on a logarithmic scale that start at the fastest peer.
fn chart(bars: &[(&str, [Option<f64>; 2])]) -> Result<String, std::fmt::Error> {
    const COLORS: [&str; 2] = ["#b4531f", "#2d6a8f"];
    let (x, bottom) = (|ratio: f64| 190.0 + 72.0 * ratio.log2(), 50 + 48 * bars.len());
    let mut svg = String::new();
    let height = bottom + 30;
    writeln!(
        svg,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{height}" font-family="sans-serif" font-size="13">"#
    )?;
    writeln!(svg, r#"<rect width="720" height="{height}" fill="white"/>"#)?;
    writeln!(
        svg,
        r#"<text x="12" y="26" font-weight="bold">Times as fast as the fastest of LMDB, redb and SQLite</text>"#
    )?;
    for (at, (name, color)) in OURS.into_iter().zip(COLORS).enumerate() {
        writeln!(svg, r#"<text x="{}" y="26" fill="{color}">&#9632; {name}</text>"#, 530 + 85 * at)?;
    }
    for ratio in [1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0] {
        let (x, label) = (x(ratio), bottom + 16);
        writeln!(
            svg,
            r##"<path d="M{x} 44V{bottom}" stroke="#ddd"/><text x="{x}" y="{label}" text-anchor="middle">{ratio}x</text>"##
        )?;
    }
    for (row, (title, ratios)) in bars.iter().enumerate() {
        writeln!(svg, r#"<text x="12" y="{}">{title}</text>"#, 73 + 48 * row)?;
        for (at, ratio) in ratios.iter().enumerate().filter_map(|(at, ratio)| Some((at, (*ratio)?))) {
            let (start, end, y, color) = (x(1.0), x(ratio), 60 + 48 * row + 18 * at, COLORS[at]);
            writeln!(svg, r#"<path d="M{start} {y}H{end:.1}" stroke="{color}" stroke-width="16"/>"#)?;
            writeln!(svg, r#"<text x="{:.1}" y="{}">{ratio:.1}x</text>"#, end.max(start) + 6.0, y + 5)?;
        }
    }
    Ok(svg + "</svg>\n")
}
