//! The bot's checks, reviews, intake and sweep, and `init`.

mod check;
mod answers;
mod duplicates;
mod init;
mod intake;
mod review;
mod scene;
mod story;
mod sweep;
