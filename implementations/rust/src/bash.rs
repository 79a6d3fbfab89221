//! The `bash` tool.

use std::{
    io,
    os::unix::process::ExitStatusExt,
    path::Path,
    process::{Output, Stdio},
    time::Duration,
};

use rmcp::{
    Json, RoleServer,
    handler::server::wrapper::Parameters,
    schemars::{self, JsonSchema},
    service::RequestContext,
    tool, tool_router,
};
use rustix::process::{Pid, Signal, kill_process_group};
use serde::{Deserialize, Serialize};
use tokio::{process::Command, time::sleep};

use crate::{TOKEN_VARIABLE, bounded::Bounded, root::here, server::Workspace};

#[derive(Deserialize, JsonSchema)]
struct BashArgs {
    command: String,
    #[serde(default = "here")]
    cwd: String,
    #[serde(default)]
    timeout_ms: Bounded<1, 60_000, 10_000>,
}

#[derive(Serialize, JsonSchema)]
struct Finished {
    exit_code: i32,
    stdout: String,
    stderr: String,
}

#[tool_router(router = bash_tools, vis = "pub")]
impl Workspace {
    #[tool(
        description = "Runs a command with bash.",
        annotations(read_only_hint = false)
    )]
    async fn bash(
        &self,
        Parameters(args): Parameters<BashArgs>,
        context: RequestContext<RoleServer>,
    ) -> Result<Json<Finished>, String> {
        if args.command.contains('\0') {
            return Err("Invalid command".into());
        }
        let cwd = self.root.resolve(&args.cwd)?;
        let timeout_ms = args.timeout_ms.0 as u64;
        let output = tokio::select! {
            output = run(&args.command, cwd.directory()?) => {
                output.map_err(|error| format!("Cannot run bash: {error}"))?
            }
            () = sleep(Duration::from_millis(timeout_ms)) => {
                return Err(format!("Timed out after {timeout_ms} ms"));
            }
            () = context.ct.cancelled() => return Err("Cancelled".into()),
        };
        let decode = |bytes| String::from_utf8(bytes).map_err(|_| "Output is not UTF-8");
        let signal = output.status.signal().unwrap_or_default();
        Ok(Json(Finished {
            exit_code: output.status.code().unwrap_or(128 + signal),
            stdout: decode(output.stdout)?,
            stderr: decode(output.stderr)?,
        }))
    }
}

/// Dropping this future before it ends kills the command's process group.
async fn run(command: &str, cwd: &Path) -> io::Result<Output> {
    let child = Command::new("bash")
        .args(["-c", command])
        .current_dir(cwd)
        .env_remove(TOKEN_VARIABLE)
        .process_group(0)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let mut group = KillOnDrop(child.id().and_then(|id| Pid::from_raw(id as i32)));
    let output = child.wait_with_output().await?;
    group.0.take();
    Ok(output)
}

struct KillOnDrop(Option<Pid>);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        if let Some(group) = self.0 {
            // The group may have ended already.
            let _ = kill_process_group(group, Signal::KILL);
        }
    }
}
