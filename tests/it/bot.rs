//! The bot's checks, reviews, intake and sweep, and `init`.

mod check;
mod duplicates;
mod init;
mod intake;
mod review;
mod story;
mod sweep;
