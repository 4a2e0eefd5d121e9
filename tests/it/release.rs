//! Holds the current binary to what its releases promised.

mod arguments;
mod shape;
