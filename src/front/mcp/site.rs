//! The published site that `--url` names, fetched again when its copy has expired.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use url::Url;

use crate::registry::policy::schema::Schema;
use crate::snapshot::published::{self, Reading};

/// How long to leave a site alone after it failed to answer.
const OUTAGE_INTERVAL: Duration = Duration::from_secs(60);

/// The last attempt to read the site, or why it gave nothing, and when to make the next.
#[derive(Default)]
pub(super) struct SiteCache(Option<(Result<Reading, String>, Instant)>);

impl SiteCache {
    /// The site's copy. `may_wait` is whether there is something else to answer from, so that a
    /// site that gave nothing need not be asked again at once.
    pub(super) fn current(
        &mut self,
        site: &Url,
        cache_time: Duration,
        may_wait: bool,
    ) -> Result<&Reading, &str> {
        self.0.take_if(|(reading, expires)| {
            Instant::now() >= *expires || (reading.is_err() && !may_wait)
        });
        let (reading, _) = self.0.get_or_insert_with(|| {
            let reading = published::read(site, cache_time, check_schema);
            let lifetime = match &reading {
                Ok(fresh) if fresh.warning.is_none() => cache_time.saturating_sub(fresh.copy.age()),
                _ => OUTAGE_INTERVAL.min(cache_time),
            };
            let reading = reading.map_err(|error| format!("{error:#}"));
            (reading, Instant::now() + lifetime)
        });
        reading.as_ref().map_err(String::as_str)
    }
}

/// Fails unless a site's answer is a schema of entries. Any JSON object compiles as a schema, also
/// a server's `{"message": "Try later"}`.
fn check_schema(text: &str) -> Result<()> {
    let document = Schema::compile(text)?.document;
    let keywords = ["$schema", "$ref", "allOf", "properties", "required"];
    let is_schema = keywords.iter().any(|key| document.get(key).is_some());
    ensure!(is_schema, "it is JSON, but describes no field");
    Ok(())
}
