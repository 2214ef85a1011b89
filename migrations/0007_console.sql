-- A person who writes or translates summaries here. Their summaries go under the human system of the same name.
CREATE TABLE writers (
    id BIGINT PRIMARY KEY,
    study_id BIGINT NOT NULL REFERENCES studies (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    language TEXT NOT NULL,
    translates_only BIGINT NOT NULL,
    -- NULL once the link is revoked.
    token_hash TEXT UNIQUE,
    UNIQUE (study_id, name)
);

-- Who puts a summary into the other written standard.
CREATE TABLE translations (
    summary_id BIGINT PRIMARY KEY REFERENCES summaries (id) ON DELETE CASCADE,
    writer_id BIGINT NOT NULL REFERENCES writers (id) ON DELETE CASCADE
);
CREATE INDEX translations_by_writer ON translations (writer_id);

CREATE TABLE drafts (
    writer_id BIGINT NOT NULL REFERENCES writers (id) ON DELETE CASCADE,
    -- The article to summarise, or the summary to translate.
    task_id BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (writer_id, task_id)
);

-- Files between their upload and their import, which may reach different servers.
CREATE TABLE upload_pieces (
    upload_id BIGINT NOT NULL,
    position BIGINT NOT NULL,
    study_id BIGINT NOT NULL REFERENCES studies (id) ON DELETE CASCADE,
    created_at BIGINT NOT NULL,
    -- Set on a file's first piece alone.
    file_name TEXT,
    -- SQLite does not know this type's name, and stores bytes unchanged all the same.
    content BYTEA NOT NULL,
    PRIMARY KEY (upload_id, position)
);
