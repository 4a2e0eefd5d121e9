//! The entry that has a host start `pitfall mcp`.

use anyhow::Result;
use serde_json::{Value, json};

use super::file::File;
use super::host::Host;
use super::json::{self, Document};
use super::toml;

const NAME: &str = "pitfall";
const JSON_SERVERS: &str = "mcpServers";
const BY_HAND: &str = "Its pitfall server was written or changed by hand, so that is left alone.";

/// The options that are passed on to `pitfall mcp`.
#[derive(Default, PartialEq)]
pub struct Server {
    pub allow_writes: bool,
    pub repo: Option<String>,
}

impl Server {
    /// Whether it opens pull requests.
    pub fn needs_token(&self) -> bool {
        self.allow_writes && self.repo.is_some()
    }

    /// Adds the entry. One from an earlier run keeps its options, and gains those that are given.
    pub(super) fn add(&self, file: &mut File, host: Host, is_user: bool) -> Result<()> {
        match read(file, host)?.map(|entry| Self::from_entry(&entry, host, is_user)) {
            Some(None) => file.note(BY_HAND),
            Some(Some(earlier)) if earlier == *self => {}
            Some(Some(_)) if *self == Self::default() => {
                file.note("The server keeps its options; to drop them, use --uninstall first.");
            }
            Some(Some(earlier)) => write(file, host, self.over(earlier).entry(host, is_user))?,
            None => write(file, host, self.entry(host, is_user))?,
        }
        Ok(())
    }

    /// These options, with those of an earlier run that they do not replace.
    fn over(&self, earlier: Self) -> Self {
        Self {
            allow_writes: self.allow_writes || earlier.allow_writes,
            repo: self.repo.clone().or(earlier.repo),
        }
    }

    fn entry(&self, host: Host, is_user: bool) -> Value {
        let mut args = vec!["mcp"];
        if self.allow_writes {
            args.push("--allow-writes");
        }
        if let Some(repo) = &self.repo {
            args.extend(["--repo", repo]);
        }
        let mut entry = json!({"command": "pitfall", "args": args});
        match host {
            // Codex hides from a server nearly every variable that is not named.
            Host::Codex => {
                let mut names = vec![
                    "PITFALL_CACHE",
                    "XDG_CACHE_HOME",
                    "XDG_CONFIG_HOME",
                    "XDG_STATE_HOME",
                ];
                if self.needs_token() {
                    names.push("GITHUB_TOKEN");
                }
                entry["env_vars"] = json!(names);
            }
            // Gemini CLI hides those that look like secrets.
            Host::Gemini if self.needs_token() => {
                entry["env"] = json!({"GITHUB_TOKEN": "$GITHUB_TOKEN"});
            }
            Host::Copilot if is_user => entry["tools"] = json!(["*"]),
            _ => {}
        }
        entry
    }

    /// The options that give exactly this entry. `None` if we would never write it.
    fn from_entry(entry: &Value, host: Host, is_user: bool) -> Option<Self> {
        let args = entry["args"].as_array()?;
        let repo = args.iter().skip_while(|arg| *arg != "--repo").nth(1);
        let server = Self {
            allow_writes: args.iter().any(|arg| arg == "--allow-writes"),
            repo: repo.and_then(Value::as_str).map(str::to_owned),
        };
        (server.entry(host, is_user) == *entry).then_some(server)
    }
}

/// Removes the entry, if it is as `add` wrote it.
pub fn remove(file: &mut File, host: Host, is_user: bool) -> Result<()> {
    let Some(entry) = read(file, host)? else {
        return Ok(());
    };
    if Server::from_entry(&entry, host, is_user).is_none() {
        file.note(BY_HAND);
        return Ok(());
    }
    if host == Host::Codex {
        return toml::remove_server(file, NAME);
    }
    let document = Document::read(file)?;
    if let Some(member) = json::object(&document.settings, JSON_SERVERS)?.get(NAME) {
        member.remove();
    }
    json::remove_if_empty(&document.settings, JSON_SERVERS);
    document.save(file);
    Ok(())
}

fn read(file: &File, host: Host) -> Result<Option<Value>> {
    if host == Host::Codex {
        return toml::server(file, NAME);
    }
    let document = Document::read(file)?;
    let servers = json::object(&document.settings, JSON_SERVERS)?;
    let member = json::member(&servers, NAME)?;
    Ok(member.map(|member| member.to_serde_value().unwrap_or_default()))
}

fn write(file: &mut File, host: Host, entry: Value) -> Result<()> {
    if host == Host::Codex {
        return toml::set_server(file, NAME, &entry);
    }
    let document = Document::read(file)?;
    let servers = json::object(&document.settings, JSON_SERVERS)?;
    if let Some(member) = servers.get(NAME) {
        member.set_value(json::input(entry));
    } else {
        servers.append(NAME, json::input(entry));
    }
    document.save(file);
    Ok(())
}
