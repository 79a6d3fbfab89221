//! What a handshake client has asked to hear. The SDK keeps neither its log level nor its subscriptions.
#![expect(deprecated, reason = "2026-07-28 deprecates logging")]

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rmcp::{
    Peer, RoleServer,
    model::{LoggingLevel, LoggingMessageNotificationParam, ResourceUpdatedNotificationParam},
    service::RequestContext,
};

use crate::server::{ABOUT_URI, is_stateless};

#[derive(Default)]
pub struct Session {
    hides_info: AtomicBool,
    follows_about: AtomicBool,
}

// A lost notification does not fail a call.
impl Session {
    pub fn set_level(&self, level: LoggingLevel) {
        self.hides_info.store(!shows_info(level), Relaxed);
    }

    /// No other resource ever changes.
    pub fn set_subscribed(&self, uri: &str, subscribed: bool) {
        if uri == ABOUT_URI {
            self.follows_about.store(subscribed, Relaxed);
        }
    }

    pub async fn announce_dates(&self, peer: &Peer<RoleServer>) {
        let _ = peer.notify_tool_list_changed().await;
        if self.follows_about.load(Relaxed) {
            let update = ResourceUpdatedNotificationParam::new(ABOUT_URI);
            let _ = peer.notify_resource_updated(update).await;
        }
    }

    pub async fn log_info(&self, context: &RequestContext<RoleServer>, text: &str) {
        let is_wanted = if is_stateless(context) {
            context.meta.log_level().is_some_and(shows_info)
        } else {
            !self.hides_info.load(Relaxed)
        };
        if is_wanted {
            let message = LoggingMessageNotificationParam::new(LoggingLevel::Info, text.into());
            let _ = context.peer.notify_logging_message(message).await;
        }
    }
}

fn shows_info(level: LoggingLevel) -> bool {
    matches!(level, LoggingLevel::Debug | LoggingLevel::Info)
}
