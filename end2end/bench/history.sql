-- Gives the study `large` a past: 1,000 evaluators with 1,000 votes each, as dealing and voting would have stored them.
PRAGMA cache_size = -2000000;
BEGIN;
CREATE TEMP TABLE crowd AS
    SELECT value AS number, abs(random()) AS id, (SELECT id FROM studies WHERE name = 'large') AS study_id
    FROM generate_series(0, 999);
INSERT INTO evaluators (id, study_id, name, created_at) SELECT id, study_id, 'past-' || number, 0 FROM crowd;
INSERT INTO participants (evaluator_id, study_id, role, languages, dealt, answered)
    SELECT id, study_id, 'volunteer', '', 1000, 1000 FROM crowd;

-- One pair of each article, numbered from 1.
CREATE TEMP TABLE deck AS
    SELECT id, article_id, min(shuffle) FROM pairs WHERE study_id = (SELECT study_id FROM crowd) GROUP BY article_id;
INSERT INTO ballots (id, evaluator_id, article_id, position, pair_id, x_first, state, counted)
    SELECT abs(random()), crowd.id, deck.article_id, value, deck.id, 1, 'voted', 1
    FROM crowd CROSS JOIN generate_series(1, 1000) CROSS JOIN deck ON deck.rowid = (number * 1000 + value) % 54000 + 1;
INSERT INTO votes (id, study_id, evaluator_id, article_id, system_a, system_b, prompt_a, prompt_b, language,
                   summary_a, summary_b, choice, faults_a, faults_b, comment, seconds, voted_at)
    SELECT b.id, p.study_id, b.evaluator_id, b.article_id, system_x, system_y, '', '', language,
           summary_x, summary_y, iif(b.id % 2, 'a', 'b'), '', '', '', 30, 0
    FROM crowd CROSS JOIN ballots b ON b.evaluator_id = crowd.id CROSS JOIN pairs p ON p.id = b.pair_id;
UPDATE pairs SET uses = used.votes FROM (SELECT pair_id, count(*) AS votes FROM ballots GROUP BY pair_id) used
    WHERE id = pair_id AND study_id = (SELECT study_id FROM crowd);
COMMIT;
