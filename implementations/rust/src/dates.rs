//! `enable_dates` and the tool that it adds.

use chrono::{Datelike, NaiveDate};
use rmcp::{
    RoleServer,
    handler::server::wrapper::Parameters,
    model::{CallToolResponse, CallToolResult, ContentBlock, CreateTaskResult},
    schemars::{self, JsonSchema},
    service::RequestContext,
    task_manager::TaskOptions,
    tool, tool_router,
};
use serde::Deserialize;

use crate::server::{Workspace, is_stateless};

const ENABLED: &str = "Dates are enabled";

#[derive(Deserialize, JsonSchema)]
struct DateArgs {
    #[schemars(extend("format" = "date"))]
    date: String,
}

#[tool_router(router = date_tools, vis = "pub")]
impl Workspace {
    #[tool(
        description = "Adds the weekday tool.",
        annotations(read_only_hint = false)
    )]
    async fn enable_dates(&self, context: RequestContext<RoleServer>) -> String {
        // This wakes each `subscriptions/listen`.
        self.dates_enabled.send_replace(true);
        if !is_stateless(&context) {
            self.session.announce_dates(&context.peer).await;
        }
        self.session.log_info(&context, ENABLED).await;
        ENABLED.into()
    }

    #[tool(
        description = "Names the day of the week of a date.",
        annotations(read_only_hint = true)
    )]
    fn weekday(
        &self,
        Parameters(args): Parameters<DateArgs>,
        context: RequestContext<RoleServer>,
    ) -> CallToolResponse {
        let result = weekday_of(&args.date);
        if !context
            .client_capabilities()
            .is_some_and(|all| all.supports_tasks())
        {
            return result.into();
        }
        let options = TaskOptions::new()
            .with_ttl_ms(60_000)
            .with_poll_interval_ms(10);
        let task = self
            .tasks
            .spawn(options, |_| Box::pin(async { Ok(result) }));
        CreateTaskResult::new(task).into()
    }
}

fn weekday_of(date: &str) -> CallToolResult {
    // The parser also takes 2024-2-9 and years with a sign.
    let is_exact = |day: &NaiveDate| (1..=9999).contains(&day.year()) && day.to_string() == date;
    match date.parse().ok().filter(is_exact) {
        Some(day) => {
            CallToolResult::success(vec![ContentBlock::text(day.format("%A").to_string())])
        }
        None => CallToolResult::error(vec![ContentBlock::text(format!("Not a date: {date}"))]),
    }
}
