//! A shell on a pseudo-terminal, with a test at its keyboard.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Command};
use std::sync::{Arc, Mutex};

use rustix::pty::{self, OpenptFlags};

use crate::support::{Sandbox, eventually};

const FINISHED: &str = "the command ended with";
const LEFT_OVER: &str = "left-over.txt";

pub struct Session<'a> {
    sandbox: &'a Sandbox,
    shell: Child,
    keyboard: File,
    screen: Arc<Mutex<Vec<u8>>>,
    /// How much of the screen has been waited for.
    seen: usize,
}

impl<'a> Session<'a> {
    /// Runs a line of shell, in which `$0` is the binary. Whatever it leaves unread is then kept in
    /// a file, where a person's shell would run it.
    pub fn start(sandbox: &'a Sandbox, line: &str) -> Self {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let controller = pty::openpt(flags).unwrap();
        pty::unlockpt(&controller).unwrap();
        let terminal = pty::ioctl_tiocgptpeer(&controller, flags).unwrap();
        let script = format!("{line}; echo \"{FINISHED} $?.\"; cat > {LEFT_OVER}");
        let args = ["--ctty", "sh", "-c", &script, env!("CARGO_BIN_EXE_pitfall")];
        let shell = sandbox
            .prepare(Command::new("setsid"), &args)
            .env("PATH", "/usr/bin:/bin")
            .stdin(terminal.try_clone().unwrap())
            .stdout(terminal.try_clone().unwrap())
            .stderr(terminal)
            .spawn()
            .unwrap();

        let keyboard = File::from(controller);
        let screen = Arc::new(Mutex::new(Vec::new()));
        let mut output = keyboard.try_clone().unwrap();
        let shown = screen.clone();
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = output.read(&mut bytes) {
                shown.lock().unwrap().extend(&bytes[..count]);
            }
        });
        Self {
            sandbox,
            shell,
            keyboard,
            screen,
            seen: 0,
        }
    }

    /// Whether these words have appeared since the last that were looked for.
    pub fn shows(&mut self, words: &str) -> bool {
        let screen = self.screen.lock().unwrap();
        let mut stretches = screen[self.seen..].windows(words.len());
        let found = stretches.position(|stretch| stretch == words.as_bytes());
        self.seen += found.map_or(0, |start| start + words.len());
        found.is_some()
    }

    #[track_caller]
    pub fn expect(&mut self, words: &str) {
        eventually(|| self.shows(words));
    }

    /// Sends text all at once, with a terminal's line breaks.
    pub fn send(&mut self, keys: &str) {
        self.keyboard
            .write_all(keys.replace('\n', "\r").as_bytes())
            .unwrap();
    }

    /// Waits for a question, and for the terminal to pass on keys one by one, and then sends these.
    #[track_caller]
    pub fn answer(&mut self, question: &str, keys: &str) {
        self.expect(question);
        eventually(|| {
            let modes = rustix::termios::tcgetattr(&self.keyboard)
                .unwrap()
                .local_modes;
            !modes.contains(rustix::termios::LocalModes::ICANON)
        });
        self.send(keys);
    }

    /// Holds that the command ended with this code, and left nothing for the shell.
    #[track_caller]
    pub fn ends_with(mut self, code: i32) {
        self.expect(&format!("{FINISHED} {code}."));
        self.send("\x04\x04");
        eventually(|| self.shell.try_wait().unwrap().is_some());
        assert_eq!(self.sandbox.read(LEFT_OVER), "");
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        let _ = self.shell.kill();
        if std::thread::panicking() {
            let screen = String::from_utf8_lossy(&self.screen.lock().unwrap()).into_owned();
            let _ = writeln!(std::io::stderr(), "The screen:\n{screen}");
        }
    }
}
