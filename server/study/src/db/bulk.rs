//! Inserts of many rows. sqlx's `QueryBuilder` writes placeholders that the `Any` driver cannot send to PostgreSQL.

use sqlx::any::AnyArguments;
use sqlx::query::Query;
use sqlx::{Any, AnyConnection, AssertSqlSafe};

use crate::Result;

/// SQLite looks up each `$n` by a linear search, so longer statements are slower.
const PLACEHOLDERS_PER_STATEMENT: usize = 200;

pub(crate) type AnyQuery<'q> = Query<'q, Any, AnyArguments>;

/// Runs `{into} VALUES (…), (…) {on_conflict}` over all rows, and counts the rows written.
/// `into` is `INSERT INTO table (columns)`, and `bind` binds one row's values in that order.
pub(crate) async fn insert_rows<T: Sync>(
    connection: &mut AnyConnection,
    into: &str,
    on_conflict: &str,
    rows: &[T],
    bind: impl for<'q> Fn(AnyQuery<'q>, &T) -> AnyQuery<'q>,
) -> Result<u64> {
    let columns = into.split(',').count();
    let mut written = 0;
    for chunk in rows.chunks(PLACEHOLDERS_PER_STATEMENT / columns) {
        let tuples: Vec<String> = (0..chunk.len())
            .map(|row| {
                let placeholders: Vec<String> = (1..=columns).map(|n| format!("${}", row * columns + n)).collect();
                format!("({})", placeholders.join(", "))
            })
            .collect();
        let sql = AssertSqlSafe(format!("{into} VALUES {} {on_conflict}", tuples.join(", ")));
        let query = chunk.iter().fold(sqlx::query(sql), &bind);
        written += query.execute(&mut *connection).await?.rows_affected();
    }
    Ok(written)
}
