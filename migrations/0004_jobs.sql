-- Model work. A worker holds a job by a lease, which it must keep renewing, so the job of a dead worker frees itself.
CREATE TABLE jobs (
    id BIGINT PRIMARY KEY,
    study_id BIGINT NOT NULL REFERENCES studies (id) ON DELETE CASCADE,
    -- A study's jobs run in this order. It is also the number by which the command line names a job.
    position BIGINT NOT NULL,
    request TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('queued', 'running', 'done', 'failed', 'cancelled')),
    -- New for each claim, so that a worker that lost the job cannot write to it.
    lease BIGINT NOT NULL DEFAULT 0,
    leased_until BIGINT NOT NULL DEFAULT 0,
    -- Claims in a row that neither finished anything nor gave the job back.
    stalls BIGINT NOT NULL DEFAULT 0,
    -- Stage, counts and time left, as JSON.
    progress TEXT NOT NULL,
    message TEXT NOT NULL DEFAULT '',
    created_at BIGINT NOT NULL,
    UNIQUE (study_id, position)
);
CREATE INDEX jobs_by_state ON jobs (state);

-- OpenAI-compatible servers that the operator lets organisers use.
CREATE TABLE endpoints (
    name TEXT PRIMARY KEY,
    -- As JSON. It names the environment variable that holds the key, and never holds the key itself.
    endpoint TEXT NOT NULL
);

CREATE TABLE prompt_sets (
    study_id BIGINT NOT NULL REFERENCES studies (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    -- As JSON.
    prompt_set TEXT NOT NULL,
    PRIMARY KEY (study_id, name)
);
