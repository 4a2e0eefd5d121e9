//! What a path is to the machine: the system, a disk, a credential, or who may sign in.

mod credential;
mod data;
mod device;
mod importance;
mod spelling;

pub use credential::{is_access_file, is_credential};
pub use data::is_never_run;
pub use device::{is_disk, is_drive, is_socket, socket_host};
pub use importance::{Importance, importance};
pub use spelling::{alternatives, file_name, normalise};
