//! Systems, and whether each is a person or a model. That is never guessed.

use std::collections::{BTreeMap, HashMap};

use blindpair_domain::tables::{ImportOptions, ImportReport, SystemReport};
use blindpair_domain::{Kind, StudyId};
use sqlx::AnyConnection;

use crate::db::insert_rows;
use crate::{Db, Error, Result, Study, design, random};

/// More than this means that some other column was taken for the system.
const MAX_SYSTEMS: usize = 5000;

#[derive(Default)]
pub(super) struct Systems {
    by_name: BTreeMap<String, System>,
    by_small_letters: HashMap<String, String>,
}

pub(super) struct System {
    kind: Kind,
    /// None if it is new.
    stored_kind: Option<Kind>,
    is_in_import: bool,
    /// It has summaries in a file that says nothing of kinds.
    pub must_have_kind: bool,
    pub summaries: u64,
    pub withheld: bool,
}

impl System {
    fn new(stored_kind: Option<Kind>) -> Self {
        let kind = stored_kind.unwrap_or(Kind::Unknown);
        Self { kind, stored_kind, is_in_import: false, must_have_kind: false, summaries: 0, withheld: false }
    }

    fn has_changed(&self) -> bool {
        self.stored_kind != Some(self.kind)
    }
}

impl Systems {
    pub(super) async fn load(db: &Db, study: StudyId) -> Result<Self> {
        let kinds = kinds(db, study).await?;
        let by_small_letters = kinds.keys().map(|name| (name.to_lowercase(), name.clone())).collect();
        Ok(Self {
            by_name: kinds.into_iter().map(|(name, kind)| (name, System::new(Some(kind)))).collect(),
            by_small_letters,
        })
    }

    pub(super) fn meet(&mut self, name: &str, kind: Option<Kind>) -> Result<&mut System, String> {
        if !self.by_name.contains_key(name) {
            if self.by_name.len() >= MAX_SYSTEMS {
                return Err(format!("a study may have {MAX_SYSTEMS} systems; check which column names them"));
            }
            let spelling = self.by_small_letters.entry(name.to_lowercase()).or_insert_with(|| name.into());
            if spelling != name {
                return Err(format!(
                    "the systems {name:?} and {spelling:?} differ only in letter case; spell them alike or rename one"
                ));
            }
        }
        let system = self.by_name.entry(name.into()).or_insert_with(|| System::new(None));
        system.is_in_import = true;
        match kind {
            Some(kind) if system.kind == Kind::Unknown => system.kind = kind,
            Some(kind) if kind != system.kind && kind != Kind::Unknown => {
                return Err(format!("the system {name:?} is given as {kind} here, and as {} before", system.kind));
            }
            _ => {}
        }
        Ok(system)
    }

    /// Takes the organiser's word on kinds, and asks for it where it is still needed.
    pub(super) fn settle(&mut self, options: &ImportOptions, report: &mut ImportReport) {
        // A system may be missing just because its rows were faulty.
        let all_was_read = report.problems.is_empty();
        for (names, kind) in [(&options.human, Kind::Human), (&options.model, Kind::Model)] {
            for name in names {
                let outcome = match self.by_name.contains_key(name) {
                    true => self.meet(name, Some(kind)).map(drop),
                    false if all_was_read => Err(no_such_system(name, self.by_name.keys())),
                    false => Ok(()),
                };
                outcome.unwrap_or_else(|cause| report.add_problem(format!("--{kind}: {cause}")));
            }
        }
        for (name, system) in self.by_name.iter_mut().filter(|(_, system)| system.is_in_import) {
            if system.kind == Kind::Unknown && !options.human.is_empty() {
                system.kind = Kind::Model;
            }
            let must_ask = system.must_have_kind && system.kind == Kind::Unknown;
            report.systems.push(SystemReport {
                name: name.clone(),
                kind: system.kind,
                summaries: system.summaries,
                must_ask,
            });
        }
        let asked: Vec<&str> =
            report.systems.iter().filter(|system| system.must_ask).map(|s| s.name.as_str()).take(30).collect();
        if !asked.is_empty() {
            report.add_problem(format!(
                "which of {asked:?} are people? Name each with --human NAME, and the rest are models; \
                 if none is, name each with --model NAME; or add a column \"kind\""
            ));
        }
    }

    pub(super) fn have_changed(&self) -> bool {
        self.by_name.values().any(System::has_changed)
    }

    pub(super) async fn store(&self, connection: &mut AnyConnection, study: StudyId) -> Result<()> {
        insert_rows(
            connection,
            "INSERT INTO systems (id, study_id, name, kind, withheld)",
            "ON CONFLICT (study_id, name) DO UPDATE SET kind = excluded.kind WHERE systems.kind = 'unknown'",
            &Vec::from_iter(self.by_name.iter().filter(|(_, system)| system.has_changed())),
            |query, (name, system)| {
                query
                    .bind(random::id())
                    .bind(study.0)
                    .bind(*name)
                    .bind(system.kind.as_str())
                    .bind(i64::from(system.withheld))
            },
        )
        .await
        .map(drop)
    }
}

/// Each system's kind, by its name.
pub async fn kinds(db: &Db, study: StudyId) -> Result<BTreeMap<String, Kind>> {
    let rows: Vec<(String, String)> =
        sqlx::query_as("SELECT name, kind FROM systems WHERE study_id = $1").bind(study.0).fetch_all(db.read()).await?;
    rows.into_iter().map(|(name, kind)| Ok((name, kind.parse()?))).collect()
}

pub async fn set_kind(db: &Db, study: &Study, system: &str, kind: Kind) -> Result<()> {
    let (mut tx, _) = Study::lock(db, study.id).await?;
    let update = sqlx::query("UPDATE systems SET kind = $3 WHERE study_id = $1 AND name = $2");
    if update.bind(study.id.0).bind(system).bind(kind.as_str()).execute(&mut *tx).await?.rows_affected() == 0 {
        tx.rollback().await?;
        return Err(Error::NotFound(no_such_system(system, kinds(db, study.id).await?.keys())));
    }
    tx.commit().await?;
    design::refresh_pairs(db, study.id).await
}

fn no_such_system<'a>(name: &str, names: impl Iterator<Item = &'a String>) -> String {
    format!("there is no system named {name:?}; the systems are {:?}", Vec::from_iter(names.take(100)))
}
