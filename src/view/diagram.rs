//! A supersession chain as a Mermaid diagram.

use rustc_hash::FxHashSet;

use super::entry::label;
use crate::base::date::Date;
use crate::registry::{End, EntryIndex, EntryRef};
use crate::text;

const MAX_TITLE_CHARS: usize = 60;

/// Draws these entries, with an arrow wherever one of them supersedes another.
pub fn mermaid(members: &[EntryRef], today: Date) -> String {
    let mut diagram = String::from("flowchart LR\n");
    for &member in members {
        let title = escape(&text::excerpt(label(member, today), MAX_TITLE_CHARS));
        let is_live = member.end() == End::At(member);
        let (open, close) = if is_live { ("([", "])") } else { ("[", "]") };
        diagram += &format!("  {}{open}\"{title}\"{close}\n", node_name(member));
    }
    let drawn: FxHashSet<EntryIndex> = members.iter().map(|member| member.index()).collect();
    for &member in members {
        if let Some(successor) = member.successor()
            && drawn.contains(&successor.index())
        {
            let arrow = "-->|superseded by|";
            diagram += &format!("  {} {arrow} {}\n", node_name(member), node_name(successor));
        }
    }
    diagram
}

fn node_name(entry: EntryRef) -> String {
    format!("e{}", entry.index().0)
}

/// Writes signs as Mermaid's numeric entities, so a title cannot end its label or add markup.
fn escape(title: &str) -> String {
    let mut escaped = String::with_capacity(title.len());
    for character in title.chars() {
        if character.is_alphanumeric() || " .,-".contains(character) {
            escaped.push(character);
        } else {
            escaped += &format!("#{};", u32::from(character));
        }
    }
    escaped
}
