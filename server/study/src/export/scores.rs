use blindpair_domain::StudyId;
use blindpair_domain::tables::ScoreRow;
use futures::TryStreamExt;

use crate::{Db, Error, Result};

/// Visits the oldest signature's scores first, so that importing them leaves the same one newest.
/// Unless `per_reference`, a summary has one row for a signature: the best over its references.
pub async fn scores<E: From<Error>>(
    db: &Db,
    study: StudyId,
    per_reference: bool,
    mut visit: impl FnMut(ScoreRow) -> Result<(), E>,
) -> Result<(), E> {
    let signatures = sqlx::query_as("SELECT used_at, metric, signature, id FROM signatures WHERE study_id = $1");
    let mut signatures: Vec<(i64, String, String, i64)> =
        signatures.bind(study.0).fetch_all(db.read()).await.map_err(Error::from)?;
    signatures.sort();
    for (_, metric, signature, id) in signatures {
        for ([article_id, system, prompt, language, reference], value) in load(db, id, per_reference).await? {
            let (metric, signature) = (metric.clone(), signature.clone());
            visit(ScoreRow { article_id, system, metric, value, prompt, language, signature, reference })?;
        }
    }
    Ok(())
}

async fn load(db: &Db, signature: i64, per_reference: bool) -> Result<Vec<([String; 5], f64)>> {
    let query = sqlx::query_as(
        "SELECT a.name, y.name, s.prompt, s.language, s.reference, s.value
         FROM scores s JOIN articles a ON a.id = s.article_id JOIN systems y ON y.id = s.system_id WHERE s.signature_id = $1",
    );
    let keyed =
        |(article, system, prompt, language, reference, value): (String, String, String, String, String, f64)| {
            ([article, system, prompt, language, if per_reference { reference } else { String::new() }], value)
        };
    let mut rows: Vec<_> = query.bind(signature).fetch(db.read()).map_ok(keyed).try_collect().await?;
    rows.sort_unstable_by(|(a, a_value), (b, b_value)| a.cmp(b).then(b_value.total_cmp(a_value)));
    rows.dedup_by(|later, best| later.0 == best.0);
    Ok(rows)
}
