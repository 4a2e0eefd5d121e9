//! Publishing the reports that arrive as issues or by dispatch, and answering their senders.

mod answer;
mod contents;
mod dispatch;
mod event;
mod publishing;
mod recourse;
mod report_issue;
mod request;
mod senders;
mod turns;

pub(super) use self::dispatch::take_dispatch;
pub(super) use self::event::take_issue;
pub(super) use self::publishing::Intake;
pub(super) use self::recourse::DRAFT;
pub(super) use self::request::{Answered, DraftRequest};
pub(super) use self::turns::take_in_turns;
