//! Writes articles with their summaries.

use std::collections::HashSet;
use std::io::Write;

use anyhow::{Context, Result};
use blindpair_domain::SummaryId;
use blindpair_domain::tables::{ExportedArticle, Format, Holds, Layout, Role, Syntax};
use blindpair_formats::{TableWriter, layout};
use blindpair_study::{Db, Study, export};

pub(super) async fn summaries<W: Write + Send>(
    db: &Db,
    study: &Study,
    format: Format,
    out: W,
) -> Result<TableWriter<W>> {
    write(db, study, &our_layout(db, study, format.into()).await?, Some, out).await
}

/// Writes these summaries and their articles, and gives the file's extension. The layout is that of the first imported
/// file with a place for all of them, or else our own.
pub async fn export_kept(
    db: &Db,
    study: &Study,
    kept: &HashSet<SummaryId>,
    out: &mut (impl Write + Send),
) -> Result<&'static str> {
    let filter = |mut article: ExportedArticle| {
        article.summaries.retain(|summary| kept.contains(&summary.id));
        (!article.summaries.is_empty()).then_some(article)
    };
    let mut layouts = export::layouts(db, study.id).await?;
    let syntax = layouts.first().map_or(Syntax::JsonLines, |layout| layout.syntax);
    export::articles(db, study.id, |article| {
        if let Some(article) = filter(article) {
            layouts.retain(|candidate| layout::rows(candidate, &article).is_some());
        }
        anyhow::Ok(())
    })
    .await?;
    layouts.push(our_layout(db, study, syntax).await?);
    write(db, study, &layouts[0], filter, out).await?.finish()?;
    Ok(layouts[0].syntax.extension())
}

async fn our_layout(db: &Db, study: &Study, syntax: Syntax) -> Result<Layout> {
    use Role::*;
    let extras = export::extras(db, study.id).await?;
    let extras = [(Url, extras.url), (Withheld, extras.withheld), (Generation, extras.generation)];
    let usual = [ArticleId, Article, System, Kind, Summary, Language, ArticleLanguage, Prompt, Title];
    let roles = usual.into_iter().chain(extras.into_iter().filter_map(|(role, is_used)| is_used.then_some(role)));
    Ok(Layout { syntax, columns: roles.map(|role| (role.to_string(), Holds::Role(role))).collect() })
}

async fn write<W: Write + Send>(
    db: &Db,
    study: &Study,
    layout: &Layout,
    filter: impl Fn(ExportedArticle) -> Option<ExportedArticle>,
    out: W,
) -> Result<TableWriter<W>> {
    let columns = Vec::from_iter(layout.columns.iter().map(|(name, _)| name.as_str()));
    let mut writer = TableWriter::new(layout.syntax, &columns, out)?;
    export::articles(db, study.id, |article| {
        let Some(article) = filter(article) else { return anyhow::Ok(()) };
        let rows = layout::rows(layout, &article).context("the study changed during the export; try again")?;
        Ok(rows.iter().try_for_each(|row| writer.row(row))?)
    })
    .await?;
    Ok(writer)
}
