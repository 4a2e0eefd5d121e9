//! A supersession chain as a Mermaid diagram.

use rustc_hash::FxHashSet;

use crate::registry::{End, Registry};
use crate::text;

pub fn mermaid(registry: &Registry, members: &[usize]) -> String {
    let drawn: FxHashSet<usize> = members.iter().copied().collect();
    let mut diagram = String::from("flowchart LR\n");
    for &index in members {
        // Mermaid's numeric entities keep a title from ending the label or adding markup.
        let escape = |c: char| {
            if c.is_alphanumeric() || " .,-".contains(c) {
                c.to_string()
            } else {
                format!("#{};", u32::from(c))
            }
        };
        let title: String = text::excerpt(registry.entries[index].title(), 60)
            .chars()
            .map(escape)
            .collect();
        let (open, close) = if registry.end(index) == End::At(index) {
            ("([", "])")
        } else {
            ("[", "]")
        };
        diagram += &format!("  e{index}{open}\"{title}\"{close}\n");
    }
    for &index in members {
        if let Some(next) = registry
            .successor(index)
            .filter(|next| drawn.contains(next))
        {
            diagram += &format!("  e{index} -->|superseded by| e{next}\n");
        }
    }
    diagram
}
