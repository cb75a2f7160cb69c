//! Solving a hand of the 24 Game, and checking an answer.

use serde::Serialize;

use crate::cards::{Mistake, Solution, Step};

/// What [`Puzzle::solve`](crate::cards::Puzzle::solve) gave.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SolveReply {
    /// Each solution as text.
    pub solutions: Vec<String>,
    /// The steps of each, in the same order.
    pub steps: Vec<[StepLine; 3]>,
}

impl From<&[Solution]> for SolveReply {
    fn from(solutions: &[Solution]) -> Self {
        Self {
            solutions: solutions.iter().map(Solution::to_string).collect(),
            steps: solutions.iter().map(|solution| solution.steps().map(StepLine::from)).collect(),
        }
    }
}

/// A [`Step`], with each part as text: `8/3`, `*`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[expect(missing_docs)]
pub struct StepLine {
    pub left: String,
    pub operator: String,
    pub right: String,
    pub result: String,
}

impl From<Step> for StepLine {
    fn from(step: Step) -> Self {
        Self {
            left: step.left.to_string(),
            operator: step.operator.to_string(),
            right: step.right.to_string(),
            result: step.result.to_string(),
        }
    }
}

/// What [`Puzzle::check`](crate::cards::Puzzle::check) gave.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CheckReply {
    /// Whether the answer is right.
    pub correct: bool,
    /// The number that it makes, if so.
    pub value: Option<i32>,
    /// What is wrong with it, if not.
    pub mistake: Option<MistakeLine>,
}

impl From<&Result<i32, Mistake>> for CheckReply {
    fn from(checked: &Result<i32, Mistake>) -> Self {
        Self {
            correct: checked.is_ok(),
            value: checked.as_ref().ok().copied(),
            mistake: checked.as_ref().err().map(MistakeLine::from),
        }
    }
}

/// A [`Mistake`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[expect(missing_docs)]
pub struct MistakeLine {
    pub kind: String,
    pub column: Option<usize>,
    pub message: String,
}

impl From<&Mistake> for MistakeLine {
    fn from(mistake: &Mistake) -> Self {
        Self { kind: mistake.kind().to_string(), column: mistake.column(), message: mistake.to_string() }
    }
}
