//! An aspect of one function as notes and arrows, and how they get onto pictures.

use std::borrow::Cow;
use std::mem::take;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use crate::render::picture::{Arrow, Card, Picture, Row, RowKind, wrap};
use crate::render::theme::{self, Stroke, Tone};
use crate::text::diff::{Alignment, Item};

const NOTE_COLUMNS: usize = 40;
const MOST_PORTS: usize = 3;
/// The id of a root that stands for no block. Others like it count down from here, far from all
/// blocks' ids, which start at either end of the range.
pub const ROOT: u32 = u32::MAX / 2;

#[derive(Debug, Clone, Default)]
pub struct Figure {
    /// What a graph of its own is called. Without one, it is written on the function's graph.
    pub(super) name: Option<&'static str>,
    /// How to read it.
    pub(super) caption: String,
    /// By the id of their cards, the root first.
    pub(super) nodes: IndexMap<u32, Node>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Node {
    /// The label, tag and tone of a node that is no block.
    pub title: Option<(String, String, Tone)>,
    pub notes: Vec<Row>,
    pub arrows: Vec<Arrow>,
}

impl Node {
    pub fn note(&mut self, text: &str) {
        let row = |text: String| Row { opcode: 0..text.len(), text, kind: RowKind::Code };
        self.notes.extend(wrap(text, NOTE_COLUMNS, 2).into_iter().map(row));
    }

    pub fn point(&mut self, to: u32, label: Vec<String>, stroke: Stroke) {
        self.arrows.push(Arrow { to, label, stroke, is_unwind: false, is_on_fault_path: false });
    }

    fn mark_changes(&mut self, old: Self) {
        let [before, after] =
            [&old, &*self].map(|it| Vec::from_iter(it.notes.iter().map(|it| &it.text)));
        let row = |item| match item {
            Item::Kept(_, at) => self.notes[at].clone(),
            Item::Removed(at) => Row { kind: RowKind::Removed, ..old.notes[at].clone() },
            Item::Added(at) => Row { kind: RowKind::Added, ..self.notes[at].clone() },
        };
        self.notes = Alignment::shortest(&before, &after).items().into_iter().map(row).collect();
        let mut gone: IndexMap<_, _> = old.arrows.into_iter().map(|it| (it.to, it)).collect();
        for arrow in &mut self.arrows {
            match gone.swap_remove(&arrow.to) {
                None => arrow.stroke = Stroke::New,
                Some(was) if was.label == arrow.label => {}
                Some(was) => arrow.label.push(format!("(was {})", was.label.join(" "))),
            }
        }
        self.arrows.extend(gone.into_values().map(|it| Arrow { stroke: Stroke::Removed, ..it }));
    }
}

impl Figure {
    pub(super) fn new(name: Option<&'static str>, caption: &str) -> Self {
        Self { name, caption: caption.to_owned(), ..Self::default() }
    }

    pub(super) fn node(&mut self, id: u32) -> &mut Node {
        self.nodes.entry(id).or_default()
    }

    pub(super) fn add_root(&mut self, label: &str) -> &mut Node {
        let root = self.node(ROOT);
        root.title = Some((label.to_owned(), String::new(), Tone::Virtual));
        root
    }

    /// Gives the blocks other ids.
    pub fn renumber(&mut self, ids: &FxHashMap<u32, u32>) {
        let new = |id: u32| ids.get(&id).copied().unwrap_or(id);
        self.nodes = take(&mut self.nodes).into_iter().map(|(id, node)| (new(id), node)).collect();
        self.nodes.values_mut().flat_map(|it| &mut it.arrows).for_each(|it| it.to = new(it.to));
    }

    /// Both in one, with what went and what came marked.
    pub(super) fn since(mut self, mut old: Self) -> Self {
        let all: IndexSet<u32> = self.nodes.keys().chain(old.nodes.keys()).copied().collect();
        for id in all {
            let was = old.nodes.swap_remove(&id);
            let tone = match (was.is_some(), self.nodes.contains_key(&id)) {
                (false, _) => Some(Tone::New),
                (true, false) => Some(Tone::Removed),
                (true, true) => None,
            };
            let (node, mut was) = (self.node(id), was.unwrap_or_default());
            node.title = node.title.take().or(was.title.take());
            if let Some(((_, tag, own), tone)) = node.title.as_mut().zip(tone) {
                *tag = format!("{tag}{}{}", if tag.is_empty() { "" } else { ", " }, tone.name());
                *own = tone;
            }
            node.mark_changes(was);
        }
        self.nodes.sort_by_key(|&id, _| id != ROOT);
        self
    }

    fn write_on(&self, picture: &mut Picture) {
        if !self.caption.is_empty() {
            picture.caption += &format!("; {}", self.caption);
        }
        for card in &mut picture.cards {
            let Some(node) = self.nodes.get(&card.id) else { continue };
            card.rows.splice(..0, node.notes.iter().cloned());
            let marks: FxHashMap<_, _> = node.arrows.iter().map(|it| (it.to, it)).collect();
            for arrow in &mut card.arrows {
                let Some(mark) = marks.get(&arrow.to) else { continue };
                if matches!(arrow.stroke, Stroke::Plain | Stroke::Back | Stroke::Unwind) {
                    arrow.stroke = mark.stroke;
                }
                // Most edges are of the tree, and their pen says enough.
                if arrow.stroke != Stroke::Tree || mark.label.len() > 1 {
                    arrow.label.extend_from_slice(&mark.label);
                }
                if !card.fans_out && arrow.label.len() > 1 {
                    arrow.label = vec![arrow.label.join(" ")];
                }
            }
        }
    }

    /// Its own graph, with the names and tones that `picture` has for its blocks. Code would make
    /// a tree too wide to read.
    fn over(&self, name: &str, picture: &Picture, is_first: bool) -> Picture {
        let blocks: FxHashMap<_, _> = picture.cards.iter().map(|card| (card.id, card)).collect();
        let is_shown = |id: &u32| blocks.contains_key(id) || self.nodes[id].title.is_some();
        let card = |(&id, node): (&u32, &Node)| {
            let arrows = Vec::from_iter(node.arrows.iter().filter(|it| is_shown(&it.to)).cloned());
            let own = blocks.get(&id).map(|it| (it.label.clone(), it.tag.clone(), it.tone));
            let (label, tag, tone) = node.title.clone().or(own)?;
            Some(Card {
                id,
                label,
                tag,
                tone,
                rows: node.notes.clone(),
                paper: theme::PAPER,
                fans_out: forks(&arrows),
                arrows,
                is_doomed: false,
            })
        };
        let lead = if is_first { format!("{}; ", picture.caption) } else { String::new() };
        Picture {
            title: picture.title.clone(),
            heading: format!("{}: {name}", picture.heading),
            caption: lead + &self.caption,
            cards: self.nodes.iter().filter_map(card).collect(),
            is_overlay: picture.is_overlay,
            is_version: false,
            figures: Vec::new(),
        }
    }
}

/// Whether the arrows leave as one line, as in a tree. A few with short labels need not.
fn forks(arrows: &[Arrow]) -> bool {
    match arrows {
        [Arrow { label, .. }] => label.len() > 1,
        _ => arrows.len() > MOST_PORTS || arrows.iter().any(|arrow| arrow.label.len() != 1),
    }
}

/// What is drawn for pictures that have figures: each one's first panel, then each one's second...
///
/// The graph is the first, if any figure is written on it.
pub fn panels(pictures: &[Picture]) -> Cow<'_, [Picture]> {
    if pictures.iter().all(|picture| picture.figures.is_empty()) {
        return pictures.into();
    }
    let of_one = |picture: &Picture| {
        let mut graph = picture.clone();
        let figures = take(&mut graph.figures);
        let notes = Vec::from_iter(figures.iter().filter(|figure| figure.name.is_none()));
        notes.iter().for_each(|figure| figure.write_on(&mut graph));
        let mut panels = Vec::from_iter((!notes.is_empty()).then_some(graph));
        for (name, figure) in figures.iter().filter_map(|it| Some((it.name?, it))) {
            panels.push(figure.over(name, picture, panels.is_empty()));
        }
        panels.into_iter().enumerate()
    };
    let mut all = Vec::from_iter(pictures.iter().flat_map(of_one));
    all.sort_by_key(|&(place, _)| place);
    all.into_iter().map(|(_, panel)| panel).collect()
}
