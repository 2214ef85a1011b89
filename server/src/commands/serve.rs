use std::net::SocketAddr;

use anyhow::{Context, Result};
use blindpair_study::Db;
use clap::Args;
use tokio::net::TcpListener;

use crate::web::{self, Site};

#[derive(Args)]
pub struct Serve {
    /// The address to listen on
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:3000")]
    listen: SocketAddr,
    /// The address that people open, when it differs from the one listened on
    #[arg(long, value_name = "URL")]
    public_url: Option<String>,
}

impl Serve {
    pub async fn run(self, db: &Db) -> Result<()> {
        let listener =
            TcpListener::bind(self.listen).await.with_context(|| format!("cannot listen on {}", self.listen))?;
        let address = listener.local_addr()?;
        let site = Site::new(db.clone(), &self.public_url.unwrap_or_else(|| format!("http://{address}")));
        eprintln!("Listening on http://{address}");
        Ok(axum::serve(listener, web::router(site).into_make_service_with_connect_info::<SocketAddr>()).await?)
    }
}
