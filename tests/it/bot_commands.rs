//! `/pitfall` commands: their answers, who may give them, and what races and repeats do.

mod amendments;
mod answers;
mod comments;
mod cost;
mod merging;
mod permissions;
mod proposals;
mod scene;
mod titles;
mod unsafe_fixes;
mod values;
