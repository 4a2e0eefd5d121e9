//! What any program needs: dates, digests, limits, files, text positions and HTTP.

pub mod backoff;
pub mod byte_set;
pub mod cache;
pub mod date;
pub mod digest;
pub mod encoding;
pub mod files;
pub mod home;
pub mod http;
pub mod json;
pub mod json_documents;
pub mod limits;
pub mod lock;
pub mod object_id;
pub mod pattern;
pub mod refusal;
pub mod source;

/// Compiles a text file into the binary, by its path from the top of the package.
macro_rules! embed {
    ($path:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", $path))
    };
}
pub(crate) use embed;
