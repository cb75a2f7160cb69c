//! How the encoding of a game is chosen.

use encoding_rs::{
    BIG5, EUC_JP, EUC_KR, Encoding, GBK, ISO_2022_JP, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252,
};
use okonomi::formats::Records;
use okonomi::sgf::{Reader, Record, WarningKind, to_string};
use okonomi::{Game, NodeIndex, Size};

use super::{only, refusal};
use crate::common::Rng;

const JAPANESE: &str = "白はここで隅を守るべきでした。実戦は黒に先手で利かされて、中央の石が十分に働かず、苦しい展開になったと解説者も評しています。";
const CHINESE: &str = "白棋这里应该先在角上补一手，实战被黑棋先手便宜以后，中间的几个子变得很重，后面的战斗一直都非常辛苦，最后只好认输。";
const TRADITIONAL: &str = "白棋這裡應該先在角上補一手，實戰被黑棋先手便宜以後，中間的幾個子變得很重，也許後面的戰鬥就很難成功，最後只好認輸。";
const KOREAN: &str = "백은 여기서 귀를 먼저 지켜야 했습니다. 실전은 흑에게 선수를 빼앗겨서 중앙의 돌이 무거워졌고 끝까지 어려운 싸움이 이어졌습니다.";
const RUSSIAN: &str = "Здесь белым следовало защитить угол, а в партии чёрные получили темп и напали на камни в центре доски, после чего борьба стала трудной.";
const FRENCH: &str = "Blanc aurait dû protéger le côté : après ce coup, la séquence est très pénible.";

const SAMPLES: [(&Encoding, &str); 8] = [
    (SHIFT_JIS, JAPANESE),
    (EUC_JP, JAPANESE),
    (ISO_2022_JP, JAPANESE),
    (GBK, CHINESE),
    (BIG5, TRADITIONAL),
    (EUC_KR, KOREAN),
    (WINDOWS_1251, RUSSIAN),
    (WINDOWS_1252, FRENCH),
];

fn file(encoding: &'static Encoding, label: &str, comment: &str) -> Vec<u8> {
    let declaration = if label.is_empty() { String::new() } else { format!("CA[{label}]") };
    let text = format!("(;GM[1]{declaration}\nC[{comment}];B[aa])\n");
    let (bytes, _, lossy) = encoding.encode(&text);
    assert!(!lossy);
    bytes.into_owned()
}

/// The comment of a file's one game, and the lines of its warnings.
fn read(bytes: &[u8]) -> (String, Vec<usize>) {
    let record = only(bytes);
    assert_eq!(record.game.node_count(), 2);
    (record.game.root().comment().unwrap(), record.warnings.iter().map(|warning| warning.line()).collect())
}

#[test]
fn a_true_declaration_is_believed() {
    let others = [
        (GBK, JAPANESE),
        (GBK, TRADITIONAL),
        (GBK, RUSSIAN),
        (SHIFT_JIS, RUSSIAN),
        (GBK, "石"),
        (UTF_8, "é"),
    ];
    for (encoding, text) in SAMPLES.into_iter().chain(others) {
        for text in [text.to_owned(), text.repeat(3)] {
            assert_eq!(read(&file(encoding, encoding.name(), &text)), (text, vec![]), "{encoding:?}");
        }
    }
    for (encoding, label) in
        [(SHIFT_JIS, "CP932"), (SHIFT_JIS, "Shift JIS"), (GBK, "936"), (EUC_KR, "ms949"), (UTF_8, "utf_8")]
    {
        assert_eq!(read(&file(encoding, label, "白")), ("白".into(), vec![]), "{label}");
    }
}

#[test]
fn a_true_declaration_is_believed_however_unlikely_its_text() {
    for (encoding, text) in
        [(WINDOWS_1252, "Très bien ···· déjà"), (EUC_KR, &*"李昌鎬 九段 曺薰鉉 國手 ".repeat(20))]
    {
        assert_eq!(read(&file(encoding, encoding.name(), text)), (text.into(), vec![]));
    }
}

#[test]
fn a_declaration_that_is_missing_unknown_or_contradicted_gives_a_guess_with_a_warning() {
    for (encoding, text) in SAMPLES {
        for label in ["", "UTF-8", "UTF-16", "nonsense", "ISO-2022-KR"] {
            // Escape sequences are valid UTF-8.
            if encoding == ISO_2022_JP && label.starts_with("UTF") {
                continue;
            }
            let bytes = file(encoding, label, text);
            assert_eq!(read(&bytes), (text.into(), vec![2]), "{encoding:?} as {label}");
            let warning = only(bytes).warnings.remove(0);
            assert_eq!(warning.kind(), WarningKind::Encoding);
            assert!(warning.to_string().contains("--encoding"), "{warning}");
        }
    }
    assert_eq!(read(&file(UTF_8, "", KOREAN)), (KOREAN.into(), vec![]));
    for (label, text) in [("gb2312", "白石"), ("ISO-8859-1", "白"), ("EUC-KR", KOREAN), ("nonsense", FRENCH)]
    {
        assert_eq!(read(&file(UTF_8, label, text)), (text.into(), vec![2]), "{label}");
    }
}

#[test]
fn latin_1_that_could_be_utf_8_is_believed_with_a_warning() {
    assert_eq!(read(&file(UTF_8, "ISO-8859-1", "José")), ("JosÃ©".into(), vec![2]));
}

#[test]
fn an_accent_at_the_end_of_a_value_is_no_cut_character() {
    for label in ["", "UTF-8"] {
        assert_eq!(read(&file(WINDOWS_1252, label, "José")), ("José".into(), vec![2]));
    }
}

#[test]
fn only_a_property_declares_an_encoding() {
    let bytes = GBK.encode("(;C[白 CA[big5\\]]CA\n[gbk];B[aa])").0;
    assert_eq!(read(&bytes), ("白 CA[big5]".into(), vec![]));
}

#[test]
fn each_game_of_a_collection_has_its_own_encoding() {
    let mut samples = [[(UTF_8, KOREAN)].as_slice(), &SAMPLES].concat();
    for (declare, mark) in [(true, ""), (false, ""), (true, "\u{FEFF}")] {
        // Its bytes do not contradict a byte order mark at the start of the file.
        samples.retain(|sample| mark.is_empty() || sample.0 != ISO_2022_JP);
        let mut bytes = Vec::new();
        for (encoding, text) in samples.iter().chain(&samples) {
            bytes.extend(if *encoding == UTF_8 { mark } else { "" }.bytes());
            bytes.extend(file(encoding, if declare { encoding.name() } else { "" }, text));
        }
        let records: Vec<_> = Reader::new(&bytes).map(Result::unwrap).collect();
        let comments: Vec<_> = records.iter().map(|record| record.game.root().comment().unwrap()).collect();
        assert_eq!(comments, samples.iter().chain(&samples).map(|sample| sample.1).collect::<Vec<_>>());
        assert_eq!(records.iter().all(|record| record.warnings.is_empty()), declare);
    }
}

#[test]
fn a_given_encoding_holds_whatever_is_declared() {
    let given = |label: &str, bytes: &[u8]| {
        let record = Records::new("", bytes, label.parse().ok()).unwrap().next().unwrap().unwrap();
        assert_eq!(record.warnings, []);
        record.game.root().comment().unwrap()
    };
    assert_eq!(given("gbk", &file(GBK, "ISO-8859-1", "石")), "石");
    assert_eq!(given("utf-8", &file(UTF_8, "ISO-8859-1", "José")), "José");
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>();
    assert_eq!(given("utf-16be", &utf16("(;C[碁])")), "碁");
    assert_eq!(given("gbk", &utf16("\u{FEFF}(;C[碁])")), "碁");
    assert!(refusal(utf16("(;C[碁])")).contains("--encoding"));
}

#[test]
fn valid_text_whose_bytes_look_like_brackets_is_never_changed() {
    // The second bytes of these characters are those of a backslash and of both square brackets.
    for (encoding, characters) in
        [(SHIFT_JIS, ["能", "ゾ", "ー"]), (GBK, ["乗", "乚", "乕"]), (BIG5, ["功", "包", "加"])]
    {
        let pieces =
            [&characters[..], &characters, &["]", "\\", ";B[aa]", ")", "(", "\n", "PW[x]", ")(;GM[1]"]]
                .concat();
        for seed in 0..2000_u64 {
            let mut rng = Rng::new(seed);
            let mut text = || -> String { (0..4).map(|_| rng.pick(&pieces)).collect() };
            let mut game = Game::new(Size::STANDARD);
            game.add_property(NodeIndex::ROOT, "GC", &text()).unwrap();
            for played in ["B[aa]", "B[bb]"] {
                let node = game.add_move(NodeIndex::ROOT, played.parse().unwrap()).unwrap();
                game.add_property(node, "C", &text()).unwrap();
            }
            let written = to_string(&game).replace("UTF-8", encoding.name()).repeat(2);
            let records: Vec<_> = Reader::new(&encoding.encode(&written).0).collect();
            let is_same = |read: &Result<Record, _>| {
                read.as_ref().is_ok_and(|it| it.game == game && it.warnings.is_empty())
            };
            assert!(records.len() == 2 && records.iter().all(is_same), "{written}{records:?}");
        }
    }
}

#[test]
fn a_name_cut_inside_a_character_does_not_swallow_the_next_property() {
    for (encoding, text) in [(GBK, CHINESE), (SHIFT_JIS, JAPANESE), (EUC_KR, KOREAN), (UTF_8, KOREAN)] {
        for label in [encoding.name(), ""] {
            let name = encoding.encode("白石").0;
            let cut = [b"(;PB[", &name[..name.len() - 1], b"]", &file(encoding, label, text)[2..]].concat();
            let (comment, lines) = read(&cut);
            assert_eq!((comment.as_str(), lines.last()), (text, Some(&1)), "{encoding:?}");
            assert_eq!(only(cut).game.info().black.unwrap(), "白\u{FFFD}");
        }
    }
}

#[test]
fn a_cut_is_found_whatever_the_next_value_holds() {
    let with_cut = |encoding: &'static Encoding, before: &str, after: &str| {
        let before = encoding.encode(&format!("(;CA[{}]{before}", encoding.name())).0.into_owned();
        only([&before[..before.len() - 1], &encoding.encode(after).0].concat()).game
    };
    assert_eq!(with_cut(SHIFT_JIS, "PB[山田", "]PW[能])").info().white.unwrap(), "能");
    for encoding in [GBK, UTF_8] {
        let game = with_cut(encoding, "PB[白石", r"]C[a [3d\]: 好])");
        assert_eq!(
            (game.info().black.unwrap(), game.root().comment().unwrap()),
            ("白\u{FFFD}".into(), "a [3d]: 好".into())
        );
    }
    assert_eq!(with_cut(UTF_8, "LB[aa:白石", "][bb:x])").root().values("LB"), ["aa:白\u{FFFD}", "bb:x"]);
    assert_eq!(read(&file(SHIFT_JIS, "SJIS", "松江 NHK[予選")), ("松江 NHK[予選".into(), vec![]));
}

#[test]
fn text_around_a_game_does_not_contradict_its_encoding() {
    let mail = [b"From: Jos\xE9\n", &file(UTF_8, "UTF-8", KOREAN)[..], b"\xA9 2001"].concat();
    assert_eq!(read(&mail), (KOREAN.into(), vec![]));
}

#[test]
fn a_second_byte_that_was_escaped_is_warned_of() {
    let record = only(SHIFT_JIS.encode("(;CA[SJIS]\nC[可能\\];B[aa])").0);
    assert_eq!(record.game.root().comment().unwrap(), "可能];B[aa");
    assert_eq!((record.warnings[0].kind(), record.warnings[0].line()), (WarningKind::Syntax, 2));
}
