//! `superseded_by` as a graph, resolved once in linear time and without recursion.

use super::Registry;

/// Where an entry's chain stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// At an entry that nothing supersedes, which may be the entry itself.
    At(usize),
    /// At an id that no entry has.
    Dangling,
    /// In a loop, named by one of its members.
    Loop(usize),
}

impl Registry {
    pub fn successor(&self, index: usize) -> Option<usize> {
        self.index_of(self.entries[index].successor_id()?)
    }

    pub fn end(&self, index: usize) -> End {
        self.ends.get_or_init(|| self.resolve_chains())[index]
    }

    /// The entry to read instead of this one. It is the same one unless a sound chain leads elsewhere.
    pub fn live(&self, index: usize) -> usize {
        if let End::At(end) = self.end(index) {
            end
        } else {
            index
        }
    }

    /// This entry and its successors, each once.
    pub fn chain(&self, index: usize) -> Vec<usize> {
        let mut seen = rustc_hash::FxHashSet::default();
        std::iter::successors(Some(index), |&at| self.successor(at))
            .take_while(|&at| seen.insert(at))
            .collect()
    }

    /// For each entry, those that name it as their successor.
    pub fn direct_predecessors(&self) -> Vec<Vec<usize>> {
        let mut predecessors = vec![Vec::new(); self.entries.len()];
        for index in 0..self.entries.len() {
            if let Some(successor) = self.successor(index) {
                predecessors[successor].push(index);
            }
        }
        predecessors
    }

    /// Every entry whose chain leads to this one, nearest first.
    pub fn predecessors(&self, index: usize) -> Vec<usize> {
        let direct = self.direct_predecessors();
        let (mut found, mut next) = (vec![index], 0);
        while let Some(&at) = found.get(next) {
            // Each entry has one successor, so only a loop back to the start can repeat one.
            found.extend(direct[at].iter().filter(|&&earlier| earlier != index));
            next += 1;
        }
        found.split_off(1)
    }

    fn resolve_chains(&self) -> Vec<End> {
        let mut ends: Vec<Option<End>> = vec![None; self.entries.len()];
        let mut walked = Vec::new();
        for start in 0..self.entries.len() {
            let mut at = start;
            let end = loop {
                if let Some(end) = ends[at] {
                    break end;
                }
                // Meeting this mark again before it is overwritten means the walk has come round.
                ends[at] = Some(End::Loop(at));
                walked.push(at);
                match (self.entries[at].successor_id(), self.successor(at)) {
                    (None, _) => break End::At(at),
                    (_, None) => break End::Dangling,
                    (_, Some(next)) => at = next,
                }
            };
            walked.drain(..).for_each(|index| ends[index] = Some(end));
        }
        ends.into_iter().flatten().collect()
    }
}
