//! An issue of the bot's that lists entries to look at, and is open only while there are some.

use anyhow::Result;

use super::connection::Connection;
use crate::github::Issue;
use crate::plan::marker::Marker;

/// One such issue.
pub(super) struct ListIssue {
    pub marker: Marker,
    pub title: &'static str,
    /// What it lists, for the run's log.
    pub subject: &'static str,
}

impl ListIssue {
    /// Opens or edits the issue so that it has this text, or closes it if there is none.
    pub(super) fn update(
        &self,
        connection: &Connection,
        open_issues: &[Issue],
        text: Option<&str>,
    ) -> Result<()> {
        let Connection {
            run,
            client,
            config,
            ..
        } = connection;
        let action = |verb| format!("{verb} the issue of {}", self.subject);
        let body = text.map(|text| self.marker.above(text));
        match (connection.own_issue(open_issues, &self.marker)?, body) {
            (None, None) => {}
            (None, Some(body)) => {
                run.write(&action("opened"), || {
                    client.create_issue(self.title, &body, &[&config.labels.stale])
                })?;
            }
            (Some(issue), None) => {
                run.write(&action("closed"), || client.close_issue(issue.number))?;
            }
            (Some(issue), Some(body)) if issue.text().trim() == body.trim() => {}
            (Some(issue), Some(body)) => {
                run.write(&action("updated"), || {
                    client.edit_issue(issue.number, &body)
                })?;
            }
        }
        Ok(())
    }
}
