//! Paths that stand where a program would, and are none.

/// The endings of certificates, settings, documents and archives.
#[rustfmt::skip]
const DATA_EXTENSIONS: &[&str] = &[
    "pem", "crt", "cer", "der", "key", "pub", "p12", "jks", "gpg", "asc", "sig", "sha256",
    "yaml", "yml", "json", "toml", "ini", "conf", "cfg", "xml", "properties", "list", "repo", "lock",
    "service", "txt", "md", "csv", "log", "html", "css", "sql", "proto", "patch", "diff",
    "zip", "tar", "gz", "tgz", "xz", "bz2", "zst", "deb", "rpm", "whl", "iso", "img", "so",
    "png", "jpg", "svg", "pdf", "gguf", "onnx", "safetensors",
];

/// Whether `path` runs nothing when it starts a line, unless it was made executable: it is a file
/// of data, a web address, or a mount such as `./app:/srv/app`.
pub fn is_never_run(path: &str) -> bool {
    let is_data = path
        .rsplit_once('.')
        .is_some_and(|(_, extension)| DATA_EXTENSIONS.contains(&extension));
    is_data || path.find(":/").is_some_and(|colon| colon > "C".len())
}
