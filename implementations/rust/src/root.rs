//! Paths confined to the root, and the refusals that name them.

use std::{
    fs,
    io::{self, ErrorKind},
    path::{Component, Path, PathBuf},
};

const MAX_FILE_BYTES: u64 = 4 * 1024 * 1024;

/// The SDK turns the error into a result with `isError` and one text block.
pub type Refusable<T> = Result<T, String>;

/// The default of the optional path arguments.
pub fn here() -> String {
    ".".into()
}

#[derive(Clone)]
pub struct Root(PathBuf);

impl Root {
    pub fn open(dir: &str) -> io::Result<Self> {
        let real = fs::canonicalize(dir)?;
        if !real.is_dir() {
            return Err(ErrorKind::NotADirectory.into());
        }
        Ok(Self(real))
    }

    pub fn resolve<'a>(&self, given: &'a str) -> Refusable<Place<'a>> {
        if given.contains('\0') {
            return Err(format!("Invalid path: {given}"));
        }
        follow_links(&normalize(&self.0.join(given)))
            .filter(|real| real.starts_with(&self.0))
            .map(|real| Place { given, real })
            .ok_or_else(|| format!("Outside the root: {given}"))
    }
}

fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            normal.pop();
        } else {
            normal.push(component);
        }
    }
    normal
}

/// Resolves the longest part that exists. Gives `None` if a link there leads nowhere.
fn follow_links(path: &Path) -> Option<PathBuf> {
    let existing = path
        .ancestors()
        .find(|part| part.symlink_metadata().is_ok())?;
    let mut real = existing.canonicalize().ok()?;
    real.extend(path.strip_prefix(existing).ok()?);
    Some(real)
}

/// A path inside the root, with the spelling that messages use for it.
pub struct Place<'a> {
    pub given: &'a str,
    pub real: PathBuf,
}

impl Place<'_> {
    /// The base name as given, so a link keeps its own name.
    pub fn name(&self) -> String {
        let path = normalize(Path::new(self.given));
        let name = path.file_name().unwrap_or_default();
        name.to_string_lossy().into()
    }

    pub fn refusal(&self, reason: &str) -> String {
        format!("{reason}: {}", self.given)
    }

    pub fn io_refusal(&self, error: io::Error) -> String {
        self.refusal(match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => "Not found",
            _ => "Invalid path",
        })
    }

    fn metadata(&self) -> Refusable<fs::Metadata> {
        self.real.metadata().map_err(|error| self.io_refusal(error))
    }

    pub fn directory(&self) -> Refusable<&Path> {
        if !self.metadata()?.is_dir() {
            return Err(self.refusal("Not a directory"));
        }
        Ok(&self.real)
    }

    pub fn read(&self) -> Refusable<Vec<u8>> {
        let metadata = self.metadata()?;
        if !metadata.is_file() {
            return Err(self.refusal("Not a file"));
        }
        if metadata.len() > MAX_FILE_BYTES {
            return Err(self.refusal("Too large"));
        }
        fs::read(&self.real).map_err(|error| self.io_refusal(error))
    }

    pub fn read_text(&self) -> Refusable<String> {
        String::from_utf8(self.read()?).map_err(|_| self.refusal("Not UTF-8"))
    }

    pub fn write(&self, text: &str) -> Refusable<()> {
        match self.real.metadata() {
            Ok(metadata) if !metadata.is_file() => return Err(self.refusal("Not a file")),
            Err(error) if error.kind() == ErrorKind::NotADirectory => {
                return Err(self.refusal("Not a directory"));
            }
            _ => {}
        }
        self.real
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(&self.real, text))
            .map_err(|error| self.io_refusal(error))
    }
}
