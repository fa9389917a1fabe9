//! Doubly linked lists of indices: the order of blocks, and of each block's instructions.

/// The two ends of one list.
#[derive(Debug, Clone, Copy, Default)]
pub struct Ends {
    pub first: Option<u32>,
    pub last: Option<u32>,
}

/// The links of any number of lists whose members are distinct.
#[derive(Debug, Clone, Default)]
pub struct Chains(Vec<Link>);

#[derive(Debug, Clone, Copy, Default)]
struct Link {
    previous: Option<u32>,
    next: Option<u32>,
}

impl Chains {
    pub fn with_capacity(members: usize) -> Self {
        Self(Vec::with_capacity(members))
    }

    pub fn next(&self, member: u32) -> Option<u32> {
        self.0[member as usize].next
    }

    pub fn previous(&self, member: u32) -> Option<u32> {
        self.0[member as usize].previous
    }

    /// Puts `member` in front of `next`, or at the end.
    pub fn insert(&mut self, ends: &mut Ends, member: u32, next: Option<u32>) {
        if self.0.len() <= member as usize {
            self.0.resize(member as usize + 1, Link::default());
        }
        let previous = next.map_or(ends.last, |next| self.previous(next));
        self.connect(ends, previous, Some(member));
        self.connect(ends, Some(member), next);
    }

    pub fn remove(&mut self, ends: &mut Ends, member: u32) {
        let Link { previous, next } = self.0[member as usize];
        self.connect(ends, previous, next);
    }

    fn connect(&mut self, ends: &mut Ends, left: Option<u32>, right: Option<u32>) {
        match left {
            Some(left) => self.0[left as usize].next = right,
            None => ends.first = right,
        }
        match right {
            Some(right) => self.0[right as usize].previous = left,
            None => ends.last = left,
        }
    }

    pub fn iter(&self, ends: Ends) -> Members<'_> {
        Members { chains: self, rest: ends.first.zip(ends.last) }
    }
}

#[derive(Clone)]
pub struct Members<'a> {
    chains: &'a Chains,
    /// The first and the last of those still to come.
    rest: Option<(u32, u32)>,
}

impl Iterator for Members<'_> {
    type Item = u32;

    fn next(&mut self) -> Option<u32> {
        let (first, last) = self.rest?;
        self.rest = self.chains.next(first).filter(|_| first != last).map(|next| (next, last));
        Some(first)
    }
}

impl DoubleEndedIterator for Members<'_> {
    fn next_back(&mut self) -> Option<u32> {
        let (first, last) = self.rest?;
        self.rest =
            self.chains.previous(last).filter(|_| first != last).map(|before| (first, before));
        Some(last)
    }
}
