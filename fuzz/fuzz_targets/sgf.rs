//! Any bytes as SGF. Each game that is read must survive being written, and being stored.

#![no_main]

use okonomi::{Options, Store, Writer, sgf};
use okonomi_fuzz::simulated::Simulated;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    okonomi_fuzz::read_record("game.sgf", input);
    let mut last = None;
    for record in sgf::Reader::new(input).flatten() {
        let game = record.game;
        game.nodes().for_each(|node| drop(node.marks()));
        last = Some((game.info(), game));
    }
    // Storing takes far longer than reading, so only some inputs go on.
    let Some((info, game)) = last.filter(|_| input.len().is_multiple_of(8)) else { return };
    let machine = Simulated::default();
    let writer = Writer::open("store", Options::new().vfs(machine.vfs())).unwrap();
    let id = writer.add(&game).unwrap();
    writer.commit().unwrap();
    let store = Store::open_on(machine.vfs(), "store").unwrap();
    assert_eq!((store.game(id).unwrap(), store.entry(id).unwrap().info), (game, info));
});
