//! The tree that YAML is read into.

use super::bare;
use crate::base::source::Span;

/// A value, and where it is written in its file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    pub span: Span,
    pub kind: Kind,
}

/// What a node holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A single value, as text with its quotes and escapes decoded.
    Scalar(Box<str>, Style),
    List(Box<[Node]>),
    /// A mapping, in the order written and with any repeated keys.
    Map(Box<[Pair]>),
    /// A value that could not be read. Its syntax error is reported, and other rules pass over it.
    Broken,
}

/// How a scalar is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Without quotes.
    Plain,
    SingleQuoted,
    DoubleQuoted,
    /// On the lines after a `|` or `>`, which is outside the node's span.
    Block,
}

/// A key of a mapping, with its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pair {
    pub key: Box<str>,
    pub key_span: Span,
    pub value: Node,
}

impl Node {
    /// A node for text that could not be read.
    pub fn broken(span: Span) -> Self {
        let kind = Kind::Broken;
        Self { span, kind }
    }

    /// The text of a scalar.
    pub fn text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Scalar(text, _) => Some(text),
            _ => None,
        }
    }

    /// Whether this is a spelling of null, such as `~`, without quotes.
    pub fn is_null(&self) -> bool {
        matches!(&self.kind, Kind::Scalar(text, Style::Plain) if bare::is_null(text))
    }

    /// The text of a scalar that is not null.
    pub fn stated_text(&self) -> Option<&str> {
        self.text().filter(|_| !self.is_null())
    }

    /// The style of a scalar.
    pub fn style(&self) -> Option<Style> {
        match self.kind {
            Kind::Scalar(_, style) => Some(style),
            _ => None,
        }
    }

    /// The items of a list. Any other node has none.
    pub fn items(&self) -> &[Node] {
        match &self.kind {
            Kind::List(items) => items,
            _ => &[],
        }
    }

    /// The pairs of a mapping. Any other node has none.
    pub fn pairs(&self) -> &[Pair] {
        match &self.kind {
            Kind::Map(pairs) => pairs,
            _ => &[],
        }
    }

    /// The first pair with this key.
    pub fn pair(&self, key: &str) -> Option<&Pair> {
        self.pairs().iter().find(|pair| &*pair.key == key)
    }

    /// The value of the first pair with this key.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.pair(key).map(|pair| &pair.value)
    }

    /// The node at a path of keys and list positions.
    pub fn at(&self, path: &[String]) -> Option<&Node> {
        path.iter().try_fold(self, |node, step| node.child(step))
    }

    fn child(&self, step: &str) -> Option<&Node> {
        match &self.kind {
            Kind::List(items) => items.get(step.parse::<usize>().ok()?),
            _ => self.get(step),
        }
    }

    /// Visits every scalar at or under this node, with its text.
    pub fn scalars<'a>(&'a self, visit: &mut impl FnMut(&'a Node, &'a str)) {
        if let Some(text) = self.text() {
            visit(self, text);
        }
        for item in self.items() {
            item.scalars(visit);
        }
        for pair in self.pairs() {
            pair.value.scalars(visit);
        }
    }

    /// Visits every pair at any depth under this node.
    pub fn all_pairs(&self, visit: &mut impl FnMut(&Pair)) {
        for item in self.items() {
            item.all_pairs(visit);
        }
        for pair in self.pairs() {
            visit(pair);
            pair.value.all_pairs(visit);
        }
    }

    /// Whether two nodes say the same, however they are laid out.
    pub fn same_as(&self, other: &Node) -> bool {
        match (&self.kind, &other.kind) {
            (Kind::Scalar(a, _), Kind::Scalar(b, _)) => a == b,
            (Kind::List(a), Kind::List(b)) => all_match(a, b, Node::same_as),
            (Kind::Map(a), Kind::Map(b)) => {
                all_match(a, b, |a, b| a.key == b.key && a.value.same_as(&b.value))
            }
            (Kind::Broken, Kind::Broken) => true,
            _ => false,
        }
    }
}

fn all_match<T>(a: &[T], b: &[T], is_same: impl Fn(&T, &T) -> bool) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
}
