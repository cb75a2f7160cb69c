//! Where on the board a pattern may lie.

use std::fmt;
use std::str::FromStr;

/// Inclusive ranges of columns and of rows. Reads and prints as `left,right,top,bottom`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Anchor(pub(super) [u8; 4]);

impl FromStr for Anchor {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers: Option<Vec<u8>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
        match numbers.as_deref() {
            Some(&[left, right, top, bottom]) if left <= right && top <= bottom => {
                Ok(Self([left, right, top, bottom]))
            }
            Some([_, _, _, _]) => Err("LEFT must not be greater than RIGHT, nor TOP than BOTTOM"),
            _ => Err("expected four numbers, such as 0,2,0,0"),
        }
    }
}

impl fmt::Display for Anchor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [left, right, top, bottom] = self.0;
        write!(f, "{left},{right},{top},{bottom}")
    }
}
