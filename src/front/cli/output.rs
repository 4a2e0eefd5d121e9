//! The `--format` option of the commands that print either text or JSON.

/// Who a result is printed for.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    Human,
    Json,
}

// clap would show a doc comment here as the description of every command that has the option.
#[derive(clap::Args)]
pub(super) struct Output {
    /// How to print the result
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
}

impl Output {
    pub(super) fn is_json(&self) -> bool {
        self.format == Format::Json
    }
}
