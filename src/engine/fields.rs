//! Little-endian numbers and counted strings, to and from bytes.

use byteorder::{ByteOrder, LittleEndian};

/// Reads fields off the front of some bytes. `None` means that they ran out or make no sense.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn take(&mut self, len: usize) -> Option<&'a [u8]> {
        self.0.split_off(..len)
    }

    #[inline]
    pub fn u8(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    /// Takes the next byte if it is 0, and says whether it was.
    pub fn skip_zero(&mut self) -> bool {
        self.0.strip_prefix(&[0]).map(|rest| self.0 = rest).is_some()
    }

    #[inline]
    pub fn u16(&mut self) -> Option<u16> {
        self.take(2).map(LittleEndian::read_u16)
    }

    #[inline]
    pub fn u32(&mut self) -> Option<u32> {
        self.take(4).map(LittleEndian::read_u32)
    }

    #[inline]
    pub fn u64(&mut self) -> Option<u64> {
        self.take(8).map(LittleEndian::read_u64)
    }

    /// A length or count below 2^35: seven bits a byte, lowest first, the top bit set on all but the last.
    #[inline]
    pub fn count(&mut self) -> Option<usize> {
        let mut value = 0_u64;
        for shift in [0, 7, 14, 21, 28] {
            let byte = self.u8()?;
            value |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return value.try_into().ok();
            }
        }
        None
    }

    /// A count, then that many bytes.
    #[inline]
    pub fn counted(&mut self) -> Option<&'a [u8]> {
        self.count().and_then(|len| self.take(len))
    }

    /// A count, then that many rows of `N` bytes.
    pub fn rows<const N: usize>(&mut self) -> Option<&'a [[u8; N]]> {
        let len = self.count()?.checked_mul(N)?;
        Some(self.take(len)?.as_chunks().0)
    }

    /// Counted bytes that are UTF-8.
    pub fn text(&mut self) -> Option<&'a str> {
        str::from_utf8(self.counted()?).ok()
    }
}

/// Appends what [`Fields`] reads.
pub(crate) trait Put {
    fn put_u16(&mut self, value: u16);
    fn put_u32(&mut self, value: u32);
    fn put_u64(&mut self, value: u64);
    fn put_count(&mut self, value: usize);
    fn put_counted(&mut self, bytes: &[u8]);
}

impl Put for Vec<u8> {
    #[inline]
    fn put_u16(&mut self, value: u16) {
        self.extend_from_slice(&value.to_le_bytes());
    }

    #[inline]
    fn put_u32(&mut self, value: u32) {
        self.extend_from_slice(&value.to_le_bytes());
    }

    #[inline]
    fn put_u64(&mut self, value: u64) {
        self.extend_from_slice(&value.to_le_bytes());
    }

    #[inline]
    fn put_count(&mut self, mut value: usize) {
        while value >= 0x80 {
            self.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.push(value as u8);
    }

    #[inline]
    fn put_counted(&mut self, bytes: &[u8]) {
        self.put_count(bytes.len());
        self.extend_from_slice(bytes);
    }
}
