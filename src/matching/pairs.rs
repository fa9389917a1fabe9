//! The pairs of blocks that have been found so far.

use super::digest::Digest;

pub struct Pairs<'a> {
    pub old: &'a Digest<'a>,
    pub new: &'a Digest<'a>,
    /// For each new block, its old one.
    pub origins: Vec<Option<usize>>,
    /// For each old block, its new one.
    pub fates: Vec<Option<usize>>,
}

impl<'a> Pairs<'a> {
    pub fn new(old: &'a Digest, new: &'a Digest) -> Self {
        let [fates, origins] = [old, new].map(|digest| vec![None; digest.blocks.len()]);
        Self { old, new, origins, fates }
    }

    pub fn may_grow(&self) -> bool {
        self.origins.contains(&None) && self.fates.contains(&None)
    }

    pub fn are_free(&self, from: usize, to: usize) -> bool {
        self.fates[from].is_none() && self.origins[to].is_none()
    }

    pub fn join_entries(&mut self) {
        if !self.origins.is_empty() && !self.fates.is_empty() {
            self.join(0, 0);
        }
    }

    pub fn join(&mut self, from: usize, to: usize) {
        if self.are_free(from, to) {
            self.fates[from] = Some(to);
            self.origins[to] = Some(from);
        }
    }
}
