//! Conditions of one kind, given twice.

use okonomi::comments::CommentSearch;
use okonomi::games::Sort;
use okonomi::go::{Date, Rank};
use okonomi::study::TreeQuery;
use okonomi::{Board, Filter, GameId, Options, PatternQuery, Query, Size, Winner};

use super::scratch::{Scratch, game};

#[test]
fn a_repeated_condition_narrows_a_filter() {
    let scratch = Scratch::new(Options::new());
    for root in [
        ";PB[Ada]PW[Bo]DT[1950]RE[B+R]BR[9d]WR[9d]",
        ";PB[Bo]PW[Ada]DT[2001]RE[W+R]BR[1d]WR[1d]",
        ";PB[Ada]PW[Cy]DT[2010]RE[W+R]",
        ";PB[Bo]PW[Cy]",
    ] {
        scratch.writer.add(&game(root)).unwrap();
    }
    let store = scratch.commit();
    let year = |year: &str| year.parse::<Date>().unwrap();
    let all = Filter::new;
    for (filter, expected) in [
        (all().player("ada").player("bo"), &[0, 1][..]),
        (all().black("ada").black("bo"), &[]),
        (all().since(year("2000")).since(year("1900")), &[1, 2]),
        (all().until(year("2005")).until(year("2020")), &[0, 1]),
        (all().min_rank(Rank::Dan(5)).min_rank(Rank::Kyu(5)), &[0]),
        (all().winner(Winner::White).winner(Winner::White), &[1, 2]),
        (all().winner(Winner::Black).winner(Winner::White), &[]),
        (all().handicap(2).handicap(0), &[]),
        (all().size(Size::square(9).unwrap()).size(Size::STANDARD), &[]),
        (all().games([GameId(0)]).games([GameId(1)]), &[]),
    ] {
        let ids: Vec<_> = store.games(&filter, Sort::Id).map(|entry| entry.unwrap().id.0).collect();
        assert_eq!(ids, expected, "{filter:?}");
    }
    let (ada, bo) = (all().player("ada"), all().player("bo"));
    let query = Query::new().filter(ada.clone()).filter(bo.clone());
    assert_eq!(store.lookup(&Board::default(), &query).unwrap().summary().unwrap().games, 2);
    let both = ada.clone().and(bo.clone());
    assert_eq!(PatternQuery::new().filter(ada.clone()).filter(bo.clone()).filter, both);
    assert_eq!(TreeQuery::new().filter(ada.clone()).filter(bo.clone()).filter, both);
    assert_eq!(CommentSearch::new().filter(ada).filter(bo).filter, both);
    assert_eq!(scratch.writer.remove_matching(&all().player("cy").player("bo")).unwrap(), [GameId(3)]);
}
