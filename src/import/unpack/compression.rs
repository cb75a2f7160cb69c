//! Taking off gzip, xz, bzip2 and Zstandard.

use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};

use bzip2::bufread::BzDecoder;
use flate2::bufread::GzDecoder;
use lzma_rust2::XzReader;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

/// The most memory that a stream may ask for to be decoded. `xz -9` needs half of it, and `zstd --long` all.
const MAX_WINDOW: u32 = 128 << 20;
/// How many bytes tell what follows a frame.
const HEAD: u64 = 16;

#[derive(Clone, Copy)]
pub(super) enum Compression {
    Gzip,
    Xz,
    Bzip2,
    Zstd,
}

impl Compression {
    pub fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x1F, 0x8B, ..] => Some(Self::Gzip),
            [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => Some(Self::Bzip2),
            // The second starts a frame that decoders pass over.
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Some(Self::Zstd),
            _ => None,
        }
    }

    pub fn reader(self, packed: impl Read) -> impl Read {
        let packed = Cursor::new(Vec::new()).chain(BufReader::with_capacity(64 << 10, packed));
        Frames { frame: Some(Frame::new(Some(self), packed)) }
    }
}

/// A stream with the bytes that have been read ahead.
type Peeked<R> = Chain<Cursor<Vec<u8>>, BufReader<R>>;

/// A stream of any number of frames, as `cat` and parallel compressors make them. Zeros may follow a frame, since bsdtar
/// pads what it writes to a pipe. So may plain text, which is read as it is.
struct Frames<R: Read> {
    /// `None` at the end.
    frame: Option<Frame<Peeked<R>>>,
}

impl<R: Read> Read for Frames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(frame) = &mut self.frame {
            let read = frame.read(buffer)?;
            if read > 0 || buffer.is_empty() {
                return Ok(read);
            }
            self.frame = self.frame.take().map_or(Ok(None), |frame| next_frame(frame.into_inner()))?;
        }
        Ok(0)
    }
}

fn next_frame<R: Read>(mut packed: Peeked<R>) -> io::Result<Option<Frame<Peeked<R>>>> {
    while let zeros @ 1.. = packed.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
        packed.consume(zeros);
    }
    let mut head = Vec::new();
    packed.by_ref().take(HEAD).read_to_end(&mut head)?;
    if head.is_empty() {
        return Ok(None);
    }
    let compression = Compression::of(&head);
    // A frame that is damaged or cut short has control codes, unless only the first letters of its mark are left.
    let is_text = head.iter().all(|&byte| matches!(byte, b'\t'..=b'\r' | 0x1A | b' '..=b'~'));
    if compression.is_none() && (!is_text || b"BZh".starts_with(&head) || head == b"(") {
        return Err(io::Error::other("what follows its first part is damaged"));
    }
    Ok(Some(Frame::new(compression, Cursor::new(head).chain(packed.into_inner().1))))
}

enum Frame<R: Read> {
    Gzip(Box<GzDecoder<R>>),
    Xz(Box<XzReader<R>>),
    Bzip2(BzDecoder<R>),
    Zstd(Box<ZstdFrame<R>>),
    Text(R),
}

impl<R: BufRead> Frame<R> {
    fn new(compression: Option<Compression>, packed: R) -> Self {
        let Some(compression) = compression else { return Self::Text(packed) };
        match compression {
            Compression::Gzip => Self::Gzip(Box::new(GzDecoder::new(packed))),
            Compression::Xz => Self::Xz(Box::new(XzReader::new_mem_limit(packed, false, MAX_WINDOW >> 10))),
            Compression::Bzip2 => Self::Bzip2(BzDecoder::new(packed)),
            Compression::Zstd => Self::Zstd(Box::new(ZstdFrame { packed, decoder: None })),
        }
    }

    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Gzip(frame) => frame.read(buffer),
            Self::Xz(frame) => frame.read(buffer),
            Self::Bzip2(frame) => frame.read(buffer),
            Self::Zstd(frame) => frame.read(buffer),
            Self::Text(text) => text.read(buffer),
        }
    }

    fn into_inner(self) -> R {
        match self {
            Self::Gzip(frame) => frame.into_inner(),
            Self::Xz(frame) => frame.into_inner(),
            Self::Bzip2(frame) => frame.into_inner(),
            Self::Zstd(frame) => frame.packed,
            Self::Text(text) => text,
        }
    }
}

/// ruzstd leaves the checksum, and the frames that hold no data, to its caller.
struct ZstdFrame<R> {
    packed: R,
    /// `None` until the frame's header has been read.
    decoder: Option<FrameDecoder>,
}

impl<R: Read> ZstdFrame<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let decoder = match &mut self.decoder {
            Some(decoder) => decoder,
            None => {
                let mut decoder = FrameDecoder::new();
                decoder.set_max_window_size(MAX_WINDOW.into());
                match decoder.init(&mut self.packed) {
                    Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                        length,
                        ..
                    })) => {
                        io::copy(&mut self.packed.by_ref().take(length.into()), &mut io::sink())?;
                    }
                    started => started.map_err(io::Error::other)?,
                }
                self.decoder.insert(decoder)
            }
        };
        while decoder.can_collect() == 0 && !decoder.is_finished() {
            decoder
                .decode_blocks(&mut self.packed, BlockDecodingStrategy::UptoBlocks(1))
                .map_err(io::Error::other)?;
        }
        let is_at_end = decoder.can_collect() == 0;
        match decoder.get_checksum_from_data() {
            Some(written) if is_at_end && decoder.get_calculated_checksum() != Some(written) => {
                Err(io::Error::other("the data does not match its checksum"))
            }
            _ => decoder.read(buffer),
        }
    }
}
