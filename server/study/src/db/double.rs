use super::bulk::AnyQuery;

/// sqlx's `Any` driver swaps the types of the two floats' NULLs. PostgreSQL would prepare the statement for a single
/// precision value, and refuse the next double.
pub(crate) fn bind_double(query: AnyQuery<'_>, value: Option<f64>) -> AnyQuery<'_> {
    if let Some(value) = value { query.bind(value) } else { query.bind(None::<f32>) }
}
