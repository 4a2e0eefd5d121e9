//! The table of tools. To add one, write a file that implements `Tool`, and list it here.

mod check;
mod describe;
mod edit;
mod explain;
mod get;
mod lifecycle;
mod report;
mod report_schema;
mod search;
mod step;
mod submit;

use std::sync::LazyLock;

use anyhow::Result;

use super::tool::Route;
use crate::base::refusal::refuse;
use crate::text::quote;

static ROUTES: LazyLock<Vec<Route>> = LazyLock::new(|| {
    vec![
        Route::of::<explain::ExplainError>(),
        Route::of::<search::SearchPitfalls>(),
        Route::of::<get::GetPitfall>(),
        Route::of::<get::GetPitfalls>(),
        Route::of::<describe::ListCategories>(),
        Route::of::<describe::DescribeSource>(),
        Route::of::<check::CheckPitfall>(),
        Route::of::<submit::SubmitPitfall>(),
        Route::of::<lifecycle::ConfirmPitfall>(),
        Route::of::<lifecycle::RefutePitfall>(),
        Route::of::<edit::ProposeEdit>(),
        Route::of::<report::ReportFriction>(),
    ]
});

/// Every tool, as clients see it.
pub(super) fn definitions() -> Vec<rmcp::model::Tool> {
    ROUTES
        .iter()
        .map(|route| route.definition.clone())
        .collect()
}

/// The tool of this name.
pub(super) fn route(name: &str) -> Result<&'static Route> {
    if let Some(route) = ROUTES.iter().find(|route| route.definition.name == name) {
        return Ok(route);
    }
    let names: Vec<&str> = ROUTES.iter().map(|route| &*route.definition.name).collect();
    refuse!(
        "there is no tool {}; the tools are {}",
        quote(name),
        names.join(", ")
    )
}
