//! Characters whose second byte is the same as `]` or `\`, in Shift_JIS, GBK and Big5.
//!
//! Decoding before parsing reads them rightly, except after a program that worked byte by byte.

use encoding_rs::{BIG5, Encoding, GB18030, GBK, SHIFT_JIS};

use super::lexer::{is_structure, run};

/// Stands for a character that was cut. No encoding here has this byte, so it is reported and replaced.
pub(super) const BROKEN: u8 = 0xFF;

/// The bytes without the harm of such a program, if they show any: a backslash put inside a character to
/// escape its second byte, or a value cut after a first byte, which would swallow the closing bracket.
pub(super) fn mend(bytes: &[u8], encoding: &'static Encoding) -> Option<Vec<u8>> {
    if ![SHIFT_JIS, GBK, GB18030, BIG5].contains(&encoding) {
        return None;
    }
    let is_lead =
        |byte: u8| (0x81..=0xFE).contains(&byte) && !(encoding == SHIFT_JIS && (0xA0..=0xDF).contains(&byte));
    let mut escaped = false;
    let mut unescaped = false;
    let mut cut = false;
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        at += 1;
        if is_lead(byte) {
            match &bytes[at..] {
                [b']', after @ ..] if follows_value(after) => cut = true,
                // Either an escaped `]`, or a `\` and the end of the value.
                [b'\\', b']', after @ ..] => {
                    escaped |= after.first().is_some_and(|&next| !may_follow_value(next))
                }
                [b'\\', b'\\', ..] => escaped = true,
                [b'\\' | b']', ..] => unescaped = true,
                _ => {}
            }
            at += 1;
        }
    }
    let escaped = escaped && !unescaped;
    if !escaped && !cut {
        return None;
    }
    let mut mended = Vec::with_capacity(bytes.len());
    let mut rest = bytes;
    loop {
        let (kept, after): (&[u8], _) = match rest {
            [] => return Some(mended),
            [lead, b']', after @ ..] if is_lead(*lead) && follows_value(after) => (&[BROKEN, b']'], after),
            [lead, b'\\', second, after @ ..] if is_lead(*lead) && escaped => (&[*lead, *second], after),
            [lead, _, after @ ..] if is_lead(*lead) => (&rest[..2], after),
            [_, after @ ..] => (&rest[..1], after),
        };
        mended.extend_from_slice(kept);
        rest = after;
    }
}

/// Whether the bytes are what comes after a value: another property, or the end of the game.
fn follows_value(bytes: &[u8]) -> bool {
    let (gap, next) = bytes.split_at(run(bytes, is_structure));
    let name = run(next, |byte| byte.is_ascii_uppercase());
    name > 0 && next.get(name) == Some(&b'[') || next.is_empty() && gap.contains(&b')')
}

fn may_follow_value(byte: u8) -> bool {
    is_structure(byte) || byte.is_ascii_uppercase() || byte == b'['
}
