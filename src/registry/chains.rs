//! `superseded_by` as a graph over the entries' positions, resolved once in linear time and
//! without recursion.

use rustc_hash::FxHashSet;

/// What one entry's `superseded_by` points to.
#[derive(Clone, Copy)]
pub(super) enum Link {
    /// It has none.
    Absent,
    To(usize),
    /// An id that no entry has.
    Dangling,
}

/// Where an entry's chain of successors stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End<Entry> {
    /// At an entry that nothing supersedes, which may be the entry itself.
    At(Entry),
    /// At an id that no entry has.
    Dangling,
    /// In a loop. Every entry that leads into the loop names the same one of its members.
    Loop(Entry),
}

/// Every entry's successor, and where its chain ends.
pub(super) struct Chains {
    links: Vec<Link>,
    ends: Vec<End<usize>>,
    /// For each entry, those that name it as their successor.
    predecessors: Vec<Vec<usize>>,
}

impl Chains {
    /// Resolves the links, of which there is one for each entry.
    pub(super) fn new(links: Vec<Link>) -> Self {
        let mut predecessors = vec![Vec::new(); links.len()];
        for (entry, link) in links.iter().enumerate() {
            if let Link::To(successor) = *link {
                predecessors[successor].push(entry);
            }
        }
        Self {
            ends: find_ends(&links),
            predecessors,
            links,
        }
    }

    pub(super) fn successor(&self, entry: usize) -> Option<usize> {
        match self.links[entry] {
            Link::To(successor) => Some(successor),
            Link::Absent | Link::Dangling => None,
        }
    }

    pub(super) fn end(&self, entry: usize) -> End<usize> {
        self.ends[entry]
    }

    /// This entry and its successors, each once.
    pub(super) fn onward(&self, entry: usize) -> Vec<usize> {
        let mut seen = FxHashSet::default();
        std::iter::successors(Some(entry), |&member| self.successor(member))
            .take_while(|&member| seen.insert(member))
            .collect()
    }

    pub(super) fn direct_predecessors(&self, entry: usize) -> &[usize] {
        &self.predecessors[entry]
    }

    /// Every entry whose chain leads to this one, nearest first.
    pub(super) fn all_predecessors(&self, entry: usize) -> Vec<usize> {
        let mut found = vec![entry];
        let mut next = 0;
        while let Some(&member) = found.get(next) {
            // Each entry has one successor, so only a loop back to the start can repeat one.
            found.extend(
                self.predecessors[member]
                    .iter()
                    .filter(|&&earlier| earlier != entry),
            );
            next += 1;
        }
        found.split_off(1)
    }
}

fn find_ends(links: &[Link]) -> Vec<End<usize>> {
    let mut ends: Vec<Option<End<usize>>> = vec![None; links.len()];
    let mut walked = Vec::new();
    for start in 0..links.len() {
        let mut entry = start;
        let end = loop {
            if let Some(end) = ends[entry] {
                break end;
            }
            // Meeting this mark again before it is overwritten means that the walk has come round.
            ends[entry] = Some(End::Loop(entry));
            walked.push(entry);
            match links[entry] {
                Link::Absent => break End::At(entry),
                Link::Dangling => break End::Dangling,
                Link::To(successor) => entry = successor,
            }
        };
        for member in walked.drain(..) {
            ends[member] = Some(end);
        }
    }
    ends.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_member_of_a_chain_shares_its_end() {
        let chains = Chains::new(vec![Link::To(2), Link::Absent, Link::To(1)]);
        assert_eq!(chains.ends, [End::At(1); 3]);
        assert_eq!(chains.all_predecessors(1), [2, 0]);
    }

    #[test]
    fn a_chain_into_a_loop_stops() {
        let chains = Chains::new(vec![Link::To(1), Link::To(2), Link::To(1)]);
        assert_eq!(chains.ends, [End::Loop(1); 3]);
        assert_eq!(chains.onward(0), [0, 1, 2]);
    }

    #[test]
    fn a_chain_to_an_unknown_id_dangles() {
        let chains = Chains::new(vec![Link::To(1), Link::Dangling]);
        assert_eq!(chains.ends, [End::Dangling; 2]);
    }
}
