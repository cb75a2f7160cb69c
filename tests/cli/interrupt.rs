//! Ctrl-C and the signal to end.

use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use super::room::Room;

#[test]
fn a_signal_ends_a_command_that_writes_and_leaves_no_file() {
    let room = Room::stocked();
    let names = || [room.names("."), room.names("s")];
    let before = names();
    for (signal, args) in [
        (2, "import s -"),
        (15, "import s - --threads 1"),
        (2, "sample s --size 9 -n 9999999999 --out arrays"),
    ] {
        let mut child = room.command(args).spawn().unwrap();
        // The input stays open, so an import has stored some games and waits for more.
        let mut input = child.stdin.take().unwrap();
        let mut games = (0..).map(|number| format!("(;GN[{number}]C[{}];B[aa])", "long ".repeat(200)));
        while names() == before {
            if args.starts_with("import") {
                games.by_ref().take(100).for_each(|game| input.write_all(game.as_bytes()).unwrap());
            }
            assert!(child.try_wait().unwrap().is_none(), "{args}");
            sleep(Duration::from_millis(1));
        }
        let kill = format!("kill -{signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!((child.wait().unwrap().signal(), names()), (Some(signal), before.clone()), "{args}");
    }
}
