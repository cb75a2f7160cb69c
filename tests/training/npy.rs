use std::fs;

use okonomi::{Filter, NodeIndex, Sample};

use super::{damaged_store, line, names_in, store_of};

#[test]
fn arrays_have_a_header_and_then_a_value_for_each_draw() {
    let mut game = line("3x2", "B[cb] W[]");
    game.add_property(NodeIndex::ROOT, "RE", "W+2.5").unwrap();
    let (folder, store) = store_of(&[game]);
    let mut sampler = store.sampler(&Filter::new(), 1).unwrap();
    let mut samples = vec![Sample::default(); 3001];
    sampler.clone().fill(&mut samples).unwrap();
    sampler.write_npy(3000, folder.path().join("out")).unwrap();

    let [winner, margin, komi] = [-1.0, -2.5, f32::NAN].map(f32::to_le_bytes);
    // What each array has for the position before the first move, and for the one after it.
    let expected: [(&str, &str, &str, [&[u8]; 2]); 6] = [
        ("board", "|u1", "(3000, 2, 3)", [&[0; 6], &[0, 0, 0, 0, 0, 1]]),
        ("to_play", "|i1", "(3000,)", [&[1], &[0xFF]]),
        ("next_move", "<i2", "(3000,)", [&[5, 0], &[6, 0]]),
        ("winner", "<f4", "(3000,)", [&winner; 2]),
        ("margin", "<f4", "(3000,)", [&margin; 2]),
        ("komi", "<f4", "(3000,)", [&komi; 2]),
    ];
    for (name, kind, shape, values) in expected {
        let bytes = fs::read(folder.path().join(format!("out/{name}.npy"))).unwrap();
        let (header, data) = bytes.split_at(128);
        let text = format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': {shape}}}");
        assert_eq!(header, [b"\x93NUMPY\x01\x00\x76\x00", format!("{text:<117}\n").as_bytes()].concat());
        assert!(
            data.iter().eq(samples[..3000].iter().flat_map(|drawn| values[drawn.node.0 as usize])),
            "{name}"
        );
    }
    let mut next = [Sample::default()];
    sampler.fill(&mut next).unwrap();
    assert_eq!(next[0], samples[3000]);
}

#[test]
fn mixed_sizes_a_path_that_exists_and_damage_leave_nothing_written() {
    let (folder, store) = store_of(&[line("9", "B[aa]"), line("13", "B[aa]")]);
    let error =
        store.sampler(&Filter::new(), 0).unwrap().write_npy(1, folder.path().join("out")).unwrap_err();
    assert!(error.to_string().contains("9x9 and 13x13"), "{error}");
    fs::write(folder.path().join("notes"), "mine").unwrap();
    let mut sampler = store.sampler(&Filter::new().size("9".parse().unwrap()), 0).unwrap();
    assert!(sampler.write_npy(1, folder.path().join("notes")).unwrap_err().to_string().contains("exists"));
    assert_eq!(fs::read(folder.path().join("notes")).unwrap(), b"mine");
    assert_eq!(names_in(folder.path()), ["notes", "store"]);

    let (folder, store) = damaged_store();
    let error =
        store.sampler(&Filter::new(), 0).unwrap().write_npy(9000, folder.path().join("out")).unwrap_err();
    assert!(error.to_string().contains("damaged at offset"), "{error}");
    assert_eq!(names_in(folder.path()), ["store"]);
}
