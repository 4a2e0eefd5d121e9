//! The command line of bubblewrap: what a script can see, and how it is started.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::caps::{Caps, MAX_DISK_BYTES, MAX_PROCESSES, MAX_SHARED_MEMORY_BYTES};
use super::toolchain::Toolchain;

/// The system's programs and libraries. Any of these may be a link, or absent.
const SYSTEM: &[&str] = &[
    "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32",
];

/// How the names start of what programs need from `/etc`. The rest of it can hold secrets.
const SYSTEM_SETTINGS: &[&str] = &[
    "alternatives",
    "ld.so.",
    "java",
    "python3",
    "perl",
    "os-release",
    "protocols",
    "services",
];

const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin:/usr/local/sbin:/usr/sbin:/sbin";

/// Where the scripts are, inside.
const SCRIPTS: &str = "/script";
const WORK: &str = "/tmp/work";
const HOME: &str = "/tmp/home";

/// The files that stand in for the host's. They are written beside the scripts.
const STAND_INS: &[(&str, &str)] = &[
    ("passwd", "sandbox:x:1000:1000:Sandbox:/tmp/home:/bin/sh\n"),
    ("group", "sandbox:x:1000:\n"),
    ("hosts", "127.0.0.1 localhost sandbox\n"),
];

/// The first process inside. `setup` writes to standard error, and the script to standard output,
/// where one byte first says that `setup` succeeded. When this ends, the kernel ends all the others.
const DRIVER: &str = r#"(eval "$1") >&2 || exit; exec 2>&1; printf +; eval "$2"; exit $?"#;

/// The user that a sandbox belongs to when pitfall runs as root.
const NOBODY: &str = "65534";

/// A text to run.
pub struct Script<'a> {
    /// A program's name, and any options.
    pub interpreter: &'a str,
    pub code: &'a str,
}

/// What every sandbox of one run has.
pub(super) struct Layout {
    pub bubblewrap: PathBuf,
    pub caps: Caps,
    pub toolchains: Vec<Toolchain>,
}

impl<'a> Script<'a> {
    pub fn shell(code: &'a str) -> Self {
        Self {
            interpreter: "sh",
            code,
        }
    }

    /// Writes it into `folder`, and gives the command that runs it inside.
    fn stored(&self, folder: &Path, name: &str) -> Result<String> {
        write_readable(&folder.join(name), self.code)?;
        let Self { interpreter, .. } = self;
        Ok(match interpreter.split(' ').next() {
            // Its messages then start with the shell's name, as those in entries do, and not the file's.
            Some("sh" | "bash") => format!(r#"{interpreter} -c "$(cat {SCRIPTS}/{name})""#),
            _ => format!("{interpreter} {SCRIPTS}/{name}"),
        })
    }
}

impl Layout {
    /// The command that runs these scripts, which it writes into the empty folder `scratch`.
    pub fn command(
        &self,
        scratch: &Path,
        setup: Option<&Script>,
        script: &Script,
    ) -> Result<Command> {
        // It is inside a private folder, and readable for the sandbox's user.
        let files = scratch.join("files");
        fs::create_dir(&files)?;
        set_mode(&files, 0o755)?;
        let setup = setup
            .map(|setup| setup.stored(&files, "setup"))
            .transpose()?;
        let script = script.stored(&files, "main")?;

        let mut mounts = vec![(files.clone(), PathBuf::from(SCRIPTS))];
        for (name, text) in STAND_INS {
            write_readable(&files.join(name), text)?;
            mounts.push((files.join(name), Path::new("/etc").join(name)));
        }
        for toolchain in &self.toolchains {
            mounts.extend(
                toolchain
                    .mounts
                    .iter()
                    .map(|path| (path.clone(), path.clone())),
            );
            mounts.extend(
                toolchain
                    .hidden
                    .iter()
                    .map(|path| ("/dev/null".into(), path.clone())),
            );
        }

        let mut command = Command::new(&self.bubblewrap);
        // The environment of bubblewrap itself can be read from inside.
        command.env_clear().current_dir("/");
        if is_root() {
            self.become_nobody(&mut command, &mut mounts);
        }
        isolate(&mut command);
        mount_system(&mut command)?;
        for (source, place) in &mounts {
            command.arg("--ro-bind").args([source, place]);
        }
        command.args(["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", WORK]);
        self.set_environment(&mut command);
        self.limit(&mut command);
        command.args([
            "sh",
            "-c",
            DRIVER,
            "sh",
            &setup.unwrap_or_default(),
            &script,
        ]);
        Ok(command)
    }

    /// The kernel puts no cap on root's processes, and lets it read any file. So a first bubblewrap
    /// puts the mounts where another user can reach them, and starts the real one as that user.
    fn become_nobody(&self, command: &mut Command, mounts: &mut [(PathBuf, PathBuf)]) {
        command.args([
            "--die-with-parent",
            "--unshare-pid",
            "--dev-bind",
            "/",
            "/",
            "--proc",
            "/proc",
            "--tmpfs",
            "/tmp",
        ]);
        // The kernel lets the second mount a `/proc` only where one with nothing covered is in sight.
        command.args(["--bind", "/proc", "/tmp/proc"]);
        for (number, (source, _)) in mounts.iter_mut().enumerate() {
            let reachable = PathBuf::from(format!("/tmp/{number}"));
            command.arg("--ro-bind").args([&*source, &reachable]);
            *source = reachable;
        }
        command.args(["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]);
        command.args(["--setenv", "PATH", SYSTEM_PATH, "setpriv", "--clear-groups"]);
        command
            .args(["--reuid", NOBODY, "--regid", NOBODY])
            .arg(&self.bubblewrap);
    }

    fn set_environment(&self, command: &mut Command) {
        let own = self
            .toolchains
            .iter()
            .map(|it| format!("{}:", it.programs.display()));
        let path = own.collect::<String>() + SYSTEM_PATH;
        command.arg("--clearenv");
        for variable in [
            ["PATH", &path],
            ["HOME", HOME],
            ["USER", "sandbox"],
            ["LANG", "C.UTF-8"],
            ["TZ", "UTC"],
        ] {
            command.arg("--setenv").args(variable);
        }
    }

    /// Starts the command under the kernel's limits for each process.
    ///
    /// The limit on data stops an allocation that is too quick for our polling of total memory. It is
    /// twice the cap, because it also counts thread stacks that are reserved and never used.
    fn limit(&self, command: &mut Command) {
        command.args(["prlimit", "--core=0", "--nofile=1024"]);
        command.arg(format!("--nproc={MAX_PROCESSES}"));
        command.arg(format!("--fsize={MAX_DISK_BYTES}"));
        command.arg(format!("--data={}", 2 * self.caps.memory_bytes()));
    }
}

/// With no further user namespace, a script cannot mount a disk of its own.
fn isolate(command: &mut Command) {
    command.args([
        "--unshare-all",
        "--unshare-user",
        "--disable-userns",
        "--cap-drop",
        "ALL",
    ]);
    command.args(["--die-with-parent", "--new-session", "--as-pid-1"]);
    command.args(["--uid", "1000", "--gid", "1000", "--hostname", "sandbox"]);
}

fn mount_system(command: &mut Command) -> Result<()> {
    for folder in SYSTEM {
        match fs::read_link(folder) {
            Ok(target) => command.arg("--symlink").arg(target).arg(folder),
            Err(_) => command.args(["--ro-bind-try", folder, folder]),
        };
    }
    for found in fs::read_dir("/etc")? {
        let found = found?;
        let name = found.file_name();
        if SYSTEM_SETTINGS
            .iter()
            .any(|start| name.to_string_lossy().starts_with(start))
        {
            command
                .arg("--ro-bind-try")
                .args([found.path(), found.path()]);
        }
    }
    command.args(["--proc", "/proc", "--dev", "/dev"]);
    command.args([
        "--size",
        &MAX_SHARED_MEMORY_BYTES.to_string(),
        "--tmpfs",
        "/dev/shm",
    ]);
    command.args(["--size", &MAX_DISK_BYTES.to_string(), "--tmpfs", "/tmp"]);
    command.args(["--dir", WORK, "--dir", HOME]);
    Ok(())
}

fn write_readable(path: &Path, text: &str) -> Result<()> {
    fs::write(path, text)?;
    set_mode(path, 0o644)
}

#[cfg(unix)]
fn set_mode(path: &Path, mode: u32) -> Result<()> {
    use std::os::unix::fs::PermissionsExt;
    Ok(fs::set_permissions(path, fs::Permissions::from_mode(mode))?)
}

#[cfg(not(unix))]
fn set_mode(_: &Path, _: u32) -> Result<()> {
    Ok(())
}

#[cfg(unix)]
fn is_root() -> bool {
    rustix::process::getuid().is_root()
}

#[cfg(not(unix))]
fn is_root() -> bool {
    false
}
