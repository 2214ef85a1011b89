//! Files between their upload and their import. They wait in the database, so that any server can take the next step.

use crate::db::now;
use crate::{Db, Result, Study, random};

/// Small enough that writing or deleting a piece does not hold up votes.
pub const PIECE_BYTES: usize = 1 << 20;
const KEPT_FOR: i64 = 24 * 60 * 60 * 1000;

/// Reads or writes an upload's pieces in order.
pub struct Upload<'a> {
    pub id: i64,
    db: &'a Db,
    study: &'a Study,
    position: i64,
}

#[derive(Default)]
pub struct Piece {
    /// Set where a new file starts.
    pub file_name: Option<String>,
    pub content: Vec<u8>,
}

impl<'a> Upload<'a> {
    /// Starts an upload, which takes the place of the study's last one.
    pub async fn start(db: &'a Db, study: &'a Study) -> Result<Self> {
        discard(db, study).await?;
        Ok(Self::open(db, study, random::id()))
    }

    pub fn open(db: &'a Db, study: &'a Study, id: i64) -> Self {
        Self { id, db, study, position: 0 }
    }

    pub async fn write(&mut self, piece: Piece) -> Result<()> {
        let mut tx = self.db.write().await?;
        sqlx::query(
            "INSERT INTO upload_pieces (upload_id, position, study_id, created_at, file_name, content)
             VALUES ($1, $2, $3, $4, $5, $6)",
        )
        .bind(self.id)
        .bind(self.position)
        .bind(self.study.id.0)
        .bind(now())
        .bind(piece.file_name)
        .bind(piece.content)
        .execute(&mut *tx)
        .await?;
        self.position += 1;
        Ok(tx.commit().await?)
    }

    pub async fn read(&mut self) -> Result<Option<Piece>> {
        let piece: Option<(Option<String>, Vec<u8>)> = sqlx::query_as(
            "SELECT file_name, content FROM upload_pieces WHERE upload_id = $1 AND position = $2 AND study_id = $3",
        )
        .bind(self.id)
        .bind(self.position)
        .bind(self.study.id.0)
        .fetch_optional(self.db.read())
        .await?;
        self.position += 1;
        Ok(piece.map(|(file_name, content)| Piece { file_name, content }))
    }

    /// Whether its first piece, which is the first to be discarded, is still there. Then all that was read is whole.
    pub async fn is_kept(&self) -> Result<bool> {
        Ok(Self::open(self.db, self.study, self.id).read().await?.is_some())
    }
}

/// Deletes the study's upload, and any that another study has left for a day.
pub async fn discard(db: &Db, study: &Study) -> Result<()> {
    let pieces: Vec<(i64, i64)> = sqlx::query_as(
        "SELECT upload_id, position FROM upload_pieces WHERE study_id = $1 OR created_at < $2 ORDER BY position",
    )
    .bind(study.id.0)
    .bind(now() - KEPT_FOR)
    .fetch_all(db.read())
    .await?;
    for (upload, position) in pieces {
        let mut tx = db.write().await?;
        sqlx::query("DELETE FROM upload_pieces WHERE upload_id = $1 AND position = $2")
            .bind(upload)
            .bind(position)
            .execute(&mut *tx)
            .await?;
        tx.commit().await?;
    }
    Ok(())
}
