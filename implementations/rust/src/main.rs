//! The workspace server on the Rust SDK. Its behaviour is set out in ../README.md.

mod ask;
mod bash;
mod basics;
mod bounded;
mod dates;
mod files;
mod http;
mod root;
mod search;
mod server;
mod session;
mod stdio;

use std::{env, error::Error, process::ExitCode};

use root::Root;
use server::Workspace;

const USAGE: &str = "Usage: workspace-server --root DIR [--http PORT]";
const TOKEN_VARIABLE: &str = "WORKSPACE_TOKEN";

enum Transport {
    Stdio,
    Http { port: u16, token: String },
}

fn parse_arguments() -> Result<(Root, Transport), String> {
    let mut root = None;
    let mut transport = Transport::Stdio;
    let mut arguments = env::args().skip(1);
    while let Some(flag) = arguments.next() {
        match (flag.as_str(), arguments.next()) {
            ("--root", Some(dir)) => {
                root = Some(Root::open(&dir).map_err(|error| format!("--root {dir}: {error}"))?);
            }
            ("--http", Some(port)) => {
                let port = port
                    .parse()
                    .map_err(|_| format!("--http {port}: give a port from 0 to 65535"))?;
                let token = env::var(TOKEN_VARIABLE).unwrap_or_default();
                if token.is_empty() {
                    return Err(format!("--http needs a token: set {TOKEN_VARIABLE}"));
                }
                transport = Transport::Http { port, token };
            }
            _ => return Err(format!("{flag}: unknown option or missing value")),
        }
    }
    Ok((root.ok_or("--root is missing")?, transport))
}

fn run(server: Workspace, transport: Transport) -> Result<(), Box<dyn Error>> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let outcome = match transport {
        Transport::Stdio => runtime.block_on(stdio::serve(server)),
        Transport::Http { port, token } => runtime.block_on(http::serve(server, port, token)),
    };
    // An ordinary shutdown would wait for a blocked read of stdin.
    runtime.shutdown_background();
    outcome
}

fn main() -> ExitCode {
    let (root, transport) = match parse_arguments() {
        Ok(parsed) => parsed,
        Err(problem) => {
            eprintln!("{problem}\n{USAGE}");
            return ExitCode::from(2);
        }
    };
    if let Err(error) = run(Workspace::new(root), transport) {
        eprintln!("workspace-server: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
