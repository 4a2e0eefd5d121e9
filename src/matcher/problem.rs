//! Whether two reports are of one problem, where no entry says which of their words decide it.

use super::statement::Statement;

/// Further lines cost time, and say little that the first have not.
const MAX_LINES: usize = 8;

/// A problem as somebody reported it: its error's lines, or else its description.
#[derive(Clone, Debug, Default)]
pub struct Problem {
    /// The first says most.
    lines: Vec<Statement>,
}

/// The lines in which two problems agree.
#[derive(Clone, Copy, Debug)]
pub struct Agreement<'a> {
    pub own: &'a str,
    pub other: &'a str,
}

impl Problem {
    /// The problem with these lines, the most telling first.
    pub fn new<'a>(lines: impl IntoIterator<Item = &'a str>) -> Self {
        let lines = lines.into_iter().take(MAX_LINES).map(Statement::new);
        Self {
            lines: lines.collect(),
        }
    }

    /// A text that is equal for two problems whose lines differ only as between machines.
    pub fn identity(&self) -> String {
        let mut lines = Vec::new();
        for line in &self.lines {
            let deciding: Vec<&str> = line.symptom.deciding_words().collect();
            lines.push(format!("{}|{}", line.signature, deciding.join(" ")));
        }
        lines.join("\n")
    }

    /// The lines that show two problems to be the same, if they are.
    pub fn same_as<'a>(&'a self, other: &'a Self) -> Option<Agreement<'a>> {
        for (own_position, own) in self.lines.iter().enumerate() {
            for (other_position, theirs) in other.lines.iter().enumerate() {
                // A line that neither puts first may be one that a tool prints after any failure.
                let leads = own_position == 0 || other_position == 0;
                if leads
                    && own.is_same_as(theirs)
                    && !self.differs_beside(own_position, other, other_position)
                {
                    return Some(Agreement {
                        own: &own.symptom.text,
                        other: &theirs.symptom.text,
                    });
                }
            }
        }
        None
    }

    /// Whether the words show two problems to be different, whatever else says that they are one.
    pub fn contradicts(&self, other: &Self) -> bool {
        if self.is_vague()
            || other.is_vague()
            || self.identity() == other.identity()
            || self.same_as(other).is_some()
        {
            return false;
        }
        let has_same_line = self
            .pairs(other)
            .any(|(own, theirs)| own.is_same_as(theirs));
        let is_related = |(own, theirs): (&Statement, &Statement)| {
            own.is_related_to(theirs) && !own.is_variant_of(theirs)
        };
        // A line in common has not made them the same, so it is beside different causes.
        has_same_line || !self.pairs(other).any(is_related)
    }

    /// Whether two problems are so alike that a maintainer should compare them.
    pub fn is_close_to(&self, other: &Self) -> bool {
        let (Some(own), Some(theirs)) = (self.lines.first(), other.lines.first()) else {
            return false;
        };
        other.lines.iter().any(|line| own.may_be(line))
            || self.lines.iter().any(|line| theirs.may_be(line))
    }

    fn is_vague(&self) -> bool {
        self.lines.iter().all(Statement::is_vague)
    }

    fn pairs<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = (&'a Statement, &'a Statement)> {
        self.lines
            .iter()
            .flat_map(|own| other.lines.iter().map(move |theirs| (own, theirs)))
    }

    /// Whether both have more to say than one line that they share, and agree in none of it.
    fn differs_beside(&self, own_position: usize, other: &Self, other_position: usize) -> bool {
        let own = self.lines_beside(own_position);
        let theirs = other.lines_beside(other_position);
        let agrees = |line: &&Statement| {
            theirs
                .iter()
                .any(|other| line.is_same_as(other) || line.is_close_to(other))
        };
        !own.is_empty() && !theirs.is_empty() && !own.iter().any(agrees)
    }

    fn lines_beside(&self, position: usize) -> Vec<&Statement> {
        let mut lines: Vec<&Statement> = self.lines.iter().collect();
        lines.remove(position);
        lines
    }
}
