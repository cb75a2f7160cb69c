//! `analyse --from-records`.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::GzEncoder;
use serde_json::{Value, json};

use super::room::{Room, assert_has, pluck};

const KATRAIN: &str = include_str!("../data/analysis-cases/katrain.json");
const LIZZIE: &str = include_str!("../data/analysis-cases/lizzie.txt");

fn katrain(json: &str) -> String {
    let mut packed = Vec::new();
    GzEncoder::new(json.as_bytes(), Compression::fast()).read_to_end(&mut packed).unwrap();
    format!("KT[][][{}]", BASE64_STANDARD.encode(packed))
}

fn room(records: &str) -> Room {
    let room = Room::new();
    room.write("saved.sgf", records);
    room.text("import s saved.sgf");
    room
}

fn evaluations(room: &Room, moves: &str) -> Value {
    room.json(&format!("lookup s --size 9 --moves '{moves}'"))["evaluations"].take()
}

#[test]
fn each_program_is_read_from_its_own_point_of_view() {
    let unanalysed = katrain(r#"{"root":null,"moves":{}}"#);
    let first = format!("B[fc]{}LZ[{LIZZIE}]SBKV[41.25]SBKS[-2.5]", katrain(KATRAIN));
    let room = room(&format!(
        "(;SZ[9]KM[7]RU[AGA]{unanalysed};{first}(;W[aa]LZ[0.7.4 50.0 0])(;W[ee]LZ[{LIZZIE}]))"
    ));
    assert_has(&room.json("analyse s --from-records --main-line"), json!({"positions": 3, "analysed": 3}));
    assert_has(&room.json("analyse s --from-records"), json!({"positions": 4, "analysed": 1, "known": 3}));

    let found = evaluations(&room, "F7");
    assert_eq!(pluck(&found, "engine"), json!(["Lizzie", "KaTrain", "Sabaki"]));
    assert_eq!(pluck(&found, "visits"), json!([1234, 500, 0]));
    assert_eq!(pluck(&found, "black_winrate"), json!([0.385, 0.4321, 0.4125]));
    assert_eq!(pluck(&found, "black_lead"), json!([-2.5, -1.25, -2.5]));
    assert_has(&found[0], json!({"rules": "aga", "komi": 7.0, "to_play": "W"}));
    assert_eq!(pluck(&found[0]["moves"], "black_winrate"), json!([0.38, 0.42]));
    assert_eq!(pluck(&found[0]["moves"], "line"), json!([["gg", "cc"], ["cg"]]));
    assert_eq!(pluck(&found[1]["moves"], "line"), json!([["gg", "pass", "cc"], ["cg"]]));

    // The same text after a move of White's means the opposite.
    let found = evaluations(&room, "F7 E5");
    assert_has(&found[0], json!({"to_play": "B", "black_winrate": 0.615, "black_lead": 2.5}));
    assert_eq!(pluck(&found[0]["moves"], "black_winrate"), json!([0.62, 0.58]));
}

#[test]
fn the_analysis_in_a_copy_counts_and_a_reviewed_file_reads_back() {
    let moves = ";B[cc];W[gg];B[cg];W[gc];B[ee];W[ef];B[df];W[fe];B[ed];W[eg]";
    let root = "SZ[9]PB[Ada]PW[Bo]DT[2020-01-02]KM[6.5]RE[B+R]";
    let analysed = moves.replace("B[cc]", "B[cc]SBKV[50]SBKS[1]").replace("W[gg]", "W[gg]SBKV[70]SBKS[4.5]");
    let room = room(&format!("(;{root}C[This one leads.]{moves};B[aa])(;{root}{analysed})"));
    assert_eq!(room.json("analyse s --from-records")["analysed"], 2);
    assert_eq!(room.json("review s --game 0 --out reviewed.sgf")["moves"][1]["points_lost"], 3.5);
    room.text("import t reviewed.sgf");
    room.text("analyse t --from-records");
    assert_has(
        &room.json("review t --game 0")["moves"][1],
        json!({"points_lost": 3.5, "black_winrate": 0.7}),
    );
}

#[test]
fn what_cannot_be_read_is_named_and_the_rest_is_stored() {
    let bomb = katrain(&format!("{}{KATRAIN}", " ".repeat(3 << 20)));
    let off_board = katrain(&KATRAIN.replace("G3", "T19"));
    let room = room(&format!(
        "(;SZ[9];B[aa]{bomb};W[bb]KT[x];B[cc]SBKV[NaN];W[dd]{off_board};B[ee]LZ[x 1 1 move];W[ff]SBKV[5])"
    ));
    let ran = room.run("analyse s --from-records");
    let expected = "\
refused: game 0, at move 1 to 2: KT is not as KaTrain writes it
refused: game 0, at move 4: KT: the analysis has a move that is not on the board
refused: game 0, at move 5: LZ is not as Lizzie writes it
refused: game 0, at move 3: SBKV: a win rate must be from 0 to 1, and a lead or a komi at most 10,000
error: 5 refused; everything else is stored
";
    assert_eq!(
        (&ran.stdout[..], &ran.stderr[..]),
        ("Analysed 1 of 6 positions; the store had 0\n", expected)
    );
}
