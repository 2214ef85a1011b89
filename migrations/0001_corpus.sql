-- Every migration runs on both SQLite and PostgreSQL, so columns are BIGINT, DOUBLE PRECISION or TEXT.
-- Flags are 0 or 1, and times are milliseconds since 1970. Ids are random, and reveal no order.

CREATE TABLE studies (
    id BIGINT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    -- The secret part of the evaluators' link.
    link TEXT NOT NULL UNIQUE,
    state TEXT NOT NULL CHECK (state IN ('draft', 'open', 'closed')),
    settings TEXT NOT NULL,
    -- Rises with every write to the study, so that a cache knows when it is stale.
    revision BIGINT NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL
);

CREATE TABLE articles (
    id BIGINT PRIMARY KEY,
    study_id BIGINT NOT NULL REFERENCES studies (id) ON DELETE CASCADE,
    -- The `article_id` of users' tables.
    name TEXT NOT NULL,
    language TEXT NOT NULL,
    title TEXT NOT NULL,
    url TEXT NOT NULL DEFAULT '',
    -- Empty for an article known only from imported votes.
    body TEXT NOT NULL,
    UNIQUE (study_id, name)
);

CREATE TABLE systems (
    id BIGINT PRIMARY KEY,
    study_id BIGINT NOT NULL REFERENCES studies (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('human', 'model', 'unknown')),
    withheld BIGINT NOT NULL DEFAULT 0,
    UNIQUE (study_id, name)
);

CREATE TABLE summaries (
    id BIGINT PRIMARY KEY,
    study_id BIGINT NOT NULL REFERENCES studies (id) ON DELETE CASCADE,
    article_id BIGINT NOT NULL REFERENCES articles (id) ON DELETE CASCADE,
    system_id BIGINT NOT NULL REFERENCES systems (id) ON DELETE CASCADE,
    prompt TEXT NOT NULL,
    language TEXT NOT NULL,
    -- The length that an evaluator sees. 0 marks an empty output, which is never shown.
    characters BIGINT NOT NULL,
    withheld BIGINT NOT NULL DEFAULT 0,
    -- For a summary generated here: the model's revision, the settings and why it stopped, as JSON.
    generation TEXT,
    body TEXT NOT NULL,
    UNIQUE (article_id, system_id, prompt, language)
);
CREATE INDEX summaries_by_study ON summaries (study_id);
CREATE INDEX summaries_by_system ON summaries (system_id);

-- An import is first stored here, where no other query looks. Accepting it is one short write; its batches are then
-- moved into the study one by one, by the importer or by whoever opens the database next.
CREATE TABLE imports (
    id BIGINT PRIMARY KEY,
    -- Set when it is accepted.
    study_id BIGINT REFERENCES studies (id) ON DELETE CASCADE,
    state TEXT NOT NULL CHECK (state IN ('staging', 'abandoned', 'accepted', 'done')),
    touched_at BIGINT NOT NULL,
    -- The shapes of its files of summaries, as JSON.
    layouts TEXT NOT NULL
);

CREATE TABLE import_batches (
    import_id BIGINT NOT NULL REFERENCES imports (id) ON DELETE CASCADE,
    position BIGINT NOT NULL,
    -- As JSON.
    batch TEXT NOT NULL,
    PRIMARY KEY (import_id, position)
);
