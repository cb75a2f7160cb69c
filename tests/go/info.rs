//! Dates, results, ranks, komi and handicaps, as records write them.

use std::fmt::Display;

use okonomi::go::{Date, GameInfo, Outcome, Points, Rank, Reason};
use okonomi::{Game, NodeIndex, Size, Winner};

/// What a file with these properties says.
fn info(properties: &[(&str, &str)]) -> GameInfo {
    let written = properties
        .iter()
        .map(|(name, value)| format!("{name}[{}]", value.replace('\\', "\\\\").replace(']', "\\]")));
    okonomi::sgf::parse(format!("(;CA[UTF-8]{})", String::from_iter(written))).unwrap()[0].info()
}

/// Each row is a normal form, or `-` for none, and the ways to write it, divided by `|`.
fn check<T: Display>(name: &str, field: fn(GameInfo) -> Option<T>, rows: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for (expected, forms) in rows {
        for form in forms.split('|') {
            let found = field(info(&[(name, form)])).map_or("-".to_owned(), |value| value.to_string());
            if found != *expected {
                wrong.push(format!("{name}[{form}] is {found}, not {expected}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn dates_give_their_first_day() {
    let rows = [
        (
            "2001-03-04",
            "2001-03-04|2001/3/4|2001.03.04 21:14|20010304|2001-03-04T10:00:00.5+09:00|2001-03-04,05",
        ),
        (
            "2001-03-04",
            "2001年3月4日|２００１年３月４日|二〇〇一年三月四日|2001년 3월 4일|平成13年3月4日|民國90年3月4日",
        ),
        (
            "2001-03-04",
            "4 March 2001|4th of March, 2001|Mar 4/5, 2001|4-5 Mar 2001|2001/Mar/4|04-Mar-2001|4.3.2001",
        ),
        ("2001-03-04", "Sun Mar 4 20:11:02 2001|Sunday, 4 March 2001|2001, March 4,5|2001-03-04..04-02"),
        ("1977-10-24", "24/10/1977|10/24/1977|昭和五十二年十月二十四日|Round 3: 1977-10-24"),
        ("1988-12-30", "Dec 30 - Jan 2, 1989|1988-12-30,31,1989-01-02"),
        ("1989-01", "平成元年1月|Jan 1989|1/1989|1989-01-00|1989-01-32|Round 3, Jan 1989|1989-01,02"),
        ("1700-02", "1700-02-29"),
        (
            "1840",
            "1840s|ca. 1840|1840-41|1840-1841|1840,1842|Summer 1840|1840-|03/04/1840|1840 10:30|1840-13-01",
        ),
        ("0196", "196 AD|ca. 196"),
        ("-", "?|none|0000-00-00|01-02-03|3/4|500 BC|1200 BC|game 123|13年3月4日|99999|12345678"),
    ];
    check("DT", |info| info.date, &rows);
}

#[test]
fn a_date_for_a_flag_starts_with_its_year_and_is_whole() {
    for text in ["1853", "1853-07", "2000-02-29", "0001-01-01"] {
        assert_eq!(text.parse::<Date>().unwrap().to_string(), text);
    }
    for text in ["1980/7/21", "1980.07.21", " 1980-7-21 ", "19800721", "1980年7月21日", "1980. 7. 21."] {
        assert_eq!(text.parse().ok(), Date::new(1980, Some(7), Some(21)), "{text}");
    }
    for text in [
        "",
        "53",
        "7/21/1980",
        "1980s",
        "1900-02-29",
        "0000",
        "1853-00",
        "1853-",
        "+853",
        "185é",
        "1853-1-2-3",
    ] {
        assert!(text.parse::<Date>().is_err(), "{text}");
    }
    assert_eq!(Date::new(1853, None, Some(1)), None);
    assert!(
        ["1852-12-31", "1853", "1853-01", "1853-01-01"].map(|text| text.parse::<Date>().unwrap()).is_sorted()
    );
}

#[test]
fn results_are_read_in_codes_and_in_words() {
    let rows = [
        (
            "B+R",
            "B+R|b+r|B+Resign|B + R|Black+Resignation|B+R (199 moves)|Black wins by resignation|White resigns",
        ),
        (
            "B+R",
            "White resigned, Black wins|Black won, White resigned|黑中盘胜|共211手 黑中盘胜|黒中押し勝ち|흑 불계승|白方认输",
        ),
        (
            "W+T",
            "W+T|W+Time|White wins on time|Black lost on time|黑超时负|白時間切れ勝ち|백 시간승|흑 시간패",
        ),
        ("W+F", "W+F|W+Forfeit|W+bye|Black forfeits|白不戦勝|백 기권승"),
        (
            "B+2.5",
            "B+2.5|B+2,5|B+2.50|B+2.5?|Black wins by 2.5 points|Black by 2 1/2|黒2目半勝ち|黑胜二目半|흑 2집반승",
        ),
        ("B+2.5", "黑胜1又1/4子|Ｂ＋２．５|White loses by 2.5"),
        ("W+0.5", "W+.5|白半目勝|백 반집승|白胜四分之一子|White wins by half a point"),
        ("W+", "W+|W|white|白|White wins|白胜|W+Jigo|W+ (but Black does not lose)|White beats Black"),
        ("Draw", "0|Draw|jigo|和棋|持碁|무승부"),
        (
            "-",
            "Void|?|Unfinished|Both lost|X+|B?|白洪淅胜|Black did not win|no draw|Black White wins|3.5|B-3",
        ),
    ];
    check("RE", |info| info.outcome, &rows);
    assert_eq!(info(&[("RE", "W+3")]).outcome.unwrap().reason, Some(Reason::Score));
}

#[test]
fn ranks_are_read_in_several_languages_and_sort_by_strength() {
    let rows = [
        ("9p", "9p|9P|P9|P9段|9p, Honinbo|25th Honinbo, 9p|9 dan pro|Pro 9 dan|职业九段|프로 9단"),
        ("9d", "9d|9 Dan|9-dan|9段|九段|9단|９段|9d*|9d ama|业余9段|9d prov."),
        ("1d", "初段|초단|1st dan|1d?|1a"),
        ("15k", "15k|15 kyu|15级|十五級|15급|15.4k"),
        (
            "9p",
            "Meijin|十段|25th Honinbo|Honorary Kisei|Ōza|名誉棋聖|Meijin, though the book has him down as 8d",
        ),
        ("1p", "Women's Honinbo|Female Kisei|女流本因坊|NHK Cup|Shinjin-O|Kansai Ki-in 1st"),
        ("5p", "5p, Women's Honinbo"),
        (
            "-",
            "Amateur Honinbo|amaMeijin|Student Oza|Primary school Meijin|アマ名人|Mendoza|Kisei & 1p|insei",
        ),
        ("-", "?|0p|10p|300k|2100|9p & 3p|age 15"),
    ];
    check("BR", |info| info.black_rank, &rows);
    let ranks = ["30k", "1k", "1d", "9d", "1p", "9p"].map(|text| text.parse::<Rank>().unwrap());
    assert!(ranks.is_sorted_by(|a, b| a < b));
}

#[test]
fn komi_is_in_points() {
    let rows = [
        ("7.5", "7.5|7.500000|+7.5|7,5|750|375|3.75|7目半|3又3/4子|7 1/2|７．５|7.5 points"),
        ("6.5", "650|325"),
        ("7", "7|7.|700|350"),
        ("-50", "-50"),
        ("50", "50"),
        ("0", "0|-0|0.0"),
        ("-", "|none|.|NaN|1e3|99999999999|5 or 6"),
    ];
    check("KM", |info| info.komi, &rows);
    assert_eq!(info(&[("KM", "50"), ("AP", "foxwq")]).komi, Some(Points::from_hundredths(50)));
}

#[test]
fn handicaps_are_numbers_of_stones() {
    check(
        "HA",
        |info| info.handicap,
        &[("3", "3| 3 |3 stones|让三子"), ("0", "0|分先"), ("-", "|-1|300|2-3|some")],
    );
}

#[test]
fn information_is_found_along_the_main_line_only() {
    let mut game = Game::new(Size::STANDARD);
    game.add_property(NodeIndex::ROOT, "PB", " ").unwrap();
    let main = game.add_node(NodeIndex::ROOT).unwrap();
    let side = game.add_node(NodeIndex::ROOT).unwrap();
    game.add_property(side, "PW", "Side").unwrap();
    game.add_property(main, "PB", " Main ").unwrap();
    let mut expected = GameInfo::default();
    expected.black = Some("Main".into());
    assert_eq!(game.info(), expected);
}

#[test]
fn a_servers_own_names_count_only_together() {
    let found = info(&[("TE", "Harbour Open"), ("RD", "2018-09-02"), ("KO", "6.5")]);
    assert_eq!(found, info(&[("EV", "Harbour Open"), ("DT", "2018-09-02"), ("KM", "6.5")]));
    assert_eq!(info(&[("TE", "1")]), GameInfo::default());
}

#[test]
fn komi_and_margins_are_read_in_the_units_of_their_server() {
    for (program, rules, handicap, komi, result, expected) in [
        ("foxwq", "Japanese", "0", "0", "W+4.5", "6.5 W+4.5"),
        ("YuanYu", "Japanese", "", "0", "B+0.5", "6.5 B+0.5"),
        ("foxwq", "Chinese", "0", "0", "B+0.75", "7.5 B+1.5"),
        ("foxwq", "Japanese", "0", "0", "W+4", "0 W+4"),
        ("foxwq", "Chinese", "0", "0", "W+4.5", "0 W+9"),
        ("foxwq", "Japanese", "0", "0", "draw", "0 Draw"),
        ("foxwq", "Japanese", "0", "0", "W+R", "? W+R"),
        ("foxwq", "Japanese", "1", "0", "W+R", "0 W+R"),
        ("foxwq", "Japanese", "0", "+0", "W+4.5", "0 W+4.5"),
        ("other", "Japanese", "0", "0", "W+4.5", "0 W+4.5"),
        ("foxwq", "Chinese", "0", "375", "W+2.25", "7.5 W+4.5"),
        ("foxwq", "Chinese", "0", "375", "W+2.5", "7.5 W+2.5"),
        ("foxwq", "Chinese", "0", "375", "白胜2又1/4子", "7.5 W+4.5"),
        ("foxwq", "Japanese", "0", "650", "B+3.5", "6.5 B+3.5"),
        ("other", "", "0", "3.75", "B+0.25", "7.5 B+0.5"),
        ("other", "", "0", "+3.75", "B+0.25", "3.75 B+0.25"),
        ("foxwq", "Chinese", "0", "-375", "B+R", "-7.5 B+R"),
        ("foxwq", "Japanese", "0", "-650", "B+R", "-6.5 B+R"),
        ("other", "", "0", "-3.75", "黑不计点胜", "-7.5 B+"),
    ] {
        let properties = [("AP", program), ("RU", rules), ("HA", handicap), ("KM", komi), ("RE", result)];
        let read = info(&properties);
        let shown = read.komi.map_or("?".to_owned(), |komi| komi.to_string());
        assert_eq!(format!("{shown} {}", read.outcome.unwrap()), expected, "{properties:?}");

        // What a program sets is never taken for another unit.
        let mut game = Game::new(Size::STANDARD);
        properties.iter().for_each(|(name, value)| game.add_property(NodeIndex::ROOT, name, value).unwrap());
        for points in [0, 225, 300, -375].map(Points::from_hundredths) {
            let outcome = Outcome {
                winner: Winner::Black,
                margin: Some(Points::from_hundredths(225)),
                reason: Some(Reason::Score),
            };
            game.set_komi(points);
            game.set_property(NodeIndex::ROOT, "RE", "B+2.25 points").unwrap();
            assert_eq!((game.info().komi, game.info().outcome), (Some(points), Some(outcome)));
        }
    }
}

#[test]
fn a_rank_above_nine_dan_counts_as_nine_dan() {
    check("BR", |info| info.black_rank, &[("9d", "10d|10.5D|12 d|9.2D"), ("-", "21d|1500d")]);
}

#[test]
fn what_a_program_gives_is_in_points_and_is_rounded_to_a_hundredth() {
    for program in ["an engine", "foxwq"] {
        for (given, hundredths) in
            [("3.75", 375), ("-2.75", -275), ("0", 0), ("375", 37500), ("7.199999", 720), ("3.7499", 375)]
        {
            let mut game = Game::new(Size::STANDARD);
            for (name, value) in [("AP", program), ("RU", "Chinese"), ("KM", given), ("RE", "W+2.25")] {
                game.set_property(NodeIndex::ROOT, name, value).unwrap();
            }
            let info = okonomi::sgf::parse(okonomi::sgf::to_string(&game)).unwrap()[0].info();
            assert_eq!(
                (info.komi, info.outcome.unwrap().margin),
                (Some(Points::from_hundredths(hundredths)), Some(Points::from_hundredths(225)))
            );
        }
    }
    assert_eq!(info(&[("RE", "B+12.345")]).outcome.unwrap().to_string(), "B+12.35");
}
