//! The coding agents, and what is installed in each.

/// A coding agent's program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Host {
    ClaudeCode,
    Codex,
    Gemini,
    Cursor,
    Copilot,
}

impl Host {
    /// The name that its maker uses.
    pub fn title(self) -> &'static str {
        match self {
            Self::ClaudeCode => "Claude Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
            Self::Cursor => "Cursor",
            Self::Copilot => "Copilot CLI",
        }
    }

    /// What a person must do before the host uses its new settings.
    pub fn first_step(self, is_user: bool) -> &'static str {
        match (self, is_user) {
            (Self::ClaudeCode, true) => "Restart Claude Code.",
            (Self::ClaudeCode, false) => {
                "Restart Claude Code, trust this folder, and approve the pitfall MCP server."
            }
            (Self::Codex, true) => "Restart Codex, and trust the hook in /hooks.",
            (Self::Codex, false) => {
                "Restart Codex, trust this folder, and trust the hook in /hooks."
            }
            (Self::Gemini, true) => "Restart Gemini CLI.",
            (Self::Gemini, false) => "Restart Gemini CLI, and trust this folder.",
            (Self::Cursor, true) => "Restart Cursor.",
            (Self::Cursor, false) => {
                "Restart Cursor, trust this folder, and enable the pitfall MCP server."
            }
            (Self::Copilot, true) => "Restart Copilot CLI.",
            (Self::Copilot, false) => "Restart Copilot CLI, and trust this folder.",
        }
    }
}

/// One of the things that every host gets.
#[derive(Clone, Copy)]
pub enum Part {
    Hook,
    Server,
    Skill,
}

impl Part {
    pub const ALL: [Self; 3] = [Self::Hook, Self::Server, Self::Skill];

    /// What the report calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Hook => "hook",
            Self::Server => "MCP server",
            Self::Skill => "skill",
        }
    }
}
