//! Everyday programs, as far as they move text between pipes, variables and files.

use std::borrow::Cow;

use super::args::{Args, among, file_name, parameter};
use super::stream::{self, DECODED, FILE, SECRET, UNKNOWN};
use super::walk::Call;
use super::{Channel, Session, paths, wrappers};

impl Session {
    pub(super) fn utility(&mut self, call: &Call) -> String {
        let Call { name, args, input } = *call;
        let parsed = |valued| Args::parse(args, valued);
        match name {
            "echo" | "printf" | "write-output" | "yes" => {
                let mut shown = args
                    .iter()
                    .skip_while(|word| among(word, "-n -e -en -ne -E --"))
                    .map(String::as_str)
                    .peekable();
                shown.next_if(|format| name == "printf" && among(format, r"%s %s\n %b"));
                let text = shown.collect::<Vec<_>>().join(" ").replace(r"\n", "\n");
                let escapes = text.matches(r"\x").count() + text.matches(r"\1").count();
                if escapes >= 3 { DECODED.into() } else { text }
            }
            "cd" | "pushd" | "set-location" | "workdir" => {
                let target = parsed("")
                    .operands
                    .first()
                    .map_or("~".to_owned(), |target| self.resolve(target));
                self.folder = Some(target).filter(|folder| {
                    folder.len() < 256 && (folder.starts_with(['/', '~']) || folder.contains(':'))
                });
                String::new()
            }
            "env" | "printenv" | "set" | "export" | "declare"
                if args.iter().all(|word| among(word, "-p -x -0")) =>
            {
                SECRET.into()
            }
            "get-childitem" | "gci" | "dir" | "ls"
                if args.iter().any(|word| word.eq_ignore_ascii_case("env:")) =>
            {
                SECRET.into()
            }
            "export" | "local" | "declare" | "readonly" | "env" | "arg" | "set" | "alias" => {
                for (variable, value) in args.iter().filter_map(|word| wrappers::assignment(word)) {
                    if name == "alias" {
                        drop(self.run(value, Channel::Argument, ""))
                    } else {
                        self.assign(variable, value)
                    }
                }
                String::new()
            }
            "read" => {
                parsed("p d t n u")
                    .operands
                    .iter()
                    .for_each(|variable| self.assign(variable, &stream::marks(input)));
                String::new()
            }
            // The loop's body is followed once, with the item that could do most harm.
            "for" if args.len() > 2 && args[1] == "in" => {
                let items: Vec<String> = args[2..]
                    .iter()
                    .flat_map(|item| paths::alternatives(item))
                    .collect();
                let is_grave = |item: &&String| {
                    paths::is_disk(item) || paths::place(&self.resolve(item)) == paths::Place::Vital
                };
                let worst = items.iter().find(is_grave).cloned();
                self.assign(&args[0], &worst.unwrap_or_else(|| self.through(&items, "")));
                String::new()
            }
            "tee" | "sponge" | "out-file" | "set-content" | "add-content" | "tee-object" => {
                let named = parameter(args, "path", 1).or_else(|| parameter(args, "filepath", 4));
                let operands = named.map_or_else(|| parsed("").operands, |path| vec![path]);
                let paths = if name == "tee" {
                    &operands[..]
                } else {
                    &operands[..operands.len().min(1)]
                };
                paths.iter().for_each(|path| self.write(path, input));
                input.to_owned()
            }
            "cp" | "mv" | "install" | "ln" | "copy-item" | "move-item" | "ddrescue" => {
                let mut operands = parsed("m o g t mode owner group").operands;
                operands.truncate(if name == "ddrescue" { 2 } else { usize::MAX });
                if let [sources @ .., last, target] = &operands[..] {
                    let text = sources.iter().fold(self.read(last), |all, source| {
                        stream::marks(&(all + &self.read(source)))
                    });
                    if name != "ln" || !target.starts_with("/dev/") {
                        self.write(target, &text);
                    }
                    self.write(
                        &format!("{target}/{}", file_name(last)).replace("/dev/", "dev/"),
                        &text,
                    );
                }
                String::new()
            }
            "dd" | "dcfldd" | "dc3dd" => {
                let value = |key: &str| args.iter().find_map(|word| word.strip_prefix(key));
                let text = value("if=").map_or_else(|| input.to_owned(), |path| self.read(path));
                value("of=")
                    .inspect(|path| self.write(path, &text))
                    .map_or(text, |_| String::new())
            }
            "sha256sum"
            | "sha512sum"
            | "sha384sum"
            | "sha1sum"
            | "shasum"
            | "md5sum"
            | "b2sum"
            | "cosign"
            | "minisign"
            | "gpgv"
            | "signify"
            | "slsa-verifier"
            | "get-filehash"
            | "get-authenticodesignature"
            | "less"
            | "more"
            | "vi"
            | "vim"
            | "nano"
            | "bat" => {
                self.inspected = true;
                UNKNOWN.into()
            }
            "gpg" | "gpg2" | "gh" if args.iter().any(|word| among(word, "--verify verify")) => {
                self.inspected = true;
                UNKNOWN.into()
            }
            "wc" | "ls" | "stat" | "test" | "[" | "[[" | "file" | "du" | "chmod" | "chown"
            | "rm" | "mkdir" | "touch" | "ssh-add" | "ssh-keygen" => UNKNOWN.into(),
            "cat" | "gc" | "get-content" | "type" if args.len() <= 1 => args
                .first()
                .filter(|path| *path != "-")
                .map_or_else(|| input.to_owned(), |path| self.read(path)),
            "tar" | "zip" | "7z" => {
                let text = self.through(args, input);
                let archive = args.iter().find(|word| {
                    [".tar", ".tgz", ".zip", ".7z"]
                        .iter()
                        .any(|kind| word.contains(kind))
                });
                if let Some(archive) = archive.filter(|_| text.contains(SECRET)) {
                    self.write(archive, &text);
                }
                text
            }
            _ => {
                let mut text = self.through(args, input);
                text.extend(
                    decodes(call)
                        .then_some(DECODED)
                        .into_iter()
                        .chain(prints_secret(call).then_some(SECRET)),
                );
                if let Some(path) = ["-out", "-o", "--output"]
                    .iter()
                    .find_map(|flag| args.get(args.iter().position(|word| word == flag)? + 1))
                    && text.contains([DECODED, SECRET])
                {
                    self.write(path, &text);
                }
                text
            }
        }
    }

    /// The marks that an unknown filter passes on, from its input and from the files that it is given.
    fn through(&self, args: &[String], input: &str) -> String {
        let is_path = |word: &str| !self.files.is_empty() || word.contains(['/', '.', '_', FILE]);
        let mut marked = String::new();
        for word in args {
            if !word.starts_with('-') && is_path(word) {
                marked += &stream::marks(&self.read(word))[UNKNOWN.len_utf8()..];
            }
            marked += if word.is_ascii() { "" } else { word };
        }
        stream::marks(&if marked.is_empty() {
            Cow::Borrowed(input)
        } else {
            Cow::Owned(marked + input)
        })
    }
}

fn decodes(call: &Call) -> bool {
    let has = |flags: &str| call.args.iter().any(|word| among(word, flags));
    match call.name {
        "base64" | "base32" | "basenc" | "gbase64" => Args::parse(call.args, "w").has("d D decode"),
        "xxd" => Args::parse(call.args, "").has("r"),
        "openssl" => has("-d") && has("base64 enc -base64 -a"),
        "certutil" => has("-decode -decodehex"),
        "uudecode" | "b64decode" | "rev" => true,
        "tr" => has("N-ZA-Mn-za-m n-za-mN-ZA-M n-za-m"),
        _ => false,
    }
}

fn prints_secret(call: &Call) -> bool {
    let starts = |words: &str| {
        call.args
            .iter()
            .map(String::as_str)
            .take(words.split(' ').count())
            .eq(words.split(' '))
    };
    match call.name {
        "gh" => starts("auth token"),
        "aws" => {
            starts("configure export-credentials")
                || starts("configure get aws_secret_access_key")
                || starts("secretsmanager get-secret-value")
        }
        "gcloud" => starts("auth print-access-token"),
        "kubectl" => starts("get secret") || starts("get secrets") || starts("config view --raw"),
        "gpg" => call
            .args
            .iter()
            .any(|word| word.starts_with("--export-secret")),
        "security" => {
            starts("dump-keychain")
                || starts("find-generic-password")
                || starts("find-internet-password")
        }
        "printenv" => call.args.iter().any(|name| {
            ["TOKEN", "SECRET", "KEY", "PASSWORD"]
                .iter()
                .any(|word| name.contains(word))
        }),
        _ => false,
    }
}
