//! Writing a review into its game.

use super::{Figure, KnownMove, OWN_NODE, Review, Step, count, move_name, steps, title, wins};
use crate::analysis::Verdict;
use crate::go::{Game, GameNode, Move, NodeIndex, Point, Position};

/// The most moves that are named in place of a novelty.
const MAX_INSTEAD: usize = 5;

/// Where a game left known play.
struct Novelty {
    /// Such as "on the whole board".
    scope: String,
    move_number: u32,
    known: Vec<KnownMove>,
    /// What the hits of those moves count.
    noun: &'static str,
}

impl Review {
    /// A copy of the game that was reviewed, with the review in it.
    ///
    /// The root gets a summary, and each known move the number of games that have its position. At a novelty a comment
    /// names the five moves that were played most instead, and those of the same colour become variations. The game's
    /// own comments and variations stay, and come first.
    ///
    /// Analysed moves get Sabaki's `SBKV` and `SBKS`, and the worst mistakes a comment and the engine's line.
    pub fn annotate(&self, game: &Game) -> Game {
        let mut copy = game.clone();
        let nodes = game.main_line().filter(|node| node.played().is_some());
        let line: Vec<(GameNode<'_>, Step)> = nodes.zip(steps(game)).take(self.moves.len()).collect();
        let novelties = self.novelties();
        let places =
            novelties.iter().map(|it| format!("It left known play {} at move {}.", it.scope, it.move_number));
        let summary: Vec<String> = places.collect();
        if self.games == 0 {
            append(&mut copy, NodeIndex::ROOT, "Review: there was no game to compare it with.");
        } else if summary.is_empty() {
            append(&mut copy, NodeIndex::ROOT, "Review: the game never left known play.");
        } else {
            append(&mut copy, NodeIndex::ROOT, &format!("Review of the game:\n{}", summary.join("\n")));
        }
        for ((node, _), reviewed) in line.iter().zip(&self.moves).filter(|(_, reviewed)| reviewed.games > 0) {
            append(&mut copy, node.index(), &format!("Known position: {}.", count(reviewed.games, "game")));
        }
        for novelty in novelties {
            if let Some((node, step)) = line.iter().find(|(_, step)| step.move_number == novelty.move_number)
            {
                novelty.write(&mut copy, *node, step);
            }
        }
        for ((node, step), reviewed) in line.iter().zip(&self.moves) {
            write_scores(&mut copy, node.index(), &reviewed.verdict);
            if self.mistakes.contains(&step.move_number) {
                write_mistake(&mut copy, *node, step, &reviewed.verdict);
            }
        }
        copy
    }

    /// The reviewed game's board at its novelty, with letters for the five moves that were played most instead.
    pub fn figure(&self, game: &Game) -> Option<Figure> {
        let novelty = self.moves.iter().find(|reviewed| Some(reviewed.move_number) == self.novelty)?;
        let board = game.board_at_move(novelty.move_number as usize)?;
        let played = move_name(novelty.played, board.size());
        let caption = format!("{}: move {}, {played}, is new.", title(&game.info()), novelty.move_number);
        let figure = Figure::new(&board).last_move(novelty.played.point).caption(caption);
        let known = novelty.known.iter().take(MAX_INSTEAD);
        Some(known.fold(figure, |figure, known| figure.choice(known.played, &count(known.games, "game"))))
    }

    fn novelties(&self) -> Vec<Novelty> {
        let whole_board =
            self.moves.iter().find(|reviewed| Some(reviewed.move_number) == self.novelty).map(|reviewed| {
                let known = reviewed.known.iter().map(KnownMove::of_games).collect();
                let scope = "on the whole board".to_owned();
                Novelty { scope, move_number: reviewed.move_number, known, noun: "game" }
            });
        let corners = self.corners.iter().filter_map(|corner| {
            let reviewed = corner.moves.iter().find(|reviewed| reviewed.games == 0)?;
            let scope = format!("in the {} corner", corner.name);
            let known = reviewed.known.clone();
            Some(Novelty { scope, move_number: reviewed.move_number, known, noun: "time" })
        });
        whole_board.into_iter().chain(corners).collect()
    }
}

impl Novelty {
    fn write(&self, game: &mut Game, node: GameNode<'_>, step: &Step) {
        let mut text = format!("New {}: no game has this position.", self.scope);
        if !self.known.is_empty() {
            text += " Played instead:";
        }
        let position = step.before.position;
        // A variation starts from the parent's board, which lacks any stones that this node sets up.
        let parent = node.parent().filter(|_| !node.has_setup());
        for known in self.known.iter().take(MAX_INSTEAD) {
            let counts = format!("{}{}", count(known.hits, self.noun), wins(known.results));
            text += &format!("\n{}: {counts}", move_name(known.played, game.size()));
            let is_other = known.played != step.played && known.played.color == position.to_play;
            if let Some(parent) = parent.filter(|_| is_other)
                && let Some(variation) = add_line(game, parent.index(), position, [known.played.point])
            {
                append(game, variation, &format!("Played {}: {counts}.", self.scope));
            }
        }
        append(game, node.index(), &text);
    }
}

/// Sabaki draws its graph from these.
fn write_scores(game: &mut Game, node: NodeIndex, verdict: &Verdict) {
    if let Some(share) = verdict.black_winrate {
        game.set_property(node, "SBKV", &format!("{:.2}", 100.0 * share)).expect(OWN_NODE);
    }
    if let Some(lead) = verdict.black_lead {
        game.set_property(node, "SBKS", &format!("{lead:.2}")).expect(OWN_NODE);
    }
}

/// Says what a move has lost, and adds the engine's line as a variation.
fn write_mistake(game: &mut Game, node: GameNode<'_>, step: &Step, verdict: &Verdict) {
    let mut text = format!("This lost {:.1} points.", verdict.points_lost.unwrap_or_default());
    if let Some(best) = &verdict.best {
        text +=
            &format!(" The engine prefers {}.", Move { point: best.point, ..step.played }.name(game.size()));
        if let Some(parent) = node.parent().filter(|_| !node.has_setup()) {
            add_line(game, parent.index(), step.before.position, best.line.iter().copied());
        }
    }
    append(game, node.index(), &text);
}

/// Adds moves in turn below a node that has a position, as far as they are legal. Gives the last, if all are.
pub(super) fn add_line(
    game: &mut Game,
    node: NodeIndex,
    mut position: Position,
    points: impl IntoIterator<Item = Option<Point>>,
) -> Option<NodeIndex> {
    points.into_iter().try_fold(node, |end, point| {
        let played = Move { color: position.to_play, point };
        position.play(played).ok()?;
        child(game, end, played)
    })
}

/// The child of a node that has a move, which is added if there is none. `None` if the game is full.
fn child(game: &mut Game, parent: NodeIndex, played: Move) -> Option<NodeIndex> {
    let has_it = |child: &GameNode<'_>| child.played() == Some(played) && !child.has_setup();
    let existing = game.node(parent)?.children().find(has_it).map(GameNode::index);
    existing.or_else(|| game.add_move(parent, played).ok())
}

/// Adds a paragraph to a node's comment, unless an earlier review has.
fn append(game: &mut Game, node: NodeIndex, text: &str) {
    let comment = game.node(node).and_then(GameNode::comment);
    if comment.as_ref().is_some_and(|comment| comment.split("\n\n").any(|paragraph| paragraph == text)) {
        return;
    }
    let paragraphs = comment.into_iter().chain([text.to_owned()]);
    game.set_property(node, "C", &paragraphs.collect::<Vec<_>>().join("\n\n")).expect(OWN_NODE);
}
