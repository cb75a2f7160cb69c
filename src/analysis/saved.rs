//! The analysis that KaTrain, Lizzie and Sabaki save in the nodes of a record.

use std::collections::BTreeMap;
use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::GzDecoder;
use serde::Deserialize;

use super::katago::{Info, evaluation, vertex};
use super::ledger::{AnalysisReport, Ledger, Progress};
use super::{Evaluation, Situation, stages};
use crate::engine::require_wanted;
use crate::filter::Filter;
use crate::games::Sort;
use crate::go::{Color, GameNode};
use crate::store::{Result, Store};

/// The most bytes that are read of one analysis, after unpacking. One of every move on a board has about 250,000.
const MAX_BYTES: usize = 2 << 20;

/// An analysis as its root and its moves.
type Found = (Info, Vec<Info>);
/// Reads a property. The result has nothing if the program had not analysed the node.
type Reader = fn(GameNode<'_>, &[String], &Situation) -> Option<Option<Found>>;

const READERS: [(&str, &str, Reader); 4] = [
    ("KT", "KaTrain", katrain),
    ("LZ", "Lizzie", lizzie),
    ("LZOP", "Lizzie", lizzie),
    ("SBKV", "Sabaki", sabaki),
];

impl Store {
    /// Stores the analysis that KaTrain, Lizzie and Sabaki have saved in the records of the games that a filter keeps, each
    /// under the name of its program. It commits as an [`Analyser`](super::Analyser) does.
    pub fn take_saved_analysis(
        &self,
        filter: &Filter,
        mut observe: impl FnMut(Progress),
    ) -> Result<AnalysisReport> {
        Ledger::keep(self, &mut observe, |ledger| {
            for entry in self.games(filter, Sort::Id) {
                let entry = entry?;
                for id in [entry.id].into_iter().chain(entry.copies.into_iter().filter(|_| !filter.records)) {
                    let game = self.game(id)?;
                    let nodes = if filter.main_line { game.main_line().count() } else { usize::MAX };
                    for stage in stages(&game).take(nodes) {
                        for found in saved(stage.node, &stage.after) {
                            require_wanted()?;
                            ledger.report.positions += 1;
                            ledger.add(&stage.after, (Some(id), stage.move_number), found);
                            ledger.commit_if_due()?;
                        }
                    }
                    require_wanted()?;
                }
            }
            ledger.commit()?;
            ledger.report.known = ledger.outranked;
            ledger.report.analysed -= ledger.outranked;
            Ok(())
        })
    }
}

/// Each evaluation of the situation after a node's move, or why it cannot be had.
pub(crate) fn saved(
    node: GameNode<'_>,
    situation: &Situation,
) -> impl Iterator<Item = Result<Evaluation, String>> {
    READERS.into_iter().filter_map(move |(name, program, read)| {
        let values = Some(node.values(name)).filter(|values| !values.is_empty())?;
        let Some(found) = read(node, values, situation) else {
            return Some(Err(format!("{name} is not as {program} writes it")));
        };
        let (root, moves) = found?;
        Some(evaluation(program, situation, &root, moves).map_err(|cause| format!("{name}: {cause}")))
    })
}

/// The third value is KataGo's own JSON, through gzip and base64.
fn katrain(_: GameNode<'_>, values: &[String], _: &Situation) -> Option<Option<Found>> {
    #[derive(Deserialize)]
    struct Analysis {
        root: Option<Info>,
        moves: BTreeMap<String, Info>,
    }
    let packed = BASE64_STANDARD.decode(String::from_iter(values.get(2)?.split_whitespace())).ok()?;
    let mut json = Vec::new();
    GzDecoder::new(&packed[..]).take(MAX_BYTES as u64).read_to_end(&mut json).ok()?;
    let Analysis { root, moves } = serde_json::from_slice(&json).ok()?;
    Some(root.map(|root| (root, moves.into_values().collect())))
}

/// A name, the percentage of the player who has just moved, and then the moves as the player to move sees them.
fn lizzie(_: GameNode<'_>, values: &[String], situation: &Situation) -> Option<Option<Found>> {
    let text = values.first().filter(|text| text.len() <= MAX_BYTES)?;
    let is_black = situation.position.to_play == Color::Black;
    let for_black = |share: f64| if is_black { share } else { 1.0 - share };
    let words: Vec<&str> = text.split_whitespace().collect();
    let mut moves = Vec::new();
    for words in words.split(|&word| word == "move").skip(1) {
        let after = |key: &str| words.iter().position(|&word| word == key).map(|at| &words[at + 1..]);
        let number_after = |key: &str| number(after(key)?.first()?);
        let line =
            after("pv")?.iter().take_while(|name| vertex(name, situation.position.board.size()).is_some());
        moves.push(Info {
            point: words.first()?.to_string(),
            order: moves.len(),
            visits: after("visits")?.first()?.parse().ok()?,
            winrate: for_black(number_after("winrate")? / 1e4),
            score_lead: number_after("scoreMean").map(|lead| if is_black { lead } else { -lead }),
            pv: line.map(|name| name.to_string()).collect(),
            is_symmetry_of: None,
        });
    }
    // The count in the first line is rounded, and the percentage is that of an earlier node if there are no moves.
    let visits = moves.iter().fold(0, |sum: u32, info| sum.saturating_add(info.visits));
    let Some(best) = moves.first().filter(|_| visits > 0) else { return Some(None) };
    let winrate = for_black(1.0 - number(words.get(1)?)? / 100.0);
    Some(Some((Info { visits, winrate, score_lead: best.score_lead, ..Info::default() }, moves)))
}

/// Black's percentage, and in `SBKS` Black's lead.
fn sabaki(node: GameNode<'_>, values: &[String], _: &Situation) -> Option<Option<Found>> {
    let winrate = number(values.first()?)? / 100.0;
    let score_lead = node.values("SBKS").first().and_then(|lead| number(lead));
    Some(Some((Info { winrate, score_lead, ..Info::default() }, Vec::new())))
}

/// Some programs write the decimal comma of their user's language.
fn number(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok()
}
