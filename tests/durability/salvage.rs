//! Salvage keeps all that is intact, invents nothing, and says what it lost.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use okonomi::comments::{CommentBody, CommentPlace};
use okonomi::edits::Edit;
use okonomi::games::Sort;
use okonomi::store::{Lost, SalvageReport, StorageErrorKind};
use okonomi::{Board, Filter, Game, GameId, NodeId, NodeIndex, Options, Query, Size, Store, Writer, salvage};

use super::fixture::{OUTDATED, REMOVED, STORE, files, numbered_position, open, small_store, storage};
use crate::common::{Layout, random_games};
use crate::frame::{self, BLOCK, FOOTER, HEADER, flipped};
use crate::simulated::{Disk, Simulated};

struct Saved {
    report: SalvageReport,
    store: Store,
}

/// Salvages a store, and holds the result to the sound store that it was.
fn save(damaged: &Disk, sound: &Store) -> Saved {
    let machine = Simulated::on(damaged.clone());
    let report = salvage(STORE, "saved", Options::new().vfs(machine.vfs()).threads(1)).unwrap();
    assert!(machine.log().iter().all(|done| done.call.only_reads() || !done.path.starts_with(STORE)));
    let store = Store::open_on(machine.vfs(), "saved").unwrap();
    assert!(store.verify().unwrap().is_sound());
    assert_eq!((report.copied.games, report.copied.nodes), (store.info().records, store.info().nodes));
    let saved = Saved { report, store };
    saved.compare_games(sound);
    saved.compare_links(sound);
    assert!(saved.store.aliases().unwrap() == sound.aliases().unwrap() || saved.may_lack(&Lost::Aliases));
    if !saved.may_lack(&Lost::Values) {
        assert!(saved.store.explored().map(Result::unwrap).eq(sound.explored().map(Result::unwrap)));
    }
    saved
}

impl Saved {
    fn lost(&self) -> Vec<Lost> {
        self.report.losses.iter().map(|loss| loss.what.clone()).collect()
    }

    fn may_lack(&self, what: &Lost) -> bool {
        self.lost().iter().any(|lost| lost == what || *lost == Lost::Segment)
    }

    /// The records of a game that were saved are still one game, and are apart from all others.
    fn compare_links(&self, sound: &Store) {
        if [Lost::Links, Lost::Ids, Lost::Removals, Lost::Manifest].iter().any(|what| self.may_lack(what)) {
            return;
        }
        let sorted =
            |games: Vec<BTreeSet<GameId>>| BTreeSet::from_iter(games.into_iter().filter(|it| it.len() > 1));
        let saved = |ids: Vec<GameId>| ids.into_iter().filter_map(|id| self.report.copied.game(id)).collect();
        let expected = sound.duplicates(&Filter::new()).unwrap().into_iter().map(saved);
        let found = self.store.duplicates(&Filter::new()).unwrap().into_iter().map(BTreeSet::from_iter);
        assert_eq!(sorted(found.collect()), sorted(expected.collect()));
    }

    fn compare_games(&self, sound: &Store) {
        let (lost, mut found) = (self.lost(), 0);
        let is_listed = |kind: fn(Range<GameId>) -> Lost, id: GameId| {
            lost.iter().any(|lost| match lost {
                Lost::Games(ids) | Lost::Origins(ids) | Lost::Data(ids) => {
                    ids.contains(&id) && *lost == kind(ids.clone())
                }
                _ => false,
            })
        };
        for entry in sound.games(&Filter::new().records(true), Sort::Id).map(Result::unwrap) {
            let Some(id) = self.report.copied.game(entry.id) else {
                assert!(is_listed(Lost::Games, entry.id) || self.may_lack(&Lost::Ids), "{lost:?}");
                continue;
            };
            found += 1;
            assert!(!is_listed(Lost::Games, entry.id));
            let edited = sound.edited_properties(entry.id).unwrap();
            let may_be_outdated =
                !edited.is_empty() && (self.may_lack(&Lost::Edits) || self.may_lack(&Lost::Ids));
            let read = |store: &Store, id| {
                let mut game = store.game(id).unwrap();
                edited
                    .iter()
                    .filter(|_| may_be_outdated)
                    .for_each(|name| drop(game.remove_property(NodeIndex::ROOT, name)));
                game
            };
            let (copy, mut original) = (read(&self.store, id), read(sound, entry.id));
            for node in copy.nodes().filter(|node| node.data().is_empty() && is_listed(Lost::Data, entry.id))
            {
                original.set_data(node.index(), &[]).unwrap();
            }
            assert_eq!(copy, original);
            assert!(may_be_outdated || self.store.edited_properties(id).unwrap() == edited);
            let copy = self.store.entry(id).unwrap();
            assert_eq!(self.report.copied.node(entry.end), Some(copy.end));
            let may_be_misplaced = is_listed(Lost::Origins, entry.id) || self.may_lack(&Lost::Edits);
            assert!((copy.file, copy.index) == (entry.file, entry.index) || may_be_misplaced);
            let said = |store: &Store, id, root: NodeId| {
                let comments = store.comments(id).unwrap().into_iter();
                comments.map(|comment| (comment.node.unwrap().0 - root.0, comment.body)).collect::<Vec<_>>()
            };
            let (now, then) = (said(&self.store, id, copy.root), said(sound, entry.id, entry.root));
            let was_said = |said: &(u64, CommentBody)| {
                then.contains(said) || said.1.text().is_some_and(|text| OUTDATED.contains(&text))
            };
            let may_differ = self.may_lack(&Lost::Comments) || may_be_outdated;
            assert!(now == then || (may_differ && now.iter().all(was_said)), "{now:?} {lost:?}");
        }
        let may_have_more = self.may_lack(&Lost::Removals) || self.may_lack(&Lost::Ids);
        assert!(found == self.store.info().records || may_have_more, "{lost:?}");
    }
}

/// A store whose first segment has many blocks in each section that matters.
fn large_store() -> Disk {
    store_of(300)
}

fn store_of(games: usize) -> Disk {
    let machine = Simulated::default();
    let writer = Writer::open(STORE, Options::new().vfs(machine.vfs())).unwrap();
    for (index, game) in (0..).zip(&mut random_games(3, games)) {
        game.set_data(NodeIndex::ROOT, &[index as u8; 50]).unwrap();
        let file = format!("a folder with a long name/a game from the year {index}.sgf");
        writer.add_with_ids(game, okonomi::games::Origin::new().file(&file, 0)).unwrap();
    }
    for number in 0..1000 {
        writer.put(&numbered_position(number), b"a value").unwrap();
        writer
            .add_comment(CommentPlace::Node(NodeId(5 * number as u64)), format!("Comment {number}"), "")
            .unwrap();
    }
    writer.compact().unwrap();
    writer.remove(REMOVED).unwrap();
    writer.commit().unwrap();
    machine.disk()
}

fn without(disk: &Disk, path: impl AsRef<Path>) -> Disk {
    disk.with_file(path, None)
}

fn manifest() -> PathBuf {
    Path::new(STORE).join("manifest")
}

#[test]
fn a_sound_store_is_copied_whole_at_its_stride() {
    let disk = small_store(16);
    let sound = open(&disk).unwrap();
    let Saved { report, store } = save(&disk, &sound);
    assert!(report.losses.is_empty());
    assert_eq!((report.copied.comments, report.copied.values), (5, 13));
    assert_eq!((store.info().stride, store.info().games), (sound.info().stride, sound.info().games));
    assert_eq!(
        [2, 3, 4, 5, 6].map(|id| report.copied.game(GameId(id)).map(|id| id.0)),
        [Some(2), None, Some(3), None, Some(4)]
    );
}

#[test]
#[ignore = "long"]
fn damage_to_the_thin_index_loses_nothing_and_the_layout_stays() {
    let machine = Simulated::on(large_store());
    Writer::open(STORE, Options::new().vfs(machine.vfs()).small().pattern_index(false))
        .unwrap()
        .compact()
        .unwrap();
    let disk = machine.disk();
    let sound = open(&disk).unwrap();
    let (path, file) = files(&disk).remove(0);
    let block = frame::find(&file, "THIN").unwrap().start.next_multiple_of(BLOCK);
    assert!(frame::find(&file, "THIN").unwrap().contains(&(block + BLOCK)));
    let damaged = disk.with_file(&path, Some(flipped(&file, block, 1)));
    assert!(!open(&damaged).unwrap().verify().unwrap().is_sound());
    let saved = save(&damaged, &sound);
    assert_eq!((saved.lost(), &saved.report.copied), (vec![], &save(&disk, &sound).report.copied));
    assert_eq!(Layout::of(&saved.store.info()), Layout::of(&sound.info()));
}

#[test]
#[ignore = "long"]
fn damage_to_a_block_loses_only_what_that_block_held() {
    let disk = large_store();
    let (sound, files) = (open(&disk).unwrap(), files(&disk));
    let whole = save(&disk, &sound).report.copied;
    let mut tried = Vec::new();
    let sections =
        files.iter().flat_map(|it| frame::sections(&it.1).into_iter().map(move |section| (it, section)));
    for ((path, file), (section, range)) in sections {
        let block = range.start.next_multiple_of(BLOCK);
        if block + BLOCK > range.end {
            continue;
        }
        let saved = save(&disk.with_file(path, Some(flipped(file, block, 1))), &sound);
        let (copied, lost) = (&saved.report.copied, saved.lost());
        match (section.tag.as_str(), &lost[..]) {
            ("MOVE" | "GAME" | "TREE", [Lost::Games(_), ..]) => {
                assert!((whole.games - 100..whole.games).contains(&copied.games), "{lost:?}");
                assert_eq!(copied.comments, whole.comments);
            }
            ("NAMT" | "NAMB", [Lost::Origins(_), ..]) => assert_eq!(*copied, whole),
            ("DATA" | "DATB", [Lost::Data(ids)]) => {
                assert!(*copied == whole && ids.end.0 - ids.start.0 < 100)
            }
            ("NOTS", [Lost::Comments]) => assert!((850..whole.comments).contains(&copied.comments)),
            ("VALS", [Lost::Values]) => assert!((800..whole.values).contains(&copied.values)),
            (_, []) => assert_eq!(*copied, whole),
            other => panic!("{other:?}"),
        }
        assert!(saved.report.losses.iter().all(|loss| loss.cause.offset() == Some(block as u64)));
        tried.push((section.tag, lost.is_empty()));
    }
    let harmless = ["BRDS", "POSI"].map(|tag| (tag, true));
    for (tag, is_harmless) in ["MOVE", "GAME", "TREE", "NAMT", "NOTS", "VALS", "DATA", "DATB"]
        .map(|tag| (tag, false))
        .into_iter()
        .chain(harmless)
    {
        assert!(tried.contains(&(tag.to_owned(), is_harmless)), "{tag}: {tried:?}");
    }
}

#[test]
#[ignore = "long"]
fn damage_to_edits_loses_no_game_and_only_some_edits() {
    let machine = Simulated::on(large_store());
    let writer = Writer::open(STORE, Options::new().vfs(machine.vfs())).unwrap();
    let edit = (0..20).fold(Edit::new(), |edit, number| edit.set(&"X".repeat(number + 2), "edited"));
    let games: Vec<_> = (10..130).map(GameId).collect();
    writer.edit(&games, &edit).unwrap();
    writer.commit().unwrap();
    let disk = machine.disk();
    let sound = open(&disk).unwrap();
    let (path, file) =
        files(&disk).into_iter().rfind(|(_, file)| frame::find(file, "EDGM").is_some()).unwrap();
    // A row has only what follows from the log, and the origin.
    for (tag, edited) in [("EDGM", 120..121), ("LOGS", 60..120)] {
        let block = frame::find(&file, tag).unwrap().start.next_multiple_of(BLOCK);
        let saved = save(&disk.with_file(&path, Some(flipped(&file, block, 1))), &sound);
        assert_eq!(
            (saved.lost(), saved.store.info().games),
            (vec![Lost::Edits], sound.info().games),
            "{tag}"
        );
        let is_edited =
            |id| !saved.store.edited_properties(saved.report.copied.game(id).unwrap()).unwrap().is_empty();
        assert!(edited.contains(&games.iter().filter(|&&id| is_edited(id)).count()), "{tag}");
    }
}

#[test]
fn damage_to_aliases_loses_nothing_else() {
    let machine = Simulated::default();
    let writer = Writer::open(STORE, Options::new().vfs(machine.vfs())).unwrap();
    writer.add(&random_games(1, 1)[0]).unwrap();
    let aliases: Vec<String> = (0..500).map(|number| format!("Player number {number}")).collect();
    writer.alias("Ada Stone", &aliases).unwrap();
    writer.commit().unwrap();
    let disk = machine.disk();
    let (path, file) = files(&disk).remove(0);
    let block = frame::find(&file, "ALIA").unwrap().start.next_multiple_of(BLOCK);
    let saved = save(&disk.with_file(&path, Some(flipped(&file, block, 1))), &open(&disk).unwrap());
    assert_eq!((saved.lost(), saved.store.info().games), (vec![Lost::Aliases], 1));
}

#[test]
fn damage_to_links_loses_no_record_and_a_dedupe_finds_them_again() {
    let machine = Simulated::default();
    let writer = Writer::open(STORE, Options::new().vfs(machine.vfs())).unwrap();
    for number in 0..1000 {
        let mut game = Game::new(Size::STANDARD);
        game.add_property(NodeIndex::ROOT, "GN", &(number / 2).to_string()).unwrap();
        writer.add(&game).unwrap();
    }
    writer.dedupe(&Filter::new()).unwrap();
    writer.compact().unwrap();
    let disk = machine.disk();
    let (path, file) = files(&disk).remove(0);
    let block = frame::find(&file, "LINK").unwrap().start.next_multiple_of(BLOCK);
    let saved = save(&disk.with_file(&path, Some(flipped(&file, block, 1))), &open(&disk).unwrap());
    assert_eq!((saved.lost(), saved.store.info().records), (vec![Lost::Links], 1000));
    let unlinked = saved.store.copies(&Filter::new()).unwrap().linked;
    assert!(unlinked > 0 && saved.store.info().games - unlinked == 500);
}

#[test]
fn a_comment_whose_game_is_lost_stays_with_its_position() {
    let disk = small_store(1);
    let sound = open(&disk).unwrap();
    let saved = save(&without(&disk, &files(&disk)[0].0), &sound);
    assert_eq!(saved.lost(), [Lost::Segment, Lost::Games(GameId(0)..GameId(42))]);
    let board: Board = sound.board(NodeId(4)).unwrap();
    let comment = saved.store.lookup(&board, &Query::new()).unwrap().comments().next().unwrap().unwrap();
    assert_eq!((comment.body.text(), comment.node), (Some("Better."), None));
}

#[test]
fn a_segment_that_has_lost_its_description_or_its_first_block_keeps_its_games() {
    let disk = store_of(800);
    let (sound, (path, file)) = (open(&disk).unwrap(), files(&disk).remove(0));
    let wiped = [&[0; BLOCK][..], &file[BLOCK..]].concat();
    for bytes in [flipped(&file, frame::find(&file, "META").unwrap().start, 1), wiped] {
        let damaged = disk.with_file(&path, Some(bytes));
        // The first block has nothing that cannot be made anew, but for the data of nodes.
        let beside_data = |disk: &Disk| {
            let mut lost = save(disk, &sound).lost();
            lost.retain(|lost| !matches!(lost, Lost::Data(_)));
            lost
        };
        assert_eq!(beside_data(&damaged), []);
        assert_eq!(beside_data(&without(&damaged, manifest())), [Lost::Manifest]);
    }
}

#[test]
fn games_whose_ids_cannot_be_worked_out_are_still_copied() {
    let machine = Simulated::default();
    let writer = Writer::open(STORE, Options::new().vfs(machine.vfs())).unwrap();
    for (seed, count) in [(1, 500), (2, 200)] {
        for game in random_games(seed, count) {
            writer.add(&game).unwrap();
        }
        (0..200).for_each(|node| {
            writer.add_comment(CommentPlace::Node(NodeId(node)), "This is all padding.", "").unwrap();
        });
        writer.commit().unwrap();
    }
    let (disk, files) = (machine.disk(), files(&machine.disk()));
    let (path, file) = &files[1];
    let damaged = disk.with_file(path, Some(flipped(file, frame::find(file, "META").unwrap().start, 1)));
    let saved = save(&without(&damaged, &files[0].0), &open(&disk).unwrap());
    assert_eq!((&saved.lost()[..2], saved.report.copied.games), (&[Lost::Segment, Lost::Ids][..], 200));
}

#[test]
#[ignore = "long"]
fn one_damaged_byte_in_a_frame_or_a_missing_footer_loses_nothing() {
    let disk = small_store(1);
    let (sound, (path, file)) = (open(&disk).unwrap(), files(&disk).remove(2));
    for offset in (0..HEADER).chain(frame::directory(&file).start..file.len()) {
        let damaged = disk.with_file(&path, Some(flipped(&file, offset, 0x41)));
        assert_eq!(save(&damaged, &sound).lost(), [], "offset {offset}");
        if offset % 4 == 0 {
            assert_eq!(
                save(&without(&damaged, manifest()), &sound).lost(),
                [Lost::Manifest],
                "offset {offset}"
            );
        }
    }
    for bytes in
        [file[..file.len() - 1].to_vec(), file[..file.len() - FOOTER].to_vec(), [&file, &b"x"[..]].concat()]
    {
        assert_eq!(save(&disk.with_file(&path, Some(bytes)), &sound).lost(), []);
    }
    let cut = disk.with_file(&path, Some(file[..file.len() - FOOTER - 1].to_vec()));
    assert_eq!(save(&cut, &sound).lost(), [Lost::Segment]);
}

#[test]
fn whatever_is_damaged_nothing_wrong_is_saved_and_no_loss_goes_unlisted() {
    let disk = small_store(16);
    let (sound, mut cases) = (open(&disk).unwrap(), 0);
    let strangers = files(&small_store(16));
    for ((path, file), (_, stranger)) in files(&disk).into_iter().zip(strangers) {
        let flips = (0..file.len()).step_by(127).map(|offset| Some(flipped(&file, offset, 0x10)));
        let cuts = (0..file.len()).step_by(1009).map(|len| Some(file[..len].to_vec()));
        for bytes in flips.chain(cuts).chain([None, Some(stranger)]) {
            save(&disk.with_file(&path, bytes), &sound);
            cases += 1;
        }
    }
    println!("{cases} damaged stores salvaged");
}

#[test]
fn without_a_manifest_merged_segments_win_over_their_parts_and_over_abandoned_work() {
    let machine = Simulated::on(small_store(1));
    let (options, games) = (Options::new().vfs(machine.vfs()), random_games(4, 2));
    let writer = Writer::open(STORE, options.clone()).unwrap();
    // Removing a new game makes the writer finish a segment, which it then abandons.
    writer.remove(writer.add(&games[0]).unwrap()).unwrap();
    let leftovers = files(&machine.disk());
    std::mem::forget(writer);
    let machine = Simulated::on(machine.disk());
    let writer = Writer::open(STORE, Options::new().vfs(machine.vfs())).unwrap();
    writer.add(&games[1]).unwrap();
    for commit in [Writer::commit, Writer::compact] {
        commit(&writer).unwrap();
        let littered = leftovers
            .iter()
            .fold(machine.disk(), |disk, (path, file)| disk.with_file(path, Some(file.clone())));
        let saved = save(&without(&littered, manifest()), &open(&machine.disk()).unwrap());
        assert!(saved.report.losses[0].to_string().contains("uncommitted work may have come back"));
        assert_eq!(saved.store.game(GameId(saved.report.copied.games - 1)).unwrap(), games[1]);
    }
}

#[test]
fn a_segment_of_values_that_is_gone_loses_no_game() {
    let disk = small_store(1);
    let (sound, files) = (open(&disk).unwrap(), files(&disk));
    // What lay between the games and the values cannot be told, but what follows other values can.
    for (number, lost) in [(3, Lost::Segment), (4, Lost::Values)] {
        let saved = save(&without(&disk, &files[number].0), &sound);
        assert_eq!((saved.lost(), saved.store.info().games), (vec![lost], sound.info().games));
    }
}

#[test]
fn salvage_writes_only_to_a_new_folder_and_only_from_a_store() {
    let disk = small_store(1).with_file("notes.txt", Some(b"mine".to_vec()));
    for (from, to) in
        [(STORE, STORE), (STORE, "store/saved"), (STORE, "notes.txt"), (STORE, "."), (".", "../saved")]
    {
        let machine = Simulated::on(disk.clone());
        let error = storage(salvage(from, to, Options::new().vfs(machine.vfs())).unwrap_err());
        assert_eq!(error.kind(), StorageErrorKind::WrongKind, "{error}");
        assert!(machine.log().iter().all(|done| done.call.only_reads()));
    }
}
