//! Which reports a registry's configuration takes. Each function gives the reason to skip one, in its sender's terms.

use url::Url;

use super::clean::clean;
use super::observation::Observation;
use crate::registry::policy::config::{Intake, ReportFormat};
use crate::text::{link, quote};

/// Why reports in this format are skipped, if it is switched off.
pub(super) fn format_objection(policy: &Intake, format: ReportFormat) -> Option<String> {
    if policy.formats.contains(&format) {
        return None;
    }
    let kind = match format {
        ReportFormat::Breadcrumb => "in the format Breadcrumb 0.1",
        ReportFormat::Receipt => "in the format ExecutionReceipt 1.0.0",
        ReportFormat::Drift => "in the format Assay runtime drift v0.2",
        ReportFormat::Written => "in people's own words",
    };
    Some(format!("this registry does not take reports {kind}"))
}

/// Why a report that puts its failure down to `attribution` is skipped.
pub(super) fn attribution_objection(policy: &Intake, attribution: &str) -> Option<String> {
    if policy.attributions.iter().any(|taken| taken == attribution) {
        return None;
    }
    let cause = match attribution {
        "agent_internal_failure" => "the agent itself",
        "local_environment_failure" => "the sender's own machine or setup",
        "repository_failure" => "a repository",
        "external_interface_failure" => "an outside tool or service",
        "website_compatibility_failure" => "a website",
        _ => "an unknown cause",
    };
    Some(format!(
        "the report puts the failure down to {cause}, and this registry does not collect such failures"
    ))
}

/// Why a report that is only this sure of its outcome is skipped.
pub(super) fn confidence_objection(policy: &Intake, confidence: f64) -> Option<String> {
    if confidence >= policy.min_confidence {
        return None;
    }
    Some(format!(
        "the report gives its confidence as {confidence}, and this registry asks for at least {}; send it again once you are surer of what happened",
        policy.min_confidence
    ))
}

/// Why a report about these addresses is skipped: one of them is denied, or none is listed.
///
/// A report without any address is taken, since nothing shows that it is about another site.
pub(super) fn origin_objection(policy: &Intake, addresses: &[Url]) -> Option<String> {
    if let Some(reason) = denial(policy, addresses) {
        return Some(reason);
    }
    let first = addresses.first()?;
    if policy.origins.is_empty() || addresses.iter().any(|address| is_listed(policy, address)) {
        return None;
    }
    Some(format!(
        "this registry only takes reports about the sites that its maintainers have chosen, and this one is about {}",
        site_name(first)
    ))
}

/// Why a report about these addresses is skipped, if one of them is denied.
pub(super) fn denial(policy: &Intake, addresses: &[Url]) -> Option<String> {
    let denied = addresses
        .iter()
        .find(|address| is_denied(policy, address))?;
    Some(format!(
        "this registry does not take reports about {}",
        site_name(denied)
    ))
}

/// Why a report that has been waiting is skipped after all: its site has been denied since, or it is
/// private and the first release took it, which knew no senders.
pub fn late_objection(policy: &Intake, report: &Observation) -> Option<String> {
    let site = Url::parse(&format!("https://{}", report.host)).ok()?;
    let is_private = link::objection(&site) == Some(link::Objection::NotPublic);
    if is_private && report.sender.is_empty() && policy.origins.is_empty() {
        return Some("it is about a private or local address".to_owned());
    }
    denial(policy, &[site])
}

fn is_listed(policy: &Intake, address: &Url) -> bool {
    let mut listed = policy
        .origins
        .iter()
        .filter_map(|text| Url::parse(text).ok());
    listed.any(|url| url.origin() == address.origin())
}

/// A denied domain covers its subdomains, under any scheme and port.
fn is_denied(policy: &Intake, address: &Url) -> bool {
    let mut domains = policy.denied_origins.iter().map(|origin| domain_of(origin));
    domains.any(|domain| link::is_on_domain(address, domain))
}

/// The domain in `example.com` or `https://example.com:8443`.
fn domain_of(origin: &str) -> &str {
    let site = origin.split_once("://").map_or(origin, |(_, site)| site);
    site.split([':', '/']).next().unwrap_or(site)
}

/// What a reason calls the site. Reasons are posted in public, so a private host is not named.
fn site_name(address: &Url) -> String {
    let origin = address.origin().ascii_serialization();
    let is_public = link::objection(address).is_none() && clean(&origin) == origin;
    if is_public {
        quote(&origin)
    } else {
        "a private address".to_owned()
    }
}
