//! Help, completions, and arguments that make no sense.

use super::room::Room;

#[test]
fn every_command_has_examples_and_completions() {
    let room = Room::new();
    let help = room.text("--help");
    let listed =
        help.lines().skip_while(|&line| line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"import") && commands.contains(&"completions"), "{help}");
    let scripts = ["bash", "zsh", "fish"].map(|shell| room.text(&format!("completions {shell}")));
    for command in commands.into_iter().filter(|&command| command != "help") {
        let help = room.text(&format!("{command} --help"));
        let examples = help.split_once("Examples:\n").unwrap_or_default().1;
        assert!(examples.contains(&format!("okonomi {command} ")), "{help}");
        assert!(scripts.iter().all(|script| script.contains(command)), "{command}");
    }
}

#[test]
fn wrong_usage_exits_with_2() {
    let room = Room::stocked();
    for (args, message) in [
        ("import s", "required"),
        ("import s games --stride 65", "a stride from 1 to 64"),
        ("import s games --skip all", "none or identical"),
        ("import s games --memory 0", "64M"),
        ("import s games --memory 99999999999999G", "64M"),
        ("lookup s", "required"),
        ("lookup s --moves Q16 --node 1", "cannot be used with"),
        ("lookup s --moves Q16 --move 1", "cannot be used with"),
        ("lookup s --node 1 --size 9", "cannot be used with"),
        ("lookup s --moves A1 --size 26", "25x25"),
        ("games s --since yesterday", "yesterday"),
        ("games s --winner nobody", "B, W or draw"),
        ("show s", "required"),
        ("show s --node 1 --move 1", "cannot be used with"),
        ("export s --format pdf --out x", "pdf"),
    ] {
        room.fails(args, 2, message);
    }
}

#[test]
fn only_import_and_merge_create_a_store() {
    let room = Room::new();
    std::fs::create_dir(room.path("empty")).unwrap();
    for args in [
        "info @",
        "games @",
        "show @ --game 0",
        "lookup @ --moves Q16",
        "comment @ --moves Q16 --text x",
        "remove @ --game 0",
        "compact @",
        "export @ --out all.sgf",
    ] {
        for store in ["gone", "empty", "games"] {
            room.fails(&args.replace('@', store), 1, &format!("error: {store}"));
        }
    }
    assert_eq!(room.names("."), ["empty", "games"]);
    assert!(room.names("empty").is_empty());
    assert_eq!(room.names("games"), ["a.sgf", "b.sgf", "sub"]);
}
