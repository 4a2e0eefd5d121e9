//! What runs on GitHub Actions: the workflows that `init` writes, the action's scripts, and our own workflows.

#[cfg(unix)]
mod scripts;
mod workflows;
