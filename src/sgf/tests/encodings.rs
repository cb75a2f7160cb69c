use encoding_rs::{
    BIG5, EUC_JP, EUC_KR, Encoding, GBK, ISO_2022_JP, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252,
};

use super::only;
use crate::sgf::{Reader, parse};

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
fn a_missing_or_false_declaration_is_a_guess_with_a_warning() {
    for (encoding, text) in SAMPLES.into_iter().chain([(UTF_8, KOREAN), (UTF_8, FRENCH)]) {
        for label in ["", "UTF-8", "ISO-8859-1", "UTF-16", "gb2312", "Shift_JIS", "nonsense"] {
            // Nothing speaks against these: the kana are the same, and escape sequences are valid UTF-8.
            if [(EUC_JP, "gb2312"), (ISO_2022_JP, "UTF-8")].contains(&(encoding, label)) {
                continue;
            }
            let is_true = Encoding::for_label(label.as_bytes()) == Some(encoding);
            let is_default = label.is_empty() && [UTF_8, WINDOWS_1252].contains(&encoding);
            let warnings = if is_true || is_default { vec![] } else { vec![2] };
            assert_eq!(
                read(&file(encoding, label, text)),
                (text.into(), warnings),
                "{encoding:?} as {label}"
            );
        }
    }
}

#[test]
fn a_few_accents_are_latin_1() {
    for name in ["José", "Größling", "Åke Müller"] {
        assert_eq!(read(&file(WINDOWS_1252, "", name)), (name.into(), vec![]));
        assert_eq!(read(&file(WINDOWS_1252, "UTF-8", name)), (name.into(), vec![2]));
    }
}

#[test]
fn each_game_of_a_collection_has_its_own_encoding() {
    let comments = |bytes: &[u8]| {
        parse(bytes).unwrap().iter().map(|game| game.root().comment().unwrap()).collect::<Vec<_>>()
    };
    let samples = [[(UTF_8, KOREAN)].as_slice(), &SAMPLES].concat();
    for declare in [true, false] {
        let files = samples
            .iter()
            .map(|(encoding, text)| file(encoding, if declare { encoding.name() } else { "" }, text));
        let texts: Vec<&str> = samples.iter().map(|sample| sample.1).collect();
        assert_eq!(comments(&files.collect::<Vec<_>>().concat()), texts);
    }
    for label in ["EUC-KR", ""] {
        let bytes = [file(EUC_KR, label, KOREAN), file(UTF_8, "", "plain"), file(EUC_KR, "", "흑")].concat();
        assert_eq!(comments(&bytes), [KOREAN, "plain", "흑"]);
        assert!(Reader::new(&bytes).nth(1).unwrap().unwrap().warnings.is_empty());
    }
}

#[test]
fn utf_16_needs_no_byte_order_mark() {
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = "(;C[碁];B[aa])".encode_utf16().flat_map(to_bytes).collect();
        assert_eq!(read(&bytes), ("碁".into(), vec![1]));
    }
}

#[test]
fn second_bytes_that_were_escaped_are_restored() {
    let mut bytes = b"(;CA[SJIS]C[".to_vec();
    for &byte in SHIFT_JIS.encode("表の評価は可能").0.iter() {
        if b"\\]".contains(&byte) {
            bytes.push(b'\\');
        }
        bytes.push(byte);
    }
    bytes.extend(b"];B[aa])");
    assert_eq!(read(&bytes), ("表の評価は可能".into(), vec![1]));
}

#[test]
fn a_name_cut_inside_a_character_does_not_swallow_the_next_property() {
    for (encoding, text) in [(GBK, CHINESE), (SHIFT_JIS, JAPANESE), (EUC_KR, KOREAN), (UTF_8, KOREAN)] {
        for label in [encoding.name(), ""] {
            let name = encoding.encode("白石").0;
            let cut = [b"(;PB[", &name[..name.len() - 1], b"]", &file(encoding, label, text)[2..]].concat();
            assert_eq!(read(&cut), (text.into(), vec![1]), "{encoding:?}");
            assert_eq!(only(cut).game.info().black.unwrap(), "白\u{FFFD}");
        }
    }
}
