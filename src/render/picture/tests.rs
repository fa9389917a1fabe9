//! What pictures say, checked without drawing them.

use rustc_hash::FxHashMap;

use super::{Detail, Diff, Picture, RowKind, columns};
use crate::render::theme::{Stroke, Tone};
use crate::text::listing::{Block, Edge, EdgeKind, Line, Listing};

/// Its label is `b` and its id.
fn block(id: u32, code: &[&str], targets: &[u32]) -> Block {
    let kinds = if targets.len() == 1 {
        vec![EdgeKind::Jump]
    } else {
        vec![EdgeKind::True, EdgeKind::False]
    };
    Block {
        id,
        label: format!("b{id}"),
        lines: code.iter().map(|&code| Line { code: code.to_owned(), ..Line::default() }).collect(),
        weights: Vec::new(),
        frequency: None,
        edges: targets.iter().zip(kinds).map(|(&to, kind)| Edge { to, kind }).collect(),
        ends_in_unreachable: code.last() == Some(&"unreachable"),
        ..Block::default()
    }
}

fn listing(blocks: impl Into<Vec<Block>>) -> Listing {
    Listing { name: "_Z4testi".to_owned(), blocks: blocks.into() }
}

fn picture(blocks: impl Into<Vec<Block>>, detail: Detail) -> Picture {
    Picture::of(&listing(blocks), "before", detail)
}

fn tags(picture: &Picture) -> Vec<&str> {
    picture.cards.iter().map(|card| card.tag.as_str()).collect()
}

fn arrows(picture: &Picture) -> Vec<(u32, u32, Stroke)> {
    let cards = picture.cards.iter();
    cards.flat_map(|card| card.arrows.iter().map(|it| (card.id, it.to, it.stroke))).collect()
}

fn rows(picture: &Picture) -> Vec<&str> {
    picture.cards[0].rows.iter().map(|row| row.text.as_str()).collect()
}

#[test]
fn loops_are_marked_only_where_they_can_run() {
    let blocks = [block(0, &[], &[1]), block(1, &[], &[1]), block(2, &[], &[2])];
    let picture = picture(blocks, Detail::default());
    assert_eq!(picture.title, "test(int)");
    assert_eq!(tags(&picture), ["", "loop header", "unreachable"]);
    let expected = [(0, 1, Stroke::Plain), (1, 1, Stroke::Back), (2, 2, Stroke::Unreachable)];
    assert_eq!(arrows(&picture), expected);
}

#[test]
fn a_long_title_keeps_the_name_of_the_function() {
    let name = format!("_ZN5lexerI150{}E4scanEv", "t".repeat(150));
    let picture = Picture::of(&Listing { name, blocks: Vec::new() }, "", Detail::default());
    assert_eq!(picture.title, "lexer<…>::scan()");
}

#[test]
fn cases_with_one_target_share_an_arrow() {
    let case = |(value, to): (i32, u32)| Edge { to, kind: EdgeKind::Case(value.to_string()) };
    let mut switch =
        block(0, &["switch i8 %x, label %b2 [ i8 9, label %b1 i8 7, label %b2 ]"], &[]);
    switch.edges.push(Edge { to: 2, kind: EdgeKind::Default });
    switch.edges.extend([(9, 1), (1, 1), (-1, 1), (0, 1), (7, 2), (10, 1)].map(case));
    let picture = picture([switch, block(1, &[], &[]), block(2, &[], &[])], Detail::default());
    let labels: Vec<_> = picture.cards[0].arrows.iter().map(|it| it.label.concat()).collect();
    assert_eq!(labels, ["-1..1, 9, 10", "7, default"]);
    assert_eq!(
        rows(&picture),
        ["switch i8 %x, label %b2 [", "  i8 9, label %b1", "  i8 7, label %b2 ]"]
    );
}

#[test]
fn paths_that_end_in_unreachable_can_be_hidden() {
    let blocks = [
        block(0, &[], &[1, 3]),
        block(1, &[], &[2]),
        block(2, &["unreachable"], &[]),
        block(3, &[], &[3, 2]),
    ];
    let picture = picture(blocks, Detail { hide_unreachable_paths: true, ..Detail::default() });
    assert_eq!(arrows(&picture), [(0, 3, Stroke::Plain), (3, 3, Stroke::Back)]);
    assert_eq!(picture.caption, "4 blocks, 5 edges; 2 blocks hidden");
}

#[test]
fn detail_chooses_the_rows() {
    let mut code = block(0, &["#dbg_value(…)", "a", "b", "c", "d", "ret void"], &[]);
    code.lines[0].is_debug_record = true;
    code.lines[5].metadata = ", !dbg !1".to_owned();
    let shown = |detail| rows(&picture([code.clone()], detail)).join("|");
    let plain = Detail::default();
    assert_eq!(shown(plain), "a|b|c|d|ret void");
    assert_eq!(shown(Detail { metadata: true, ..plain }), "a|b|c|d|ret void, !dbg !1");
    assert_eq!(shown(Detail { debug_records: true, ..plain }), "#dbg_value(…)|a|b|c|d|ret void");
    assert_eq!(shown(Detail { fold: Some(3), ..plain }), "a|… 2 more lines|d|ret void");
    assert_eq!(shown(Detail { fold: Some(4), ..plain }), shown(plain));
    assert_eq!(shown(Detail { names_only: true, ..plain }), "");
}

#[test]
fn long_lines_wrap_and_lose_nothing() {
    let line = format!("%r = tail call i32 @{}(i32 1, i32 2)\u{7}", "語".repeat(100));
    let picture = picture([block(0, &[&line], &[])], Detail::default());
    assert!(rows(&picture).iter().all(|row| columns(row) <= 72));
    let letters = |text: &str| text.replace(' ', "").replace('\u{7}', r"\07");
    assert_eq!(letters(&rows(&picture).concat()), letters(&line));
    let first = &picture.cards[0].rows[0];
    assert_eq!(&first.text[first.opcode.clone()], "tail call");
}

/// `b1` is dropped, `b2` is merged into `b0`, and `b3` now leads to the new `b4`.
fn edit() -> (Listing, Listing, FxHashMap<u32, u32>) {
    let before = [
        block(0, &["a", "br"], &[1, 2]),
        block(1, &["dead"], &[2]),
        block(2, &["b", "jump"], &[3]),
        block(3, &["c"], &[]),
    ];
    let after =
        [block(0, &["a", "b", "jump"], &[3]), block(3, &["c"], &[4]), block(4, &["ret"], &[])];
    (listing(before), listing(after), FxHashMap::from_iter([(2, 0)]))
}

#[test]
fn a_diff_holds_both_graphs() {
    use RowKind::{Added, Code, Removed};
    let (before, after, merged) = edit();
    let diff = Diff::new(&before, &after, &merged, Detail::default()).combined("diff");
    assert_eq!(tags(&diff), ["changed", "removed", "merged into b0", "rewired", "new"]);
    let (gone, new) = (Stroke::Removed, Stroke::New);
    let expected =
        [(0, 1, gone), (0, 3, new), (0, 2, gone), (1, 2, gone), (2, 3, gone), (3, 4, new)];
    assert_eq!(arrows(&diff), expected);
    let kinds: Vec<_> = diff.cards[0].rows.iter().map(|row| row.kind).collect();
    assert_eq!(kinds, [Code, Removed, Added, Added]);
}

#[test]
fn side_by_side_an_edge_that_a_merge_hands_on_is_not_marked() {
    let (before, after, merged) = edit();
    let [old, new] = Diff::new(&before, &after, &merged, Detail::default()).sides(["a", "b"]);
    assert_eq!((rows(&old), rows(&new)), (vec!["a", "br"], vec!["a", "b", "jump"]));
    assert_eq!(arrows(&old)[3], (2, 3, Stroke::Plain));
    assert_eq!(arrows(&new), [(0, 3, Stroke::Plain), (3, 4, Stroke::New)]);
}

#[test]
fn a_change_shows_even_without_the_code() {
    let [before, after] = ["a", "b"].map(|code| listing([block(0, &[code], &[])]));
    let (merged, detail) = (FxHashMap::default(), Detail { names_only: true, ..Detail::default() });
    let tone = |after| Diff::new(&before, after, &merged, detail).combined("").cards[0].tone;
    assert_eq!((tone(&before), tone(&after)), (Tone::Plain, Tone::Changed));
}

#[test]
fn a_block_in_which_only_labels_change_is_not_painted_as_changed() {
    let function = |branch, phi, middle| {
        listing([block(0, &[branch], &[middle]), block(middle, &[], &[3]), block(3, &[phi], &[3])])
    };
    let before = function("br label %b1", "%p = phi i8 [ 0, %b1 ], [ %p, %b3 ]", 1);
    let cards = |phi| {
        let (after, merged) = (function("br label %b2", phi, 2), FxHashMap::default());
        let [_, new] = Diff::new(&before, &after, &merged, Detail::default()).sides(["", ""]);
        [0, 2].map(|at| (new.cards[at].tone, new.cards[at].tag.clone()))
    };
    let [entry, header] = cards("%p = phi i8 [ 0, %b2 ], [ %p, %b3 ]");
    assert_eq!(entry, (Tone::Rewired, "rewired".to_owned()));
    assert_eq!(header, (Tone::LoopHeader, "loop header, rewired".to_owned()));
    assert_eq!(cards("%p = phi i8 [ 1, %b2 ], [ %p, %b3 ]")[1].0, Tone::Changed);
}
