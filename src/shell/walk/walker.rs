//! What the walk carries as it goes into scripts and the code that they run.

use crate::shell::call::Channel;
use crate::shell::machine::Machine;

/// The walk through one passage.
///
/// A method that follows something takes its standard input as `input`, and returns its output.
pub struct Walker<'a> {
    pub machine: Machine<'a>,
    /// How the code being followed reached its interpreter.
    pub channel: Channel,
    /// The function whose body is being followed.
    pub function: Option<String>,
}

impl<'a> Walker<'a> {
    /// Starts at the top of a passage.
    pub fn new(machine: Machine<'a>) -> Self {
        Self {
            machine,
            channel: Channel::Argument,
            function: None,
        }
    }

    /// Calls `follow` one level deeper, if the limits on depth and fuel allow it.
    pub fn nested(&mut self, cost: usize, follow: impl FnOnce(&mut Self) -> String) -> String {
        if !self.machine.enter(cost) {
            return String::new();
        }
        let output = follow(self);
        self.machine.leave();
        output
    }
}
