//! An empty database for each test: SQLite, or PostgreSQL when `BLINDPAIR_TEST_POSTGRES` gives a server's URL.

use blindpair_study::Db;
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tempfile::TempDir;

pub struct TestDatabase {
    pub db: Db,
    pub url: String,
    pub folder: TempDir,
}

impl TestDatabase {
    pub async fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let url = match std::env::var("BLINDPAIR_TEST_POSTGRES") {
            Ok(server) => {
                let name = format!("test_{:x}", rand::random::<u64>());
                let mut admin = PgConnection::connect(&format!("{server}/postgres")).await.unwrap();
                sqlx::raw_sql(AssertSqlSafe(format!("CREATE DATABASE {name}"))).execute(&mut admin).await.unwrap();
                format!("{server}/{name}")
            }
            Err(_) => format!("sqlite://{}", folder.path().join("test.db").display()),
        };
        Self { db: Db::open(&url).await.unwrap(), url, folder }
    }
}
