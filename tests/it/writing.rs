//! Writing an entry: starting it, checking it, and fixing it.

mod checking;
mod fixing;
