//! Writing an entry: starting it, checking it, and fixing it.

mod checking;
#[cfg(target_os = "linux")]
mod editor;
mod fixing;
mod from_output;
mod outputs;
#[cfg(target_os = "linux")]
mod terminal;
