SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE released.visto_accounts (
    folded text NOT NULL,
    body text NOT NULL
);
CREATE TABLE released.visto_actions (
    name text NOT NULL,
    hash text NOT NULL,
    definition text NOT NULL
);
CREATE TABLE released.visto_budget_sums (
    day bigint NOT NULL,
    action text NOT NULL,
    budget text NOT NULL,
    n bigint NOT NULL,
    n_over bigint NOT NULL,
    held text NOT NULL,
    succeeded text NOT NULL
);
CREATE TABLE released.visto_channels (
    name text NOT NULL,
    queued bigint NOT NULL,
    settings text DEFAULT ''::text NOT NULL,
    waits_until bigint DEFAULT 0 NOT NULL,
    error text DEFAULT ''::text NOT NULL,
    failing_since bigint DEFAULT 0 NOT NULL
);
CREATE TABLE released.visto_counts (
    proposer text NOT NULL,
    state text NOT NULL,
    action text NOT NULL,
    audience text NOT NULL,
    n bigint NOT NULL
);
CREATE TABLE released.visto_credentials (
    hash text NOT NULL,
    kind text NOT NULL,
    account text NOT NULL,
    created_at bigint NOT NULL,
    expires_at bigint,
    data text NOT NULL
);
CREATE TABLE released.visto_definitions (
    hash text NOT NULL,
    effect text NOT NULL
);
CREATE TABLE released.visto_fingerprints (
    fingerprint text NOT NULL,
    seq bigint NOT NULL
);
CREATE TABLE released.visto_head (
    size bigint NOT NULL,
    hash text NOT NULL,
    checkpoint text NOT NULL,
    public_key text NOT NULL,
    paused text DEFAULT '[]'::text NOT NULL,
    restored boolean DEFAULT false NOT NULL,
    actions_hash text DEFAULT ''::text NOT NULL,
    retention bigint DEFAULT 0 NOT NULL,
    format bigint DEFAULT 0 NOT NULL
);
CREATE TABLE released.visto_idempotency_keys (
    proposer text NOT NULL,
    key_hash text NOT NULL,
    proposal text NOT NULL,
    request text NOT NULL
);
CREATE TABLE released.visto_ledger (
    account text NOT NULL,
    at bigint NOT NULL,
    seq bigint NOT NULL,
    amount text NOT NULL
);
CREATE TABLE released.visto_log (
    seq bigint NOT NULL,
    at bigint NOT NULL,
    event text NOT NULL,
    proposal text NOT NULL,
    action text NOT NULL,
    revision bigint NOT NULL,
    digest text NOT NULL,
    state text NOT NULL,
    actor text NOT NULL,
    actor_kind text NOT NULL,
    method text NOT NULL,
    details_hash text NOT NULL,
    hash text NOT NULL,
    salt text NOT NULL,
    details text NOT NULL
);
CREATE TABLE released.visto_memos (
    key_hash text NOT NULL,
    value text NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE released.visto_migrations (
    version bigint NOT NULL
);
CREATE TABLE released.visto_outbox (
    channel text NOT NULL,
    seq bigint NOT NULL,
    kind text NOT NULL,
    recipient text NOT NULL,
    since bigint NOT NULL,
    due bigint NOT NULL,
    tries bigint NOT NULL,
    error text NOT NULL,
    retried_early bigint DEFAULT 0 NOT NULL
);
CREATE TABLE released.visto_proposals (
    seq bigint NOT NULL,
    id text NOT NULL,
    action text NOT NULL,
    definition text NOT NULL,
    proposer text NOT NULL,
    process text NOT NULL,
    scope text NOT NULL,
    claimable boolean NOT NULL,
    audience text NOT NULL,
    barred text NOT NULL,
    state text NOT NULL,
    deadline bigint,
    ended_at bigint,
    arguments text NOT NULL,
    body text NOT NULL,
    batch text DEFAULT ''::text NOT NULL
);
CREATE TABLE released.visto_sums (
    day bigint NOT NULL,
    action text NOT NULL,
    approver text NOT NULL,
    state text NOT NULL,
    outcome text NOT NULL,
    wait text NOT NULL,
    n bigint NOT NULL,
    waited_ms bigint NOT NULL
);
CREATE TABLE released.visto_texts (
    seq bigint NOT NULL,
    folded text NOT NULL
);
CREATE TABLE released.visto_totals (
    account text NOT NULL,
    since bigint NOT NULL,
    total text NOT NULL
);
COPY released.visto_accounts (folded, body) FROM stdin;
bot	{"kind":"agent","name":"bot","created_at":"2026-12-26T09:47:27.088Z"}
bea	{"kind":"person","name":"bea","groups":["support"],"auditor":true,"language":"en","created_at":"2026-12-26T09:47:27.104Z"}
ana	{"kind":"person","name":"ana","groups":["support"],"admin":true,"language":"en","created_at":"2026-12-26T09:47:27.095Z"}
\.
COPY released.visto_actions (name, hash, definition) FROM stdin;
fleeting	sha256:289fa5e29482be253f2785b96006eba9bc3a362183004431f5591cdced247d6e	{"approval":{"decide_within_ms":1,"editable":[],"groups":[],"passkey":false,"quorum":1,"required":true,"run_within_ms":3600000},"claimable":false,"format":"visto-action-v1","name":"fleeting","schema":{"additionalProperties":false,"properties":{"amount":{"default":19.90,"type":"number"},"order":{"type":"integer"},"text":{"type":"string"}},"type":"object"},"target":"drafts/","timeout_ms":30000,"version_hash":"sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"}
claimed	sha256:eaed37b76c8bafc0b32f659f1148952b52d5b1f9e5deff6a9579279fc117400e	{"approval":{"decide_within_ms":3153600000000,"editable":["text"],"groups":["support"],"passkey":false,"quorum":1,"required":true,"run_within_ms":3153600000000},"claimable":true,"format":"visto-action-v1","name":"claimed","schema":{"additionalProperties":false,"properties":{"amount":{"default":19.90,"type":"number"},"order":{"type":"integer"},"text":{"type":"string"}},"type":"object"},"target":"","timeout_ms":3153600000000,"version_hash":"sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"}
tool	sha256:c5de371ca48c22492da1290fd2d57d14e14e3191e62c591540d78ff3c1d1f157	{"approval":{"decide_within_ms":3153600000000,"editable":[],"groups":[],"passkey":false,"quorum":1,"required":true,"run_within_ms":3600000},"claimable":false,"format":"visto-action-v1","name":"tool","schema":{"additionalProperties":true,"type":"object"},"target":"MCP program: echo","timeout_ms":10000,"version_hash":"sha256:a85bcc9f2cabb1211bad17abd0f281606bf021654d61e72825e218a26618032a"}
posted	sha256:60d177600f48575d88162af3cde45c786934dee6aa5016c362e44696fdc8d39c	{"approval":{"decide_within_ms":3153600000000,"editable":["text"],"groups":["support"],"passkey":false,"quorum":1,"required":true,"run_within_ms":3153600000000},"claimable":false,"facts":true,"format":"visto-action-v1","name":"posted","rules":[{"approval":{"decide_within_ms":3153600000000,"editable":["text"],"groups":["support"],"passkey":false,"quorum":1,"required":true,"run_within_ms":3153600000000},"deny":true,"when":"args.amount < 0"},{"approval":{"decide_within_ms":3153600000000,"editable":["text"],"groups":["support"],"passkey":false,"quorum":1,"required":true,"run_within_ms":3153600000000},"deny":true,"when":"facts.total < args.amount && now.getFullYear() > 2000"},{"approval":{"decide_within_ms":3150000000000,"editable":["amount"],"groups":["support"],"passkey":false,"quorum":2,"required":true,"run_within_ms":3600000},"deny":false,"when":"args.amount > 10"}],"schema":{"additionalProperties":false,"properties":{"amount":{"default":19.90,"type":"number"},"order":{"type":"integer"},"text":{"type":"string"}},"type":"object"},"target":"POST http://127.0.0.1:18473/run","timeout_ms":10000,"version_hash":"sha256:7de226393e67b3de996172f15bd7aab69b5513eb5ebe1df36810dd77dde12c49"}
pair	sha256:4dfd09d7d04ca82ec905982af455e51fbed57f8f9ce73db355ffc94cd796b69e	{"approval":{"decide_within_ms":3153600000000,"editable":["text"],"groups":["support"],"passkey":false,"quorum":2,"required":true,"run_within_ms":3153600000000},"claimable":false,"format":"visto-action-v1","name":"pair","schema":{"additionalProperties":false,"properties":{"amount":{"default":19.90,"type":"number"},"order":{"type":"integer"},"text":{"type":"string"}},"type":"object"},"target":"drafts/","timeout_ms":30000,"version_hash":"sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"}
hasty	sha256:5e94072433c574c79c1e80ab9b87bb7b34a41d21fd37f708057120e88bb19dac	{"approval":{"decide_within_ms":86400000,"editable":[],"groups":[],"passkey":false,"quorum":1,"required":true,"run_within_ms":3600000},"claimable":true,"format":"visto-action-v1","name":"hasty","schema":{"additionalProperties":false,"properties":{"amount":{"default":19.90,"type":"number"},"order":{"type":"integer"},"text":{"type":"string"}},"type":"object"},"target":"","timeout_ms":1,"version_hash":"sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"}
draft	sha256:51b4d938e89b5cd7b3539cfbcf6505f3b178b03ce6f205c280ea82bfebf1aae0	{"approval":{"decide_within_ms":3153600000000,"editable":["text"],"groups":["support"],"passkey":false,"quorum":1,"required":true,"run_within_ms":3153600000000},"budgets":[{"amount":"args.amount","limit":"1000","name":"money","over":{"deny":false,"groups":["support"],"passkey":true,"quorum":2},"per":"scope","within_ms":3153600000000}],"claimable":false,"format":"visto-action-v1","name":"draft","schema":{"additionalProperties":false,"properties":{"amount":{"default":19.90,"type":"number"},"order":{"type":"integer"},"text":{"type":"string"}},"type":"object"},"target":"drafts/","timeout_ms":30000,"version_hash":"sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"}
signed	sha256:cb97ee747fd8016d7a636339b928c4d8a3017f547a5afe683d7a8d7a01e97395	{"approval":{"decide_within_ms":3153600000000,"editable":["text"],"groups":["support"],"passkey":true,"quorum":1,"required":true,"run_within_ms":3153600000000},"claimable":false,"format":"visto-action-v1","name":"signed","schema":{"additionalProperties":false,"properties":{"amount":{"default":19.90,"type":"number"},"order":{"type":"integer"},"text":{"type":"string"}},"type":"object"},"target":"drafts/","timeout_ms":30000,"version_hash":"sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"}
held	sha256:d8a037c577e716f5994fcb592b0fc84ff394d6e115bd84efd2df115df4eb0354	{"approval":{"decide_within_ms":3153600000000,"editable":["text"],"groups":["support"],"passkey":false,"quorum":1,"required":true,"run_within_ms":3153600000000},"claimable":false,"format":"visto-action-v1","name":"held","schema":{"additionalProperties":false,"properties":{"amount":{"default":19.90,"type":"number"},"order":{"type":"integer"},"text":{"type":"string"}},"type":"object"},"target":"drafts/","timeout_ms":30000,"version_hash":"sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"}
unasked	sha256:fa9c2b195236dffbd2b077ced863b9503215a05b48dac45dd55c2bac5ea5c05b	{"approval":{"decide_within_ms":86400000,"editable":[],"groups":[],"passkey":false,"quorum":1,"required":false,"run_within_ms":3600000},"budgets":[{"amount":"","limit":"1","name":"calls","over":{"deny":true,"groups":[],"passkey":false,"quorum":0},"per":"","within_ms":3153600000000},{"amount":"args.amount","limit":"1000","name":"money","over":{"deny":false,"groups":["support"],"passkey":true,"quorum":2},"per":"scope","within_ms":3153600000000}],"claimable":false,"format":"visto-action-v1","name":"unasked","schema":{"additionalProperties":false,"properties":{"amount":{"default":19.90,"type":"number"},"order":{"type":"integer"},"text":{"type":"string"}},"type":"object"},"target":"drafts/","timeout_ms":30000,"version_hash":"sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"}
\.
COPY released.visto_budget_sums (day, action, budget, n, n_over, held, succeeded) FROM stdin;
1798243200000	unasked	calls	1	0	1	1
1798243200000	unasked	money	1	0	19.9	19.9
1798243200000	draft	money	5	0	59.7	39.8
\.
COPY released.visto_channels (name, queued, settings, waits_until, error, failing_since) FROM stdin;
email SMTP_URL	65	sha256:8b71656235282fc8070487232d68e7c5eb632a642586bd7f7ea4c681428d468c	0		0
webhook http://127.0.0.1:35313	65	sha256:0d81171ec20b4a5a6fcbd82bff6fbf0e7bc4c75cc0e367992c99f03ddd704f75	0	it answered 502 Bad Gateway	1798278452247
slack SLACK_URL	65	sha256:574e79a622bf8653f8348e92ec9590d8f168e5ac0c4e080a58a34baeb4b519c5	0	it answered 502 Bad Gateway	1798278451901
\.
COPY released.visto_counts (proposer, state, action, audience, n) FROM stdin;
agent:bot	approved	draft	\nsupport\n	0
agent:bot	running	draft	\nsupport\n	0
agent:bot	succeeded	draft	\nsupport\n	2
agent:bot	running	unasked		0
agent:bot	succeeded	unasked		1
agent:bot	pending	fleeting		0
agent:bot	expired	fleeting		1
agent:bot	rejected	draft	\nsupport\n	1
agent:bot	canceled	draft	\nsupport\n	1
agent:bot	pending	draft	\nsupport\n	1
agent:bot	pending	posted	\nsupport\n	1
agent:bot	pending	tool		1
agent:bot	pending	pair	\nsupport\n	1
agent:bot	pending	claimed	\nsupport\n	0
agent:bot	approved	claimed	\nsupport\n	1
agent:bot	running	claimed	\nsupport\n	1
agent:bot	failed	claimed	\nsupport\n	1
agent:bot	pending	hasty		0
agent:bot	approved	hasty		0
agent:bot	running	hasty		0
agent:bot	unknown	hasty		1
agent:bot	succeeded	hasty		1
agent:bot	pending	held	\nsupport\n	0
agent:bot	approved	held	\nsupport\n	1
agent:bot	pending	signed	\nsupport\n	1
agent:bot	running	signed	\nsupport\n	0
agent:bot	succeeded	signed	\nsupport\n	1
\.
COPY released.visto_credentials (hash, kind, account, created_at, expires_at, data) FROM stdin;
ca86991e390fc76eb7538bb669fe018aec415277d8377b39fb0ee50f7cfe4599	token	bot	1798278447092	\N	null
9dd5d9751fee97007b51694592d558f8919c8f3a0690f8e257f7a1d6962b6c18	token	ana	1798278447098	\N	null
538efb9782143aa10b506d5f07f57f6bc4b1e9ff6785290d79f8a380c4963d17	token	bea	1798278447107	\N	null
cf563aef2b30db384a298e9a6c59b52cdf127e020c71a946c1b278b3a6d66b90	password	bea	1798278453867	\N	{"passes":2,"kib":19456,"salt":"SZFQFNRWLJLPNHVAWP2CECY2NU","key":"68W8E3cnVn15pUO2OE44l7WaPatrkde9lylDyADjgww="}
1e10352d7f7aefc02885582ce1b61476d3b5d6cc74fc63410cde6a2356cc3b9f	session	bea	1798278453874	1798321653874	{"method":"invitation"}
a9f8caeb52ebc65dc367d0d97e81eef9e1bc465a64ab4fbd22ecedb896460ce4	session	ana	1798278454757	1798321654757	{"method":"invitation"}
24ec26d72e60ac2d667397522e164b0b11e688facde6afeab3c460c8297d285f	passkey	ana	1798278454751	\N	{"public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEZ7Ti+UOAnDxHnnVNnU9aTnuTZOr3LmeMjdbT4bSRh1eCsVswagb2oKiPAfvRDmU8jMKADJ4YS7uWrsVMDC/DZQ==","handle":"WTZDTFQzN1RFVkVXQ05EQ1BQSU9BVVZaWVM=","credential":{"id":"f0A6KnyATZ1PUHYfyP0mtYP4YbAt2vqhJQ35XHsPvzs=","publicKey":"pQECAyYgASFYIGe04vlDgJw8R551TZ1PWk57k2Tq9y5njI3W0+G0kYdXIlgggrFbMGoG9qCojwH70Q5lPIzCgAyeGEu7lq7FTAwvw2U=","attestationType":"none","attestationFormat":"none","flags":{"userPresent":true,"userVerified":true,"backupEligible":false,"backupState":false},"authenticator":{"AAGUID":"AQIDBAUGBwgBAgMEBQYHCA==","signCount":2},"attestation":{"clientDataJSON":"eyJ0eXBlIjoid2ViYXV0aG4uY3JlYXRlIiwiY2hhbGxlbmdlIjoidXc5QmJ4ZWFfakNyMDdCZ0pyQk9xdVJxMDdjMXc4VnVIaGlNdkJhV09KbyIsIm9yaWdpbiI6Imh0dHA6Ly9sb2NhbGhvc3Q6MzY1NzUiLCJjcm9zc09yaWdpbiI6ZmFsc2V9","clientDataHash":"YK8X48/e8hhPpCvqlO+zz3CPhqSBn6Ot+QgQeNvevv8=","object":"o2NmbXRkbm9uZWdhdHRTdG10oGhhdXRoRGF0YVikSZYN5YgOjGh0NBcPZHZgW4/krrmihjLHmVzzuoMdl2NFAAAAAQECAwQFBgcIAQIDBAUGBwgAIH9AOip8gE2dT1B2H8j9JrWD+GGwLdr6oSUN+Vx7D787pQECAyYgASFYIGe04vlDgJw8R551TZ1PWk57k2Tq9y5njI3W0+G0kYdXIlgggrFbMGoG9qCojwH70Q5lPIzCgAyeGEu7lq7FTAwvw2U="}}}
\.
COPY released.visto_definitions (hash, effect) FROM stdin;
sha256:c5de371ca48c22492da1290fd2d57d14e14e3191e62c591540d78ff3c1d1f157	sha256:94b205ce71af42ec268dc53c437be09e601b2b9518f075b3db93a6fe376eaa93
sha256:60d177600f48575d88162af3cde45c786934dee6aa5016c362e44696fdc8d39c	sha256:6e37a75a77743c847f6ab1a67f5199ddf9d887b7a229509559a087df5e28289b
sha256:cb97ee747fd8016d7a636339b928c4d8a3017f547a5afe683d7a8d7a01e97395	sha256:599f0edfff4d6b283baf088e1f68901936cfcf055996b14303da16306b756b1d
sha256:eaed37b76c8bafc0b32f659f1148952b52d5b1f9e5deff6a9579279fc117400e	sha256:1a1327f77f8c4b7df8e9b31bf0f6b8afb2dcf042fe81dcbb819998b1413cc18a
sha256:5e94072433c574c79c1e80ab9b87bb7b34a41d21fd37f708057120e88bb19dac	sha256:2db23c4907d3ee5933a179355bf9c92ad3d4fcf390c3401334f052848c972d85
sha256:7789caad2845554d8f3c38cd7b1a094e1e01c6856ae93579c64fb03e64dc3459	sha256:ebadb014f03f9a67f6e7898d7485690ec955e2c71059ec9cb19d483bfd7a7c82
sha256:4dfd09d7d04ca82ec905982af455e51fbed57f8f9ce73db355ffc94cd796b69e	sha256:59440f34c2185a9f7899274f010aa306ff0628ecd9bfbdf118e5637db119ce7a
sha256:d8a037c577e716f5994fcb592b0fc84ff394d6e115bd84efd2df115df4eb0354	sha256:c60f123c19d044b027cb29e4727c58578bfc4881e9aa844e6a3495231e864697
sha256:b8647ff526ee5e5d923bba4d8edd34b92a0fc08ec10c6bff60ab361aea051e99	sha256:cdc8326cd33e5bac77c8564a6e25b32259178b27d847197b543ba392e4737583
sha256:289fa5e29482be253f2785b96006eba9bc3a362183004431f5591cdced247d6e	sha256:dadbd9790b8c932425bb2624cd0e3fc6aee753f85a5faf0d9157b92aa423fedb
\.
COPY released.visto_fingerprints (fingerprint, seq) FROM stdin;
sha256:54191df882737a74bf1e524770676ee7abb5f12977054edb28039c63a0bdc1fc	14
sha256:70bdcba9a7ed153a10e5f03c2745f9b54f5e714384bc6cd63c4d1513a9ff9852	22
sha256:609856ed4d687bd2aae0035278af20cacbdb062c9ef38cadc84493e270b3f243	24
rejected sha256:609856ed4d687bd2aae0035278af20cacbdb062c9ef38cadc84493e270b3f243	24
sha256:6ecbfb11ef9424a9ecea80db339a7dcbec2dce44a8641a8464801b60486be488	26
sha256:35831dafcb050303416d57ed84deb3dc2081d1ccc1aa9352be173f45f53ab82e	28
sha256:b306e7a56c55915791b6e777bcfb5d373bf614e70acd398d1e6ad5aef5455977	28
sha256:2008895fc43a4fe26624810d1b16e90b7bf74893b445cdb97e61765f60db1c8d	30
sha256:2531f6d61cda6198f6897208dceb9aabaf5582fdc06c155608b12b64f1135682	31
sha256:b622e4524e9c8c86c7f46da9fdf75e9f9bb16ea2161865317f3ee62879d0f7aa	32
sha256:489a7080650cc38b8b86e8974f40232118cb7807a86f2d1da1a011eefe1f2349	33
sha256:b107ddd9bffc866f13664a78eb3c6ab807186f9448f82b446826c80a8f6dc7b3	35
sha256:92cc1ca25c8ff7932fd46956192d0aa0f27fabb00a4bc24a0bbdfcb687bfda48	37
sha256:d02b9a3b4f1f255893db8a8135a3c37cf0fdf5b3a462dbca4d6b00685fce6fec	40
sha256:93190094009560b81773b396446f3dd554d950ebbbc833715b3c9b712619f5a1	44
sha256:ebb32c2239da467f758aa60b50a66bcc8124738562d05b9bdca11bd36cc81171	48
sha256:c12d01f58cc77f860067118bd1da7a9a0c5fc99511e4eb8a26b0e01392abd002	54
sha256:e5d3d223be1b01bc788cfc7edded530b63d405f5e0b0e4e09a1898fc5da579e9	59
\.
COPY released.visto_head (size, hash, checkpoint, public_key, paused, restored, actions_hash, retention, format) FROM stdin;
65	sha256:2320778ac93b0cd7bc06d4b979bef89b94bb010a50cade8583c8489201323c1c	visto-log-v1\n65\nsha256:2320778ac93b0cd7bc06d4b979bef89b94bb010a50cade8583c8489201323c1c\n\n— visto ZrdMAz0lc9RSjq7PkJgbmW9Vzjk/Ktl+Dc/EN6N8//N2nFZtqt2q5qpxzHVb6cU9AUifS5TmcCUoVTte3CL1C4V+fAs=\n	visto+66b74c03+AXCSJ+gg4+ttkkWv6i7wHsPpAwvlyh6L24XdEAchlrmq	[{"action":"held","by":"ana","at":"2026-12-26T09:47:32.365Z"}]	f	sha256:556f34cc9600b64aba13ae042db872e7fdbd5e50c3eb9bfae51f9a7e390d259d	3153600000000	0
\.
COPY released.visto_idempotency_keys (proposer, key_hash, proposal, request) FROM stdin;
agent:bot	1dd9fb612aac31eccdb1690a1ce14107cc79e9c70e2fc1485bf238b026c4f8dc	01a2b1bf-860d-7d9f-8b84-cb26917e0993	5fef43349b7f4539d76fad3f038f6747a200487e9d6a2d0a1c5bcd76b4f866ce
agent:bot	5dceaeceb6d8a49d3665594710ace68dfbc1800e2d663d7febb302b4dbee3d27	01a2b1bf-91f8-724e-ba53-631eea4a5282	5f69c4b983dc975b269ea705c4f87b516b87c741a4149d6b57e4fe08d0880d83
\.
COPY released.visto_ledger (account, at, seq, amount) FROM stdin;
41c03339679de292f0e8e32a7b12dd57	1798278448655	9	19.9
907867a5218612c36b8684cc248eedad	1798278451707	14	19.9
f1559428ddedae6130e614c934985cb3	1798278451827	18	1
7ec452f595225ddfdacc3219cc2c7b2e	1798278451827	18	19.9
88d71a64c0cb03b64d2ae73e7274607d	1798278451994	28	19.9
\.
COPY released.visto_log (seq, at, event, proposal, action, revision, digest, state, actor, actor_kind, method, details_hash, hash, salt, details) FROM stdin;
1	1798278447088	account_added			0			operator	person	application	sha256:4c3257fac12a7acfe55441a5fb0478f818205b279d1e868badc9aaf9b59e4178	sha256:70e7596887fb6bb5db376bced7ac68c4d83bdbad1d8ceea5e9d85b9fa4877d56	CLZZCBUBCRE3D76QPKZRW2D7KB	{"account":"bot","actions":[],"admin":false,"auditor":false,"email":"","groups":[],"kind":"agent"}
2	1798278447092	token_added			0			operator	person	application	sha256:9eaaa131d0c86cf04055065ddb6b7f33b0e4ab32a36428f2301770f2ba8d21f3	sha256:993bf1d070d37af460bf289264864729da5367023350fbc5873d299dbf71d7c2	K4GQML4Y72XVWIEKYPXIUTUCDP	{"account":"bot","id":"ca86991e390f","kind":"agent"}
3	1798278447095	account_added			0			operator	person	application	sha256:d45a15b7ac6eca3e0ccb8d2f5e327dd3ecd6532623e43ef2d81c4046cc6ce9f1	sha256:ae156e59897cd54b1204f945cc31220fc25489058f5d3a4c89e9d2d7302e7d5f	JDIJ77IJJQI73FTTYZZFU6TU4N	{"account":"ana","actions":[],"admin":false,"auditor":false,"email":"","groups":["support"],"kind":"person"}
4	1798278447098	token_added			0			operator	person	application	sha256:a806768e3041ff2e0351fec3189d2d1230786b5b525a650978d7b3a8009d2213	sha256:f4dd218c6b69fbf183e59d2b868e322bc42bd8cd53e9ff5c14ced889efed587f	JMNP4NAPUSLMUBHQMG7YZO5RHO	{"account":"ana","id":"9dd5d9751fee","kind":"person"}
5	1798278447104	account_added			0			operator	person	application	sha256:3d7e9d0b087f2d5a12dda89b7bc039b9a0b8a048354dba368d708c1747070d6a	sha256:b9f19dc0e1e3f4fe2d043b12abffb2f1004ea9e869f2bc239360788c592e14cc	M2MBDKMI3PMNKTEUSVFIBENNPV	{"account":"bea","actions":[],"admin":false,"auditor":false,"email":"","groups":["support"],"kind":"person"}
6	1798278447107	token_added			0			operator	person	application	sha256:5f3c4085fc49edce5529f392c48ca3826cf6121c0a84ff40500ab534d12170c6	sha256:aeb21c78159479ebab60087b0354ded2cea92b92a8711daaf06718caa0a990ce	5F4WFU5KXZDZWSV5LH4T4DTD3W	{"account":"bea","id":"538efb978214","kind":"person"}
7	1798278447261	account_changed			0			root	person	terminal	sha256:bc326c1dd1ac149c3ed691aab48d09f0846aa908f3d714ea255c91362e51374f	sha256:82dfedc86e4f6c51b383867db28dd74733ae3c9a3b5cc1ffa0810835b86b468a	AFOIC4OBWGNNQTOHYR5KN7MYLY	{"account":"ana","actions":[],"admin":true,"auditor":false,"email":"","groups":["support"],"kind":"person"}
8	1798278447653	account_changed			0			root	person	terminal	sha256:6dbb565e4c194ec7d50d8b1e6cfb2fd9ecadbd97ee1c92c1dd56487b0368cf9b	sha256:44c897ec6a16ef2ad3e757c0a7b9c1b06bc8786837867816a3645f0185e403e1	32B55RXA3HGKUNPCLFQ3X2Z2KX	{"account":"bea","actions":[],"admin":false,"auditor":true,"email":"","groups":["support"],"kind":"person"}
9	1798278448655	proposed	01a2b1bf-860d-7d9f-8b84-cb26917e0993	draft	1	sha256:25b64736a261522d2a7845123695afb0a39285d566db599110b6c29327c7e4fa	pending	bot	agent	token	sha256:d4c0ac8dfbb3281d9567b77379c2e44e4e5335daf70ecb102d6427be81637474	sha256:f0b71c072bae025c37f0ccdcf6a2b3f9c44af3e9c3a250727981038ad880a979		null
10	1798278448679	approved	01a2b1bf-860d-7d9f-8b84-cb26917e0993	draft	1	sha256:25b64736a261522d2a7845123695afb0a39285d566db599110b6c29327c7e4fa	approved	ana	person	token	sha256:1414c1bbf85af6a7694353f18d492c9bbae8f1fc4011f08194f27db09fb6ab8a	sha256:69d849e24c0c052a1c80c21d55882f83c850c03082d05c9e08c86161b24307e1		null
11	1798278448696	claimed	01a2b1bf-860d-7d9f-8b84-cb26917e0993	draft	1	sha256:25b64736a261522d2a7845123695afb0a39285d566db599110b6c29327c7e4fa	running				sha256:62278a5eb12de63b00b5d6b76da82f6d30d506ff9a11de99cc6b6799248f3dca	sha256:64970b58c06304b14af04411aef0c0c6f964cf9b5331bf5ac07a608e37dc09be		null
12	1798278448709	result	01a2b1bf-860d-7d9f-8b84-cb26917e0993	draft	1	sha256:25b64736a261522d2a7845123695afb0a39285d566db599110b6c29327c7e4fa	succeeded				sha256:41e23dc03f000bcb45128862246f36ae3de28ee4dcce5a67da738f094b53ed8b	sha256:3b36e5bac13674b336a553d1cbafc44fefce0e7baaffdabb7c1702bacb080bf7		null
13	1798278450103	erased	01a2b1bf-860d-7d9f-8b84-cb26917e0993	draft	1	sha256:25b64736a261522d2a7845123695afb0a39285d566db599110b6c29327c7e4fa	succeeded				sha256:f2d3bae4a092046b5fe883fa8ff5a5e47f1ffd29d0e9c0983966fbcde23ca90a	sha256:722676ef9a67d5fe54722bb660989540a875c4f95b32cb2a08974c8f39b61bce	4UDNBVNSKF5BFWJLFKAVXWN6MM	{"records":[9,10,11,12]}
14	1798278451707	proposed	01a2b1bf-91f8-724e-ba53-631eea4a5282	draft	1	sha256:a92af1843ff33d077b8f143915ab65f6eda099c2e980755617c71301b0e5a514	pending	bot	agent	token	sha256:3f8ca66054d41c13cc85d336bceac93e4d7ae6689b6a9049a35a5a6c2313ffcb	sha256:c0593ff8178bb5217718fd1d5c081566d166db9b4eadc0ad9e9def2bae919c2b	GQPCOTMIK2T34LBBGTKCCPTYI7	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"batch":"a batch","budgets":[{"amount":"19.9","before":"0","limit":"1000","name":"money","within_seconds":3153600000}],"context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"definition":"sha256:7789caad2845554d8f3c38cd7b1a094e1e01c6856ae93579c64fb03e64dc3459","expires_at":"2126-12-02T09:47:31.707Z","groups":["support"],"quorum":1,"reason":"A reason.","salt":"MS6HQONLJETHM3FJTCIMJRATE3","scope":"succeeded","target":"drafts/"}
15	1798278451743	approved	01a2b1bf-91f8-724e-ba53-631eea4a5282	draft	1	sha256:a92af1843ff33d077b8f143915ab65f6eda099c2e980755617c71301b0e5a514	approved	ana	person	token	sha256:52dd8da90da6e9229b9a3b2bd6eda8553e36aa71901e005bdc01dd1285dfdcce	sha256:17d1fcafdf3c6a490d530fe791cad4fc1687f912f94582d2fcdc94ed48593031	3WYOTHDIW5HYKXPMPG2WHOMDPN	{"comment":"","decision":"approve","expires_at":"2126-12-02T09:47:31.743Z"}
16	1798278451781	claimed	01a2b1bf-91f8-724e-ba53-631eea4a5282	draft	1	sha256:a92af1843ff33d077b8f143915ab65f6eda099c2e980755617c71301b0e5a514	running				sha256:309313584dc11859f2fafae5243a500507428241cb1b6f31217bc85f2e021b69	sha256:4f406fcf3b61ee003a3cf869bbd3d480bc766d64eaaa03a4bb8debd61e253892	MW4Y6ZTLZXZCQMED2K5N7556FN	{"authorized_by":"person"}
17	1798278451799	result	01a2b1bf-91f8-724e-ba53-631eea4a5282	draft	1	sha256:a92af1843ff33d077b8f143915ab65f6eda099c2e980755617c71301b0e5a514	succeeded				sha256:f6b50df8429356dd1f4729cf9edcd13f3cc3ee88b48b1bcb3f55ad942d5d9975	sha256:b42df340e7d5e66d90ed68822bef6192d3fcd47c19f5c9717c63ed47bf273192	53VEYQYQGVS452D4WEHHJ7BCGS	{"result":{"output":{"path":"data/drafts/01a2b1bf-91f8-724e-ba53-631eea4a5282.json","status":"draft_prepared_locally"}}}
18	1798278451827	proposed	01a2b1bf-9273-7a0d-b83d-f55fd0290923	unasked	1	sha256:1a688a0032cd668b7a4b0ddf14dcb6f1143e9971dddb5ac74b1e23cc4688192a	pending	bot	agent	token	sha256:060154f20ad85e6562f66dac451625ca6184e71c2b545c0a991b563f0823155f	sha256:4512538f0a766e74b3572a0059c7c68c0c2fc897cc01505a1a5ddfa7998572d2	Q3SRY5LZ47JNFVR74X3XJMRSBV	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"batch":"a batch","budgets":[{"amount":"1","before":"0","limit":"1","name":"calls","within_seconds":3153600000},{"amount":"19.9","before":"0","limit":"1000","name":"money","within_seconds":3153600000}],"context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"definition":"sha256:b8647ff526ee5e5d923bba4d8edd34b92a0fc08ec10c6bff60ab361aea051e99","expires_at":"2026-12-27T09:47:31.827Z","groups":[],"quorum":0,"reason":"A reason.","salt":"GJRWEM4DFPJ3WFYV7PU6QM7B46","scope":"unasked","target":"drafts/"}
19	1798278451827	allowed	01a2b1bf-9273-7a0d-b83d-f55fd0290923	unasked	1	sha256:1a688a0032cd668b7a4b0ddf14dcb6f1143e9971dddb5ac74b1e23cc4688192a	approved				sha256:ba26f662aa9cefa50664fd8ec8c303273b58d11179bea8a88045e8a1b500b923	sha256:29ec601e4cb32063f054500f9bf4b65fef2a7a72f5f7fd73e64be4c4c532de1a	E2IINC2UDJSIIXUFMBX52W3CSH	{"authorized_by":"configuration"}
20	1798278451827	claimed	01a2b1bf-9273-7a0d-b83d-f55fd0290923	unasked	1	sha256:1a688a0032cd668b7a4b0ddf14dcb6f1143e9971dddb5ac74b1e23cc4688192a	running				sha256:0f7fa26b7ef6e0dacdbaf38e311af20796e3f19e11ea6874dcb6f9e0caa5a3c1	sha256:d6b5527201b7eb6f437e25c737dd468ea9f035df049416194afeb57bf0da1e87	OP6QYBYMBM3R5HJRDXKNRREOZG	{"authorized_by":"configuration"}
21	1798278451865	result	01a2b1bf-9273-7a0d-b83d-f55fd0290923	unasked	1	sha256:1a688a0032cd668b7a4b0ddf14dcb6f1143e9971dddb5ac74b1e23cc4688192a	succeeded				sha256:1156b696bc3a930e67cdcd537197660188dc02091cf092f22909d69a1538ad67	sha256:b8dcf85020ffcab0ecae454b6774da49b201ce0eb122a104d9c3c38f8347f8af	3RJZYZSHA3OH5MXW3S5ZLBDBPJ	{"result":{"output":{"path":"data/drafts/01a2b1bf-9273-7a0d-b83d-f55fd0290923.json","status":"draft_prepared_locally"}}}
22	1798278451876	proposed	01a2b1bf-92a3-7bf0-8541-4b52eb6aecb1	fleeting	1	sha256:74eb864287ba9f5fc82c49a7c6a1de2b491a29a27b629a675e88d805994b046f	pending	bot	agent	token	sha256:630584e72dd719ce6ec76f787d5e1cbe2c69dc27c82cb4db2e807a003a43bb6e	sha256:21e1b870400dab85bbe7070062ffc79433b787a1bfed26727cf83880ae1a2e07	6UYLXKHYRMC7Y7N3ISTI47REF6	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"batch":"a batch","context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"definition":"sha256:289fa5e29482be253f2785b96006eba9bc3a362183004431f5591cdced247d6e","expires_at":"2026-12-26T09:47:31.877Z","groups":[],"quorum":1,"reason":"A reason.","salt":"VKQIXP4XZSZBFDDOLDMFJNCFMT","scope":"expired","target":"drafts/"}
23	1798278451895	expired	01a2b1bf-92a3-7bf0-8541-4b52eb6aecb1	fleeting	1	sha256:74eb864287ba9f5fc82c49a7c6a1de2b491a29a27b629a675e88d805994b046f	expired				sha256:3d0c0fe00fb5ab2d8b4dbd8aebdc4d5293e0a7657bd2afec8711692128a1dd33	sha256:6910b6615770497cc0f4ca6ab12105e143278cab2ae9687f82cb9dc81632610a	DGFW3MESX4VIFY32PB7WC3SUQQ	{"cause":"not_decided_in_time","comment":""}
24	1798278451913	proposed	01a2b1bf-92c4-7275-810e-278d0a0e945f	draft	1	sha256:f268a07a941d53b9906752ba1746aba59cff94dd1b99677ebc644304829baef7	pending	bot	agent	token	sha256:0e51765dfaeccd6be8cb1999a4568fd7ebf33ea9a69dcea0fd2da7fcbcc6b7cf	sha256:3e4e91183dd2833a593d6923c1de4bc642924f67ba2420edeafccef336d0b2d2	7JMZZWPKKRDNMDUGSVYU27RNDV	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"batch":"a batch","budgets":[{"amount":"19.9","before":"0","limit":"1000","name":"money","within_seconds":3153600000}],"context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"definition":"sha256:7789caad2845554d8f3c38cd7b1a094e1e01c6856ae93579c64fb03e64dc3459","expires_at":"2126-12-02T09:47:31.913Z","groups":["support"],"quorum":1,"reason":"A reason.","salt":"F5FLGALO72J3RE43HH4SAZZ2MS","scope":"rejected","target":"drafts/"}
25	1798278451924	rejected	01a2b1bf-92c4-7275-810e-278d0a0e945f	draft	1	sha256:f268a07a941d53b9906752ba1746aba59cff94dd1b99677ebc644304829baef7	rejected	ana	person	token	sha256:a8308cc0441612e3db5081f54bb7fb63f36da694099aaf0aa99c7b549bdb6dd4	sha256:0c466b45bdf9f7b3089b47677e7849adb0e737178b76f9e1c38f92c4e4fd6e75	4XSNTIEVPU4WUJUXZ7DMLAIBMP	{"comment":"Not this one.","decision":"reject","expires_at":"2126-12-02T09:47:31.913Z"}
26	1798278451940	proposed	01a2b1bf-92e2-7ce6-ba73-34912a370828	draft	1	sha256:6da8cab786fce37c562f1f85487668564c59240ec6695e7f141d0e261393eb4d	pending	bot	agent	token	sha256:6d59bbc5fbd6459d9517c742e5f49bd3718cb0b2b480417597d6c69573ece05a	sha256:a5105d595613e5899e97a73c357d6f867d0740f472d3977aa10a321f53b60ff5	H73SXCL3EF4X7RZZF47DOBMA3G	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"batch":"a batch","budgets":[{"amount":"19.9","before":"0","limit":"1000","name":"money","within_seconds":3153600000}],"context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"definition":"sha256:7789caad2845554d8f3c38cd7b1a094e1e01c6856ae93579c64fb03e64dc3459","expires_at":"2126-12-02T09:47:31.94Z","groups":["support"],"quorum":1,"reason":"A reason.","salt":"PUA4ZVDRL2DMDTHMGTPEDQOQXV","scope":"canceled","target":"drafts/"}
27	1798278451960	canceled	01a2b1bf-92e2-7ce6-ba73-34912a370828	draft	1	sha256:6da8cab786fce37c562f1f85487668564c59240ec6695e7f141d0e261393eb4d	canceled	bot	agent	token	sha256:951b76dfea23c3f3d7af3931ff1d9013473ada578980b6faceb2b8111dd4ba1d	sha256:6de920c5eae570f2b05aca00fed82efedbad52ee6076f848a641045f53107275	JQTRXBQBOHSNYK7I3YGQESQZTA	{"cause":"withdrawn","comment":"No longer wanted."}
28	1798278451975	proposed	01a2b1bf-9306-7c8c-bc01-421d55a97671	draft	1	sha256:e60dd3fd061d6a125181f202f5e349eec400132a69e00f281e743b028f6d804b	pending	bot	agent	token	sha256:efa3657fe66088dc47632c5b61dd76ed45b97dc79965e4de7e975c349a707018	sha256:ebe1bea15622fbc96c998bed5590c04f883b0123d382a2317feabfbd64f1cb0b	CBMIIU4FRE4G7XYFVOPLI4AIUW	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"batch":"a batch","budgets":[{"amount":"19.9","before":"0","limit":"1000","name":"money","within_seconds":3153600000}],"context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"definition":"sha256:7789caad2845554d8f3c38cd7b1a094e1e01c6856ae93579c64fb03e64dc3459","expires_at":"2126-12-02T09:47:31.975Z","groups":["support"],"quorum":1,"reason":"A reason.","salt":"CGARLC4GHMQWT4JOUEKKU64EI4","scope":"revised","target":"drafts/"}
29	1798278451994	revised	01a2b1bf-9306-7c8c-bc01-421d55a97671	draft	2	sha256:29a5798df90e503eceb47abcfae97a46406e1f2822f41da6d9b13f9019eac0dc	pending	bea	person	token	sha256:8b46d6fef561ccc21a9285742d526c64aeaa170c8c3666278aef8d13208a0473	sha256:009d6f85542c7f8f5661bc9224a3fb69412a79bd8731bf3284a6af21036021a6	TRGNSQAQ6KNS6TVIP6FQT4NU2N	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"otro año"},"budgets":[{"amount":"19.9","before":"0","limit":"1000","name":"money","within_seconds":3153600000}],"expires_at":"2126-12-02T09:47:31.994Z","groups":["support"],"quorum":1}
30	1798278452016	proposed	01a2b1bf-9326-707d-83b9-e9f70a137699	posted	1	sha256:20ef95f3a2916e04a5c96c22b43679bfe89d432dff824fb1bc3a7d3038842134	pending	bot	agent	token	sha256:0c03120ffb08f6b65ea9416956652cd58386d84958353f87491b248a2f650391	sha256:15a0ea8266344735b5655c14d9a945c79e6e514722ef1363e70f7c205c47ea0c	RFUEVGJPSQMK4NT2M5KRQMIHDG	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"batch":"a batch","context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"definition":"sha256:60d177600f48575d88162af3cde45c786934dee6aa5016c362e44696fdc8d39c","expires_at":"2126-10-21T17:47:32.016Z","facts":{"total":120.50},"groups":["support"],"quorum":2,"reason":"A reason.","rule":3,"salt":"GCZUGVRWF52WYTC33MU3BWV6VI","scope":"with facts and a rule","target":"POST http://127.0.0.1:18473/run","when":"args.amount > 10"}
61	1798278454751	passkey_added			0			ana	person	invitation	sha256:d06e48aab5d125d1781be76d73f4ce1b13520bf6cb2f03a19b49ccfc8fd579ae	sha256:dee1a79997a9fe80f3704be863b5783faf5022165a1c4b04b12ee3ef927635ca	UUUMBT7NSQJKC3XDZ76K2XCIWC	{"account":"ana","id":"24ec26d72e60","kind":"person","public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEZ7Ti+UOAnDxHnnVNnU9aTnuTZOr3LmeMjdbT4bSRh1eCsVswagb2oKiPAfvRDmU8jMKADJ4YS7uWrsVMDC/DZQ=="}
31	1798278452025	proposed	01a2b1bf-9336-77f4-a218-d0e3444bcec6	tool	1	sha256:ac1326fb63f114178206bb8902e7fd13cc4c82bc39068e9ff976ece1e351e32c	pending	bot	agent	token	sha256:d34f93fe84fcdac83877e4149a20eda605045b72274d0fdca045036bb0829d2b	sha256:463252ad6432425b5140deb2fb79814ca3c42be52dbd83d1d38948021860d89f	4XWMCFVZBJTMSWHZUP7SMOKJGU	{"arguments":{"order":9007199254740993,"text":"año"},"batch":"a batch","context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"definition":"sha256:c5de371ca48c22492da1290fd2d57d14e14e3191e62c591540d78ff3c1d1f157","expires_at":"2126-12-02T09:47:32.025Z","groups":[],"quorum":1,"reason":"A reason.","salt":"BLZE3465TLCNG5MVMFJXRFEZR5","scope":"tool","target":"MCP program: echo"}
32	1798278452036	proposed	01a2b1bf-9344-76f6-8b14-859d86f4e018	signed	1	sha256:ef24100e80931764f531ab9602d7fb1184754856055d02fd0e68f59d9383be07	pending	bot	agent	token	sha256:e683b18ab4d7fb387771295e06f23767384462bafa04f25837422d593dd83789	sha256:bdcd3f888da4319c2a504ea1393e880c6398a218a1d2c9d5119d47cff841c43c	UPBWZ4XDIHIKD5VUUXS6V7ZBQW	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"batch":"a batch","context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"definition":"sha256:cb97ee747fd8016d7a636339b928c4d8a3017f547a5afe683d7a8d7a01e97395","expires_at":"2126-12-02T09:47:32.036Z","groups":["support"],"quorum":1,"reason":"A reason.","salt":"XNFVQ55LIEXREYYO7ITGB3HJ6P","scope":"to be signed","target":"drafts/"}
33	1798278452046	proposed	01a2b1bf-934d-76c7-b12d-75bd7455e4b6	pair	1	sha256:7b08b84e5ab80667d2825630658ff4a3a64d14f4f96ce8cb8a8912574cc33373	pending	bot	agent	token	sha256:941f9346c02dadcae31ea24cdaf8af4ed2ca93c0c95b9d8235d6511bd4a17a4e	sha256:19724326d64893aa9235f720f930c20ff436006f5b242b04c8366e79c24b2c40	4NHGSNAT3ECF37ENUCJ4EWBBW7	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"batch":"a batch","context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"definition":"sha256:4dfd09d7d04ca82ec905982af455e51fbed57f8f9ce73db355ffc94cd796b69e","expires_at":"2126-12-02T09:47:32.046Z","groups":["support"],"quorum":2,"reason":"A reason.","salt":"KMFWPHVAVZL5KA4LAWTODLP5ST","scope":"half approved","target":"drafts/"}
34	1798278452060	approved	01a2b1bf-934d-76c7-b12d-75bd7455e4b6	pair	1	sha256:7b08b84e5ab80667d2825630658ff4a3a64d14f4f96ce8cb8a8912574cc33373	pending	ana	person	token	sha256:3258be62fdcaf7b17a6d05549d94c1a212dda12ef7bb5ade58945efe7579c004	sha256:c4832139dc1fbb8be71244931701acb8a420b37f6da452c1462174ce415ef78f	ND3QHA2JI7ZQWO42GFZHKN6RZK	{"comment":"","decision":"approve","expires_at":"2126-12-02T09:47:32.046Z"}
35	1798278452069	proposed	01a2b1bf-9363-7a2e-a199-45b280fd9f2f	claimed	1	sha256:cd070ccdce876bc17af1758217b1a6bba50a3c6e3122843016635273cfa1cbc8	pending	bot	agent	token	sha256:943b2ee1e91844e0e62d36d706db711e5a2e90533503b905db90fa8cf4880d98	sha256:a635ed1866eb1077725fcdcaf1e46a6817737d5f0606b4cda9b3b24b2fd062bb	W3HB6HFZVZUU7EWL7W55EHRBG4	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"batch":"a batch","context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"definition":"sha256:eaed37b76c8bafc0b32f659f1148952b52d5b1f9e5deff6a9579279fc117400e","expires_at":"2126-12-02T09:47:32.069Z","groups":["support"],"quorum":1,"reason":"A reason.","salt":"52E4ADTDNVNOLQMAJBI536IZOR","scope":"approved","target":""}
36	1798278452080	approved	01a2b1bf-9363-7a2e-a199-45b280fd9f2f	claimed	1	sha256:cd070ccdce876bc17af1758217b1a6bba50a3c6e3122843016635273cfa1cbc8	approved	ana	person	token	sha256:73bb4e0dfca6a16286278e7dc4f3b765e68c4839ad8dd54dc3be923d35c5092a	sha256:05168ae5717426416952f603283fac8015e21e3796fa7093b0a3f76ee0f92955	FFDTYRHCJM7Y6EB4NSB72HY5I6	{"comment":"","decision":"approve","expires_at":"2126-12-02T09:47:32.08Z"}
37	1798278452095	proposed	01a2b1bf-937c-72f3-ba99-35611f9f67af	claimed	1	sha256:5ddfeea282ef301cf4b71e7b0341659c1f6aba6aea103d52d3cf78f7d25186ee	pending	bot	agent	token	sha256:6b4bb59bf7fa9a1a89103b09230f2e6d092d93523bb4829b58ed99cabb99637a	sha256:34c0005c75121c055c23e9d9affa31e96e1342e6b85f8b74d93e878b221a74c1	HI67ZVWDH6NIJASPKQWLTSIFNX	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"batch":"a batch","context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"definition":"sha256:eaed37b76c8bafc0b32f659f1148952b52d5b1f9e5deff6a9579279fc117400e","expires_at":"2126-12-02T09:47:32.095Z","groups":["support"],"quorum":1,"reason":"A reason.","salt":"3S7KR5OQHOEK6RJHLQG6ZT7QKK","scope":"running","target":""}
38	1798278452105	approved	01a2b1bf-937c-72f3-ba99-35611f9f67af	claimed	1	sha256:5ddfeea282ef301cf4b71e7b0341659c1f6aba6aea103d52d3cf78f7d25186ee	approved	ana	person	token	sha256:3a50b9f2b93246aacc62bc5cf0baf6dc8c177db66852ea02edd58b38fb24bb92	sha256:d2230c6fac43c3250752016ed42631cd4121def1f5a8534e6720fabc7163e61e	APFD2NBJNLMS2CXMDMWTUQDRPT	{"comment":"","decision":"approve","expires_at":"2126-12-02T09:47:32.105Z"}
39	1798278452116	claimed	01a2b1bf-937c-72f3-ba99-35611f9f67af	claimed	1	sha256:5ddfeea282ef301cf4b71e7b0341659c1f6aba6aea103d52d3cf78f7d25186ee	running	bot	agent	token	sha256:7ea664f6764146855f94e46f0bd2cce901b3d22bc5fae73b7f1f839ce2ec1a80	sha256:10bea91e44d9256e5d78aa508a30fd0d5fdf2a9ed15abc40eb23ccc3ab44a84e	7HKKSCZSND6EUO5AFLYFGU4ISE	{"authorized_by":"person"}
40	1798278452126	proposed	01a2b1bf-939c-7afb-bd05-36d8af3e8e36	claimed	1	sha256:cd57686d0e17e150bce24069d47090ef8fa81f216b0fb13e89137f6421f1a344	pending	bot	agent	token	sha256:5e69317f654c89c8432b76ca1fc59c8a81c9728381dabfbc851cccaaac9a6249	sha256:17e0a87e2815a794ab30f9f13b477e083a3feec1c2f595b73c406f408fb6a87d	XSTQ5EN6GJKU2X76YIXWX3EVEP	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"batch":"a batch","context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"definition":"sha256:eaed37b76c8bafc0b32f659f1148952b52d5b1f9e5deff6a9579279fc117400e","expires_at":"2126-12-02T09:47:32.126Z","groups":["support"],"quorum":1,"reason":"A reason.","salt":"HWLSHSUTYPTT733QAZ2GCBOCDK","scope":"failed","target":""}
41	1798278452136	approved	01a2b1bf-939c-7afb-bd05-36d8af3e8e36	claimed	1	sha256:cd57686d0e17e150bce24069d47090ef8fa81f216b0fb13e89137f6421f1a344	approved	ana	person	token	sha256:104b350fcac5339ffe1ee6d36170bea7e21e11dedae3f0cd8ab55ce08e8d3b77	sha256:18b77ab5cd7b744dc5188b48e773b2e035276b7e27fb854765e1af973bbd97f9	K7XRJUGWC3HJ763HDQSTXHHNAR	{"comment":"","decision":"approve","expires_at":"2126-12-02T09:47:32.136Z"}
42	1798278452147	claimed	01a2b1bf-939c-7afb-bd05-36d8af3e8e36	claimed	1	sha256:cd57686d0e17e150bce24069d47090ef8fa81f216b0fb13e89137f6421f1a344	running	bot	agent	token	sha256:600eb78a78058580ef210fde31138a6df1ef4b9d33868f24f556f6376fa3fb79	sha256:8242814da98ef4b6d911fed4ed7bf9a00bbc0090f7afb8b77e2be8ff4c5ca3d0	SOEGAPRXZZGHEVEWPD7UM4XBLD	{"authorized_by":"person"}
43	1798278452157	result	01a2b1bf-939c-7afb-bd05-36d8af3e8e36	claimed	1	sha256:cd57686d0e17e150bce24069d47090ef8fa81f216b0fb13e89137f6421f1a344	failed	bot	agent	token	sha256:3399c08b101b01f602ab83d7a4fa0da129b6c43115d47a0f96296222873e3dc8	sha256:ea73b7ea807003dfa895d9da570b4f90dfc4625dcc0e09c568ea46b55dab1354	C6K6IQCRTUVX3I55JSOOHJ7TV3	{"result":{"output":{"why":"closed"}}}
62	1798278454757	signed_in			0			ana	person	invitation	sha256:5aac66e0ff88cb7c5720075574478cd085d4f1b66d28c620f871910d54de0e5f	sha256:728a8ca5aeef603c910a676fb2e5e43b9f158c5cfb9e0f4605a54bc1be290e3e	EJVPR5TKRYTSEKOHMVVHSRYDNM	{"account":"ana","kind":"person"}
44	1798278452181	proposed	01a2b1bf-93d3-775e-bc49-63a8cb54c122	hasty	1	sha256:91493be5558a9c3d2f5acbd5bde2f7b54455af699c8a1b7f43d9a5f6f064200c	pending	bot	agent	token	sha256:d3baee059744ba742ddfb8edbac54714ab6519b61e9a13753c1825d1e7714eb9	sha256:0e031b57a590fc3068c86d90f3c267c9966b649d493faaf93fb2129233b2b772	PTJYVL35APT2GF2TE5RLUCOAKD	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"batch":"a batch","context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"definition":"sha256:5e94072433c574c79c1e80ab9b87bb7b34a41d21fd37f708057120e88bb19dac","expires_at":"2026-12-27T09:47:32.181Z","groups":[],"quorum":1,"reason":"A reason.","salt":"XFZ2HMUDZFFGI4RE5EIHYONX7S","scope":"unknown","target":""}
45	1798278452189	approved	01a2b1bf-93d3-775e-bc49-63a8cb54c122	hasty	1	sha256:91493be5558a9c3d2f5acbd5bde2f7b54455af699c8a1b7f43d9a5f6f064200c	approved	ana	person	token	sha256:f17bb52d7d5c7d43b2aff072911b3faa8992966f9b91a51c9fff4a0fc6319ee5	sha256:78c83f6f43b6a7d185fb4cf52be1560bc94408e4da012cbe5eff0dac932c3f6f	GZMBLULZ7V33DZUUHDUFNU4QAK	{"comment":"","decision":"approve","expires_at":"2026-12-26T10:47:32.189Z"}
46	1798278452206	claimed	01a2b1bf-93d3-775e-bc49-63a8cb54c122	hasty	1	sha256:91493be5558a9c3d2f5acbd5bde2f7b54455af699c8a1b7f43d9a5f6f064200c	running	bot	agent	token	sha256:d9293ad70be066baedc1caa51d3b63f2973c50e53db7299bdb8de00625843b5d	sha256:7006e265b27d0ddebc3206ba85700b95d4e0c78228adfb598193d36d4054a6c8	DD622SO7SVGHND72AAXHZCIMJQ	{"authorized_by":"person"}
47	1798278452214	result	01a2b1bf-93d3-775e-bc49-63a8cb54c122	hasty	1	sha256:91493be5558a9c3d2f5acbd5bde2f7b54455af699c8a1b7f43d9a5f6f064200c	unknown				sha256:20cd4a3dbdb1dcf2c8e073a7f9e786b8c5c36b8601a42c91441cad7348e8f0a0	sha256:a8236285e7323144481158f20ec198dacd11ec30bd9b490238accb552727b9f0	2SX4PMVRF4HU5CYSZ2AM64IYOK	{"result":{"error":"no result arrived in time"}}
48	1798278452224	proposed	01a2b1bf-93fe-7820-8f6e-4a6a71dc641e	hasty	1	sha256:6ea9f0ad502c6fa19c900d07565fb755e5430af15a92031b29ad84569ecf317d	pending	bot	agent	token	sha256:852ccf289193e825684c1611a2676a819d63b20fffcb6b2c6cf840f8dee8f352	sha256:d513f0eebe5a61c7f9ad82714aae32ed8a39e166d9551df69e6185a0c3ed9188	AI7SMOFWKZI2D5OQNIVFUV62G5	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"batch":"a batch","context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"definition":"sha256:5e94072433c574c79c1e80ab9b87bb7b34a41d21fd37f708057120e88bb19dac","expires_at":"2026-12-27T09:47:32.224Z","groups":[],"quorum":1,"reason":"A reason.","salt":"IDKVJPFSKVYT2DVCD6SNB2PJ4M","scope":"resolved","target":""}
49	1798278452232	approved	01a2b1bf-93fe-7820-8f6e-4a6a71dc641e	hasty	1	sha256:6ea9f0ad502c6fa19c900d07565fb755e5430af15a92031b29ad84569ecf317d	approved	ana	person	token	sha256:18cb21a90ceccb0057a76c867de33375ceefad9da47458c502f8ae081f6ea90e	sha256:e7150d6ade9dc6bd2721b1fa816fd579a4d9aed972df303d4e2bfcef164d879d	3UCQTW7UDASILADFT3OHQNBSJW	{"comment":"","decision":"approve","expires_at":"2026-12-26T10:47:32.232Z"}
50	1798278452243	claimed	01a2b1bf-93fe-7820-8f6e-4a6a71dc641e	hasty	1	sha256:6ea9f0ad502c6fa19c900d07565fb755e5430af15a92031b29ad84569ecf317d	running	bot	agent	token	sha256:41fad96b2d77269739e78b7e72ef427eb60dd4541239e872039d6ca28d33da25	sha256:a8368c6a2507937f59595404fb9f308aa99c6bd70a4e236fb6c7960349aa5781	ZYPUZXI3F3TAALUWAS57Y6NX4U	{"authorized_by":"person"}
51	1798278452258	result	01a2b1bf-93fe-7820-8f6e-4a6a71dc641e	hasty	1	sha256:6ea9f0ad502c6fa19c900d07565fb755e5430af15a92031b29ad84569ecf317d	unknown				sha256:dfb01648aaf4d8cd56096f68da1b30f608dd9b17aff8dd13fb80dc4b4860c197	sha256:02e40ba9fb3e8a77bd3abe6873664977d21818b52aff94a7eb4d425fc5ed586b	GSHAE55BOZBFH7WQTTWR6A3EIT	{"result":{"error":"no result arrived in time"}}
52	1798278452266	resolved	01a2b1bf-93fe-7820-8f6e-4a6a71dc641e	hasty	1	sha256:6ea9f0ad502c6fa19c900d07565fb755e5430af15a92031b29ad84569ecf317d	succeeded	ana	person	token	sha256:ec2bcb7795695cd49ad4126f4e3ada2cca11999bcf1c560d57e5468085900b36	sha256:1b0671e025c07c9c83104ae338a6f9b4f68046b3f1a1ebc822a0fbc5dcb57161	FXRAIYVJVOIJEGH4MYNOVNXB6Y	{"cause":"resolved","comment":"It took effect."}
53	1798278452365	paused		held	0			ana	person	token	sha256:72fe1adbfbd3e9276b60ab55cc2ccf41ea31851a85633ff0cb2dd5084664ca66	sha256:ac41cdc58c12caeabf45bc7b2203cf2a3de3f346f718d52730d5ed61bdd74b70	GSE35LHIRDJO27CMOZAWTP7O4A	{}
54	1798278452453	proposed	01a2b1bf-94e4-7937-814b-cc78a9107c51	held	1	sha256:ccf32e6bbc2112df7425b60a6ca8348720df6efceaa1521667327266b85ddeda	pending	bot	agent	token	sha256:e5ab2fb7b4be8c7cf14af2f920dd428f14af89b4bd60bbb1a3cfa7fd0fc177b8	sha256:346a47f44607e457a0335fe317d65ba3180e5d1d607491fcd6b18a16dad239d8	7ILPJGETOON2NQRMZ5BFU3WR5Z	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"batch":"a batch","context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"definition":"sha256:d8a037c577e716f5994fcb592b0fc84ff394d6e115bd84efd2df115df4eb0354","expires_at":"2126-12-02T09:47:32.453Z","groups":["support"],"quorum":1,"reason":"A reason.","salt":"W6PEC34KKM5ZJFLP5XHIXE2HPT","scope":"paused","target":"drafts/"}
55	1798278452468	approved	01a2b1bf-94e4-7937-814b-cc78a9107c51	held	1	sha256:ccf32e6bbc2112df7425b60a6ca8348720df6efceaa1521667327266b85ddeda	approved	ana	person	token	sha256:55366c6455e2c6dd83bc4baa4495c047804e465091ca2e03b60e5988147900dd	sha256:b7ca7c1df5dc8f857c40112cad09d9cee222f0faf0ab73a80c299dcbdb5a2d81	K4DMSBB3EO7NIHE6GWK3WGYKDL	{"comment":"","decision":"approve","expires_at":"2126-12-02T09:47:32.468Z"}
56	1798278453374	invited			0			root	person	terminal	sha256:4c468a5132eb591fbeacd49a7d5cb440319643b81f3c5b2f84ee98307c18490d	sha256:ce0fb8ce7586cc2eb45a0e70f305e44f8ca9855a25ededcad0902bd49e6802ab	QNQD7CGCUK5AEWA4A2GEG7QJP2	{"account":"bea","kind":"person"}
57	1798278453867	password_set			0			bea	person	invitation	sha256:feedfa64158ee92e3bce02addcea4e48af765ff30a9c751b07e70a9c7e85787b	sha256:413f190eefef6ac84a752b7fa85228284ee034e94aa4ca47548b08545a26a446	JF2UB6L4KDOPG43KCXGYGZV5I2	{"account":"bea","kind":"person"}
58	1798278453874	signed_in			0			bea	person	invitation	sha256:8b5a8c30fe93314cd9d5dc5d25e99f4c9651b8dbf60e952ec294d1681f38acfa	sha256:c913eff09c3285e1c09e4284edb13e2611d8f8c478904eb1a8e5883d6f985ed2	TRTJGIT4N3XR56V5TYA3IDRTXL	{"account":"bea","kind":"person"}
59	1798278454006	proposed	01a2b1bf-9af5-7810-8a7b-b5650f7eeff4	signed	1	sha256:586ab84cd0a2f1f0d36204406dbe8ca26c24c59a5da9d8c34deb81a7fd5dfd84	pending	bot	agent	token	sha256:dcd3672c0b8b1069e79895ae680266109c7db1f9042f68b5895e0d752cf5e7bd	sha256:b07b587c41dd94ef58c9d81a4bc0a34fc143845928cd04f150fa21200e1fc90c	EHGFU4P5XUIBICNHD3357W6SQK	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"batch":"a batch","context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"definition":"sha256:cb97ee747fd8016d7a636339b928c4d8a3017f547a5afe683d7a8d7a01e97395","expires_at":"2126-12-02T09:47:34.006Z","groups":["support"],"quorum":1,"reason":"A reason.","salt":"INHLRU3KEKKQF3AO2TCME27XOA","scope":"signed","target":"drafts/"}
60	1798278454485	invited			0			root	person	terminal	sha256:f4aaefcfe9e6dc56f9146a97f24832dbad6b2f24a6a575458ab99466b0ae9481	sha256:a6f39fbc258ca4f8431943ca541270e5572b1e0c5492dad8eff63e0269bc926f	C7FOJRPTEH3N2DFHJ2U46G4K7M	{"account":"ana","kind":"person"}
63	1798278455078	approved	01a2b1bf-9af5-7810-8a7b-b5650f7eeff4	signed	1	sha256:586ab84cd0a2f1f0d36204406dbe8ca26c24c59a5da9d8c34deb81a7fd5dfd84	approved	ana	person	passkey	sha256:2b745c313a216db19b7ca9d939a3a91c9ccd3c0abae08d4774235e002fbe2e40	sha256:1f1289e6c1eaec07c08975de91336f202ee1a8f0806741465cec021f3c689e70	YUT4AFUA4FNZHHFKXMDRF7WFI6	{"assertion":{"authenticator_data":"SZYN5YgOjGh0NBcPZHZgW4/krrmihjLHmVzzuoMdl2MFAAAAAg==","client_data":"eyJ0eXBlIjoid2ViYXV0aG4uZ2V0IiwiY2hhbGxlbmdlIjoic1AyazRiY25hQVBGNDhXMjQ0RlA1TEdsTUY2Y25DRk1KbEtLYUJGU2ZBYyIsIm9yaWdpbiI6Imh0dHA6Ly9sb2NhbGhvc3Q6MzY1NzUiLCJjcm9zc09yaWdpbiI6ZmFsc2V9","credential_id":"f0A6KnyATZ1PUHYfyP0mtYP4YbAt2vqhJQ35XHsPvzs=","nonce":"PSD7OI63K5EPCD52AYGGBCTICK","public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEZ7Ti+UOAnDxHnnVNnU9aTnuTZOr3LmeMjdbT4bSRh1eCsVswagb2oKiPAfvRDmU8jMKADJ4YS7uWrsVMDC/DZQ==","signature":"MEUCIQDZPZFCF33AKOBAP/TfhSMUV08PcRNBd5nLVZL8crGlqwIgNh0waCNl9Wj1iJWiOwpjfFlRlTHiNVBY7KUlbk+I3Ts="},"comment":"","decision":"approve","expires_at":"2126-12-02T09:47:35.078Z"}
64	1798278455078	claimed	01a2b1bf-9af5-7810-8a7b-b5650f7eeff4	signed	1	sha256:586ab84cd0a2f1f0d36204406dbe8ca26c24c59a5da9d8c34deb81a7fd5dfd84	running				sha256:adf8b2c4aacb357a2814474ef64b3fc62ccdcf6bd818c814b3751d55041a0412	sha256:cbbae81a24241d1991387596225525887011daa9239b02c5f6c269afddd7c0b9	Q4JW64G7IHAQ46XGLMA2VB6Y2S	{"authorized_by":"person"}
65	1798278455097	result	01a2b1bf-9af5-7810-8a7b-b5650f7eeff4	signed	1	sha256:586ab84cd0a2f1f0d36204406dbe8ca26c24c59a5da9d8c34deb81a7fd5dfd84	succeeded				sha256:07035a7963fb52cde4231d653a88d478801754c05dc4f9810a42ae5363ecf097	sha256:2320778ac93b0cd7bc06d4b979bef89b94bb010a50cade8583c8489201323c1c	37LKYCKHVOCQ2A4FMMZOI4DCGA	{"result":{"output":{"path":"data/drafts/01a2b1bf-9af5-7810-8a7b-b5650f7eeff4.json","status":"draft_prepared_locally"}}}
\.
COPY released.visto_memos (key_hash, value, expires_at) FROM stdin;
\.
COPY released.visto_migrations (version) FROM stdin;
1
2
3
4
5
6
7
8
\.
COPY released.visto_outbox (channel, seq, kind, recipient, since, due, tries, error, retried_early) FROM stdin;
slack SLACK_URL	9	expiring		4951874848655	4951874848655	0		0
slack SLACK_URL	14	expiring		4951874851707	4951874851707	0		0
slack SLACK_URL	24	expiring		4951874851913	4951874851913	0		0
slack SLACK_URL	26	expiring		4951874851940	4951874851940	0		0
slack SLACK_URL	28	expiring		4951874851975	4951874851975	0		0
slack SLACK_URL	29	expiring		4951874851994	4951874851994	0		0
slack SLACK_URL	30	expiring		4948274852016	4948274852016	0		0
slack SLACK_URL	31	expiring		4951874852025	4951874852025	0		0
slack SLACK_URL	32	expiring		4951874852036	4951874852036	0		0
slack SLACK_URL	33	expiring		4951874852046	4951874852046	0		0
slack SLACK_URL	35	expiring		4951874852069	4951874852069	0		0
slack SLACK_URL	37	expiring		4951874852095	4951874852095	0		0
slack SLACK_URL	40	expiring		4951874852126	4951874852126	0		0
slack SLACK_URL	44	expiring		1798361252181	1798361252181	0		0
slack SLACK_URL	48	expiring		1798361252224	1798361252224	0		0
slack SLACK_URL	54	expiring		4951874852453	4951874852453	0		0
webhook http://127.0.0.1:35313	51	unknown		1798278452258	1798278455422	2	it answered 502 Bad Gateway	0
webhook http://127.0.0.1:35313	47	unknown		1798278452214	1798278455422	2	it answered 502 Bad Gateway	0
slack SLACK_URL	59	expiring		4951874854006	4951874854006	0		0
\.
COPY released.visto_proposals (seq, id, action, definition, proposer, process, scope, claimable, audience, barred, state, deadline, ended_at, arguments, body, batch) FROM stdin;
26	01a2b1bf-92e2-7ce6-ba73-34912a370828	draft	sha256:7789caad2845554d8f3c38cd7b1a094e1e01c6856ae93579c64fb03e64dc3459	agent:bot	HNH5SORLEPD3OCK4DIKSRYOORI	canceled	f	\nsupport\n	\nbot\n	canceled	\N	1798278451960	{"amount":19.90,"order":9007199254740993,"text":"año"}	{"id":"01a2b1bf-92e2-7ce6-ba73-34912a370828","action":"draft","description":"Prepare a draft.","target":"drafts/","definition":"sha256:7789caad2845554d8f3c38cd7b1a094e1e01c6856ae93579c64fb03e64dc3459","proposer":"bot","proposer_kind":"agent","process":"HNH5SORLEPD3OCK4DIKSRYOORI","scope":"canceled","reason":"A reason.","salt":"PUA4ZVDRL2DMDTHMGTPEDQOQXV","batch":"a batch","context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"revision":1,"defaulted":["amount"],"digest":"sha256:6da8cab786fce37c562f1f85487668564c59240ec6695e7f141d0e261393eb4d","fingerprints":["sha256:6ecbfb11ef9424a9ecea80db339a7dcbec2dce44a8641a8464801b60486be488"],"groups":["support"],"quorum":1,"editable":["text"],"matched_at":"2026-12-26T09:47:31.938Z","charges":[{"name":"money","amount":"19.9","before":"0","limit":"1000","within_seconds":3153600000,"account":"9ab0a49b16ae2b335a005b08c6042cb5","at":"2026-12-26T09:47:31.94Z"}],"state":"canceled","ending":{"cause":"withdrawn","by":"bot","comment":"No longer wanted."},"decide_within_ms":3153600000000,"revised_at":"2026-12-26T09:47:31.94Z","created_at":"2026-12-26T09:47:31.94Z","updated_at":"2026-12-26T09:47:31.96Z","expires_at":"2126-12-02T09:47:31.94Z"}	a batch
28	01a2b1bf-9306-7c8c-bc01-421d55a97671	draft	sha256:7789caad2845554d8f3c38cd7b1a094e1e01c6856ae93579c64fb03e64dc3459	agent:bot	HNH5SORLEPD3OCK4DIKSRYOORI	revised	f	\nsupport\n	\nbot\n	pending	4951878451994	\N	{"amount":19.90,"order":9007199254740993,"text":"otro año"}	{"id":"01a2b1bf-9306-7c8c-bc01-421d55a97671","action":"draft","description":"Prepare a draft.","target":"drafts/","definition":"sha256:7789caad2845554d8f3c38cd7b1a094e1e01c6856ae93579c64fb03e64dc3459","proposer":"bot","proposer_kind":"agent","process":"HNH5SORLEPD3OCK4DIKSRYOORI","scope":"revised","reason":"A reason.","salt":"CGARLC4GHMQWT4JOUEKKU64EI4","batch":"a batch","context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"revision":2,"previous_arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"digest":"sha256:29a5798df90e503eceb47abcfae97a46406e1f2822f41da6d9b13f9019eac0dc","edited_by":"bea","always_ask":true,"fingerprints":["sha256:35831dafcb050303416d57ed84deb3dc2081d1ccc1aa9352be173f45f53ab82e","sha256:b306e7a56c55915791b6e777bcfb5d373bf614e70acd398d1e6ad5aef5455977"],"groups":["support"],"quorum":1,"editable":["text"],"matched_at":"2026-12-26T09:47:31.992Z","charges":[{"name":"money","amount":"19.9","before":"0","limit":"1000","within_seconds":3153600000,"account":"88d71a64c0cb03b64d2ae73e7274607d","at":"2026-12-26T09:47:31.994Z"}],"state":"pending","decide_within_ms":3153600000000,"revised_at":"2026-12-26T09:47:31.994Z","created_at":"2026-12-26T09:47:31.975Z","updated_at":"2026-12-26T09:47:31.994Z","expires_at":"2126-12-02T09:47:31.994Z"}	a batch
30	01a2b1bf-9326-707d-83b9-e9f70a137699	posted	sha256:60d177600f48575d88162af3cde45c786934dee6aa5016c362e44696fdc8d39c	agent:bot	HNH5SORLEPD3OCK4DIKSRYOORI	with facts and a rule	f	\nsupport\n	\nbot\n	pending	4948278452016	\N	{"amount":19.90,"order":9007199254740993,"text":"año"}	{"id":"01a2b1bf-9326-707d-83b9-e9f70a137699","action":"posted","target":"POST http://127.0.0.1:18473/run","definition":"sha256:60d177600f48575d88162af3cde45c786934dee6aa5016c362e44696fdc8d39c","proposer":"bot","proposer_kind":"agent","process":"HNH5SORLEPD3OCK4DIKSRYOORI","scope":"with facts and a rule","reason":"A reason.","salt":"GCZUGVRWF52WYTC33MU3BWV6VI","batch":"a batch","context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"revision":1,"defaulted":["amount"],"facts":{"total":120.50},"digest":"sha256:20ef95f3a2916e04a5c96c22b43679bfe89d432dff824fb1bc3a7d3038842134","fingerprints":["sha256:2008895fc43a4fe26624810d1b16e90b7bf74893b445cdb97e61765f60db1c8d"],"rule":3,"when":"args.amount > 10","groups":["support"],"quorum":2,"editable":["amount"],"matched_at":"2026-12-26T09:47:32.015Z","state":"pending","decide_within_ms":3150000000000,"revised_at":"2026-12-26T09:47:32.016Z","created_at":"2026-12-26T09:47:32.016Z","updated_at":"2026-12-26T09:47:32.016Z","expires_at":"2126-10-21T17:47:32.016Z"}	a batch
31	01a2b1bf-9336-77f4-a218-d0e3444bcec6	tool	sha256:c5de371ca48c22492da1290fd2d57d14e14e3191e62c591540d78ff3c1d1f157	agent:bot	HNH5SORLEPD3OCK4DIKSRYOORI	tool	f		\nbot\n	pending	4951878452025	\N	{"order":9007199254740993,"text":"año"}	{"id":"01a2b1bf-9336-77f4-a218-d0e3444bcec6","action":"tool","description":"From the server.","target":"MCP program: echo","definition":"sha256:c5de371ca48c22492da1290fd2d57d14e14e3191e62c591540d78ff3c1d1f157","proposer":"bot","proposer_kind":"agent","process":"HNH5SORLEPD3OCK4DIKSRYOORI","scope":"tool","reason":"A reason.","salt":"BLZE3465TLCNG5MVMFJXRFEZR5","batch":"a batch","context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"revision":1,"digest":"sha256:ac1326fb63f114178206bb8902e7fd13cc4c82bc39068e9ff976ece1e351e32c","fingerprints":["sha256:2531f6d61cda6198f6897208dceb9aabaf5582fdc06c155608b12b64f1135682"],"quorum":1,"state":"pending","decide_within_ms":3153600000000,"revised_at":"2026-12-26T09:47:32.025Z","created_at":"2026-12-26T09:47:32.025Z","updated_at":"2026-12-26T09:47:32.025Z","expires_at":"2126-12-02T09:47:32.025Z"}	a batch
32	01a2b1bf-9344-76f6-8b14-859d86f4e018	signed	sha256:cb97ee747fd8016d7a636339b928c4d8a3017f547a5afe683d7a8d7a01e97395	agent:bot	HNH5SORLEPD3OCK4DIKSRYOORI	to be signed	f	\nsupport\n	\nbot\n	pending	4951878452036	\N	{"amount":19.90,"order":9007199254740993,"text":"año"}	{"id":"01a2b1bf-9344-76f6-8b14-859d86f4e018","action":"signed","target":"drafts/","definition":"sha256:cb97ee747fd8016d7a636339b928c4d8a3017f547a5afe683d7a8d7a01e97395","proposer":"bot","proposer_kind":"agent","process":"HNH5SORLEPD3OCK4DIKSRYOORI","scope":"to be signed","reason":"A reason.","salt":"XNFVQ55LIEXREYYO7ITGB3HJ6P","batch":"a batch","context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"revision":1,"defaulted":["amount"],"digest":"sha256:ef24100e80931764f531ab9602d7fb1184754856055d02fd0e68f59d9383be07","fingerprints":["sha256:b622e4524e9c8c86c7f46da9fdf75e9f9bb16ea2161865317f3ee62879d0f7aa"],"groups":["support"],"quorum":1,"passkey":true,"editable":["text"],"state":"pending","decide_within_ms":3153600000000,"revised_at":"2026-12-26T09:47:32.036Z","created_at":"2026-12-26T09:47:32.036Z","updated_at":"2026-12-26T09:47:32.036Z","expires_at":"2126-12-02T09:47:32.036Z"}	a batch
9	01a2b1bf-860d-7d9f-8b84-cb26917e0993	draft	sha256:7789caad2845554d8f3c38cd7b1a094e1e01c6856ae93579c64fb03e64dc3459	agent:bot	B3LNU4BCBZO66NAVZPGZP6GWHE		f	\nsupport\n	\nbot\n	succeeded	\N	\N	{}	{"id":"01a2b1bf-860d-7d9f-8b84-cb26917e0993","action":"draft","description":"Prepare a draft.","target":"drafts/","definition":"sha256:7789caad2845554d8f3c38cd7b1a094e1e01c6856ae93579c64fb03e64dc3459","proposer":"bot","proposer_kind":"agent","process":"B3LNU4BCBZO66NAVZPGZP6GWHE","salt":"","revision":1,"digest":"sha256:25b64736a261522d2a7845123695afb0a39285d566db599110b6c29327c7e4fa","groups":["support"],"quorum":1,"editable":["text"],"matched_at":"2026-12-26T09:47:28.653Z","charges":[{"name":"money","amount":"19.9","before":"0","limit":"1000","within_seconds":3153600000,"account":"41c03339679de292f0e8e32a7b12dd57","at":"2026-12-26T09:47:28.655Z"}],"state":"succeeded","decisions":[{"by":"ana","decision":"approve","revision":1,"digest":"sha256:25b64736a261522d2a7845123695afb0a39285d566db599110b6c29327c7e4fa","method":"token","comment":"","at":"2026-12-26T09:47:28.679Z"}],"authorized_by":"person","erased":true,"decide_within_ms":3153600000000,"revised_at":"2026-12-26T09:47:28.655Z","created_at":"2026-12-26T09:47:28.655Z","updated_at":"2026-12-26T09:47:28.709Z","expires_at":"2126-12-02T09:47:28.679Z","result_due":"2026-12-26T09:48:03.696Z"}	
14	01a2b1bf-91f8-724e-ba53-631eea4a5282	draft	sha256:7789caad2845554d8f3c38cd7b1a094e1e01c6856ae93579c64fb03e64dc3459	agent:bot	HNH5SORLEPD3OCK4DIKSRYOORI	succeeded	f	\nsupport\n	\nbot\n	succeeded	\N	1798278451799	{"amount":19.90,"order":9007199254740993,"text":"año"}	{"id":"01a2b1bf-91f8-724e-ba53-631eea4a5282","action":"draft","description":"Prepare a draft.","target":"drafts/","definition":"sha256:7789caad2845554d8f3c38cd7b1a094e1e01c6856ae93579c64fb03e64dc3459","proposer":"bot","proposer_kind":"agent","process":"HNH5SORLEPD3OCK4DIKSRYOORI","scope":"succeeded","reason":"A reason.","salt":"MS6HQONLJETHM3FJTCIMJRATE3","batch":"a batch","context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"revision":1,"defaulted":["amount"],"digest":"sha256:a92af1843ff33d077b8f143915ab65f6eda099c2e980755617c71301b0e5a514","fingerprints":["sha256:54191df882737a74bf1e524770676ee7abb5f12977054edb28039c63a0bdc1fc"],"groups":["support"],"quorum":1,"editable":["text"],"matched_at":"2026-12-26T09:47:31.702Z","charges":[{"name":"money","amount":"19.9","before":"0","limit":"1000","within_seconds":3153600000,"account":"907867a5218612c36b8684cc248eedad","at":"2026-12-26T09:47:31.707Z"}],"state":"succeeded","decisions":[{"by":"ana","decision":"approve","revision":1,"digest":"sha256:a92af1843ff33d077b8f143915ab65f6eda099c2e980755617c71301b0e5a514","method":"token","comment":"","at":"2026-12-26T09:47:31.743Z"}],"authorized_by":"person","result":{"output":{"path":"data/drafts/01a2b1bf-91f8-724e-ba53-631eea4a5282.json","status":"draft_prepared_locally"}},"decide_within_ms":3153600000000,"revised_at":"2026-12-26T09:47:31.707Z","created_at":"2026-12-26T09:47:31.707Z","updated_at":"2026-12-26T09:47:31.799Z","expires_at":"2126-12-02T09:47:31.743Z","result_due":"2026-12-26T09:48:06.781Z"}	a batch
33	01a2b1bf-934d-76c7-b12d-75bd7455e4b6	pair	sha256:4dfd09d7d04ca82ec905982af455e51fbed57f8f9ce73db355ffc94cd796b69e	agent:bot	HNH5SORLEPD3OCK4DIKSRYOORI	half approved	f	\nsupport\n	\nbot\nana\n	pending	4951878452046	\N	{"amount":19.90,"order":9007199254740993,"text":"año"}	{"id":"01a2b1bf-934d-76c7-b12d-75bd7455e4b6","action":"pair","target":"drafts/","definition":"sha256:4dfd09d7d04ca82ec905982af455e51fbed57f8f9ce73db355ffc94cd796b69e","proposer":"bot","proposer_kind":"agent","process":"HNH5SORLEPD3OCK4DIKSRYOORI","scope":"half approved","reason":"A reason.","salt":"KMFWPHVAVZL5KA4LAWTODLP5ST","batch":"a batch","context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"revision":1,"defaulted":["amount"],"digest":"sha256:7b08b84e5ab80667d2825630658ff4a3a64d14f4f96ce8cb8a8912574cc33373","fingerprints":["sha256:489a7080650cc38b8b86e8974f40232118cb7807a86f2d1da1a011eefe1f2349"],"groups":["support"],"quorum":2,"editable":["text"],"state":"pending","decisions":[{"by":"ana","decision":"approve","revision":1,"digest":"sha256:7b08b84e5ab80667d2825630658ff4a3a64d14f4f96ce8cb8a8912574cc33373","method":"token","comment":"","at":"2026-12-26T09:47:32.06Z"}],"decide_within_ms":3153600000000,"revised_at":"2026-12-26T09:47:32.046Z","created_at":"2026-12-26T09:47:32.046Z","updated_at":"2026-12-26T09:47:32.06Z","expires_at":"2126-12-02T09:47:32.046Z"}	a batch
18	01a2b1bf-9273-7a0d-b83d-f55fd0290923	unasked	sha256:b8647ff526ee5e5d923bba4d8edd34b92a0fc08ec10c6bff60ab361aea051e99	agent:bot	HNH5SORLEPD3OCK4DIKSRYOORI	unasked	f		\nbot\n	succeeded	\N	1798278451865	{"amount":19.90,"order":9007199254740993,"text":"año"}	{"id":"01a2b1bf-9273-7a0d-b83d-f55fd0290923","action":"unasked","target":"drafts/","definition":"sha256:b8647ff526ee5e5d923bba4d8edd34b92a0fc08ec10c6bff60ab361aea051e99","proposer":"bot","proposer_kind":"agent","process":"HNH5SORLEPD3OCK4DIKSRYOORI","scope":"unasked","reason":"A reason.","salt":"GJRWEM4DFPJ3WFYV7PU6QM7B46","batch":"a batch","context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"revision":1,"defaulted":["amount"],"digest":"sha256:1a688a0032cd668b7a4b0ddf14dcb6f1143e9971dddb5ac74b1e23cc4688192a","fingerprints":["sha256:29cf711b570ca60dc05ad475ae4f7fae20d89ccdc8b0f2520a8b58db9f08fbdb"],"quorum":0,"matched_at":"2026-12-26T09:47:31.826Z","charges":[{"name":"calls","amount":"1","before":"0","limit":"1","within_seconds":3153600000,"account":"f1559428ddedae6130e614c934985cb3","at":"2026-12-26T09:47:31.827Z"},{"name":"money","amount":"19.9","before":"0","limit":"1000","within_seconds":3153600000,"account":"7ec452f595225ddfdacc3219cc2c7b2e","at":"2026-12-26T09:47:31.827Z"}],"state":"succeeded","authorized_by":"configuration","result":{"output":{"path":"data/drafts/01a2b1bf-9273-7a0d-b83d-f55fd0290923.json","status":"draft_prepared_locally"}},"decide_within_ms":86400000,"revised_at":"2026-12-26T09:47:31.827Z","created_at":"2026-12-26T09:47:31.827Z","updated_at":"2026-12-26T09:47:31.865Z","expires_at":"2026-12-26T10:47:31.827Z","result_due":"2026-12-26T09:48:06.827Z"}	a batch
22	01a2b1bf-92a3-7bf0-8541-4b52eb6aecb1	fleeting	sha256:289fa5e29482be253f2785b96006eba9bc3a362183004431f5591cdced247d6e	agent:bot	HNH5SORLEPD3OCK4DIKSRYOORI	expired	f		\nbot\n	expired	\N	1798278451895	{"amount":19.90,"order":9007199254740993,"text":"año"}	{"id":"01a2b1bf-92a3-7bf0-8541-4b52eb6aecb1","action":"fleeting","target":"drafts/","definition":"sha256:289fa5e29482be253f2785b96006eba9bc3a362183004431f5591cdced247d6e","proposer":"bot","proposer_kind":"agent","process":"HNH5SORLEPD3OCK4DIKSRYOORI","scope":"expired","reason":"A reason.","salt":"VKQIXP4XZSZBFDDOLDMFJNCFMT","batch":"a batch","context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"revision":1,"defaulted":["amount"],"digest":"sha256:74eb864287ba9f5fc82c49a7c6a1de2b491a29a27b629a675e88d805994b046f","fingerprints":["sha256:70bdcba9a7ed153a10e5f03c2745f9b54f5e714384bc6cd63c4d1513a9ff9852"],"quorum":1,"state":"expired","ending":{"cause":"not_decided_in_time"},"decide_within_ms":1,"revised_at":"2026-12-26T09:47:31.876Z","created_at":"2026-12-26T09:47:31.876Z","updated_at":"2026-12-26T09:47:31.895Z","expires_at":"2026-12-26T09:47:31.877Z"}	a batch
24	01a2b1bf-92c4-7275-810e-278d0a0e945f	draft	sha256:7789caad2845554d8f3c38cd7b1a094e1e01c6856ae93579c64fb03e64dc3459	agent:bot	HNH5SORLEPD3OCK4DIKSRYOORI	rejected	f	\nsupport\n	\nbot\n	rejected	\N	1798278451924	{"amount":19.90,"order":9007199254740993,"text":"año"}	{"id":"01a2b1bf-92c4-7275-810e-278d0a0e945f","action":"draft","description":"Prepare a draft.","target":"drafts/","definition":"sha256:7789caad2845554d8f3c38cd7b1a094e1e01c6856ae93579c64fb03e64dc3459","proposer":"bot","proposer_kind":"agent","process":"HNH5SORLEPD3OCK4DIKSRYOORI","scope":"rejected","reason":"A reason.","salt":"F5FLGALO72J3RE43HH4SAZZ2MS","batch":"a batch","context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"revision":1,"defaulted":["amount"],"digest":"sha256:f268a07a941d53b9906752ba1746aba59cff94dd1b99677ebc644304829baef7","fingerprints":["sha256:609856ed4d687bd2aae0035278af20cacbdb062c9ef38cadc84493e270b3f243"],"groups":["support"],"quorum":1,"editable":["text"],"matched_at":"2026-12-26T09:47:31.907Z","charges":[{"name":"money","amount":"19.9","before":"0","limit":"1000","within_seconds":3153600000,"account":"9400ef65310ad32021f617991a707173","at":"2026-12-26T09:47:31.913Z"}],"state":"rejected","decisions":[{"by":"ana","decision":"reject","revision":1,"digest":"sha256:f268a07a941d53b9906752ba1746aba59cff94dd1b99677ebc644304829baef7","method":"token","comment":"Not this one.","at":"2026-12-26T09:47:31.924Z"}],"decide_within_ms":3153600000000,"revised_at":"2026-12-26T09:47:31.913Z","created_at":"2026-12-26T09:47:31.913Z","updated_at":"2026-12-26T09:47:31.924Z","expires_at":"2126-12-02T09:47:31.913Z"}	a batch
35	01a2b1bf-9363-7a2e-a199-45b280fd9f2f	claimed	sha256:eaed37b76c8bafc0b32f659f1148952b52d5b1f9e5deff6a9579279fc117400e	agent:bot	HNH5SORLEPD3OCK4DIKSRYOORI	approved	t	\nsupport\n	\nbot\n	approved	4951878452080	\N	{"amount":19.90,"order":9007199254740993,"text":"año"}	{"id":"01a2b1bf-9363-7a2e-a199-45b280fd9f2f","action":"claimed","definition":"sha256:eaed37b76c8bafc0b32f659f1148952b52d5b1f9e5deff6a9579279fc117400e","claimable":true,"proposer":"bot","proposer_kind":"agent","process":"HNH5SORLEPD3OCK4DIKSRYOORI","scope":"approved","reason":"A reason.","salt":"52E4ADTDNVNOLQMAJBI536IZOR","batch":"a batch","context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"revision":1,"defaulted":["amount"],"digest":"sha256:cd070ccdce876bc17af1758217b1a6bba50a3c6e3122843016635273cfa1cbc8","fingerprints":["sha256:b107ddd9bffc866f13664a78eb3c6ab807186f9448f82b446826c80a8f6dc7b3"],"groups":["support"],"quorum":1,"editable":["text"],"state":"approved","decisions":[{"by":"ana","decision":"approve","revision":1,"digest":"sha256:cd070ccdce876bc17af1758217b1a6bba50a3c6e3122843016635273cfa1cbc8","method":"token","comment":"","at":"2026-12-26T09:47:32.08Z"}],"authorized_by":"person","decide_within_ms":3153600000000,"revised_at":"2026-12-26T09:47:32.069Z","created_at":"2026-12-26T09:47:32.069Z","updated_at":"2026-12-26T09:47:32.08Z","expires_at":"2126-12-02T09:47:32.08Z"}	a batch
37	01a2b1bf-937c-72f3-ba99-35611f9f67af	claimed	sha256:eaed37b76c8bafc0b32f659f1148952b52d5b1f9e5deff6a9579279fc117400e	agent:bot	HNH5SORLEPD3OCK4DIKSRYOORI	running	t	\nsupport\n	\nbot\n	running	4951878452116	\N	{"amount":19.90,"order":9007199254740993,"text":"año"}	{"id":"01a2b1bf-937c-72f3-ba99-35611f9f67af","action":"claimed","definition":"sha256:eaed37b76c8bafc0b32f659f1148952b52d5b1f9e5deff6a9579279fc117400e","claimable":true,"proposer":"bot","proposer_kind":"agent","process":"HNH5SORLEPD3OCK4DIKSRYOORI","scope":"running","reason":"A reason.","salt":"3S7KR5OQHOEK6RJHLQG6ZT7QKK","batch":"a batch","context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"revision":1,"defaulted":["amount"],"digest":"sha256:5ddfeea282ef301cf4b71e7b0341659c1f6aba6aea103d52d3cf78f7d25186ee","fingerprints":["sha256:92cc1ca25c8ff7932fd46956192d0aa0f27fabb00a4bc24a0bbdfcb687bfda48"],"groups":["support"],"quorum":1,"editable":["text"],"state":"running","decisions":[{"by":"ana","decision":"approve","revision":1,"digest":"sha256:5ddfeea282ef301cf4b71e7b0341659c1f6aba6aea103d52d3cf78f7d25186ee","method":"token","comment":"","at":"2026-12-26T09:47:32.105Z"}],"authorized_by":"person","claim_hash":"59e884f885672477b10019657e2329d1eadba95b8dc822d37cc291a4f17788ca","decide_within_ms":3153600000000,"revised_at":"2026-12-26T09:47:32.095Z","created_at":"2026-12-26T09:47:32.095Z","updated_at":"2026-12-26T09:47:32.116Z","expires_at":"2126-12-02T09:47:32.105Z","result_due":"2126-12-02T09:47:32.116Z"}	a batch
40	01a2b1bf-939c-7afb-bd05-36d8af3e8e36	claimed	sha256:eaed37b76c8bafc0b32f659f1148952b52d5b1f9e5deff6a9579279fc117400e	agent:bot	HNH5SORLEPD3OCK4DIKSRYOORI	failed	t	\nsupport\n	\nbot\n	failed	\N	1798278452157	{"amount":19.90,"order":9007199254740993,"text":"año"}	{"id":"01a2b1bf-939c-7afb-bd05-36d8af3e8e36","action":"claimed","definition":"sha256:eaed37b76c8bafc0b32f659f1148952b52d5b1f9e5deff6a9579279fc117400e","claimable":true,"proposer":"bot","proposer_kind":"agent","process":"HNH5SORLEPD3OCK4DIKSRYOORI","scope":"failed","reason":"A reason.","salt":"HWLSHSUTYPTT733QAZ2GCBOCDK","batch":"a batch","context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"revision":1,"defaulted":["amount"],"digest":"sha256:cd57686d0e17e150bce24069d47090ef8fa81f216b0fb13e89137f6421f1a344","fingerprints":["sha256:d02b9a3b4f1f255893db8a8135a3c37cf0fdf5b3a462dbca4d6b00685fce6fec"],"groups":["support"],"quorum":1,"editable":["text"],"state":"failed","decisions":[{"by":"ana","decision":"approve","revision":1,"digest":"sha256:cd57686d0e17e150bce24069d47090ef8fa81f216b0fb13e89137f6421f1a344","method":"token","comment":"","at":"2026-12-26T09:47:32.136Z"}],"authorized_by":"person","claim_hash":"940dada9b29700610f559d537b610b7627b77d976e08a38827bca7fdb33bae46","result":{"output":{"why":"closed"}},"decide_within_ms":3153600000000,"revised_at":"2026-12-26T09:47:32.126Z","created_at":"2026-12-26T09:47:32.126Z","updated_at":"2026-12-26T09:47:32.157Z","expires_at":"2126-12-02T09:47:32.136Z","result_due":"2126-12-02T09:47:32.147Z"}	a batch
44	01a2b1bf-93d3-775e-bc49-63a8cb54c122	hasty	sha256:5e94072433c574c79c1e80ab9b87bb7b34a41d21fd37f708057120e88bb19dac	agent:bot	HNH5SORLEPD3OCK4DIKSRYOORI	unknown	t		\nbot\n	unknown	\N	\N	{"amount":19.90,"order":9007199254740993,"text":"año"}	{"id":"01a2b1bf-93d3-775e-bc49-63a8cb54c122","action":"hasty","definition":"sha256:5e94072433c574c79c1e80ab9b87bb7b34a41d21fd37f708057120e88bb19dac","claimable":true,"proposer":"bot","proposer_kind":"agent","process":"HNH5SORLEPD3OCK4DIKSRYOORI","scope":"unknown","reason":"A reason.","salt":"XFZ2HMUDZFFGI4RE5EIHYONX7S","batch":"a batch","context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"revision":1,"defaulted":["amount"],"digest":"sha256:91493be5558a9c3d2f5acbd5bde2f7b54455af699c8a1b7f43d9a5f6f064200c","fingerprints":["sha256:93190094009560b81773b396446f3dd554d950ebbbc833715b3c9b712619f5a1"],"quorum":1,"state":"unknown","decisions":[{"by":"ana","decision":"approve","revision":1,"digest":"sha256:91493be5558a9c3d2f5acbd5bde2f7b54455af699c8a1b7f43d9a5f6f064200c","method":"token","comment":"","at":"2026-12-26T09:47:32.189Z"}],"authorized_by":"person","claim_hash":"0157d9930d3ab623831b6a795a081c05f2b2d24a8b4ee371782128333eec8cad","result":{"error":"no result arrived in time"},"decide_within_ms":86400000,"revised_at":"2026-12-26T09:47:32.181Z","created_at":"2026-12-26T09:47:32.181Z","updated_at":"2026-12-26T09:47:32.214Z","expires_at":"2026-12-26T10:47:32.189Z","result_due":"2026-12-26T09:47:32.207Z"}	a batch
48	01a2b1bf-93fe-7820-8f6e-4a6a71dc641e	hasty	sha256:5e94072433c574c79c1e80ab9b87bb7b34a41d21fd37f708057120e88bb19dac	agent:bot	HNH5SORLEPD3OCK4DIKSRYOORI	resolved	t		\nbot\n	succeeded	\N	1798278452266	{"amount":19.90,"order":9007199254740993,"text":"año"}	{"id":"01a2b1bf-93fe-7820-8f6e-4a6a71dc641e","action":"hasty","definition":"sha256:5e94072433c574c79c1e80ab9b87bb7b34a41d21fd37f708057120e88bb19dac","claimable":true,"proposer":"bot","proposer_kind":"agent","process":"HNH5SORLEPD3OCK4DIKSRYOORI","scope":"resolved","reason":"A reason.","salt":"IDKVJPFSKVYT2DVCD6SNB2PJ4M","batch":"a batch","context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"revision":1,"defaulted":["amount"],"digest":"sha256:6ea9f0ad502c6fa19c900d07565fb755e5430af15a92031b29ad84569ecf317d","fingerprints":["sha256:ebb32c2239da467f758aa60b50a66bcc8124738562d05b9bdca11bd36cc81171"],"quorum":1,"state":"succeeded","decisions":[{"by":"ana","decision":"approve","revision":1,"digest":"sha256:6ea9f0ad502c6fa19c900d07565fb755e5430af15a92031b29ad84569ecf317d","method":"token","comment":"","at":"2026-12-26T09:47:32.232Z"}],"authorized_by":"person","claim_hash":"f0b635859abfe8026f2825c186bb5d84a34479f4a1ec0be8b8b5c39d5a2e1828","result":{"error":"no result arrived in time"},"ending":{"cause":"resolved","by":"ana","comment":"It took effect."},"decide_within_ms":86400000,"revised_at":"2026-12-26T09:47:32.224Z","created_at":"2026-12-26T09:47:32.224Z","updated_at":"2026-12-26T09:47:32.266Z","expires_at":"2026-12-26T10:47:32.232Z","result_due":"2026-12-26T09:47:32.244Z"}	a batch
54	01a2b1bf-94e4-7937-814b-cc78a9107c51	held	sha256:d8a037c577e716f5994fcb592b0fc84ff394d6e115bd84efd2df115df4eb0354	agent:bot	HNH5SORLEPD3OCK4DIKSRYOORI	paused	f	\nsupport\n	\nbot\n	approved	4951878452468	\N	{"amount":19.90,"order":9007199254740993,"text":"año"}	{"id":"01a2b1bf-94e4-7937-814b-cc78a9107c51","action":"held","target":"drafts/","definition":"sha256:d8a037c577e716f5994fcb592b0fc84ff394d6e115bd84efd2df115df4eb0354","proposer":"bot","proposer_kind":"agent","process":"HNH5SORLEPD3OCK4DIKSRYOORI","scope":"paused","reason":"A reason.","salt":"W6PEC34KKM5ZJFLP5XHIXE2HPT","batch":"a batch","context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"revision":1,"defaulted":["amount"],"digest":"sha256:ccf32e6bbc2112df7425b60a6ca8348720df6efceaa1521667327266b85ddeda","fingerprints":["sha256:c12d01f58cc77f860067118bd1da7a9a0c5fc99511e4eb8a26b0e01392abd002"],"groups":["support"],"quorum":1,"editable":["text"],"state":"approved","decisions":[{"by":"ana","decision":"approve","revision":1,"digest":"sha256:ccf32e6bbc2112df7425b60a6ca8348720df6efceaa1521667327266b85ddeda","method":"token","comment":"","at":"2026-12-26T09:47:32.468Z"}],"authorized_by":"person","decide_within_ms":3153600000000,"revised_at":"2026-12-26T09:47:32.453Z","created_at":"2026-12-26T09:47:32.453Z","updated_at":"2026-12-26T09:47:32.468Z","expires_at":"2126-12-02T09:47:32.468Z"}	a batch
59	01a2b1bf-9af5-7810-8a7b-b5650f7eeff4	signed	sha256:cb97ee747fd8016d7a636339b928c4d8a3017f547a5afe683d7a8d7a01e97395	agent:bot	HNH5SORLEPD3OCK4DIKSRYOORI	signed	f	\nsupport\n	\nbot\n	succeeded	\N	1798278455097	{"amount":19.90,"order":9007199254740993,"text":"año"}	{"id":"01a2b1bf-9af5-7810-8a7b-b5650f7eeff4","action":"signed","target":"drafts/","definition":"sha256:cb97ee747fd8016d7a636339b928c4d8a3017f547a5afe683d7a8d7a01e97395","proposer":"bot","proposer_kind":"agent","process":"HNH5SORLEPD3OCK4DIKSRYOORI","scope":"signed","reason":"A reason.","salt":"INHLRU3KEKKQF3AO2TCME27XOA","batch":"a batch","context":{"messages":[{"role":"user","text":"¿Y mi pedido?"}]},"revision":1,"defaulted":["amount"],"digest":"sha256:586ab84cd0a2f1f0d36204406dbe8ca26c24c59a5da9d8c34deb81a7fd5dfd84","fingerprints":["sha256:e5d3d223be1b01bc788cfc7edded530b63d405f5e0b0e4e09a1898fc5da579e9"],"groups":["support"],"quorum":1,"passkey":true,"editable":["text"],"state":"succeeded","decisions":[{"by":"ana","decision":"approve","revision":1,"digest":"sha256:586ab84cd0a2f1f0d36204406dbe8ca26c24c59a5da9d8c34deb81a7fd5dfd84","method":"passkey","comment":"","at":"2026-12-26T09:47:35.078Z","assertion":{"nonce":"PSD7OI63K5EPCD52AYGGBCTICK","credential_id":"f0A6KnyATZ1PUHYfyP0mtYP4YbAt2vqhJQ35XHsPvzs=","public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEZ7Ti+UOAnDxHnnVNnU9aTnuTZOr3LmeMjdbT4bSRh1eCsVswagb2oKiPAfvRDmU8jMKADJ4YS7uWrsVMDC/DZQ==","authenticator_data":"SZYN5YgOjGh0NBcPZHZgW4/krrmihjLHmVzzuoMdl2MFAAAAAg==","client_data":"eyJ0eXBlIjoid2ViYXV0aG4uZ2V0IiwiY2hhbGxlbmdlIjoic1AyazRiY25hQVBGNDhXMjQ0RlA1TEdsTUY2Y25DRk1KbEtLYUJGU2ZBYyIsIm9yaWdpbiI6Imh0dHA6Ly9sb2NhbGhvc3Q6MzY1NzUiLCJjcm9zc09yaWdpbiI6ZmFsc2V9","signature":"MEUCIQDZPZFCF33AKOBAP/TfhSMUV08PcRNBd5nLVZL8crGlqwIgNh0waCNl9Wj1iJWiOwpjfFlRlTHiNVBY7KUlbk+I3Ts="}}],"authorized_by":"person","result":{"output":{"path":"data/drafts/01a2b1bf-9af5-7810-8a7b-b5650f7eeff4.json","status":"draft_prepared_locally"}},"decide_within_ms":3153600000000,"revised_at":"2026-12-26T09:47:34.006Z","created_at":"2026-12-26T09:47:34.006Z","updated_at":"2026-12-26T09:47:35.097Z","expires_at":"2126-12-02T09:47:35.078Z","result_due":"2026-12-26T09:48:10.078Z"}	a batch
\.
COPY released.visto_sums (day, action, approver, state, outcome, wait, n, waited_ms) FROM stdin;
1798243200000	draft	ana		approved	1m	2	60
1798243200000	draft		approved	approved	1m	0	0
1798243200000	draft		running	approved	1m	0	0
1798243200000	draft		succeeded	approved	1m	2	60
1798243200000	unasked		running	unasked		0	0
1798243200000	unasked		succeeded	unasked		1	0
1798243200000	fleeting		pending	waiting		0	0
1798243200000	fleeting		expired	expired		1	0
1798243200000	draft		rejected	rejected	1m	1	11
1798243200000	draft	ana		rejected	1m	1	11
1798243200000	draft		canceled	canceled		1	0
1798243200000	draft		pending	waiting		1	0
1798243200000	draft	bea		edited		1	0
1798243200000	posted		pending	waiting		1	0
1798243200000	tool		pending	waiting		1	0
1798243200000	pair		pending	waiting		1	0
1798243200000	pair	ana		approved	1m	1	14
1798243200000	claimed		pending	waiting		0	0
1798243200000	claimed	ana		approved	1m	3	31
1798243200000	claimed		approved	approved	1m	1	11
1798243200000	claimed		running	approved	1m	1	10
1798243200000	claimed		failed	approved	1m	1	10
1798243200000	hasty		pending	waiting		0	0
1798243200000	hasty	ana		approved	1m	2	16
1798243200000	hasty		approved	approved	1m	0	0
1798243200000	hasty		running	approved	1m	0	0
1798243200000	hasty		unknown	approved	1m	1	8
1798243200000	hasty		succeeded	approved	1m	1	8
1798243200000	held		pending	waiting		0	0
1798243200000	held		approved	approved	1m	1	15
1798243200000	held	ana		approved	1m	1	15
1798243200000	signed		pending	waiting		1	0
1798243200000	signed	ana		approved	1m	1	1072
1798243200000	signed		running	approved	1m	0	0
1798243200000	signed		succeeded	approved	1m	1	1072
\.
COPY released.visto_texts (seq, folded) FROM stdin;
14	01a2b1bf-91f8-724e-ba53-631eea4a5282 draft bot succeeded a reason. {"amount":19.90,"order":9007199254740993,"text":"ano"}
18	01a2b1bf-9273-7a0d-b83d-f55fd0290923 unasked bot unasked a reason. {"amount":19.90,"order":9007199254740993,"text":"ano"}
22	01a2b1bf-92a3-7bf0-8541-4b52eb6aecb1 fleeting bot expired a reason. {"amount":19.90,"order":9007199254740993,"text":"ano"}
24	01a2b1bf-92c4-7275-810e-278d0a0e945f draft bot rejected a reason. {"amount":19.90,"order":9007199254740993,"text":"ano"}
26	01a2b1bf-92e2-7ce6-ba73-34912a370828 draft bot canceled a reason. {"amount":19.90,"order":9007199254740993,"text":"ano"}
28	01a2b1bf-9306-7c8c-bc01-421d55a97671 draft bot revised a reason. {"amount":19.90,"order":9007199254740993,"text":"otro ano"}
30	01a2b1bf-9326-707d-83b9-e9f70a137699 posted bot with facts and a rule a reason. {"amount":19.90,"order":9007199254740993,"text":"ano"}
31	01a2b1bf-9336-77f4-a218-d0e3444bcec6 tool bot tool a reason. {"order":9007199254740993,"text":"ano"}
32	01a2b1bf-9344-76f6-8b14-859d86f4e018 signed bot to be signed a reason. {"amount":19.90,"order":9007199254740993,"text":"ano"}
33	01a2b1bf-934d-76c7-b12d-75bd7455e4b6 pair bot half approved a reason. {"amount":19.90,"order":9007199254740993,"text":"ano"}
35	01a2b1bf-9363-7a2e-a199-45b280fd9f2f claimed bot approved a reason. {"amount":19.90,"order":9007199254740993,"text":"ano"}
37	01a2b1bf-937c-72f3-ba99-35611f9f67af claimed bot running a reason. {"amount":19.90,"order":9007199254740993,"text":"ano"}
40	01a2b1bf-939c-7afb-bd05-36d8af3e8e36 claimed bot failed a reason. {"amount":19.90,"order":9007199254740993,"text":"ano"}
44	01a2b1bf-93d3-775e-bc49-63a8cb54c122 hasty bot unknown a reason. {"amount":19.90,"order":9007199254740993,"text":"ano"}
48	01a2b1bf-93fe-7820-8f6e-4a6a71dc641e hasty bot resolved a reason. {"amount":19.90,"order":9007199254740993,"text":"ano"}
54	01a2b1bf-94e4-7937-814b-cc78a9107c51 held bot paused a reason. {"amount":19.90,"order":9007199254740993,"text":"ano"}
59	01a2b1bf-9af5-7810-8a7b-b5650f7eeff4 signed bot signed a reason. {"amount":19.90,"order":9007199254740993,"text":"ano"}
\.
COPY released.visto_totals (account, since, total) FROM stdin;
41c03339679de292f0e8e32a7b12dd57	0	19.9
907867a5218612c36b8684cc248eedad	0	19.9
f1559428ddedae6130e614c934985cb3	0	1
7ec452f595225ddfdacc3219cc2c7b2e	0	19.9
9400ef65310ad32021f617991a707173	0	0
9ab0a49b16ae2b335a005b08c6042cb5	0	0
88d71a64c0cb03b64d2ae73e7274607d	0	19.9
\.
ALTER TABLE ONLY released.visto_accounts
    ADD CONSTRAINT visto_accounts_pkey PRIMARY KEY (folded);
ALTER TABLE ONLY released.visto_actions
    ADD CONSTRAINT visto_actions_pkey PRIMARY KEY (name);
ALTER TABLE ONLY released.visto_budget_sums
    ADD CONSTRAINT visto_budget_sums_pkey PRIMARY KEY (day, action, budget);
ALTER TABLE ONLY released.visto_channels
    ADD CONSTRAINT visto_channels_pkey PRIMARY KEY (name);
ALTER TABLE ONLY released.visto_counts
    ADD CONSTRAINT visto_counts_pkey PRIMARY KEY (proposer, state, action, audience);
ALTER TABLE ONLY released.visto_credentials
    ADD CONSTRAINT visto_credentials_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY released.visto_definitions
    ADD CONSTRAINT visto_definitions_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY released.visto_fingerprints
    ADD CONSTRAINT visto_fingerprints_pkey PRIMARY KEY (fingerprint, seq);
ALTER TABLE ONLY released.visto_idempotency_keys
    ADD CONSTRAINT visto_idempotency_keys_pkey PRIMARY KEY (proposer, key_hash);
ALTER TABLE ONLY released.visto_ledger
    ADD CONSTRAINT visto_ledger_pkey PRIMARY KEY (account, at, seq);
ALTER TABLE ONLY released.visto_log
    ADD CONSTRAINT visto_log_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY released.visto_memos
    ADD CONSTRAINT visto_memos_pkey PRIMARY KEY (key_hash);
ALTER TABLE ONLY released.visto_migrations
    ADD CONSTRAINT visto_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY released.visto_outbox
    ADD CONSTRAINT visto_outbox_pkey PRIMARY KEY (channel, seq, kind, recipient);
ALTER TABLE ONLY released.visto_proposals
    ADD CONSTRAINT visto_proposals_id_key UNIQUE (id);
ALTER TABLE ONLY released.visto_proposals
    ADD CONSTRAINT visto_proposals_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY released.visto_sums
    ADD CONSTRAINT visto_sums_pkey PRIMARY KEY (day, action, approver, state, outcome, wait);
ALTER TABLE ONLY released.visto_texts
    ADD CONSTRAINT visto_texts_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY released.visto_totals
    ADD CONSTRAINT visto_totals_pkey PRIMARY KEY (account);
CREATE INDEX visto_credentials_by_account ON released.visto_credentials USING btree (account, kind);
CREATE INDEX visto_credentials_by_expiry ON released.visto_credentials USING btree (expires_at) WHERE (expires_at IS NOT NULL);
CREATE INDEX visto_log_by_proposal ON released.visto_log USING btree (proposal);
CREATE INDEX visto_log_proposed ON released.visto_log USING btree (at, seq) WHERE (event = 'proposed'::text);
CREATE INDEX visto_log_refused_requests ON released.visto_log USING btree (at) WHERE ((event = 'refused'::text) AND (proposal = ''::text) AND (action <> ''::text) AND (salt <> ''::text));
CREATE INDEX visto_memos_by_expiry ON released.visto_memos USING btree (expires_at);
CREATE INDEX visto_memos_by_value ON released.visto_memos USING btree (value);
CREATE INDEX visto_outbox_by_due ON released.visto_outbox USING btree (channel, due, seq);
CREATE INDEX visto_proposals_by_action ON released.visto_proposals USING btree (action, seq);
CREATE INDEX visto_proposals_by_batch ON released.visto_proposals USING btree (batch, seq) WHERE (batch <> ''::text);
CREATE INDEX visto_proposals_by_deadline ON released.visto_proposals USING btree (deadline) WHERE (deadline IS NOT NULL);
CREATE INDEX visto_proposals_by_end ON released.visto_proposals USING btree (ended_at) WHERE (ended_at IS NOT NULL);
CREATE INDEX visto_proposals_by_proposer ON released.visto_proposals USING btree (proposer, seq);
CREATE INDEX visto_proposals_by_scope ON released.visto_proposals USING btree (scope, seq);
CREATE INDEX visto_proposals_by_state ON released.visto_proposals USING btree (state, seq);
