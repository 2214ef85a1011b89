//! Statements over many rows. sqlx's `QueryBuilder` writes placeholders that the `Any` driver cannot send to PostgreSQL.

use sqlx::any::{AnyArguments, AnyRow};
use sqlx::query::Query;
use sqlx::{Any, AnyConnection, AssertSqlSafe, FromRow};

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
    run_with_values(connection, [into, on_conflict], into.split(',').count(), rows, bind).await
}

/// Runs `{before} VALUES (…), (…) {after}` over all rows. As a subquery, its columns are `column1` and on.
pub(crate) async fn run_with_values<T: Sync>(
    connection: &mut AnyConnection,
    [before, after]: [&str; 2],
    columns: usize,
    rows: &[T],
    bind: impl for<'q> Fn(AnyQuery<'q>, &T) -> AnyQuery<'q>,
) -> Result<u64> {
    let mut written = 0;
    for chunk in rows.chunks(PLACEHOLDERS_PER_STATEMENT / columns) {
        let tuples: Vec<String> =
            (0..chunk.len()).map(|row| format!("({})", placeholders(row * columns + 1, columns))).collect();
        let sql = AssertSqlSafe(format!("{before} VALUES {} {after}", tuples.join(", ")));
        let query = chunk.iter().fold(sqlx::query(sql), &bind);
        written += query.execute(&mut *connection).await?.rows_affected();
    }
    Ok(written)
}

/// Runs `{before} IN (…) {after}` for a short list of ids.
pub(crate) async fn fetch_in<T: for<'r> FromRow<'r, AnyRow> + Send + Unpin>(
    connection: &mut AnyConnection,
    [before, after]: [&str; 2],
    ids: &[i64],
) -> Result<Vec<T>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    // Repeating ids up to a round number leaves few distinct statements to prepare.
    let count = ids.len().next_power_of_two();
    let query = sqlx::query_as(AssertSqlSafe(format!("{before} IN ({}) {after}", placeholders(1, count))));
    Ok(ids.iter().cycle().take(count).fold(query, |query, id| query.bind(id)).fetch_all(connection).await?)
}

/// `$first, $first + 1, …`
pub(crate) fn placeholders(first: usize, count: usize) -> String {
    Vec::from_iter((first..first + count).map(|n| format!("${n}"))).join(", ")
}
