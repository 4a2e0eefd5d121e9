//! Reproductions on GitHub. The results are written by hand, so no sandbox is needed.

mod command;
mod scene;
mod weekly;
mod workflow;
