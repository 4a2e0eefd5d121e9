//! pitfall as an application's repository uses it: sources, `run`, `hook` and `stats`.

mod fetching;
mod hook;
mod logs;
mod reading;
mod run;
mod scene;
mod sources_file;
mod story;
mod streams;
