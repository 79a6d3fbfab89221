//! The tools that need no workspace: `echo_text`, `add_numbers` and `count_to`.

use std::time::Duration;

use rmcp::{
    RoleServer,
    handler::server::wrapper::Parameters,
    model::ProgressNotificationParam,
    schemars::{self, JsonSchema},
    service::RequestContext,
    tool, tool_router,
};
use serde::Deserialize;
use tokio::time::sleep;

use crate::{bounded::Bounded, root::Refusable, server::Workspace};

#[derive(Deserialize, JsonSchema)]
struct EchoArgs {
    text: String,
}

#[derive(Deserialize, JsonSchema)]
struct AddArgs {
    a: f64,
    b: f64,
}

#[derive(Deserialize, JsonSchema)]
struct CountArgs {
    n: Bounded<0, 100>,
    #[serde(default)]
    delay_ms: Bounded<0, 1000>,
}

#[tool_router(router = basic_tools, vis = "pub")]
impl Workspace {
    #[tool(
        description = "Returns the text unchanged.",
        annotations(read_only_hint = true)
    )]
    fn echo_text(Parameters(args): Parameters<EchoArgs>) -> String {
        args.text
    }

    #[tool(description = "Adds two numbers.", annotations(read_only_hint = true))]
    fn add_numbers(Parameters(args): Parameters<AddArgs>) -> Refusable<String> {
        let sum = args.a + args.b;
        if !sum.is_finite() {
            return Err("Sum is out of range".into());
        }
        Ok(ryu_js::Buffer::new().format(sum).into())
    }

    #[tool(
        description = "Counts up, reporting progress.",
        annotations(read_only_hint = true)
    )]
    async fn count_to(
        Parameters(args): Parameters<CountArgs>,
        context: RequestContext<RoleServer>,
    ) -> Refusable<String> {
        let n = args.n.0;
        let delay = Duration::from_millis(args.delay_ms.0 as u64);
        let count = async {
            for i in 1..=n {
                if !delay.is_zero() {
                    sleep(delay).await;
                }
                if let Some(token) = context.meta.get_progress_token() {
                    let progress =
                        ProgressNotificationParam::new(token, i as f64).with_total(n as f64);
                    // Progress is advisory: a lost notification does not fail the call.
                    let _ = context.peer.notify_progress(progress).await;
                }
            }
            format!("Counted to {n}")
        };
        let counted = context.ct.run_until_cancelled(count).await;
        counted.ok_or_else(|| "Cancelled".into())
    }
}
