-- A proposal has the number and the time of its first record, so this finds proposals by when they were made.
CREATE INDEX visto_log_proposed ON visto_log (at, seq) WHERE event = 'proposed';

-- The proposals of each day, as they now stand. A day is the time at which it starts in UTC.
-- Each proposal is counted once with no approver, and once more, with no state, for each person who acted on it.
CREATE TABLE visto_sums (
    day       BIGINT NOT NULL,
    action    TEXT NOT NULL,
    approver  TEXT NOT NULL,
    state     TEXT NOT NULL,
    outcome   TEXT NOT NULL,
    wait      TEXT NOT NULL, -- the range in which the time to the decision lies; empty without a decision
    n         BIGINT NOT NULL,
    waited_ms BIGINT NOT NULL,
    PRIMARY KEY (day, action, approver, state, outcome, wait)
) /* WITHOUT ROWID */;

-- What the proposals of each day hold of each budget, over all of its accounts. Amounts are exact decimals.
CREATE TABLE visto_budget_sums (
    day       BIGINT NOT NULL,
    action    TEXT NOT NULL,
    budget    TEXT NOT NULL,
    n         BIGINT NOT NULL,
    n_over    BIGINT NOT NULL,
    held      TEXT NOT NULL,
    succeeded TEXT NOT NULL,
    PRIMARY KEY (day, action, budget)
) /* WITHOUT ROWID */;
