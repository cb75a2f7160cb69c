//! GIB, NGF and UGF, and trees that hold several games.

use encoding_rs::{EUC_KR, SHIFT_JIS};
use okonomi::formats::{Format, Records};
use okonomi::sgf::{self, Error, Record, WarningKind};

const GIB: &str = r"\HS
\[GAMEBLACKNAME=Bo Linnet (2K)\]
\[GAMEWHITENAME=wren(old)\]
\[GAMEWHITELEVEL=19\]
\[GAMEINFOMAIN=GBKIND:0,GRLT:1,ZIPSU:25,DUM:0,GONGJE:5\]
\[GAMETAG=S0,G5,W1,Z25,T30-3-900,		C2021:03:07:20:07,		I:wren\]
\HE
\GS
2 1 0
4 0 &4
INI 0 1 3 &4 remark
STO 0 2 2 15 15
SKI 0 3
STO 0 4 2 16 13
\GE
";

const NGF: &str = "Club night\n19\nwren     2D*\nBo Linnet   9DP\nHall\n0\n0\n6\n20200815 [21:04]\n20
White loses on time\n3\nPMABBREER\nPMACWAAAA\nPMADBBCCB\n";

const UGF: &str = "# A remark\n[Header]\nLang=SJIS\nTitle=2020,Club night,\nSize=9\nHdcp=2,-5.50\nWinner=W,C
Date=2019/03/08,10:00:00,2019/03/09,11:00:00\nCoordinateType=IGS\nPlayerB=Bo Linnet,9-dan,,bo@example.org
PlayerW=wren,2k?,,\n[Data]\nCC,B1,0,0\nGG,B1,0,0\nEB,W1,1,3\nYA,B1,2,0\n";

fn read(bytes: impl AsRef<[u8]>) -> Result<Record, Error> {
    let mut read: Vec<_> = Records::new("-", bytes.as_ref(), None).unwrap().collect();
    assert_eq!(read.len(), 1);
    read.remove(0)
}

fn kinds(record: &Record) -> Vec<WarningKind> {
    record.warnings.iter().map(sgf::Warning::kind).collect()
}

fn is_cut_off(record: &Record) -> bool {
    kinds(record).contains(&WarningKind::CutOff)
}

fn assert_reads_as(text: &str, meant: &str) {
    let record = read(text).unwrap();
    assert_eq!(sgf::to_string(&record.game), sgf::to_string(&sgf::parse(meant).unwrap()[0]));
    assert_eq!(record.warnings, []);
}

fn root_value(bytes: impl AsRef<[u8]>, name: &str) -> String {
    read(bytes).unwrap().game.root().values(name).concat()
}

#[test]
fn each_format_reads_as_its_sgf_does_however_it_was_saved() {
    for (text, meant) in [
        (
            GIB,
            "(;PB[Bo Linnet]BR[2k]PW[wren(old)]WR[2d]DT[2021-03-07]KM[0.5]RE[W+2.5]HA[3]AB[dp][pd][dd];W[pp];B[];W[qn])",
        ),
        (
            NGF,
            "(;EV[Club night]PC[Hall]PW[wren]WR[2d]PB[Bo Linnet]BR[9p]KM[6.5]DT[2020-08-15]RE[B+T];B[qd];W[];B[ab])",
        ),
        (
            UGF,
            "(;SZ[9]EV[2020 Club night]HA[2]KM[-5.5]RE[W+R]DT[2019-03-08]PB[Bo Linnet]BR[9d]PW[wren]WR[2k]AB[cg][gc];W[eh];B[])",
        ),
    ] {
        for saved in [
            text.to_owned(),
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            text.replace('\n', " \t\n"),
            text.replace('\n', "\r\r\n"),
            text.replace('\n', "\n\n"),
            format!("\n\n{text}"),
            text.trim_end().to_owned(),
            format!("\u{FEFF}{text}\n\n\x1A"),
        ] {
            assert_reads_as(&saved, meant);
        }
        let utf16: Vec<u8> = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(read(utf16).unwrap().game, read(text).unwrap().game);
    }
}

#[test]
fn the_bytes_tell_the_format_before_the_name_does() {
    let format = |name: &str, text: &str| Records::new(name, text.as_bytes(), None).unwrap().format();
    assert_eq!(
        [format("a.sgf", GIB), format("a.gib", NGF), format("a.ngf", UGF)],
        [Format::Gib, Format::Ngf, Format::Ugf]
    );
    assert_eq!(format("a.ngf", "(;GM[1]C[\nPMABBREER\n])"), Format::Sgf);
    assert_eq!(format("a.NGF", ""), Format::Ngf);
}

#[test]
fn implied_handicap_stones_lie_where_the_servers_put_them() {
    let stones = ["", "", "dp pd", "dd dp pd", "dd dp pd pp", "dd dp jj pd pp", "dd dj dp pd pj pp"];
    let more = ["dd dj dp jj pd pj pp", "dd dj dp jd jp pd pj pp", "dd dj dp jd jj jp pd pj pp"];
    for (handicap, expected) in stones.into_iter().chain(more).enumerate() {
        let gib = GIB.replace("INI 0 1 3", &format!("INI 0 1 {handicap}"));
        let ngf = NGF.replace("Hall\n0", &format!("Hall\n{handicap}"));
        for text in [&gib, &ngf] {
            let mut points: Vec<_> =
                read(text).unwrap().game.root().setup().map(|it| it.0.to_string()).collect();
            points.sort();
            assert_eq!(points.join(" "), expected);
        }
        assert_eq!(root_value(ngf, "KM"), if handicap == 0 { "6.5" } else { "6" });
    }
}

#[test]
fn results_are_read_in_every_known_form() {
    for (code, result) in [(0, "B+2.5"), (3, "B+R"), (4, "W+R"), (7, "B+T"), (8, "W+T"), (255, "")] {
        assert_eq!(root_value(GIB.replace("GRLT:1", &format!("GRLT:{code}")), "RE"), result);
    }
    for (prose, result) in [
        ("Black wins by 0.5!", "B+0.5"),
        ("White Win by Resign!", "W+R"),
        ("Black wins by 34win >> White(58):Black(92)", "B+34"),
        ("250수 흑7집승", "B+7"),
        ("Progressing!", "Progressing!"),
    ] {
        assert_eq!(root_value(NGF.replace("White loses on time", prose), "RE"), result);
    }
    for (winner, result) in [("B,7.50", "B+7.5"), ("W,F", "W+F"), ("D,", "Draw"), ("N,", "Void"), ("P,", "")]
    {
        assert_eq!(root_value(UGF.replace("W,C", winner), "RE"), result);
    }
}

#[test]
fn garbage_in_a_field_that_is_not_read_does_not_spoil_the_names() {
    let text = GIB.replace("Bo Linnet (2K)", "푸른 소나무 (1급)").replace(r"\HE", "\\[GAMEBIMAGE=@\\]\n\\HE");
    let bytes: Vec<u8> =
        EUC_KR.encode(&text).0.iter().map(|&byte| if byte == b'@' { 0xFF } else { byte }).collect();
    assert_eq!([root_value(&bytes, "PB"), root_value(&bytes, "BR")], ["푸른 소나무", "1k"]);
    assert_eq!(kinds(&read(bytes).unwrap()), [WarningKind::Encoding]);
}

#[test]
fn the_older_layout_of_ngf_is_read_with_a_warning() {
    let text = "GICup\nGI林间 初段\nGI云外 五段\nGI\nGI\nGI2006-9-5\nGI19\nGI0\nGI0\nGI6\nGI1\nPMABBREER\nGI1\nIDB[1] 黑中盘胜(讯)[EndTxt]\n";
    let record = read(text).unwrap();
    let meant = "(;EV[Cup]PW[林间]WR[1d]PB[云外]BR[5d]DT[2006-09-05]KM[6.5]RE[B+R];B[qd])";
    assert_eq!(record.game, sgf::parse(meant).unwrap()[0]);
    assert_eq!(kinds(&record), [WarningKind::Players]);
}

#[test]
fn a_review_in_ugf_has_its_variations_and_comments() {
    let review = "[Header]\nSize=9\nCoordinateType=JPN\n[Data]\nCB,B1,1,0\nEE,W1,2,0
[ReviewNode]\nNODE,1,0,0,0\nNODE,2,1,3,2\n  VARIATION,\n  NODE,4,2,7,7\n  NODE,5,1,10,10\n  VARIATIONEND,\nNODE,3,2,5,5
[ReviewComment]\n.Comment,1\nHello.\n.Comment,3\n[slow]\n可能\n.Comment,4\nBetter.\n";
    let meant = "(;SZ[9]C[Hello.];B[cb](;W[ee]C[[slow\\]\n可能])(;W[gg]C[Better.];B[]))";
    let record = read(SHIFT_JIS.encode(review).0).unwrap();
    assert_eq!((record.game, record.warnings), (sgf::parse(meant).unwrap().remove(0), vec![]));
}

#[test]
fn a_record_cut_anywhere_keeps_its_first_moves_or_is_refused() {
    let moves =
        |record: &Record| record.game.main_line().filter_map(|node| node.played()).collect::<Vec<_>>();
    for text in [GIB, NGF, UGF] {
        let whole = moves(&read(text).unwrap());
        for cut in (0..text.len()).filter_map(|length| read(&text[..length]).ok()) {
            assert!(whole.starts_with(&moves(&cut)));
            // This UGF has no count, and the format has no end mark.
            assert!(text == UGF || moves(&cut) == whole || is_cut_off(&cut));
        }
    }
}

#[test]
fn what_cannot_be_trusted_is_refused_with_its_line() {
    for (text, line, cause) in [
        (GIB.replace("2 15 15", "2 15"), 12, "\"STO 0 2 2 15\" is not a move"),
        (GIB.replace("INI 0 1 3", "INI 0 1 12"), 11, "a handicap of 12 has no fixed points on 19x19"),
        (NGF.replace("\n19\n", "\n37\n"), 2, "\"37\" is not a board size"),
        (NGF.replace("PMACWAAAA", "PMAC?"), 14, "\"PMAC?\" is not a move"),
        (UGF.replace("Lang=SJIS", "Crypt=1,KEY"), 3, "the file is enciphered"),
        (UGF.replace("EB,W1", "EB,X1"), 15, "is not a move"),
        (UGF.repeat(2), 18, "the file has a second [Header]"),
        (NGF.repeat(2), 28, "the file has a second game"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.line() == line && error.to_string().contains(cause), "{error:?}");
    }
}

#[test]
fn a_move_off_the_board_or_an_unknown_line_gets_a_warning() {
    let record = read(GIB.replace("2 16 13", "2 19 0\nIDX 0 1")).unwrap();
    assert_eq!(kinds(&record), [WarningKind::OffBoard, WarningKind::Skipped]);
    assert_eq!(kinds(&read(format!("{UGF}[Remarks]\nAA,B1,3,0\n")).unwrap()), [WarningKind::Skipped]);
    assert_eq!(record.game.node_at_move(3).unwrap().played().unwrap().point, None);
}

#[test]
fn a_game_that_was_joined_to_one_of_another_format_is_not_lost_in_silence() {
    let sgf = "(;GM[1];B[aa])\n";
    for joined in [[sgf, GIB], [sgf, NGF], [sgf, UGF], [GIB, sgf], [NGF, sgf], [GIB, GIB]] {
        assert_eq!(kinds(&read(joined.concat()).unwrap()), [WarningKind::Skipped], "{joined:?}");
    }
}

#[test]
fn very_many_comments_on_one_move_are_all_kept() {
    let text = format!("[Header]\n[Data]\n[ReviewComment]\n{}", ".Comment,1\nx\n".repeat(100_000));
    assert_eq!(read(text).unwrap().game.root().values("C").len(), 100_000);
}

const COMMENTED_GIB: &str = include_str!("../data/server-cases/gib-commentary.gib");
const PAIR_UGF: &str = include_str!("../data/server-cases/ugf-pair-figures.ugi");

#[test]
fn a_newer_gib_has_its_players_size_and_commentary() {
    let meant = r"(;SZ[13]PB[솔바람]BR[3p]PW[fernlight]WR[18k]EV[autumn ladder]PC[hall]DT[2025-10-04]KM[5.5]RE[W+1.5]
        C[Welcome.];B[jd];W[dj](;B[]C[Too early [sic\].
좋은 수];W[jj]C[The end.])(;B[dd];W[]C[Take a corner.]))";
    assert_reads_as(COMMENTED_GIB, meant);
    assert_reads_as(&COMMENTED_GIB.replace('\n', "\r\n"), meant);
    assert_eq!(read(EUC_KR.encode(COMMENTED_GIB).0).unwrap().game, read(COMMENTED_GIB).unwrap().game);
    assert!(is_cut_off(&read(COMMENTED_GIB.strip_suffix("\\RE\n").unwrap()).unwrap()));
    assert_eq!(root_value(GIB.replace("DUM:0,GONGJE:5", "DUM:5,GONGJE:0"), "KM"), "-5");
    assert_eq!(read(COMMENTED_GIB.replace("LINE:13", "LINE:40")).unwrap_err().line(), 2);
}

#[test]
fn a_ugf_has_all_its_players_and_figures() {
    let meant = r"(;SZ[9]RU[Chinese]RE[Void]AN[Eli]PB[Ada & Bo]BR[2d & 1k]PW[Cy & Dee]WR[3d & 4k]AB[cc]
        (;W[gg];B[cg]C[[calm\]
Black is thick.];W[])(;AE[cc]AW[gg];B[ee]C[The centre.]))";
    assert_reads_as(PAIR_UGF, meant);
    assert_eq!(root_value(PAIR_UGF.replace("=CH", "=JPN"), "RU"), "Japanese");
    assert_eq!(kinds(&read(format!("{UGF} .Text,0,999,Buy now\n")).unwrap()), [WarningKind::Skipped]);
    for (moves, is_cut) in [(0, false), (4, false), (5, true)] {
        let record = read(UGF.replace("Size=9", &format!("Size=9\nMoves={moves}"))).unwrap();
        assert_eq!(is_cut_off(&record), is_cut);
    }
}

#[test]
fn a_blank_line_in_the_header_of_an_ngf_may_be_a_missing_fact() {
    let text = NGF.replace("Hall", "");
    assert_eq!([root_value(&text, "PC"), root_value(&text, "PB")], ["", "Bo Linnet"]);
    assert_eq!(read(format!("\n{text}")).unwrap().game, read(&text).unwrap().game);
    assert_eq!(root_value(NGF.replace("Club night", ""), "PW"), "wren");
}

#[test]
fn a_branch_with_other_players_is_a_game_of_its_own() {
    let games = |text: &str| Records::new("-", text.as_bytes(), None).unwrap().collect::<Result<Vec<_>, _>>();
    let read = games(include_str!("../data/server-cases/sgf-games-in-branches.sgf")).unwrap();
    let meant =
        "(;SZ[9]KM[5.5]PB[Ada]BR[1d]PW[Bo]WR[2d]RE[B+R];B[ee]C[Shared.](;W[cc];B[gg])(;W[ec]PB[Ada]RE[W+T]))
        (;SZ[9]KM[5.5]PB[Ada]BR[1d];B[ee];W[dc];PW[Cy]B[gc]DT[2001];W[aa])
        (;SZ[9]KM[5.5];B[ee];W[dc];PW[Cy]B[gc]DT[2001];W[bb]PB[Dee]RE[W+1]C[Late.])";
    assert_eq!(read.iter().map(|record| record.game.clone()).collect::<Vec<_>>(), sgf::parse(meant).unwrap());
    let last = read[2].game.main_line().last().unwrap().index();
    assert_eq!((read[2].index, read[2].line(last)), (2, 3));

    assert_eq!(games("(;;B[ee](;PB[Ada]RE[B+R])(;PB[Ada]RE[W+R]))").unwrap().len(), 2);
    let swollen = format!("(;{}{})", ";B[]".repeat(1000), "(;PB[x])".repeat(1000));
    assert!(games(&swollen).unwrap_err().to_string().contains("over the limit of 100 times"));
}
