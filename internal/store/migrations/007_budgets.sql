-- What each proposal holds of each budget. An account is one total: a keyed hash of the
-- budget's name and the value of its per. Amounts are exact decimals.
CREATE TABLE visto_ledger (
    account TEXT NOT NULL,
    at      BIGINT NOT NULL,
    seq     BIGINT NOT NULL, -- the proposal's
    amount  TEXT NOT NULL,
    PRIMARY KEY (account, at, seq)
) /* WITHOUT ROWID */;

-- total is the sum of the account's entries whose at is later than since.
CREATE TABLE visto_totals (
    account TEXT PRIMARY KEY,
    since   BIGINT NOT NULL,
    total   TEXT NOT NULL
) /* WITHOUT ROWID */;

-- Every definition that has been in force. effect is the hash of all of it but its approval settings.
CREATE TABLE visto_definitions (
    hash   TEXT PRIMARY KEY,
    effect TEXT NOT NULL
);
