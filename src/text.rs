//! Making other people's text short, and inert wherever it is shown.

mod directives;
mod escape;
pub mod invisible;
mod layout;
pub mod link;
pub mod markdown;
mod plural;
pub mod secret;
mod slug;
mod spelling;
mod tail;
pub mod templates;
pub mod terminal;

pub use directives::{with_references, without_directives, without_workflow_commands};
pub use escape::{code_block, code_span, excerpt, harmless, plain, quote, verbatim_block};
pub use layout::{one_line, shorten, wrap};
pub use plural::count;
pub use slug::slug;
pub use spelling::{closest, is_same_name};
pub use tail::last_lines;
