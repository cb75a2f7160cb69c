//! Long calls that another thread stops.

use std::fs;
use std::path::Path;

use okonomi::comments::CommentSearch;
use okonomi::games::Skip;
use okonomi::study::{ReportQuery, ReviewQuery, TreeQuery};
use okonomi::{
    Cancel, ErrorKind, Filter, GameId, Options, PatternQuery, Position, Result, Size, Store, Writer,
};

fn files_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = entries
        .flat_map(|path| {
            if path.is_dir() { files_in(&path) } else { Vec::new() }
                .into_iter()
                .chain([path.display().to_string()])
        })
        .collect();
    files.sort();
    files
}

#[test]
fn every_long_call_stops_and_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let [path, out] = ["store", "out"].map(|name| folder.path().join(name));
    let writer = Writer::open(&path, Options::new()).unwrap();
    writer.import("examples/games").unwrap();
    writer.put(&Position::default(), b"even").unwrap();
    writer.commit().unwrap();
    drop(writer);
    let store = Store::open(&path).unwrap();
    let all = Filter::new();
    let sampler = store.sampler(&Filter::new().size(Size::STANDARD), 1).unwrap();
    let open = || Writer::open(&path, Options::new().small());
    let calls: &[&dyn Fn() -> Result<()>] = &[
        &|| store.verify().map(drop),
        &|| store.warm(),
        &|| store.backup(&out).map(drop),
        &|| okonomi::salvage(&path, &out, Options::new()).map(drop),
        &|| store.export_sgf(&out, &all).map(drop),
        &|| store.export_sgf_files(&out, &all).map(drop),
        #[cfg(feature = "parquet")]
        &|| store.export_parquet(&out, &all).map(drop),
        &|| sampler.clone().write_npy(1000, &out),
        &|| store.sampler(&all, 1).map(drop),
        &|| store.copies(&all).map(drop),
        &|| store.players("", &all).map(drop),
        &|| store.explored().try_for_each(|it| it.map(drop)),
        &|| store.find_comments(&CommentSearch::new()).try_for_each(|it| it.map(drop)),
        &|| store.search(&"XO".parse().unwrap(), &PatternQuery::new())?.summary().map(drop),
        &|| store.tree(&Position::default(), &TreeQuery::new()).map(drop),
        &|| store.review(&store.game(GameId(0))?, &ReviewQuery::new()).map(drop),
        &|| store.search(&"XO".parse().unwrap(), &PatternQuery::new())?.orders().map(drop),
        &|| store.similar(&Position::default().board, &all, 1).map(drop),
        &|| store.report(&ReportQuery::new("GNU Go")).map(drop),
        &|| open()?.compact(),
        &|| open()?.merge(&store, &all, Skip::None).map(drop),
        &|| open()?.dedupe(&all).map(drop),
        &|| open().and_then(|writer| writer.add(&store.game(GameId(0))?).and_then(|_| writer.commit())),
    ];
    let before = files_in(folder.path());
    let cancel = Cancel::new();
    cancel.cancel();
    for (number, call) in calls.iter().enumerate() {
        assert_eq!(
            cancel.during(call).map_err(|error| error.kind()),
            Err(ErrorKind::Cancelled),
            "call {number}"
        );
        assert_eq!(files_in(folder.path()), before, "call {number}");
    }
    assert!(store.verify().unwrap().is_sound(), "the switch holds only for its own work");
    let query = PatternQuery::new().cancelled_by(&cancel);
    assert!(store.search(&"XO".parse().unwrap(), &query).unwrap().summary().is_err());
}
