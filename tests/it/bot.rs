//! The bot's checks, reviews, intake and sweep, and `init`.

mod check;
mod init;
mod intake;
mod review;
mod story;
mod sweep;
