//! Executing a move: captures, suicide and ko. These rules are part of the file format.

use super::board::{EMPTY, KO};
use super::{Board, Color, Move, Point, Size, Violation};

/// What executing a move did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Effect {
    /// Some stone left the board, so this was more than a stone put on an empty point.
    pub removed_stones: bool,
    pub violation: Option<Violation>,
    /// The move was a suicide that took other stones with it.
    pub lost_group: bool,
}

impl Board {
    /// Executes a move whatever the rules say, as SGF asks, and reports each stone that leaves the board.
    ///
    /// The move's point must be on the board.
    #[inline(always)]
    pub(crate) fn execute(&mut self, played: Move, mut removed: impl FnMut(Point, Color)) -> Effect {
        let mut effect = Effect::default();
        let before = played.point.map(|point| self.cell(point));
        self.clear_ko();
        let Some((point, before)) = played.point.zip(before) else { return effect };
        let own = played.color.cell();
        let opponent = played.color.opponent().cell();
        self.set_cell(point, own);
        if let Some(replaced) = Color::from_cell(before) {
            removed(point, replaced);
            effect = Effect { removed_stones: true, violation: Some(Violation::Occupied), lost_group: false };
        }

        let around = neighbours(point, self.size);
        let cells = [self.cell(around[0]), self.cell(around[1]), self.cell(around[2]), self.cell(around[3])];
        let mut captured = 0;
        let mut last_captured = point;
        for (next, cell) in around.into_iter().zip(cells) {
            // An earlier neighbour's group may have taken this stone with it.
            if cell == opponent && self.cell(next) == opponent && !self.touches_liberty(next) {
                let count = self.remove_if_dead(next, played.color.opponent(), &mut removed);
                if count > 0 {
                    captured += count;
                    last_captured = next;
                }
            }
        }

        if captured > 0 {
            effect.removed_stones = true;
            if before == KO {
                effect.violation = Some(Violation::Ko);
            }
            let surrounded = around.iter().zip(cells).all(|(&next, cell)| next == point || cell == opponent);
            if captured == 1 && surrounded {
                self.set_cell(last_captured, KO);
            }
        } else if !cells.contains(&EMPTY) && self.remove_if_dead(point, played.color, &mut removed) > 0 {
            effect.removed_stones = true;
            effect.violation = effect.violation.or(Some(Violation::Suicide));
            effect.lost_group = around.iter().zip(cells).any(|(&next, cell)| next != point && cell == own);
        }
        effect
    }

    #[inline(always)]
    fn touches_liberty(&self, point: Point) -> bool {
        neighbours(point, self.size).into_iter().fold(false, |found, next| found | (self.cell(next) == EMPTY))
    }

    /// Removes the group on `start` if it has no liberty, and says how many stones that was.
    fn remove_if_dead(
        &mut self,
        start: Point,
        color: Color,
        removed: &mut impl FnMut(Point, Color),
    ) -> usize {
        let mut group = [Point::at(0, 0); 640];
        let mut seen = [0_u32; 32];
        group[0] = start;
        seen[usize::from(start.y())] = 1 << start.x();
        let mut visited = 0;
        let mut count = 1;
        while visited < count {
            let mut liberty = false;
            for next in neighbours(group[visited], self.size) {
                let cell = self.cell(next);
                let row = &mut seen[usize::from(next.y() % 32)];
                liberty |= cell == EMPTY;
                // Written always and kept only if new, which spares a branch that cannot be predicted.
                group[count] = next;
                count += usize::from((cell == color.cell()) & (*row >> next.x() & 1 == 0));
                *row |= 1 << next.x();
            }
            if liberty {
                return 0;
            }
            visited += 1;
        }
        for &stone in &group[..count] {
            self.set_cell(stone, EMPTY);
            removed(stone, color);
        }
        count
    }
}

/// The four neighbours of a point. Past an edge, the point stands in for its missing neighbour.
#[inline(always)]
fn neighbours(point: Point, size: Size) -> [Point; 4] {
    let x = point.x();
    let y = point.y();
    [
        Point::at(x, y.saturating_sub(1)),
        Point::at(x.saturating_sub(1), y),
        Point::at((x + 1).min(size.columns() - 1), y),
        Point::at(x, (y + 1).min(size.rows() - 1)),
    ]
}
