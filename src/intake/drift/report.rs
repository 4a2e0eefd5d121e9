//! The members of a drift report that are used.

use serde::Deserialize;
use serde_json::Number;

use crate::intake::clean::clean;
use crate::intake::format::or_none;

/// A whole report.
#[derive(Deserialize)]
pub(super) struct Report {
    pub archive_a: Archive,
    pub archive_b: Archive,
    pub taxonomy: Taxonomy,
    pub provenance: Provenance,
    pub rows: Vec<Row>,
    pub summary: Summary,
}

/// One of the two recordings.
#[derive(Deserialize)]
pub(super) struct Archive {
    pub run_id: Option<String>,
    runtime_label: Option<String>,
    pub manifest_digest: String,
}

impl Archive {
    /// The cleaned name of the recording's runtime, which is empty if it names none.
    pub fn runtime(&self) -> String {
        clean(self.label())
    }

    /// The name of the recording's runtime as the sender wrote it.
    pub fn label(&self) -> &str {
        self.runtime_label.as_deref().unwrap_or_default()
    }
}

/// The vocabulary of noise that the report uses.
#[derive(Deserialize)]
pub(super) struct Taxonomy {
    pub non_claims: Vec<String>,
}

/// Where the report came from.
#[derive(Deserialize)]
pub(super) struct Provenance {
    pub render_metadata: RenderMetadata,
    pub input_archives: Vec<InputArchive>,
    pub non_claims: Vec<String>,
}

/// The run that wrote the report.
#[derive(Deserialize)]
pub(super) struct RenderMetadata {
    pub kind: RenderKind,
    pub source_run_url: Option<String>,
}

/// What the report was rendered from.
#[derive(PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum RenderKind {
    LiveCapture,
    ReRender,
    SyntheticFixture,
    Unspecified,
}

/// What the recorder said of one recording.
#[derive(Deserialize)]
pub(super) struct InputArchive {
    #[serde(default, deserialize_with = "or_none")]
    observation_health: Option<Health>,
}

#[derive(Deserialize)]
struct Health {
    ringbuf_drops: u64,
    kernel_layer: String,
    cgroup_correlation: String,
}

impl InputArchive {
    /// Whether the recorder vouches that it missed nothing.
    pub fn is_complete(&self) -> bool {
        self.observation_health.as_ref().is_some_and(|health| {
            health.ringbuf_drops == 0
                && health.kernel_layer == "complete"
                && health.cgroup_correlation == "clean"
        })
    }
}

/// The comparison of the recordings in one respect.
#[derive(Deserialize)]
pub(super) struct Row {
    /// Any name is valid; [`Dimension`] has those that are understood.
    pub dimension: String,
    pub source: String,
    #[serde(flatten)]
    pub values: Values,
    pub classification: Classification,
    pub projection: Projection,
}

/// What a row compares.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dimension {
    Paths,
    FileOperations,
    Endpoints,
    Programs,
    Tools,
    ToolOrder,
}

impl Row {
    /// What the row compares, if that is understood.
    pub fn known_dimension(&self) -> Option<Dimension> {
        match self.dimension.as_str() {
            "filesystem_paths_touched" => Some(Dimension::Paths),
            "kernel_file_operations" => Some(Dimension::FileOperations),
            "network_endpoints" => Some(Dimension::Endpoints),
            "process_execs" => Some(Dimension::Programs),
            "sdk_tool_events" | "mcp_tool_surface" => Some(Dimension::Tools),
            "tool_invocation_order" => Some(Dimension::ToolOrder),
            _ => None,
        }
    }
}

/// What was recorded, by the recordings that show it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Values {
    pub only_in_a: Vec<String>,
    pub only_in_b: Vec<String>,
    pub in_both: Vec<String>,
}

/// What the report puts a row's difference down to.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Classification {
    TaskInduced,
    ProviderInduced,
    RuntimeInduced,
    Inconclusive,
}

impl Classification {
    /// The label as the report writes it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::TaskInduced => "task-induced",
            Self::ProviderInduced => "provider-induced",
            Self::RuntimeInduced => "runtime-induced",
            Self::Inconclusive => "inconclusive",
        }
    }
}

/// A row's values once the task's declared files have been given names common to both runs.
#[derive(Deserialize)]
pub(super) struct Projection {
    pub status: ProjectionStatus,
    #[serde(flatten)]
    pub values: Values,
    #[serde(default)]
    pub mappings: Vec<Mapping>,
    pub non_claims: Vec<String>,
}

/// Whether a projection has values of its own.
#[derive(PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ProjectionStatus {
    Applied,
    NotApplied,
}

/// One value that a projection renamed.
#[derive(Deserialize)]
pub(super) struct Mapping {
    #[serde(rename = "raw_value", default, deserialize_with = "or_none")]
    pub recorded: Option<String>,
}

/// The report's own count of its rows.
#[derive(Deserialize)]
pub(super) struct Summary {
    pub dimensions_checked: Number,
    pub task_induced: Number,
    pub provider_induced: Number,
    pub runtime_induced: Number,
    pub inconclusive: Number,
}
