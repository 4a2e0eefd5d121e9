//! The agents' hosts, and the reply that each takes.

use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Host {
    ClaudeCode,
    Codex,
    Copilot,
    Cursor,
    Gemini,
}

impl Host {
    /// The host that sent a payload. The settings that named the hook cannot tell, since some hosts
    /// read Claude Code's.
    pub fn of(payload: &Value) -> Self {
        let has = |key| payload.get(key).is_some();
        if has("cursor_version") {
            Self::Cursor
        } else if has("toolName") {
            Self::Copilot
        } else if payload["hook_event_name"] == "AfterTool" {
            Self::Gemini
        } else if has("turn_id") {
            Self::Codex
        } else if has("tool_result") || payload["timestamp"].is_string() {
            Self::Copilot
        } else {
            Self::ClaudeCode
        }
    }

    /// The reply that adds `text` to what the model reads. Codex refuses any further member.
    pub fn reply(self, event_name: &str, text: String) -> Value {
        match self {
            Self::Cursor => json!({ "additional_context": text }),
            Self::Copilot => json!({ "additionalContext": text }),
            Self::ClaudeCode | Self::Codex | Self::Gemini => json!({
                "hookSpecificOutput": { "hookEventName": event_name, "additionalContext": text }
            }),
        }
    }
}
