//! Running somebody else's script in bubblewrap. Nothing else in pitfall runs an entry's text.
//!
//! SECURITY.md says what this promises. There is no way to run a script without it.

mod caps;
mod command;
mod processes;
mod supervise;
mod toolchain;

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

pub use self::caps::{Cap, Caps};
use self::command::Layout;
pub use self::command::Script;
pub use self::supervise::{Ending, Ran};
use self::toolchain::Toolchain;
use crate::text;

const MAX_MESSAGE_CHARS: usize = 300;

const INSTALL: &str =
    "install it, as with `apt-get install bubblewrap`; version 0.8 or later is needed";
const ALLOW_NAMESPACES: &str = "It needs version 0.8 or later, util-linux, and user namespaces. \
    Ubuntu 24.04 and later allow those only to a program with an AppArmor profile, and a container must be started with leave to make them; \
    see docs/reproduce.md. Nothing was run.";

/// A sandbox that has been seen to work.
pub struct Sandbox {
    layout: Layout,
}

impl Sandbox {
    /// Finds bubblewrap and tries it. `toolchains` are folders of tools to mount.
    pub fn open(caps: Caps, toolchains: &[PathBuf]) -> Result<Self> {
        ensure!(
            cfg!(target_os = "linux"),
            "reproductions run only in bubblewrap, which needs Linux; use a Linux machine, or `/pitfall reproduce`"
        );
        let Ok(bubblewrap) = which::which_global("bwrap") else {
            bail!(
                "reproductions run only in bubblewrap, and there is no `bwrap` on the PATH; {INSTALL}"
            );
        };
        let toolchains = toolchains.iter().map(|folder| {
            Toolchain::at(folder)
                .with_context(|| format!("cannot use the toolchain {}", folder.display()))
        });
        let layout = Layout {
            bubblewrap,
            caps,
            toolchains: toolchains.collect::<Result<_>>()?,
        };
        let sandbox = Self { layout };
        let trial = sandbox.run(None, &Script::shell("exit 0"))?;
        if trial.ending != Ending::Exited(0) {
            let said = text::excerpt(&trial.setup_output, MAX_MESSAGE_CHARS);
            bail!("bubblewrap cannot make a sandbox here: {said}\n{ALLOW_NAMESPACES}");
        }
        Ok(sandbox)
    }

    /// Runs `setup` and then `script` in a fresh sandbox, of which nothing is left afterwards.
    pub fn run(&self, setup: Option<&Script>, script: &Script) -> Result<Ran> {
        let scripts = tempfile::tempdir().context("cannot make a temporary folder")?;
        let command = self.layout.command(scripts.path(), setup, script)?;
        supervise::run(command, self.layout.caps).context("cannot run bubblewrap")
    }

    pub fn caps(&self) -> Caps {
        self.layout.caps
    }
}
