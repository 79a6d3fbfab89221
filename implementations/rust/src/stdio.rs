//! The stdio transport.

use std::{error::Error, time::Duration};

use rmcp::{ServiceExt, service::ServerInitializeError};
use tokio::{io, time::sleep};

use crate::server::Workspace;

/// How long calls in flight may go on once stdin closes. The SDK alone would wait five seconds.
const GRACE: Duration = Duration::from_millis(250);

pub async fn serve(server: Workspace) -> Result<(), Box<dyn Error>> {
    // Stdin is relayed because the SDK does not tell when it ends.
    let (input, mut relay) = io::duplex(64 * 1024);
    let input_ended = async {
        io::copy(&mut io::stdin(), &mut relay).await?;
        drop(relay);
        sleep(GRACE).await;
        Ok(())
    };
    let served = async {
        match server.serve((input, io::stdout())).await {
            Ok(service) => Ok(service.waiting().await.map(drop)?),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error.into()),
        }
    };
    tokio::select! {
        outcome = input_ended => outcome,
        outcome = served => outcome,
    }
}
