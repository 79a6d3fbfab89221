//! The tools that work on one file.

use base64::{Engine, prelude::BASE64_STANDARD};
use rmcp::{
    handler::server::wrapper::Parameters,
    model::{CallToolResult, ContentBlock},
    schemars::{self, JsonSchema},
    tool, tool_router,
};
use serde::Deserialize;

use crate::{bounded::Bounded, root::Refusable, server::Workspace};

#[derive(Deserialize, JsonSchema)]
struct ReadArgs {
    path: String,
    #[serde(default)]
    offset: Bounded<0, 1_000_000>,
    #[serde(default)]
    limit: Bounded<0, 1_000_000>,
}

#[derive(Deserialize, JsonSchema)]
struct WriteArgs {
    path: String,
    content: String,
}

#[derive(Deserialize, JsonSchema)]
struct EditArgs {
    path: String,
    old_text: String,
    new_text: String,
    #[serde(default)]
    replace_all: bool,
}

#[derive(Deserialize, JsonSchema)]
struct ImageArgs {
    path: String,
}

#[tool_router(router = file_tools, vis = "pub")]
impl Workspace {
    #[tool(
        description = "Reads a UTF-8 file, or some of its lines.",
        annotations(read_only_hint = true)
    )]
    fn read_file(&self, Parameters(args): Parameters<ReadArgs>) -> Refusable<String> {
        let text = self.root.resolve(&args.path)?.read_text()?;
        let limit = match args.limit.0 {
            0 => usize::MAX,
            limit => limit,
        };
        Ok(text
            .split_inclusive('\n')
            .skip(args.offset.0)
            .take(limit)
            .collect())
    }

    #[tool(
        description = "Writes a UTF-8 file, creating its folders.",
        annotations(read_only_hint = false)
    )]
    fn write_file(&self, Parameters(args): Parameters<WriteArgs>) -> Refusable<String> {
        let WriteArgs { path, content } = args;
        self.root.resolve(&path)?.write(&content)?;
        Ok(format!("Wrote {} bytes to {path}", content.len()))
    }

    #[tool(
        description = "Replaces text in a file.",
        annotations(read_only_hint = false)
    )]
    fn edit_file(&self, Parameters(args): Parameters<EditArgs>) -> Refusable<String> {
        if args.old_text.is_empty() {
            return Err("old_text is empty".into());
        }
        let file = self.root.resolve(&args.path)?;
        let text = file.read_text()?;
        match text.matches(&args.old_text).count() {
            0 => Err(format!("No match in {}", args.path)),
            count @ 2.. if !args.replace_all => Err(format!("{count} matches in {}", args.path)),
            count => {
                file.write(&text.replace(&args.old_text, &args.new_text))?;
                Ok(format!("Replaced {count} in {}", args.path))
            }
        }
    }

    #[tool(
        description = "Returns an image file as image content.",
        annotations(read_only_hint = true)
    )]
    fn preview_image(&self, Parameters(args): Parameters<ImageArgs>) -> Refusable<CallToolResult> {
        let file = self.root.resolve(&args.path)?;
        let bytes = file.read()?;
        let mime = image_type(&bytes).ok_or_else(|| file.refusal("Not an image"))?;
        Ok(CallToolResult::success(vec![
            ContentBlock::image(BASE64_STANDARD.encode(&bytes), mime),
            ContentBlock::text(format!("{mime}, {} bytes", bytes.len())),
        ]))
    }
}

fn image_type(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0x89, b'P', b'N', b'G', 0x0D, 0x0A, 0x1A, 0x0A, ..] => Some("image/png"),
        [0xFF, 0xD8, 0xFF, ..] => Some("image/jpeg"),
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Some("image/gif"),
        [b'R', b'I', b'F', b'F', _, _, _, _, rest @ ..] if rest.starts_with(b"WEBP") => {
            Some("image/webp")
        }
        _ => None,
    }
}
