//! The shortest path to a 19x19 board at stride 1.
//!
//! A read by id waits for memory. The fewer instructions each one takes, the more of them the processor can have
//! waiting at once. So once a span of nodes is known to lie in one run, with all its checksums passed, a single
//! number stands in for the tables and the checks.

use std::num::NonZeroUsize;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::Segment;
use crate::engine::SoundSection;
use crate::go::Size;
use crate::store::Stride;

/// The nodes that share a shortcut.
const SPAN: u32 = 512;
const RECORD: usize = Size::STANDARD.packed_len();

/// For each span, where its boards start if they are known to be sound, or 0. Made when the first is known.
#[derive(Debug, Default)]
pub(super) struct Shortcuts(OnceLock<Box<[AtomicUsize]>>);

impl Segment {
    /// The record of a node, if there is a shortcut to it.
    #[inline(always)]
    pub fn shortcut(&self, node: u32) -> Option<&[u8; RECORD]> {
        let sound = NonZeroUsize::new(self.shortcuts.0.get()?.get((node / SPAN) as usize)?.load(Relaxed))?;
        self.file.read_sound(SoundSection(sound), (node % SPAN) as usize * RECORD)
    }

    /// Makes the shortcut for a node's span, if it can have one yet.
    #[inline]
    pub fn learn_shortcut(&self, node: u32) {
        if self.meta.layout.stride == Stride::ONE
            && self.meta.dropped_games == 0
            && let Some(sound) = self.sound_span(node / SPAN * SPAN)
        {
            let spans = self
                .shortcuts
                .0
                .get_or_init(|| (0..=self.meta.nodes / SPAN).map(|_| AtomicUsize::new(0)).collect());
            spans[(node / SPAN) as usize].store(sound.0.get(), Relaxed);
        }
    }

    pub fn learn_all_shortcuts(&self) {
        (0..self.meta.nodes).step_by(SPAN as usize).for_each(|node| self.learn_shortcut(node));
    }

    fn sound_span(&self, first: u32) -> Option<SoundSection> {
        let count = SPAN.min(self.meta.nodes - first);
        let run = self
            .run(first + count - 1)
            .ok()
            .filter(|run| run.size == Size::STANDARD && run.first_node <= first)?;
        self.file
            .sound_section(self.file.part(self.boards, run.offset_of(first), count as usize * RECORD).ok()?)
    }
}
