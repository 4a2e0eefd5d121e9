//! Reading the words around a match.

/// Whether the list, which is in lower case, has the word in any case.
pub(super) fn is_listed(list: &[&str], word: &str) -> bool {
    list.iter().any(|listed| listed.eq_ignore_ascii_case(word))
}

/// The runs of letters and digits in a text.
pub(super) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

/// Whether one of the last `count` words on the text's last line is in the list.
pub(super) fn ends_near(text: &str, count: usize, list: &[&str]) -> bool {
    let line = text.rsplit('\n').next().unwrap_or(text);
    words(line)
        .rev()
        .take(count)
        .any(|word| is_listed(list, word))
}

/// Whether the text holds a digit.
pub(super) fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

/// Whether the text is a number in plain digits.
pub(super) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The endings of file names that are seldom or never a top-level domain.
#[rustfmt::skip]
pub(super) const FILE_EXTENSIONS: &[&str] = &[
    "avif", "bak", "cfg", "cjs", "conf", "cpp", "crt", "cs", "cshtml", "css", "csv", "dart", "dll", "dylib",
    "env", "erb", "exe", "gif", "go", "gz", "htm", "html", "ico", "ini", "jar", "java", "jpeg", "jpg", "js",
    "json", "jsx", "kt", "lock", "log", "map", "md", "mjs", "patch", "pdf", "pem", "php", "pid", "plist",
    "png", "properties", "py", "rb", "scss", "sock", "sql", "svelte", "svg", "swift", "tar", "tgz", "toml",
    "ts", "tsx", "txt", "vue", "wasm", "webp", "whl", "xml", "yaml", "yml", "zip",
];

/// The common top-level domains of more than two letters.
#[rustfmt::skip]
const GENERIC_DOMAINS: &[&str] = &[
    "app", "biz", "cloud", "com", "dev", "edu", "example", "gov", "info", "mil", "net", "org", "tech", "xyz",
];

/// Whether a name's last label is a common top-level domain, or a country's.
pub(super) fn is_common_domain(label: &str) -> bool {
    let is_country = label.len() == 2 && label.bytes().all(|byte| byte.is_ascii_alphabetic());
    is_listed(GENERIC_DOMAINS, label) || (is_country && !is_listed(FILE_EXTENSIONS, label))
}

/// The accounts that come with a system, an image or a service, and so identify nobody.
#[rustfmt::skip]
const SHARED_ACCOUNTS: &[&str] = &[
    "admin", "administrator", "airflow", "anonymous", "apache", "app", "appuser", "azureuser", "circleci",
    "codespace", "daemon", "default", "deploy", "docker", "ec2-user", "elastic", "git", "gitlab-runner",
    "gradle", "guest", "jenkins", "jovyan", "linuxbrew", "mysql", "nginx", "nobody", "node", "nogroup",
    "nonroot", "pi", "postgres", "public", "redacted", "redis", "root", "runner", "runneradmin", "sa",
    "shared", "staff", "sudo", "system", "test", "travis", "ubuntu", "user", "username", "users", "vagrant",
    "vscode", "vsts", "wheel", "www-data",
];

/// Whether an account's name may be a person's.
pub(super) fn is_personal(account: &str) -> bool {
    !account.is_empty() && !is_number(account) && !is_listed(SHARED_ACCOUNTS, account)
}
