//! `pitfall reproduce`. The tests that run a script need bubblewrap, and so are ignored.

mod confinement;
mod format;
mod outcomes;
mod record;
mod scene;
mod toolchains;
