//! Many small texts and lists, each kind in one allocation.

use std::ops::Range;

use rkyv::{Archive, Deserialize, Serialize};

/// A list of texts.
#[derive(Default, Archive, Deserialize, Serialize)]
pub struct Texts {
    joined: String,
    ends: Vec<u32>,
}

/// Lists of numbers, each under a key.
#[derive(Default, Archive, Deserialize, Serialize)]
pub struct Table {
    /// Sorted.
    keys: Texts,
    numbers: Vec<u32>,
    ends: Vec<u32>,
}

impl Texts {
    pub fn get(&self, position: usize) -> &str {
        &self.joined[range(&self.ends, position)]
    }

    pub fn push(&mut self, text: &str) {
        self.joined += text;
        self.ends.push(self.joined.len() as u32);
    }
}

impl<'a> FromIterator<&'a str> for Texts {
    fn from_iter<I: IntoIterator<Item = &'a str>>(texts: I) -> Self {
        let mut list = Self::default();
        for text in texts {
            list.push(text);
        }
        list
    }
}

impl Table {
    /// A table of rows with distinct keys.
    pub fn new(mut rows: Vec<(impl AsRef<str>, Vec<u32>)>) -> Self {
        rows.sort_unstable_by(|(a, _), (b, _)| a.as_ref().cmp(b.as_ref()));
        let mut table = Self::default();
        for (key, numbers) in rows {
            table.keys.push(key.as_ref());
            table.numbers.extend(numbers);
            table.ends.push(table.numbers.len() as u32);
        }
        table
    }

    /// The numbers under a key. There are none under one that the table lacks.
    pub fn get(&self, key: &str) -> &[u32] {
        let mut low = 0;
        let mut high = self.ends.len();
        while low < high {
            let middle = low.midpoint(high);
            match self.keys.get(middle).cmp(key) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Greater => high = middle,
                std::cmp::Ordering::Equal => return &self.numbers[range(&self.ends, middle)],
            }
        }
        &[]
    }

    /// Every key with its numbers, in order.
    pub fn rows(&self) -> impl Iterator<Item = (&str, &[u32])> {
        (0..self.ends.len()).map(|row| (self.keys.get(row), &self.numbers[range(&self.ends, row)]))
    }
}

fn range(ends: &[u32], position: usize) -> Range<usize> {
    let start = if position == 0 { 0 } else { ends[position - 1] };
    start as usize..ends[position] as usize
}
