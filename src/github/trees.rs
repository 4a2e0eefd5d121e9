//! Trees and blobs: listing, reading and storing files.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use http::Method;
use serde::{Deserialize, Serialize};

use super::client::Client;
use super::error::{Cause, Error};
use super::request::{Request, escape};
use crate::base::files::Content;
use crate::base::limits::Limit;
use crate::base::object_id::{BlobId, TreeId};
use crate::snapshot::{Child, Division, Mode, Prefix, TreeItem};

const LIST_ACTION: &str = "list the files";
/// Limits on listing one tree. A few objects that refer to each other many times make a tree of
/// any size, and anybody can open a pull request with one.
const MAX_LISTED_FOLDERS: usize = 200;
const MAX_FILES: usize = 1_000_000;

/// A file to write or delete in a new commit.
pub struct FileEdit<'a> {
    pub path: &'a str,
    /// The file's new text, or `None` to delete it.
    pub text: Option<&'a str>,
}

/// One answer of the trees API.
#[derive(Deserialize)]
struct Listing {
    tree: Vec<ListedItem>,
    /// Whether GitHub left items out, as it does above 100,000 of them.
    #[serde(default)]
    truncated: bool,
}

#[derive(Deserialize)]
struct ListedItem {
    path: String,
    /// Git's mode, in octal.
    mode: String,
    /// The id of a blob, a tree or a submodule's commit, as the mode says.
    sha: BlobId,
}

/// A folder that is still to be listed.
struct Folder {
    /// Its path with a final slash, or nothing for the root.
    prefix: String,
    id: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Blob {
    content: Option<String>,
    encoding: Encoding,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Encoding {
    Base64,
    #[default]
    #[serde(other)]
    Plain,
}

#[derive(Serialize)]
struct NewTree<'a> {
    base_tree: &'a TreeId,
    tree: Vec<NewItem<'a>>,
}

#[derive(Serialize)]
struct NewItem<'a> {
    path: String,
    mode: &'static str,
    #[serde(rename = "type")]
    kind: &'static str,
    #[serde(flatten)]
    contents: NewContents<'a>,
}

#[derive(Serialize)]
enum NewContents<'a> {
    #[serde(rename = "content")]
    Text(&'a str),
    /// GitHub deletes a file whose `sha` is `null`.
    #[serde(rename = "sha")]
    Deleted(()),
}

#[derive(Deserialize)]
struct CreatedTree {
    sha: TreeId,
}

impl ListedItem {
    /// The item's mode, or `None` for a folder.
    fn file_mode(&self) -> Option<Mode> {
        match u32::from_str_radix(&self.mode, 8) {
            Ok(mode) => Mode::from_git(mode),
            Err(_) => Some(Mode::Special),
        }
    }
}

impl Blob {
    fn into_bytes(self) -> Option<Vec<u8>> {
        let content = self.content.unwrap_or_default();
        match self.encoding {
            Encoding::Base64 => BASE64_STANDARD
                .decode(content.replace(['\r', '\n'], ""))
                .ok(),
            Encoding::Plain => Some(content.into_bytes()),
        }
    }
}

impl<'a> NewItem<'a> {
    fn new(file: &FileEdit<'a>, prefix: &Prefix) -> Self {
        Self {
            path: prefix.join(file.path),
            mode: "100644",
            kind: "blob",
            contents: file
                .text
                .map_or(NewContents::Deleted(()), NewContents::Text),
        }
    }
}

impl Client {
    /// Every file of the registry in a commit's tree, and what is outside it. Each folder on the
    /// way to the registry costs one more request.
    pub fn list_files(&self, top: &TreeId) -> Result<Vec<TreeItem>, Error> {
        let Division { root, mut outside } = self.prefix.divide(top, |tree| self.children(tree))?;
        if let Some(root) = root {
            outside.extend(self.files_under(&root)?);
        }
        Ok(outside)
    }

    fn children(&self, tree: &TreeId) -> Result<Vec<Child>, Error> {
        let child = |item: ListedItem| Child {
            mode: item.file_mode(),
            name: item.path,
            id: item.sha,
        };
        let listing = self.list_one_level(tree.as_str())?;
        Ok(listing.tree.into_iter().map(child).collect())
    }

    fn list_one_level(&self, tree: &str) -> Result<Listing, Error> {
        let listing: Listing = self.transport.get(LIST_ACTION, self.tree_route(tree))?;
        if listing.truncated {
            return Err(too_large());
        }
        Ok(listing)
    }

    fn tree_route(&self, tree: &str) -> String {
        self.route(format!("/git/trees/{}", escape(tree)))
    }

    /// Every file under a tree, at any depth and in no particular order, without the folders.
    ///
    /// That is one request unless GitHub truncates its answer. The list is never a partial one: a
    /// tree that cannot be listed in full is an error.
    fn files_under(&self, tree: &TreeId) -> Result<Vec<TreeItem>, Error> {
        let mut files = Vec::new();
        let mut pending = vec![Folder {
            prefix: String::new(),
            id: tree.as_str().to_owned(),
        }];
        let mut listed = 0;
        while let Some(folder) = pending.pop() {
            self.list_folder(&folder, &mut files, &mut pending)?;
            listed += 1;
            if listed + pending.len() > MAX_LISTED_FOLDERS || files.len() > MAX_FILES {
                return Err(too_large());
            }
        }
        Ok(files)
    }

    /// Adds everything under a folder to `files`. If that is too much for one answer, it adds only
    /// the folder's own files, and leaves its subfolders in `pending`.
    fn list_folder(
        &self,
        folder: &Folder,
        files: &mut Vec<TreeItem>,
        pending: &mut Vec<Folder>,
    ) -> Result<(), Error> {
        let route = self.tree_route(&folder.id);
        let mut listing: Listing = self
            .transport
            .get(LIST_ACTION, format!("{route}?recursive=1"))?;
        let is_recursive = !listing.truncated;
        if !is_recursive {
            listing = self.list_one_level(&folder.id)?;
        }
        for item in listing.tree {
            let path = format!("{}{}", folder.prefix, item.path);
            match item.file_mode() {
                Some(mode) => files.push(TreeItem {
                    path,
                    mode,
                    blob: item.sha,
                }),
                None if is_recursive => {}
                None => pending.push(Folder {
                    prefix: format!("{path}/"),
                    id: item.sha.to_string(),
                }),
            }
        }
        Ok(())
    }

    /// Reads a file's contents. An id that names no blob, as a submodule's does, is `Special`.
    pub fn blob(&self, id: &BlobId, limit: Limit) -> Result<Content, Error> {
        let route = self.route(format!("/git/blobs/{}", escape(id.as_str())));
        let blob: Option<Blob> = self.transport.find("read a file", route)?;
        match blob.and_then(Blob::into_bytes) {
            Some(bytes) => Ok(Content::within(bytes, limit)),
            None => Ok(Content::Special),
        }
    }

    /// Stores the tree that results from applying `files` to `base_tree`.
    pub(super) fn create_tree(
        &self,
        base_tree: &TreeId,
        files: &[FileEdit],
    ) -> Result<TreeId, Error> {
        let items = files.iter().map(|file| NewItem::new(file, &self.prefix));
        let body = NewTree {
            base_tree,
            tree: items.collect(),
        };
        let request = Request::new("store the files", Method::POST, self.route("/git/trees"));
        let created: CreatedTree = self.submit(&request.json(body))?;
        Ok(created.sha)
    }
}

fn too_large() -> Error {
    let why = "the tree is too large to list through GitHub's API";
    Error::new(LIST_ACTION, Cause::TooLarge(why.to_owned()))
}
