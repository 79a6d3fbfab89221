//! The tools that walk a folder: `list_files` and `grep`.

use std::{fs, io, path::Path};

use rmcp::{
    Json,
    handler::server::wrapper::Parameters,
    schemars::{self, JsonSchema},
    tool, tool_router,
};
use serde::{Deserialize, Serialize};

use crate::{
    bounded::Bounded,
    root::{Place, Refusable, here},
    server::Workspace,
};

#[derive(Deserialize, JsonSchema)]
struct ListArgs {
    #[serde(default = "here")]
    path: String,
    #[serde(default)]
    recursive: bool,
}

#[derive(Serialize, JsonSchema)]
struct Listing {
    entries: Vec<Entry>,
}

// Output integers are signed because unsigned ones would add a minimum to the schema.
#[derive(Serialize, JsonSchema)]
struct Entry {
    path: String,
    r#type: &'static str,
    size: i64,
}

#[derive(Deserialize, JsonSchema)]
struct GrepArgs {
    pattern: String,
    #[serde(default = "here")]
    path: String,
    #[serde(default)]
    ignore_case: bool,
    #[serde(default)]
    max_results: Bounded<1, 1000, 100>,
}

#[derive(Default, Serialize, JsonSchema)]
struct Findings {
    matches: Vec<Match>,
    truncated: bool,
}

#[derive(Serialize, JsonSchema)]
struct Match {
    path: String,
    line: i64,
    text: String,
}

#[tool_router(router = search_tools, vis = "pub")]
impl Workspace {
    #[tool(description = "Lists a folder.", annotations(read_only_hint = true))]
    fn list_files(&self, Parameters(args): Parameters<ListArgs>) -> Result<Json<Listing>, String> {
        let entries = list(&self.root.resolve(&args.path)?, args.recursive)?;
        Ok(Json(Listing { entries }))
    }

    #[tool(
        description = "Finds the lines that contain a fixed string.",
        annotations(read_only_hint = true)
    )]
    fn grep(&self, Parameters(args): Parameters<GrepArgs>) -> Result<Json<Findings>, String> {
        if args.pattern.is_empty() {
            return Err("pattern is empty".into());
        }
        let place = self.root.resolve(&args.path)?;
        let mut findings = Findings::default();
        if !place.real.is_dir() {
            findings.search(&place.name(), &place.read_text()?, &args);
            return Ok(Json(findings));
        }
        for entry in list(&place, true)? {
            let file = Place {
                given: &entry.path,
                real: place.real.join(&entry.path),
            };
            if entry.r#type == "file"
                && let Ok(text) = file.read_text()
            {
                findings.search(&entry.path, &text, &args);
            }
            if findings.truncated {
                break;
            }
        }
        Ok(Json(findings))
    }
}

impl Findings {
    fn search(&mut self, path: &str, content: &str, args: &GrepArgs) {
        let folded_pattern = args.pattern.to_ascii_lowercase();
        let hits = (1..).zip(content.lines()).filter(|(_, text)| {
            if args.ignore_case {
                text.to_ascii_lowercase().contains(&folded_pattern)
            } else {
                text.contains(&args.pattern)
            }
        });
        for (line, text) in hits {
            if self.matches.len() == args.max_results.0 {
                self.truncated = true;
                return;
            }
            self.matches.push(Match {
                path: path.into(),
                line,
                text: text.into(),
            });
        }
    }
}

fn list(folder: &Place, recursive: bool) -> Refusable<Vec<Entry>> {
    let mut entries =
        walk(folder.directory()?, "", recursive).map_err(|error| folder.io_refusal(error))?;
    // The byte order of UTF-8 is code point order.
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(entries)
}

fn walk(folder: &Path, prefix: &str, recursive: bool) -> io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for child in fs::read_dir(folder)? {
        let child = child?;
        let metadata = child.metadata()?;
        let path = format!("{prefix}{}", child.file_name().to_string_lossy());
        if recursive && metadata.is_dir() {
            entries.extend(walk(&child.path(), &format!("{path}/"), true)?);
        }
        let (r#type, size) = if metadata.is_symlink() {
            ("symlink", 0)
        } else if metadata.is_dir() {
            ("directory", 0)
        } else {
            ("file", metadata.len() as i64)
        };
        entries.push(Entry { path, r#type, size });
    }
    Ok(entries)
}
