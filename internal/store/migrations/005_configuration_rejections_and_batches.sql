-- The configuration that was started last is in force, for every node.
-- actions_hash is empty until one has been. retention is in milliseconds, and 0 for none.
ALTER TABLE visto_head ADD COLUMN actions_hash TEXT NOT NULL DEFAULT '';
ALTER TABLE visto_head ADD COLUMN retention BIGINT NOT NULL DEFAULT 0;

-- Every write checks the format, so that a node which was left running across an upgrade stops.
-- A node of format 4 makes no such check. The new name of a column that it reads stops it instead.
ALTER TABLE visto_head ADD COLUMN format BIGINT NOT NULL DEFAULT 0;
ALTER TABLE visto_head RENAME COLUMN pauses TO paused;

CREATE TABLE visto_actions (
    name       TEXT PRIMARY KEY,
    hash       TEXT NOT NULL,
    definition TEXT NOT NULL -- JSON, as it is logged
);

-- A rejected proposal is also listed under 'rejected ' and its fingerprint, so that it is
-- found at once among thousands of others with the same request.
INSERT INTO visto_fingerprints (fingerprint, seq)
SELECT 'rejected ' || fingerprint, f.seq
FROM visto_fingerprints f JOIN visto_proposals p ON p.seq = f.seq
WHERE p.state = 'rejected';

-- Refused requests that never became a proposal, and whose texts retention has yet to erase.
CREATE INDEX visto_log_refused_requests ON visto_log (at)
WHERE event = 'refused' AND proposal = '' AND action <> '' AND salt <> '';

-- The label that the calls of one reply share. Like scope, it repeats a part of body.
ALTER TABLE visto_proposals ADD COLUMN batch TEXT NOT NULL DEFAULT '';
CREATE INDEX visto_proposals_by_batch ON visto_proposals (batch, seq) WHERE batch <> '';
