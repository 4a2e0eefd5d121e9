//! YAML with byte spans. Scalars stay text here; the schema gives them their types.

mod bare;
mod fast_path;
mod full_parser;
mod line;
mod node;
mod origins;
mod parse;
mod syntax;
pub mod write;

pub use bare::{OtherReading, boolean, is_null, other_reading};
#[cfg(any(test, fuzzing))]
pub use fast_path::compare_parsers;
pub use line::{is_drive, key_length};
pub use node::{Kind, Node, Pair, Style};
pub use parse::parse;
