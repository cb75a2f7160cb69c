//! The markup of a node.

use okonomi::go::{Mark, Point};
use okonomi::{Game, NodeIndex, Size};

fn marks(properties: &[(&str, &str)]) -> Vec<Mark> {
    let mut game = Game::new(Size::new(9, 5).unwrap());
    properties.iter().for_each(|(name, value)| game.add_property(NodeIndex::ROOT, name, value).unwrap());
    game.root().marks()
}

fn at(name: &str) -> Point {
    name.parse().unwrap()
}

#[test]
fn point_lists_are_expanded_once_and_kept_to_the_board() {
    let found = marks(&[("CR", "aa:ba"), ("CR", "ba"), ("CR", "af"), ("CR", ""), ("M", "ie"), ("TR", "cc")]);
    assert_eq!(
        found,
        [Mark::Circle(at("aa")), Mark::Circle(at("ba")), Mark::Cross(at("ie")), Mark::Triangle(at("cc"))]
    );
}

#[test]
fn labels_keep_their_text_and_old_ones_are_lettered() {
    let label = |point, text: &str| Mark::Label(at(point), text.into());
    let found = marks(&[("LB", "cc:1:0"), ("L", "bb"), ("L", "aa")]);
    assert_eq!(found, [label("bb", "a"), label("aa", "b"), label("cc", "1:0")]);
}

#[test]
fn both_ends_of_an_arrow_turn() {
    let size = Size::new(9, 5).unwrap();
    let arrow = &marks(&[("AR", "aa:bc")])[0];
    let turned: Vec<Mark> = size.symmetries().iter().map(|&symmetry| arrow.turned(symmetry, size)).collect();
    for (from, to) in [("aa", "bc"), ("ia", "hc"), ("ae", "bc"), ("ie", "hc")] {
        assert!(turned.contains(&Mark::Arrow(at(from), at(to))), "{turned:?}");
    }
}
