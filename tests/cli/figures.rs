//! `--svg`.

use super::room::Room;

/// The content of each text element that is not a coordinate.
fn texts(svg: &str) -> Vec<&str> {
    let elements = svg.split("<text ").skip(1).map(|rest| rest.split_once("</text>").unwrap().0);
    elements.filter(|it| !it.contains("#666")).map(|it| it.split_once('>').unwrap().1).collect()
}

fn stones(svg: &str) -> usize {
    svg.matches("r=\"14\"").count()
}

#[test]
fn a_move_on_a_point_that_has_a_stone_goes_into_the_caption() {
    let room = Room::new();
    let moves = ";B[ba];W[ca];B[ab];W[db];B[bc];W[cc];B[ee];W[bb];B[cb];W[];B[bb];W[ed];B[ca]";
    room.feed("import s -", format!("(;SZ[5]{moves})"));
    let svg = room.text("show s --game 0 --from 7 --svg -");
    let caption = texts(&svg)[4..].join(" ").replace('\u{a0}', " ");
    assert_eq!(texts(&svg)[..4], ["8", "9", "12", "7"]);
    assert!(caption.starts_with("10 passes, 11 at 8, 13 at C5. Moves 7 to 13 of game 0"), "{caption}");
    assert_eq!(stones(&svg), 10);

    let cropped = room.text("show s --game 0 --from 7 --move 9 --svg - --crop A5:C3");
    assert_eq!((&texts(&cropped)[..3], stones(&cropped)), (&["8", "9", "7\u{a0}elsewhere."][..], 7));
    room.fails("show s --game 0 --from 9 --move 8 --svg -", 1, "cannot start at move 9");
    room.fails("show s --game 0 --svg - --crop A9:C3", 1, "A9");
}

#[test]
fn users_text_stays_text() {
    let room = Room::new();
    room.feed("import s -", "(;SZ[5]PB[<script>&amp;\u{1}]PW[\\]\\]>\u{202e}];B[aa]LB[bb:<a>]TR[aa])");
    let svg = room.text("show s --game 0 --svg -");
    let all = texts(&svg).join(" ");
    assert!(all.starts_with("&lt;a&gt; ") && all.contains("&lt;script&gt;&amp;amp;"), "{all}");
    assert!(!all.contains(['<', '>', '\u{1}', '\u{202e}']), "{all}");
}

#[test]
fn every_command_that_prints_a_board_draws_it_and_still_answers() {
    let room = Room::stocked();
    room.write("mine.sgf", "(;SZ[9];B[gc];W[aa])");
    room.write("pattern", "X*\n.o");
    for (number, (command, expected, letter)) in [
        ("lookup s --size 9 --moves G7", 1, "b"),
        ("search s --size 9 --moves G7 --rect C9:J5", 1, "a"),
        ("search s --size 9 --pattern pattern", 1, ""),
        ("similar s --size 9 --moves 'G7 C4' --limit 1", 2, "a"),
        ("review s --sgf mine.sgf", 2, "a"),
        ("report s --player Ada --limit 1", 3, ""),
    ]
    .into_iter()
    .enumerate()
    {
        assert_eq!(room.text(&format!("{command} --svg {number}.svg")), room.text(command));
        let svg = room.text(&format!("{command} --svg -"));
        assert_eq!(std::fs::read_to_string(room.path(format!("{number}.svg"))).unwrap(), svg);
        assert_eq!(stones(&svg), expected, "{command}");
        assert!(letter.is_empty() || texts(&svg).contains(&letter), "{command}");
        room.fails(&format!("{command} --svg {number}.svg"), 1, ".svg");
    }
}

#[test]
fn a_caption_names_each_letters_move_even_outside_a_crop() {
    let room = Room::stocked();
    let caption = |command: &str| texts(&room.text(&format!("{command} --svg -"))).join(" ");
    assert!(
        caption("lookup s --size 9 --moves G7 --crop F9:J6")
            .contains("Black won 1 (50.0%), White 1 (50.0%). a: W ")
    );
    assert!(caption("search s --size 9 --moves G7 --rect C9:J5").contains("a: B E5, 2 hits."));
    assert!(
        caption("review s --game 0")
            .contains("Ada Reed - Bo Lund, 2001-05-06, B+R: move 3, B E5, is new. B pass, 1 game.")
    );
}

#[test]
fn what_cannot_be_drawn_is_not_replaced_by_something_else() {
    let room = Room::stocked();
    room.write("pattern", "X.");
    room.fails(
        "search s --node 1 --rect E9:J5 --svg - --crop A1:C3",
        1,
        "nothing that is drawn lies in A1:C3",
    );
    room.fails("search s --size 9 --pattern pattern --svg - --crop A1:J9", 1, "nothing that is drawn");
    assert!(room.run("similar s --moves Q16 --svg none.svg").stderr.contains("no board to draw"));
    assert!(!room.path("none.svg").exists());
    room.fails("review s --game 0 --svg - --out -", 2, "a file of their own");
    room.fails("report s --player Ada --svg one --problems one", 2, "a file of their own");
}

#[test]
fn files_are_written_although_nobody_reads_the_answer() {
    let room = Room::stocked();
    for (number, command) in
        ["review s games/a.sgf games/b.sgf --out", "report s --player Ada --problems"].iter().enumerate()
    {
        let (_, closed) = std::io::pipe().unwrap();
        let status =
            room.command(&format!("{command} {number}.sgf --svg {number}.svg")).stdout(closed).status();
        assert!(status.unwrap().success());
        assert!(
            ["sgf", "svg"].iter().all(|kind| room.path(format!("{number}.{kind}")).exists()),
            "{command}"
        );
    }
}
