-- settings is a hash of how the channel is configured on the node that was started last.
ALTER TABLE visto_channels ADD COLUMN settings TEXT NOT NULL DEFAULT '';
-- No node sends on the channel before waits_until, because its receiver has asked for that.
ALTER TABLE visto_channels ADD COLUMN waits_until BIGINT NOT NULL DEFAULT 0;
-- error is the last failure since a delivery succeeded, and failing_since the time of the first.
ALTER TABLE visto_channels ADD COLUMN error TEXT NOT NULL DEFAULT '';
ALTER TABLE visto_channels ADD COLUMN failing_since BIGINT NOT NULL DEFAULT 0;

-- retried_early is 1 once a notice has been tried again ahead of its time.
ALTER TABLE visto_outbox ADD COLUMN retried_early BIGINT NOT NULL DEFAULT 0;

UPDATE visto_channels SET
    error = (SELECT max(o.error) FROM visto_outbox o WHERE o.channel = visto_channels.name AND o.tries > 0),
    failing_since = (SELECT min(o.since) FROM visto_outbox o WHERE o.channel = visto_channels.name AND o.tries > 0)
WHERE name IN (SELECT channel FROM visto_outbox WHERE tries > 0);
