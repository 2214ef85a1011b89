CREATE TABLE organisers (
    -- 1 is whoever runs the server.
    id BIGINT PRIMARY KEY,
    -- In lower case.
    name TEXT NOT NULL UNIQUE,
    -- An argon2 hash. Until one is set, only a one-time link signs in.
    password TEXT
);

-- A study made from the command line belongs to whoever runs the server.
ALTER TABLE studies ADD COLUMN owner_id BIGINT NOT NULL DEFAULT 1;

-- The colleagues whom a study's owner has let in.
CREATE TABLE colleagues (
    study_id BIGINT NOT NULL REFERENCES studies (id) ON DELETE CASCADE,
    organiser_id BIGINT NOT NULL REFERENCES organisers (id) ON DELETE CASCADE,
    PRIMARY KEY (study_id, organiser_id)
);

CREATE TABLE colleague_invitations (
    id BIGINT PRIMARY KEY,
    study_id BIGINT NOT NULL REFERENCES studies (id) ON DELETE CASCADE,
    token_hash TEXT NOT NULL UNIQUE,
    -- Whom it is meant for, so that the owner can tell invitations apart.
    note TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);

-- A link works once, and is exchanged for a session.
CREATE TABLE organiser_tokens (
    token_hash TEXT PRIMARY KEY,
    organiser_id BIGINT NOT NULL REFERENCES organisers (id) ON DELETE CASCADE,
    purpose TEXT NOT NULL CHECK (purpose IN ('link', 'session')),
    expires_at BIGINT NOT NULL
);
