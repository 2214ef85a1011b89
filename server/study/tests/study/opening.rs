use blindpair_study::Db;
use sqlx::{AnyConnection, Connection};

use crate::database::TestDatabase;

#[tokio::test]
async fn a_sqlite_path_may_hold_any_character() {
    let test = TestDatabase::new().await;
    let path = test.folder.path().join("på prøve 100%?#.db");
    Db::open(&format!("sqlite://{}", path.display())).await.unwrap();
    assert!(path.exists());
}

#[tokio::test]
async fn a_database_from_a_newer_version_is_refused() {
    let test = TestDatabase::new().await;
    let mut connection = AnyConnection::connect(&test.url).await.unwrap();
    sqlx::query("UPDATE _sqlx_migrations SET version = 9999 WHERE version = 1").execute(&mut connection).await.unwrap();
    let error = Db::open(&test.url).await.unwrap_err();
    assert!(error.to_string().contains("newer Blindpair"), "{error}");
}
