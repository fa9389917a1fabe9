//! A list that keeps its members in order of arrival, and loses any of them quickly.
//!
//! Use lists and predecessor lists are such lists. A member gets a ticket when it joins. Tickets only
//! grow, so binary search finds one, and gaps are closed in batches without changing any ticket.

use smallvec::SmallVec;

pub type Ticket = u32;

#[derive(Debug, Clone)]
pub struct UseList<T> {
    seats: SmallVec<[(Ticket, Option<T>); 2]>,
    len: usize,
}

impl<T> Default for UseList<T> {
    fn default() -> Self {
        Self { seats: SmallVec::new(), len: 0 }
    }
}

impl<T: Copy> UseList<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn newest_first(&self) -> impl DoubleEndedIterator<Item = T> + Clone + '_ {
        self.seats.iter().rev().filter_map(|seat| seat.1)
    }

    pub fn join(&mut self, member: T) -> Ticket {
        let ticket = self.seats.last().map_or(0, |seat| seat.0 + 1);
        self.seats.push((ticket, Some(member)));
        self.len += 1;
        ticket
    }

    /// Gives the seat of `ticket` to another member.
    pub fn replace(&mut self, ticket: Ticket, member: T) {
        *self.seat(ticket) = Some(member);
    }

    pub fn leave(&mut self, ticket: Ticket) {
        *self.seat(ticket) = None;
        self.len -= 1;
        while self.seats.last().is_some_and(|seat| seat.1.is_none()) {
            self.seats.pop();
        }
        if self.seats.len() > 2 * self.len + 4 {
            self.seats.retain(|seat| seat.1.is_some());
        }
        // A crowd that moves on from list to list must not leave its room behind in each.
        if self.seats.capacity() > 8 * self.len + 16 {
            self.seats.shrink_to_fit();
        }
    }

    /// Reorders the members, lowest `age` newest, and tells each its new ticket.
    pub fn sort_by_age(&mut self, age: impl Fn(T) -> u32, mut reissue: impl FnMut(T, Ticket)) {
        self.seats.retain(|seat| seat.1.is_some());
        self.seats.sort_by_key(|seat| std::cmp::Reverse(seat.1.map(&age)));
        for (seat, ticket) in self.seats.iter_mut().zip(0..) {
            seat.0 = ticket;
            seat.1.into_iter().for_each(|member| reissue(member, ticket));
        }
    }

    fn seat(&mut self, ticket: Ticket) -> &mut Option<T> {
        // Most rosters have no ticket missing at one end or the other, which spares the search.
        let last = self.seats.len() - 1;
        let from_front = (ticket - self.seats[0].0) as usize;
        let from_back = last.saturating_sub((self.seats[last].0 - ticket) as usize);
        let at = [from_front.min(last), from_back]
            .into_iter()
            .find(|&at| self.seats[at].0 == ticket)
            .or_else(|| self.seats.binary_search_by_key(&ticket, |seat| seat.0).ok());
        &mut self.seats[at.expect("the ticket was issued here")].1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_keep_their_order_and_give_back_their_room() {
        let mut list = UseList::default();
        let tickets: Vec<_> = (0..1000).map(|member| list.join(member)).collect();
        for member in (0..1000).filter(|member| member % 400 != 0) {
            list.leave(tickets[member]);
        }
        assert_eq!(list.newest_first().collect::<Vec<usize>>(), [800, 400, 0]);
        assert!(list.seats.capacity() <= 40);
    }
}
