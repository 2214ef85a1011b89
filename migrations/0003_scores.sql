-- A signature says all that changes a metric's number.
CREATE TABLE signatures (
    id BIGINT PRIMARY KEY,
    study_id BIGINT NOT NULL REFERENCES studies (id) ON DELETE CASCADE,
    metric TEXT NOT NULL,
    signature TEXT NOT NULL,
    -- When it was last asked for. A report takes each metric's newest signature.
    used_at BIGINT NOT NULL,
    UNIQUE (study_id, metric, signature)
);

-- Imported scores may have no texts, so a score names its summary by article, system, prompt and language.
CREATE TABLE scores (
    signature_id BIGINT NOT NULL REFERENCES signatures (id) ON DELETE CASCADE,
    article_id BIGINT NOT NULL REFERENCES articles (id) ON DELETE CASCADE,
    system_id BIGINT NOT NULL REFERENCES systems (id) ON DELETE CASCADE,
    prompt TEXT NOT NULL,
    language TEXT NOT NULL,
    -- The name of the human system that wrote the reference; empty when the score has none.
    reference TEXT NOT NULL,
    value DOUBLE PRECISION NOT NULL,
    -- For a consistency metric: each summary sentence's score and its place in the article, as JSON.
    evidence TEXT,
    PRIMARY KEY (article_id, system_id, prompt, language, signature_id, reference)
);
CREATE INDEX scores_by_signature ON scores (signature_id);

-- The discrimination test: an article's own summary against a decoy, a summary of another article.
CREATE TABLE trials (
    study_id BIGINT NOT NULL REFERENCES studies (id) ON DELETE CASCADE,
    metric TEXT NOT NULL,
    signature TEXT NOT NULL,
    article_id BIGINT NOT NULL REFERENCES articles (id) ON DELETE CASCADE,
    summary_id BIGINT NOT NULL,
    decoy_id BIGINT NOT NULL,
    -- ROUGE-1 against the article, and then the metric.
    summary_overlap DOUBLE PRECISION NOT NULL,
    decoy_overlap DOUBLE PRECISION NOT NULL,
    summary_score DOUBLE PRECISION NOT NULL,
    decoy_score DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (study_id, metric, signature, article_id)

);
CREATE INDEX trials_by_article ON trials (article_id);
