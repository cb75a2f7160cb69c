//! Every way to combine four cards.

use super::fraction::Operator;
use super::{Hand, Rules};

/// Walks over the expressions of a hand until `found` accepts one, and says whether it did.
///
/// Each is built as a `T`, which is a bare value when only solvability matters. `join` takes one step, or
/// gives `None` if it is not allowed. Of `a + b` and `b + a` only one is tried, and likewise for `*`.
#[inline]
pub(super) fn search<T>(
    hand: Hand,
    rules: Rules,
    card: impl Fn(u8) -> T,
    join: &impl Fn(&T, Operator, &T) -> Option<T>,
    mut found: impl FnMut(T) -> bool,
) -> bool {
    if rules == Rules::LeftToRight {
        let [a, b, c, d] = &hand.cards().map(card);
        return after(join, a, b, |ab| after(join, &ab, c, |abc| after(join, &abc, d, &mut found)));
    }
    let [a, b, c, d] = &hand.sorted().cards().map(card);
    // The first step takes any two cards. The second takes any two of the three values that are left.
    let pairings = [[a, b, c, d], [a, c, b, d], [a, d, b, c], [b, c, a, d], [b, d, a, c], [c, d, a, b]];
    pairings.into_iter().any(|[a, b, c, d]| {
        either_way(join, a, b, |ab| {
            [[&ab, c, d], [&ab, d, c], [c, d, &ab]]
                .into_iter()
                .any(|[x, y, z]| either_way(join, x, y, |xy| either_way(join, &xy, z, &mut found)))
        })
    })
}

/// Whether `next` accepts `left` joined to `right` by any operator.
fn after<T>(
    join: &impl Fn(&T, Operator, &T) -> Option<T>,
    left: &T,
    right: &T,
    mut next: impl FnMut(T) -> bool,
) -> bool {
    Operator::ALL.into_iter().any(|operator| join(left, operator, right).is_some_and(&mut next))
}

/// Like [`after`], but the two may also change places.
fn either_way<T>(
    join: &impl Fn(&T, Operator, &T) -> Option<T>,
    left: &T,
    right: &T,
    mut next: impl FnMut(T) -> bool,
) -> bool {
    after(join, left, right, &mut next)
        || join(right, Operator::Subtract, left).is_some_and(&mut next)
        || join(right, Operator::Divide, left).is_some_and(&mut next)
}
