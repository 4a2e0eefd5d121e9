//! Repositories as the real `git` lays them out. Each works, or is refused with a command that makes it work.
#![cfg(unix)]

mod formats;
mod scene;
mod sparse;
