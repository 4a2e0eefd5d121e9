//! A registry in a folder of a larger repository.

mod bot;
mod init;
mod local;
mod remote;
mod scene;
