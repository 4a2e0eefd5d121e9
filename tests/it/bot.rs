//! The bot's checks, reviews, intake and sweep, and `init`.

mod answers;
mod branches;
mod budget;
mod check;
mod comparing;
mod duplicates;
mod floods;
mod init;
mod intake;
mod outsiders;
mod people;
mod queue;
mod regrouping;
mod reproduction;
mod review;
mod scene;
mod story;
mod sweep;
