-- Two summaries that may be set against each other. x is a model's, and y a person's or another model's.
CREATE TABLE pairs (
    id BIGINT PRIMARY KEY,
    study_id BIGINT NOT NULL REFERENCES studies (id) ON DELETE CASCADE,
    article_id BIGINT NOT NULL,
    language TEXT NOT NULL,
    summary_x BIGINT NOT NULL,
    summary_y BIGINT NOT NULL,
    system_x BIGINT NOT NULL,
    system_y BIGINT NOT NULL,
    -- 0 once a side is withheld.
    active BIGINT NOT NULL DEFAULT 1,
    -- Its votes, and the unanswered ballots that hold it.
    uses BIGINT NOT NULL DEFAULT 0,
    -- Drawn anew at each use, so that equally used pairs come in no fixed order.
    shuffle BIGINT NOT NULL,
    UNIQUE (study_id, summary_x, summary_y)
);
CREATE INDEX pairs_least_used ON pairs (system_x, language, active, uses, shuffle);
CREATE INDEX pairs_by_article ON pairs (article_id, uses);

-- Running sums over a system's pairs, so that dealing a ballot reads no history.
CREATE TABLE exposures (
    system_id BIGINT PRIMARY KEY REFERENCES systems (id) ON DELETE CASCADE,
    study_id BIGINT NOT NULL,
    -- The languages in which it is an active pair's x, separated by spaces.
    languages TEXT NOT NULL DEFAULT '',
    uses BIGINT NOT NULL DEFAULT 0,
    -- Uses on side A less uses on side B.
    lean BIGINT NOT NULL DEFAULT 0,
    -- Its pairs, as x, with at least one use and with at least two.
    covered BIGINT NOT NULL DEFAULT 0,
    repeated BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX exposures_by_study ON exposures (study_id);

-- How many articles have pairs in exactly these languages.
CREATE TABLE offers (
    study_id BIGINT NOT NULL REFERENCES studies (id) ON DELETE CASCADE,
    languages TEXT NOT NULL,
    articles BIGINT NOT NULL,
    PRIMARY KEY (study_id, languages)
);

-- An evaluator who votes here, as opposed to one known from imported votes.
CREATE TABLE participants (
    evaluator_id BIGINT PRIMARY KEY REFERENCES evaluators (id) ON DELETE CASCADE,
    study_id BIGINT NOT NULL,
    role TEXT NOT NULL CHECK (role IN ('volunteer', 'preview', 'simulated')),
    -- The languages that they read; empty for all. NULL until they have left the welcome page.
    languages TEXT,
    -- How many articles those languages had when they started.
    articles BIGINT NOT NULL DEFAULT 0,
    dealt BIGINT NOT NULL DEFAULT 0,
    answered BIGINT NOT NULL DEFAULT 0,
    -- Ballots with x on side A less ballots with x on side B.
    lean BIGINT NOT NULL DEFAULT 0,
    -- The ballot whose vote can be undone.
    last_ballot BIGINT,
    last_revision BIGINT NOT NULL DEFAULT 0,
    shown_at BIGINT NOT NULL DEFAULT 0,
    -- When their unanswered ballots stop holding pairs.
    held_until BIGINT
);
CREATE INDEX participants_by_hold ON participants (study_id, held_until);

CREATE TABLE evaluator_tokens (
    hash TEXT PRIMARY KEY,
    evaluator_id BIGINT NOT NULL REFERENCES evaluators (id) ON DELETE CASCADE
);
CREATE INDEX evaluator_tokens_by_evaluator ON evaluator_tokens (evaluator_id);

CREATE TABLE ballots (
    id BIGINT PRIMARY KEY,
    evaluator_id BIGINT NOT NULL REFERENCES evaluators (id) ON DELETE CASCADE,
    article_id BIGINT NOT NULL,
    -- Its place among the evaluator's ballots.
    position BIGINT NOT NULL,
    pair_id BIGINT NOT NULL,
    x_first BIGINT NOT NULL,
    -- In an attention check, another article's summary that stands in for x.
    decoy BIGINT,
    -- A ballot is void when its pair was withheld before it was answered.
    state TEXT NOT NULL CHECK (state IN ('open', 'voted', 'skipped', 'void')),
    skip_reason TEXT,
    -- Whether it is among its pair's uses.
    counted BIGINT NOT NULL,
    -- Whether its vote came after its hold had run out.
    late BIGINT NOT NULL DEFAULT 0,
    -- Rises with each undo, so that a delayed copy of the undone vote cannot come back.
    revision BIGINT NOT NULL DEFAULT 0,
    UNIQUE (evaluator_id, article_id)
);
CREATE INDEX ballots_open ON ballots (evaluator_id, position) WHERE state = 'open';
CREATE INDEX ballots_skipped ON ballots (evaluator_id) WHERE state = 'skipped';

-- The address at which the site was last served, for commands that print links.
CREATE TABLE site (
    id BIGINT PRIMARY KEY CHECK (id = 1),
    url TEXT NOT NULL
);
