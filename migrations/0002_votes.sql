CREATE TABLE evaluators (
    id BIGINT PRIMARY KEY,
    study_id BIGINT NOT NULL REFERENCES studies (id) ON DELETE CASCADE,
    -- The `evaluator` of users' tables: a random label, or a recruitment service's participant id.
    name TEXT NOT NULL,
    excluded BIGINT NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL,
    UNIQUE (study_id, name)
);

-- Votes cast here and votes imported. The latter may have no texts, so a vote names its systems itself.
CREATE TABLE votes (
    -- For a vote cast here this is its ballot's id, so a ballot cannot count twice.
    id BIGINT PRIMARY KEY,
    study_id BIGINT NOT NULL REFERENCES studies (id) ON DELETE CASCADE,
    evaluator_id BIGINT NOT NULL REFERENCES evaluators (id) ON DELETE CASCADE,
    article_id BIGINT NOT NULL REFERENCES articles (id) DEFERRABLE INITIALLY DEFERRED,
    system_a BIGINT NOT NULL REFERENCES systems (id) DEFERRABLE INITIALLY DEFERRED,
    system_b BIGINT NOT NULL REFERENCES systems (id) DEFERRABLE INITIALLY DEFERRED,
    prompt_a TEXT NOT NULL,
    prompt_b TEXT NOT NULL,
    language TEXT NOT NULL,
    summary_a BIGINT,
    summary_b BIGINT,
    choice TEXT NOT NULL CHECK (choice IN ('a', 'b', 'tie', 'both_bad')),
    criterion TEXT CHECK (criterion IN ('relevance', 'consistency', 'fluency')),
    -- Fault tags, separated by spaces.
    faults_a TEXT NOT NULL,
    faults_b TEXT NOT NULL,
    comment TEXT NOT NULL,
    seconds DOUBLE PRECISION,
    voted_at BIGINT,
    -- Set on attention checks alone, which no tally counts.
    attention_check TEXT CHECK (attention_check IN ('passed', 'failed')),
    simulated BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX votes_by_study ON votes (study_id);
CREATE INDEX votes_by_evaluator ON votes (evaluator_id);
CREATE INDEX votes_by_article ON votes (article_id);
-- The results read votes from this index alone, already grouped, which is five times as quick as sorting the table.
CREATE INDEX votes_for_results ON votes (
    study_id, system_a, system_b, prompt_a, prompt_b, language, choice, criterion, attention_check, simulated,
    evaluator_id, article_id, seconds
) WHERE length(prompt_a) + length(prompt_b) <= 500;
-- Longer prompts could overflow a row of that index on PostgreSQL, which would refuse the vote.
CREATE INDEX votes_with_long_prompts ON votes (study_id) WHERE length(prompt_a) + length(prompt_b) > 500;
CREATE INDEX votes_with_remarks ON votes (study_id) WHERE faults_a <> '' OR faults_b <> '' OR comment <> '';
