//! What a merge does with the values that both stores have.

use okonomi::games::Skip;
use okonomi::{Filter, Options, Position, Size, Store, Writer};

#[test]
fn each_size_of_a_commit_is_added_up_once_whatever_becomes_of_the_store() {
    let folder = tempfile::tempdir().unwrap();
    let [main, worker, saved] = ["main", "worker", "saved"].map(|name| folder.path().join(name));
    let positions = [Size::square(9).unwrap(), Size::STANDARD].map(Position::new);
    let put = |path, value: u8| {
        let writer = Writer::open(path, Options::new()).unwrap();
        positions.iter().for_each(|position| writer.put(position, &[value]).unwrap());
        writer.commit().unwrap();
    };
    let add_up = |path, filter: Filter| {
        let writer = Writer::open(path, Options::new()).unwrap();
        let source = Store::open(&worker).unwrap();
        writer
            .merge_with(&source, &filter, Skip::Identical, |theirs, ours| [theirs.value[0] + ours.bytes[0]])
            .unwrap();
        let has_changed = writer.has_changes().unwrap();
        writer.compact().unwrap();
        assert!(!writer.has_changes().unwrap());
        (positions.map(|position| writer.get(&position).unwrap().unwrap().bytes[0]), has_changed)
    };
    put(&main, 30);
    put(&worker, 12);
    assert_eq!(add_up(&main, Filter::new().size(Size::STANDARD)), ([30, 42], true));
    assert_eq!(add_up(&main, Filter::new()), ([42, 42], true));
    assert_eq!(add_up(&main, Filter::new()), ([42, 42], false));
    okonomi::salvage(&main, &saved, Options::new()).unwrap();
    assert_eq!(add_up(&saved, Filter::new()), ([42, 42], false));
    put(&worker, 1);
    assert_eq!(add_up(&main, Filter::new()), ([43, 43], true));
}
