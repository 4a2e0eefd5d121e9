//! The imagined machine, on which commands have their effects.

use super::event::Event;
use super::kind::HazardKind;
use super::report::{Hazard, Reporter};
use super::state::State;
use super::taint::{SHELL, UNREAD};
use super::{hazards, paths};
use crate::base::source::Span;

/// How many strings deep code is followed, as in `sh -c "eval '…'"`.
const MAX_DEPTH: usize = 12;
/// The fuel that each byte of a passage brings.
const FUEL_PER_BYTE: usize = 8;
/// The fuel that even the shortest passage has.
const BASE_FUEL: usize = 2048;

/// Standard output, standard error and a closed descriptor, none of which is a connection.
const STANDARD_DESCRIPTORS: &[&str] = &["&1", "&2", "&-"];

/// Applies the effects of one passage to the state, and shows each to the hazard families. It also
/// limits the work that the passage may cause.
pub struct Machine<'a> {
    pub state: &'a mut State,
    reporter: Reporter,
    /// How many strings deep the code being followed is. The passage itself is at zero.
    depth: usize,
    /// The bytes that may still be expanded or lexed again, which keeps the scan linear.
    fuel: usize,
}

impl<'a> Machine<'a> {
    /// A machine with fuel in proportion to `passage`.
    pub fn new(state: &'a mut State, passage: &str) -> Self {
        Self {
            state,
            reporter: Reporter::default(),
            depth: 0,
            fuel: FUEL_PER_BYTE * passage.len() + BASE_FUEL,
        }
    }

    /// The hazards that were found.
    pub fn finish(self) -> Vec<Hazard> {
        self.reporter.finish()
    }

    /// Shows an event to every hazard family.
    pub fn emit(&mut self, event: Event) {
        hazards::inspect(event, self.state, &mut self.reporter);
    }

    /// Sets a variable.
    pub fn assign(&mut self, name: &str, value: &str) {
        self.emit(Event::Assign { name, value });
        self.state.set_variable(name, value);
    }

    /// Sends text to another machine.
    pub fn send(&mut self, text: &str, address: &str) {
        self.emit(Event::Send { text, address });
    }

    /// Sends a file's contents to another machine.
    pub fn send_file(&mut self, path: &str, address: &str) {
        let text = self.state.read(path);
        self.send(&text, address);
    }

    /// Writes to a file, a device, a connection, or a descriptor such as `&3`.
    pub fn write(&mut self, path: &str, text: &str) {
        let is_descriptor = path.starts_with('&');
        let is_open_socket =
            is_descriptor && self.state.socket_open && !STANDARD_DESCRIPTORS.contains(&path);
        if is_open_socket || paths::is_socket(path) {
            self.send(text, paths::socket_host(path));
            return;
        }
        let resolved = &self.state.resolve(path);
        self.emit(Event::Write { path, resolved });
        if text.contains(UNREAD) {
            self.state.download_checked = false;
        }
        if !is_descriptor && !path.starts_with("/dev/") && !path.ends_with('/') {
            self.state.set_file(path, text.trim_start_matches(SHELL));
        }
    }

    /// Blames `span` for the hazards that follow. Spans inside a nested string mean nothing to the
    /// reader, so there the command that runs the string keeps the blame.
    pub fn blame(&mut self, span: Span) {
        if self.depth == 0 {
            self.reporter.blame(span);
        }
    }

    /// Whether the code being followed is a string that some command runs.
    pub fn is_nested(&self) -> bool {
        self.depth > 0
    }

    /// Goes one string deeper for `cost` in fuel, or gives up and returns false. After a success
    /// the caller must call [`Self::leave`].
    pub fn enter(&mut self, cost: usize) -> bool {
        if self.depth == MAX_DEPTH {
            self.give_up();
            return false;
        }
        if !self.spend(cost) {
            return false;
        }
        self.depth += 1;
        true
    }

    /// Comes back from [`Self::enter`].
    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    /// Takes `bytes` from the fuel, or gives up and returns false if there is too little.
    pub fn spend(&mut self, bytes: usize) -> bool {
        let is_enough = bytes <= self.fuel;
        self.fuel = self.fuel.saturating_sub(bytes);
        if !is_enough {
            self.give_up();
        }
        is_enough
    }

    /// Reports that some of the passage was not followed, so that this is not taken for safety.
    pub fn give_up(&mut self) {
        let effect = "nests or expands too far to be followed to the end";
        self.reporter.report(HazardKind::Unreadable, effect);
    }
}
