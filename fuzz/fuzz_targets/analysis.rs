//! Any bytes as saved analysis, as an engine's reply, as a stored evaluation, and as the commands of a GTP controller.

#![no_main]

use std::io::{Cursor, Read};
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::GzEncoder;
use okonomi::analysis::GtpEngine;
use okonomi::{Board, Filter, Game, NodeIndex, Options, Size, Store, Writer, internals};
use tempfile::TempDir;

static STORE: LazyLock<(Writer, Store, TempDir)> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    internals::write_two_games(folder.path()).unwrap();
    (Writer::open(&folder, Options::new()).unwrap(), Store::open(&folder).unwrap(), folder)
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (writer, store, _) = &*STORE;
    let text = String::from_utf8_lossy(input);
    let mut packed = Vec::new();
    GzEncoder::new(input, Compression::none()).read_to_end(&mut packed).unwrap();
    for katrain in [&packed[..], input] {
        let mut game = Game::new(Size::STANDARD);
        let katrain = BASE64_STANDARD.encode(katrain);
        for (name, value) in
            [("KT", "a"), ("KT", "b"), ("KT", &katrain), ("LZ", &text), ("SBKV", &text), ("SBKS", &text)]
        {
            game.add_property(NodeIndex::ROOT, name, value).unwrap();
        }
        for evaluation in internals::evaluations_in(&game, input) {
            writer.put_evaluation(&Board::default(), &evaluation).unwrap();
        }
    }

    let mut output = Vec::new();
    GtpEngine::new(store.clone(), Filter::new()).serve(Cursor::new(input.to_vec()), &mut output).unwrap();
    let output = String::from_utf8(output).unwrap();
    assert!(output.is_empty() || output.ends_with("\n\n"), "{output:?}");
    assert!(output.split_terminator("\n\n").all(|reply| reply.starts_with(['=', '?'])), "{output:?}");
});
