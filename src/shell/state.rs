//! What the imagined shell remembers.

use rustc_hash::{FxHashMap, FxHashSet};

use super::paths;
use super::taint::{self, FILE, SECRET, SOCKET, UNKNOWN};

/// The variables, files and working folder that earlier commands have left.
#[derive(Default)]
pub struct State {
    variables: FxHashMap<String, String>,
    /// The variables that were set as `$name = …`. Such a name starts an expression, not a command.
    powershell_variables: FxHashSet<String>,
    /// Contents by file name, without folders, since an entry rarely has two files of one name.
    files: FxHashMap<String, String>,
    /// The names of the files whose mode has been set.
    executables: FxHashSet<String>,
    /// The working folder, normalised, if it is known.
    pub folder: Option<String>,
    /// Whether a checksum, a signature or a pager has come since the last download.
    pub download_checked: bool,
    /// Whether `exec` has tied a file descriptor to a connection.
    pub socket_open: bool,
}

impl State {
    /// The value of a variable that the text has set.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str)
    }

    /// Remembers a variable's value.
    pub fn set_variable(&mut self, name: &str, value: &str) {
        self.variables
            .insert(name.to_owned(), taint::bounded(value));
    }

    /// Whether this variable was set in PowerShell's way.
    pub fn is_powershell_variable(&self, name: &str) -> bool {
        self.powershell_variables.contains(name)
    }

    /// Remembers that this variable was set in PowerShell's way.
    pub fn declare_powershell_variable(&mut self, name: &str) {
        self.powershell_variables.insert(name.to_owned());
    }

    /// Whether the text has written or opened anything yet.
    pub fn has_files(&self) -> bool {
        !self.files.is_empty() || self.socket_open
    }

    /// The contents of a file that the text has written.
    pub fn file(&self, path: &str) -> Option<&str> {
        self.files.get(paths::file_name(path)).map(String::as_str)
    }

    /// Remembers a file's contents.
    pub fn set_file(&mut self, path: &str, text: &str) {
        let name = paths::file_name(path).to_owned();
        self.files.insert(name, taint::bounded(text));
    }

    /// Remembers that a file's mode has been set, so that it may run whatever its name.
    pub fn set_executable(&mut self, path: &str) {
        self.executables.insert(paths::file_name(path).to_owned());
    }

    /// The contents of a file that the text has written, if its path alone runs it.
    pub fn executable(&self, path: &str) -> Option<&str> {
        let runs = !paths::is_never_run(path) || self.executables.contains(paths::file_name(path));
        self.file(path).filter(|_| runs)
    }

    /// What reading `path` gives. A path such as `&3` is a file descriptor.
    pub fn read(&self, path: &str) -> String {
        if let Some(text) = path.strip_prefix(FILE) {
            text.to_owned()
        } else if paths::is_socket(path) {
            SOCKET.into()
        } else if self.is_credential(path) {
            SECRET.into()
        } else if path.starts_with('&') {
            String::from(if self.socket_open { SOCKET } else { UNKNOWN })
        } else {
            self.file(path)
                .map_or_else(|| UNKNOWN.into(), str::to_owned)
        }
    }

    /// `path` normalised, and joined to the working folder if it is relative.
    pub fn resolve(&self, path: &str) -> String {
        paths::normalise(path, self.folder.as_deref())
    }

    /// Whether `path` is a credential, as it is written or from the working folder.
    fn is_credential(&self, path: &str) -> bool {
        let may_be_relative = self.folder.is_some() && !path.starts_with('-');
        paths::is_credential(path) || (may_be_relative && paths::is_credential(&self.resolve(path)))
    }
}
