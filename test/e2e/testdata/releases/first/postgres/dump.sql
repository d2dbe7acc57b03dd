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
CREATE TABLE released.visto_channels (
    name text NOT NULL,
    queued bigint NOT NULL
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
CREATE TABLE released.visto_fingerprints (
    fingerprint text NOT NULL,
    seq bigint NOT NULL
);
CREATE TABLE released.visto_head (
    size bigint NOT NULL,
    hash text NOT NULL,
    checkpoint text NOT NULL,
    public_key text NOT NULL,
    pauses text DEFAULT '[]'::text NOT NULL,
    restored boolean DEFAULT false NOT NULL
);
CREATE TABLE released.visto_idempotency_keys (
    proposer text NOT NULL,
    key_hash text NOT NULL,
    proposal text NOT NULL,
    request text NOT NULL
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
    error text NOT NULL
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
    body text NOT NULL
);
CREATE TABLE released.visto_texts (
    seq bigint NOT NULL,
    folded text NOT NULL
);
COPY released.visto_accounts (folded, body) FROM stdin;
bot	{"kind":"agent","name":"bot","created_at":"2026-12-25T21:30:07.892Z"}
bea	{"kind":"person","name":"bea","groups":["support"],"language":"en","created_at":"2026-12-25T21:30:07.93Z"}
ana	{"kind":"person","name":"ana","groups":["support"],"admin":true,"language":"en","created_at":"2026-12-25T21:30:07.912Z"}
\.
COPY released.visto_channels (name, queued) FROM stdin;
webhook http://127.0.0.1:34037	64
slack SLACK_URL	64
email SMTP_URL	64
\.
COPY released.visto_counts (proposer, state, action, audience, n) FROM stdin;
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
1826283aa2470507d13df40c9c43aa9c5fe636496fb9289fee8696fa051e50a1	token	bot	1798234207899	\N	null
00e9879c2c1f78d65a9c3d1a458f0bbf8aa48641931a28ca7a0736798767b4fe	token	ana	1798234207918	\N	null
1a99c314dfe62bde32aece14593d1e690af5596f43e24e7ad0d156e4bab0688a	token	bea	1798234207941	\N	null
508e7557cf6a13c5374230e88180f34723defb4fc842802f872e5be8675384ea	password	bea	1798234216424	\N	{"passes":2,"kib":19456,"salt":"ILYHGVAHKRKRWDZKJ4DHMZE6CT","key":"9Z0zhocCS/2KLuUuZ/K/c4o+WbJFoRZIcedU+aZX61M="}
42ac3e3b7228b548ff347f7aa6db0635f15fafc03e6739fdbbc36b841eb7f023	session	bea	1798234216438	1798277416438	{"method":"invitation"}
2754acd85c0185242de834bb944212801fc72f65197c6a5d8a311f8c0da39a4d	session	ana	1798234219799	1798277419799	{"method":"invitation"}
4c1668157d2e4cfeb6c961408212923e873e1c5ba61e1b6737ebf9b75e0eeee0	passkey	ana	1798234219782	\N	{"public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEXNpwGoOOns09cMCFhi8aOopY2sxGJFjTSjUv2BVv9xb4CY0CO0d4/7GrsUViPLSlIrjiaaI7wXDig2ANyvDD/w==","handle":"SUhYSzJEMzNUUE9VWkkzV1VWWkpEMzdVQlg=","credential":{"id":"fmV7oKEYcIwl0N3GE3k9Kbg/82qVS/P3ZKuqw5Ku140=","publicKey":"pQECAyYgASFYIFzacBqDjp7NPXDAhYYvGjqKWNrMRiRY00o1L9gVb/cWIlgg+AmNAjtHeP+xq7FFYjy0pSK44mmiO8Fw4oNgDcrww/8=","attestationType":"none","attestationFormat":"none","flags":{"userPresent":true,"userVerified":true,"backupEligible":false,"backupState":false},"authenticator":{"AAGUID":"AQIDBAUGBwgBAgMEBQYHCA==","signCount":2},"attestation":{"clientDataJSON":"eyJ0eXBlIjoid2ViYXV0aG4uY3JlYXRlIiwiY2hhbGxlbmdlIjoiZ21fS04zdnlQM0V5ZGlxd0MyQ1NMY05jTzJGTTdYVkUwbl9aTjI1QTUzYyIsIm9yaWdpbiI6Imh0dHA6Ly9sb2NhbGhvc3Q6MzU3MDEiLCJjcm9zc09yaWdpbiI6ZmFsc2V9","clientDataHash":"kv7KZ/kKmYfhL/sItYhloYEBHBz9A1WStDM6M0beue8=","object":"o2NmbXRkbm9uZWdhdHRTdG10oGhhdXRoRGF0YVikSZYN5YgOjGh0NBcPZHZgW4/krrmihjLHmVzzuoMdl2NFAAAAAQECAwQFBgcIAQIDBAUGBwgAIH5le6ChGHCMJdDdxhN5PSm4P/NqlUvz92SrqsOSrteNpQECAyYgASFYIFzacBqDjp7NPXDAhYYvGjqKWNrMRiRY00o1L9gVb/cWIlgg+AmNAjtHeP+xq7FFYjy0pSK44mmiO8Fw4oNgDcrww/8="}}}
\.
COPY released.visto_fingerprints (fingerprint, seq) FROM stdin;
sha256:2d0a1e719263d16d7fdb6dadf3da86da9c30e78d27d0cdeb9dd5f9ec71d20a41	13
sha256:f14e458af4f167ac76fadb09e09c737a6ba9d5ba73b3f733da218e2c2bfca285	21
sha256:4e99947638e6b177c7840a1a36962869d37a4f6916f5367fde151c5293b319af	23
sha256:82e84ed9704cb99b749dcce32363248560e0f71ae656a243e22922b2989eed99	25
sha256:6f88ce521a7e4fd342380bbb082e30c6e55735c06acc47b0d5cf9a4015107614	27
sha256:b32c5cc1f6f06ef7adb1d18f5c0e6c0179d80403afffb41d36da8d1738592794	27
sha256:615312564b207b8e3435774beb018401f9009737692dbed3e3838dd329ca9088	29
sha256:2531f6d61cda6198f6897208dceb9aabaf5582fdc06c155608b12b64f1135682	30
sha256:cfcd676e910d5b05afe341eaf4e39d1cbc28e87a5b5cebc2b3c13ac2551d8dea	31
sha256:295552faaaa861da7bbc48dfb9fcd07d4183cc25437c81f6153b0bdc94139040	32
sha256:84f795ebc523847b30055ea16112906ab8ff0fd7b42a3e17e1d51f76148d0cb9	34
sha256:ae5833ffebc2db21e84d4858cd4e3e6adff3909379631554eb75f0b588d2d03f	36
sha256:ffb881361f46a3008077871bb96a220d3f47374db2eaae02978fb7e44a3e3b56	39
sha256:c2359cac86e943a7953c706000f84fc31b0f737363806f31539c46003efb18b7	43
sha256:07f0c5e49f351b05c4bd1f008ac5205d4147753747a914cd80b859a039ff0773	47
sha256:a2f064c1a6a7baad662588ed76a6df55b1bce929d0574b267d96c2f9456ccf33	53
sha256:e54c3ee562b0e8f9fb6e50be4217a7b1b630f0d54019ebad9dbb8540a06c584e	58
\.
COPY released.visto_head (size, hash, checkpoint, public_key, pauses, restored) FROM stdin;
64	sha256:b0db7b91c8b064a2ed795257186cf62b4d2c40f74fb96d9bd58459b9d7ca54be	visto-log-v1\n64\nsha256:b0db7b91c8b064a2ed795257186cf62b4d2c40f74fb96d9bd58459b9d7ca54be\n\n— visto +/64NpClttVXkAgY1BXGBdEKQZlj7tYPUc2hkyrn6r7bEieJcWf2Qv81Tw/YEICoUw9BqA8DR3hD2p6cFJYDvMT3tA4=\n	visto+fbfeb836+Ac5eIYff28W5SOg422pDl6MZZXrN+eSJQUmD96Hjwjg2	[{"action":"held","by":"ana","at":"2026-12-25T21:30:12.804Z"}]	f
\.
COPY released.visto_idempotency_keys (proposer, key_hash, proposal, request) FROM stdin;
agent:bot	1dd9fb612aac31eccdb1690a1ce14107cc79e9c70e2fc1485bf238b026c4f8dc	01a2af1c-7a5e-72fe-88ad-62a88a27d513	104e258183b79b24782e3846fd280bb5bd42329bbf3325ede2e9e14ac9264035
agent:bot	5dceaeceb6d8a49d3665594710ace68dfbc1800e2d663d7febb302b4dbee3d27	01a2af1c-866a-7699-92a2-d58d40459db8	47e290b322307ae8439875d8a50bcb3d36b5acbf5d7ff91a4acf484a69e0a9be
\.
COPY released.visto_log (seq, at, event, proposal, action, revision, digest, state, actor, actor_kind, method, details_hash, hash, salt, details) FROM stdin;
1	1798234207892	account_added			0			operator	person	application	sha256:90f542463dc21fb3f35cad63610a1703b9d19434ecbe992d2d12a77494c0da3f	sha256:4e7034b68efbd0c8b4553fa13f9edfc0566123bf266318158a77201f0bad46a2	TKHRFJLAMOLOQCDZ7Y7GCLJ7Z3	{"account":"bot","actions":[],"admin":false,"email":"","groups":[],"kind":"agent"}
2	1798234207899	token_added			0			operator	person	application	sha256:467c127aaedfc9c3587ce903719edcd4effc882404b811190d1e34c82f3c4192	sha256:7da3f28f576b23a355572e7c93970f936cf66507bd1cca89cb2c3495b6a92912	MSJZT3XDUW6UF4TVTFBZ2JQQW7	{"account":"bot","id":"1826283aa247","kind":"agent"}
3	1798234207912	account_added			0			operator	person	application	sha256:b8c6a02711af05715b4cb27e66b877c14dca6ea9e1ec0f7e43ba3330b102973a	sha256:240e98610384c07ba9682dbe03226fac27251fda0ad5a74d21ac07feac9699d3	VCKUNISH3H7MYJEFAU77MC7ET7	{"account":"ana","actions":[],"admin":false,"email":"","groups":["support"],"kind":"person"}
4	1798234207918	token_added			0			operator	person	application	sha256:5e595e6ea6b01bcbf3270e7cc297eace7c5425df098d090e38b8c6adce4e3c13	sha256:addbd6164f36fc2f605580ceb62b849679432d067983d8f5b8058e1d8c73e18a	7GQ2LO46BL5CEURKIFCLNMKICI	{"account":"ana","id":"00e9879c2c1f","kind":"person"}
5	1798234207930	account_added			0			operator	person	application	sha256:cda1e2a648ad2a8514b3b656b2ed03cd288f1a122212a0f171ba2e3007b02a63	sha256:23dc76c7badb7355536194f019dbf2a33b6472f2ee9c6c679f8fc0202a24d0a3	OTBZCCWOG5TDQSR6I7BAY6SLIG	{"account":"bea","actions":[],"admin":false,"email":"","groups":["support"],"kind":"person"}
6	1798234207941	token_added			0			operator	person	application	sha256:d31dcd81ad4a2e392e8b604807b36faeba398e4d4a1d1c59fca830b5571b7d57	sha256:46874ff35bcd8493eb0e890268ec1cda01aab2b58ef1bb3fa6188431541f8d79	FGIHVFRJPFTZUIJ3N4RYIIXRA5	{"account":"bea","id":"1a99c314dfe6","kind":"person"}
7	1798234208098	account_changed			0			root	person	terminal	sha256:97242954c442eb8eefd8e4bc4b3caebf192be17f246d144694df6d8928c669cf	sha256:d5688f9e9595c4a04c33a5ffacd34d4dd474811a7b54aea56c5c7ecefa66b102	AO64NPIHUVVRGWQC42CHYNK563	{"account":"ana","actions":[],"admin":true,"email":"","groups":["support"],"kind":"person"}
8	1798234208865	proposed	01a2af1c-7a5e-72fe-88ad-62a88a27d513	draft	1	sha256:f2cd8aba4d72815ebc48ec9ff4b3a3ed189755ba02e2c021ecc95738bd2154c7	pending	bot	agent	token	sha256:2ab292667c7ac0d79e5983b39597c1fc1ce79587253ac8199ed70ef260f28efb	sha256:2888e015065e84363e228cd00a48c556fe6bd82ea2524c6c06ca4cc5f5b507a5		null
9	1798234208909	approved	01a2af1c-7a5e-72fe-88ad-62a88a27d513	draft	1	sha256:f2cd8aba4d72815ebc48ec9ff4b3a3ed189755ba02e2c021ecc95738bd2154c7	approved	ana	person	token	sha256:f869abf9f257eefbd49456cbcbff357a5567e6e43795a356add616d89c9dc20c	sha256:f9cab9759edc6bd236983fa3300a910c4e6714164fd92a564414174540fc3b59		null
10	1798234208909	claimed	01a2af1c-7a5e-72fe-88ad-62a88a27d513	draft	1	sha256:f2cd8aba4d72815ebc48ec9ff4b3a3ed189755ba02e2c021ecc95738bd2154c7	running				sha256:94165dcabf8d6bf9bf1c4424152b6f161518aef3904bf1f4dcfec568a2721264	sha256:bd99db3c411c98ca3f6fb886765b06146c40a69d688df592077fe3719364afb0		null
11	1798234208938	result	01a2af1c-7a5e-72fe-88ad-62a88a27d513	draft	1	sha256:f2cd8aba4d72815ebc48ec9ff4b3a3ed189755ba02e2c021ecc95738bd2154c7	succeeded				sha256:924d1f6aeb933904a46271b58cab7a5e03622ac0da61ef22f7697edcf728a48c	sha256:2d682ad500b72dc12f8d230ebc0998708e522df45feb64badb91369da6e24b58		null
12	1798234210212	erased	01a2af1c-7a5e-72fe-88ad-62a88a27d513	draft	1	sha256:f2cd8aba4d72815ebc48ec9ff4b3a3ed189755ba02e2c021ecc95738bd2154c7	succeeded				sha256:4412c25c40acf0f111a58e8f0c2d47df0789a6054b51929bba39671c308460e3	sha256:3883a9158c3403f5340b049a1affb9fcbd9cd75937573a15c0aec638e5b68d11	PD4GRJBSEQL2MMQ7MP5TE55SWT	{"records":[8,9,10,11]}
13	1798234211950	proposed	01a2af1c-866a-7699-92a2-d58d40459db8	draft	1	sha256:823b37f72a27413516a79fdea6431951a229e527c467601f705f5e43c6c3eb7c	pending	bot	agent	token	sha256:53f52f0d877e84c3b4fedd24bfdfef0e031d2a08afcd524d5370f5a415163eee	sha256:51a4c79f4555ef8385d309087f0a269ad63adba87a05023e0749ce09f1cb93e6	VWTBNFCL43JO3S2P26ZSBOBT3H	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"definition":"sha256:7789caad2845554d8f3c38cd7b1a094e1e01c6856ae93579c64fb03e64dc3459","expires_at":"2126-12-01T21:30:11.95Z","groups":["support"],"quorum":1,"reason":"A reason.","salt":"FIFJGHAZTTJYRBKOHBWZ3L4WOQ","scope":"succeeded","target":"drafts/"}
14	1798234211992	approved	01a2af1c-866a-7699-92a2-d58d40459db8	draft	1	sha256:823b37f72a27413516a79fdea6431951a229e527c467601f705f5e43c6c3eb7c	approved	ana	person	token	sha256:45660a7b38bea303f475815cb58227ce41f59c84b1e0169ec8b68c34dfa53617	sha256:b724ae823e54b7e9665c208bf58b70fd2bc0881e603f0a5be4d98bed66cb4c23	KKKLO45NB3PF2C3LUNKGNHIZAO	{"comment":"","decision":"approve","expires_at":"2126-12-01T21:30:11.992Z"}
15	1798234211992	claimed	01a2af1c-866a-7699-92a2-d58d40459db8	draft	1	sha256:823b37f72a27413516a79fdea6431951a229e527c467601f705f5e43c6c3eb7c	running				sha256:fe1f4b8be40e40016ef2475df454fe440602452ec7eabbc5994ce56bd92e1db4	sha256:8dc68070ac9ebbb027a8423b164b792de0562c3e12b72de4440c3445d15928cc	CLBYAWOZULBDF6Z3SEWEVB2RX7	{"authorized_by":"person"}
16	1798234212059	result	01a2af1c-866a-7699-92a2-d58d40459db8	draft	1	sha256:823b37f72a27413516a79fdea6431951a229e527c467601f705f5e43c6c3eb7c	succeeded				sha256:c90cc19214c4e2df8c43bdb896058a8c864c259005dc37b86f91e1b56a045fd5	sha256:a0ad0bacc6d3b22b68aaac4fda7ea321679e3a4ebe0b0a8ba057f36704674da3	SOTWSFABBVQOHMRI55ZXALNBC7	{"result":{"output":{"path":"data/drafts/01a2af1c-866a-7699-92a2-d58d40459db8.json","status":"draft_prepared_locally"}}}
17	1798234212112	proposed	01a2af1c-8701-7a2c-8523-077d24fc0600	unasked	1	sha256:18bf02bf7437324856775c970a3439479a8311be3415a4dbdb1557bdf89816dc	pending	bot	agent	token	sha256:710d2b893c9de9ea157a229e82a0859709a3a408fe22c76b8f7943a00664abf6	sha256:5f9eb6986cb4b9cb9e8707263f9fa2958669f2ae7fdf68ca64d0b5968790937c	USPFLNCOHQU3ZM5RKATTZWRS57	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"definition":"sha256:b8647ff526ee5e5d923bba4d8edd34b92a0fc08ec10c6bff60ab361aea051e99","expires_at":"2026-12-26T21:30:12.112Z","groups":[],"quorum":0,"reason":"A reason.","salt":"VW363PO6PVPE3O6HXYSB52YURB","scope":"unasked","target":"drafts/"}
18	1798234212112	allowed	01a2af1c-8701-7a2c-8523-077d24fc0600	unasked	1	sha256:18bf02bf7437324856775c970a3439479a8311be3415a4dbdb1557bdf89816dc	approved				sha256:c4e204a58428f60f999cd9c6325b57e26ced971b001999a81a80ab7d168f0019	sha256:a464aef4a60cbc9f7861cfece34a0f36c6d26c553bfbdecf934f99038c12ad5f	RVXCRR6G52LDQWI6O7Z3HJQYJE	{"authorized_by":"configuration"}
19	1798234212112	claimed	01a2af1c-8701-7a2c-8523-077d24fc0600	unasked	1	sha256:18bf02bf7437324856775c970a3439479a8311be3415a4dbdb1557bdf89816dc	running				sha256:c2546af901822ff28661fc348fb1b821a6dcef83bb6805ecd9fabded91ebf9aa	sha256:ea0b90a0bbebf4f737fa0c9c9298fee8d82408257a79f1b13fd4006fa43dccf3	3PL5MW2HWNQF4DZOK2D276GPAC	{"authorized_by":"configuration"}
20	1798234212195	result	01a2af1c-8701-7a2c-8523-077d24fc0600	unasked	1	sha256:18bf02bf7437324856775c970a3439479a8311be3415a4dbdb1557bdf89816dc	succeeded				sha256:f9e3648aa048dfdfb7ba179bd50d31cf2f4b56d231af8c88545e3ed4cf63a91d	sha256:9a5b9eb244ef4c51c2d5945710b42d065e6beceb87e468a73179f2da42690d2e	RDLS57TQENRVHXBJ2UZ6OMORLZ	{"result":{"output":{"path":"data/drafts/01a2af1c-8701-7a2c-8523-077d24fc0600.json","status":"draft_prepared_locally"}}}
21	1798234212208	proposed	01a2af1c-876d-7202-a3df-5d67b824afd8	fleeting	1	sha256:c8fa5b17b528373c80a1e4ef1be4bdce9702896325a41d7a6776b80d881f89e4	pending	bot	agent	token	sha256:277b7bcb9bc55159bc3d4f5aa12bb0082f64400334b9a13c7b92688ce13e804d	sha256:9e7a7a7fa603b8889e36c0088b66c7174cf5f0b5b4d9225ae419cf1e65d316df	CN6HCQFF2IX4HNYEYZ25EDOBGN	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"definition":"sha256:289fa5e29482be253f2785b96006eba9bc3a362183004431f5591cdced247d6e","expires_at":"2026-12-25T21:30:12.209Z","groups":[],"quorum":1,"reason":"A reason.","salt":"UZ3LTVITH6XR5OCFE474PPQDNH","scope":"expired","target":"drafts/"}
22	1798234212236	expired	01a2af1c-876d-7202-a3df-5d67b824afd8	fleeting	1	sha256:c8fa5b17b528373c80a1e4ef1be4bdce9702896325a41d7a6776b80d881f89e4	expired				sha256:81351014cda819fb99bc5a74a5e9ff455a1bea075cba72be8e73579b01ed0078	sha256:4fcec0dd980ac88939d9462221818108490cd1e154a3110474c661e22b818f58	YSB447ABRXYI2DFMHLT3U4QQWP	{"cause":"not_decided_in_time","comment":""}
23	1798234212248	proposed	01a2af1c-8798-712b-a63e-a007b69e1753	draft	1	sha256:a72303578e856fa45dbcf3bd4bdc4be18dee6c72f945012ce72855f05fb86003	pending	bot	agent	token	sha256:00e109a08ec134e46ba43d4596393b9fbcf5d27e9ad9020205cada7617e529a4	sha256:f6fc4dac11fd18cb0c57f5274707f21d41d69b9dd3cda19a88dbcb86348e9fac	SM4LQLJ73HAVGZQW5YQYHZK5WA	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"definition":"sha256:7789caad2845554d8f3c38cd7b1a094e1e01c6856ae93579c64fb03e64dc3459","expires_at":"2126-12-01T21:30:12.248Z","groups":["support"],"quorum":1,"reason":"A reason.","salt":"5AIY43VLSYFWZIWEWMVEFA6HEY","scope":"rejected","target":"drafts/"}
24	1798234212277	rejected	01a2af1c-8798-712b-a63e-a007b69e1753	draft	1	sha256:a72303578e856fa45dbcf3bd4bdc4be18dee6c72f945012ce72855f05fb86003	rejected	ana	person	token	sha256:93312e9efb0a0ea976487c09ad12ed251f07e3e8e06cc76d3292ecc372701ec1	sha256:e46fe184e4910083be170979ee7243c6eb86b113670224c18eb1fd6df236cf12	VJFKLS7UXQ3UAPIZHMNGTBNVRG	{"comment":"Not this one.","decision":"reject","expires_at":"2126-12-01T21:30:12.248Z"}
25	1798234212296	proposed	01a2af1c-87c7-76ef-9932-21e1e4394190	draft	1	sha256:45d2357897fdd0aad543841cf3bf29cc3283e2b4c9a65b17d3b73e06cb262fee	pending	bot	agent	token	sha256:cb615668ba6c1f741e677761a4e2607010a33985671b268364018a6f852f9607	sha256:3da695f6594fe90c90ef4abca681d6486d9e1a5815d8c8f9f0d41f3cffacbb3c	L3QKHMFFABV4XL6IXS2XNNWZ4R	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"definition":"sha256:7789caad2845554d8f3c38cd7b1a094e1e01c6856ae93579c64fb03e64dc3459","expires_at":"2126-12-01T21:30:12.296Z","groups":["support"],"quorum":1,"reason":"A reason.","salt":"LPWBVVZJW7A3I2ZMVDSME2VKYA","scope":"canceled","target":"drafts/"}
26	1798234212317	canceled	01a2af1c-87c7-76ef-9932-21e1e4394190	draft	1	sha256:45d2357897fdd0aad543841cf3bf29cc3283e2b4c9a65b17d3b73e06cb262fee	canceled	bot	agent	token	sha256:c0849353dfbd0ae5012caf11b0bc0da7a5f7ceee7ca9d1151c800f8cbd58fd45	sha256:28fc0c850a36793989be4d84ca0497b09fe1860423be09f72aae9941a24296b6	BNBB75JYKZIURJOH42UMZKCJKB	{"cause":"withdrawn","comment":"No longer wanted."}
27	1798234212334	proposed	01a2af1c-87eb-7683-b5fa-1cb3a83fbdf0	draft	1	sha256:d016508da5398816fa09f02ae74e23dc5362a666fac82a134db67e72cf6ddd4d	pending	bot	agent	token	sha256:c794722a1899bde097d87feee3eb563d041fba63291c4e5e7bab967347c9dc65	sha256:42ed412015123945c1df9367042d254747bfdd9eb827d0fe50d539ef7faeed82	JIBPSDQW3OUJQYN7HYCOURBKFO	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"definition":"sha256:7789caad2845554d8f3c38cd7b1a094e1e01c6856ae93579c64fb03e64dc3459","expires_at":"2126-12-01T21:30:12.334Z","groups":["support"],"quorum":1,"reason":"A reason.","salt":"5HA7FXH7GOM4UDPCXZ23OCVL5S","scope":"revised","target":"drafts/"}
28	1798234212349	revised	01a2af1c-87eb-7683-b5fa-1cb3a83fbdf0	draft	2	sha256:042e4d90a0b9a6d433a8bd381fbebc65aeb1600053e96581fbb747ce9582de1d	pending	bea	person	token	sha256:8830ebebeba1892b423cb90456f60bee82d8e226fde61abd4f5fe9ba692bdcb8	sha256:40d30cf6334d4a2d16c8e858733fdee65697d266772b817b04f8db09d62275c3	ZSKPTGCCMXJ7Y4HQA44RVEAWYX	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"otro año"},"expires_at":"2126-12-01T21:30:12.349Z","groups":["support"],"quorum":1}
29	1798234212380	proposed	01a2af1c-880e-76f4-a9c5-935cf20ce8de	posted	1	sha256:a085d637215b605a046da9e5c86c8eea925ffe38dcf77be38e9a6c5ae2ba57ec	pending	bot	agent	token	sha256:bc39d3851b1e4f3cc584d86cbddcbef0a260e8041bf9c14311b5767678d91f24	sha256:a7eb73de656a7cc065b403beb43e1760717ebe5afb2ec024248f2d106dfafbcd	BNWOCIKSBBBMF24NF4IG6KXNVP	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"definition":"sha256:1640afc88a3bfbf542b24154f69ca148f156e25c7e4c731220b0ba49c5b9f269","expires_at":"2126-10-21T05:30:12.38Z","facts":{"total":120.50},"groups":["support"],"quorum":2,"reason":"A reason.","rule":2,"salt":"QK7OARCO5AMORHKMRHFD6B5DOB","scope":"with facts and a rule","target":"POST http://127.0.0.1:18473/run","when":"args.amount > 10"}
30	1798234212387	proposed	01a2af1c-8822-7ce8-9753-36e9e9715d31	tool	1	sha256:f576c5d9f04ee034d343aa1641e8de6f6a48239e896151b525ffd118a253da20	pending	bot	agent	token	sha256:68932eabbf3d0f9f5bed4a17ad1caab67048c2cce2b9ca39cd02edbed5687b58	sha256:9c6c9f6d833a58bd5ef28391c1f83ffcf6ce38880406806b93ee71a364b024ba	5KKGMKH6BFOGQFGUJHNTUKFZ6Z	{"arguments":{"order":9007199254740993,"text":"año"},"definition":"sha256:c5de371ca48c22492da1290fd2d57d14e14e3191e62c591540d78ff3c1d1f157","expires_at":"2126-12-01T21:30:12.387Z","groups":[],"quorum":1,"reason":"A reason.","salt":"DGQRJATMDNF3LXQ2HW5W4X2XDO","scope":"tool","target":"MCP program: echo"}
31	1798234212397	proposed	01a2af1c-882c-735e-9873-3625ce9d7774	signed	1	sha256:3a7aa8e603b21aca0d0cb5de7372e47e3516ea117de0082b45fd837d380e3707	pending	bot	agent	token	sha256:833cc535c9a8be987c0c90c976144ab5981e236678601b14012929e0f325c07c	sha256:8cc9b5094014a5ede92936ef9c69d906a87d042df96a795e3b59815c317e68aa	O5W5MKMTBT6KPJJ5UFHNFS7Q7T	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"definition":"sha256:cb97ee747fd8016d7a636339b928c4d8a3017f547a5afe683d7a8d7a01e97395","expires_at":"2126-12-01T21:30:12.397Z","groups":["support"],"quorum":1,"reason":"A reason.","salt":"SOO5GNWDRM5YOXKUSX5K4AUDSY","scope":"to be signed","target":"drafts/"}
32	1798234212412	proposed	01a2af1c-8836-729b-91e8-dd875a09d589	pair	1	sha256:08f9e9fdacd1ec880b64f3275a7bba54f4519a0b1e485dd90bff5f0647e905f1	pending	bot	agent	token	sha256:0e647390ac1fe1a9e72cd9b4d06a6bfc0ae8d067a7e0f42124d1fa0116604dff	sha256:4fd9610d7bbf7b5f16fecbe56e4be25c8351d9bcda4ca4638af68b706a67cd7e	YXHG7CYJG5MPX7CYQBT3RRBNW4	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"definition":"sha256:4dfd09d7d04ca82ec905982af455e51fbed57f8f9ce73db355ffc94cd796b69e","expires_at":"2126-12-01T21:30:12.412Z","groups":["support"],"quorum":2,"reason":"A reason.","salt":"LD4IU6BNNUCQJZQ2ZF2NCHY7J7","scope":"half approved","target":"drafts/"}
33	1798234212427	approved	01a2af1c-8836-729b-91e8-dd875a09d589	pair	1	sha256:08f9e9fdacd1ec880b64f3275a7bba54f4519a0b1e485dd90bff5f0647e905f1	pending	ana	person	token	sha256:f00b9be4bde6f8736f51e530c84156fb014782e647ce1ae3a815f0516063eafc	sha256:3133cb68a9a12c2aeed6dfeaf2f96fd027e245114f960cdf86a7b5eadc9a8517	WC7LSTFFNKN75TN24RYSDLH66Z	{"comment":"","decision":"approve","expires_at":"2126-12-01T21:30:12.412Z"}
34	1798234212442	proposed	01a2af1c-8856-7df0-996c-7d6f57cfaf38	claimed	1	sha256:804be03d9a17062c0feaddd29e22bbf05dd78ae839f3bd2b4b30e0edd0cedd9b	pending	bot	agent	token	sha256:60372179bc7e3643d8f9f55597f9468b988e843e0fc0fb2ca9f5b82a314e846b	sha256:fc62619f745bfb3db8badf8bfdb93e2aa44d3aaf273ef06e9079ae631e17472d	5YJ4XUSSLVO6MMCA27WJFM7GNE	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"definition":"sha256:eaed37b76c8bafc0b32f659f1148952b52d5b1f9e5deff6a9579279fc117400e","expires_at":"2126-12-01T21:30:12.442Z","groups":["support"],"quorum":1,"reason":"A reason.","salt":"IACSHNJ7HXYTDTLUXHXJVO5XBT","scope":"approved","target":""}
35	1798234212458	approved	01a2af1c-8856-7df0-996c-7d6f57cfaf38	claimed	1	sha256:804be03d9a17062c0feaddd29e22bbf05dd78ae839f3bd2b4b30e0edd0cedd9b	approved	ana	person	token	sha256:af90d0a29519ef498ce4b56308fac7e7e682dc90e2a698c4e256ba4d775d58d4	sha256:1557ba88d056194a0969c8e749244197dbee609339f16adf5d874294f3e31e59	EKOFR75EBA5MUKHPCJOL72CLHV	{"comment":"","decision":"approve","expires_at":"2126-12-01T21:30:12.458Z"}
36	1798234212468	proposed	01a2af1c-8872-71e4-aaf9-215199f393a5	claimed	1	sha256:70e0c59d0f3b0ed680c00594291ed03f4d1bb72f6b3490b32c2cba38b172085f	pending	bot	agent	token	sha256:37e91d6446d7442dbdded4592fe55a933acc94fb07bcf7f5e3e32251be5cb385	sha256:4c5dfed2c25dd1489ca771cb04e53114937239b352dfc0249416815424a3a3bf	663JTVX5DCVXL4TGGNDMWYMWOO	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"definition":"sha256:eaed37b76c8bafc0b32f659f1148952b52d5b1f9e5deff6a9579279fc117400e","expires_at":"2126-12-01T21:30:12.468Z","groups":["support"],"quorum":1,"reason":"A reason.","salt":"RCUNJ5UT34M6ZJDEIWEBORURWY","scope":"running","target":""}
37	1798234212476	approved	01a2af1c-8872-71e4-aaf9-215199f393a5	claimed	1	sha256:70e0c59d0f3b0ed680c00594291ed03f4d1bb72f6b3490b32c2cba38b172085f	approved	ana	person	token	sha256:5213e429635a3c773c318a0111d7cbb96095c10951b01b036e63c8cfb73d787f	sha256:248f95495d41d4e8eea7c9e262203b1f60463a1a98c9296f058e755f0c2a391e	GZDVYX6MYCLG7Q7XHBM2MU5Q2D	{"comment":"","decision":"approve","expires_at":"2126-12-01T21:30:12.476Z"}
38	1798234212487	claimed	01a2af1c-8872-71e4-aaf9-215199f393a5	claimed	1	sha256:70e0c59d0f3b0ed680c00594291ed03f4d1bb72f6b3490b32c2cba38b172085f	running	bot	agent	token	sha256:908310056313e98c546df1fb88fc62728a738694f10a422b793d76dbcc60088f	sha256:1b650e0e008d491997fe664daba4d88c14bd0d7fafa03f401dd5f4d84ea18e47	RWLUVRI7P4NSAXXVT7BUJDWC2F	{"authorized_by":"person"}
39	1798234212497	proposed	01a2af1c-8891-70ae-84ae-7296230a353f	claimed	1	sha256:9a179418885e54f7ce4ff93f86bb68c2ea2caf53cd06f90a0c378b4e2b8ed847	pending	bot	agent	token	sha256:dfa6cbdb7c33f2da11e322bc39277e68d0b1cd33f4e689d8234328d81d67b8ee	sha256:ad15e75df5459003c78cb252b65deb933072e1ce347e8b56956e863a8227f84d	B7NAKWJVFCI437ESFOJ64EX2CQ	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"definition":"sha256:eaed37b76c8bafc0b32f659f1148952b52d5b1f9e5deff6a9579279fc117400e","expires_at":"2126-12-01T21:30:12.497Z","groups":["support"],"quorum":1,"reason":"A reason.","salt":"3QQWV4UUXHFWDLF4CFLN47OZFD","scope":"failed","target":""}
40	1798234212506	approved	01a2af1c-8891-70ae-84ae-7296230a353f	claimed	1	sha256:9a179418885e54f7ce4ff93f86bb68c2ea2caf53cd06f90a0c378b4e2b8ed847	approved	ana	person	token	sha256:9616456fce913e0eabc047d900deac029082eac54fc548e12d106d2962b0547e	sha256:b3ce6d83b89cece656783ad51116e265209cf0b22625949b307b46763d695f23	K7DQTG6U4O5WXSBVEB4UIL7XXR	{"comment":"","decision":"approve","expires_at":"2126-12-01T21:30:12.506Z"}
41	1798234212515	claimed	01a2af1c-8891-70ae-84ae-7296230a353f	claimed	1	sha256:9a179418885e54f7ce4ff93f86bb68c2ea2caf53cd06f90a0c378b4e2b8ed847	running	bot	agent	token	sha256:d0c4b0a16aefe1acb3145a6717c967f45fc24eb0b823eda907165a942e4b3d8f	sha256:f569962317b8071189b908c6e7d7f6d5532ef22d1e2b7e8af54267cd04124b57	ORJEMN7C7UO6NOK7DUM2BAHKO4	{"authorized_by":"person"}
42	1798234212527	result	01a2af1c-8891-70ae-84ae-7296230a353f	claimed	1	sha256:9a179418885e54f7ce4ff93f86bb68c2ea2caf53cd06f90a0c378b4e2b8ed847	failed	bot	agent	token	sha256:737ed266a992f8c253ac4941091e33cd5ae92e4f0468cde0543940d4577a04dd	sha256:8e72c82bfe3d17919145c0ada922ac7ca41762c2c22ca51c2a562008e4e0a54d	QPTROO3B6TT67OKHEW2HJZCF2T	{"result":{"output":{"why":"closed"}}}
43	1798234212542	proposed	01a2af1c-88bb-714b-b1c9-9d7b0f3b880c	hasty	1	sha256:08b515d9ab311b335b14a3c4eac5c6c6da1095850928a380522de9507002f77c	pending	bot	agent	token	sha256:ca8cf76ca4ffec5c2979b318ae23df32455db7b28b3df91024bb5e7a0e9cef93	sha256:e519e1a7647727587993abe99bfe7cdbb582f103791d521f5341020bb53d758d	FXHKGODXGLXUA7QG434R4Z43AL	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"definition":"sha256:5e94072433c574c79c1e80ab9b87bb7b34a41d21fd37f708057120e88bb19dac","expires_at":"2026-12-26T21:30:12.542Z","groups":[],"quorum":1,"reason":"A reason.","salt":"GFQXMEOQQLH44CKCHEOZKKJEWG","scope":"unknown","target":""}
44	1798234212559	approved	01a2af1c-88bb-714b-b1c9-9d7b0f3b880c	hasty	1	sha256:08b515d9ab311b335b14a3c4eac5c6c6da1095850928a380522de9507002f77c	approved	ana	person	token	sha256:7edcd898864593407f5ee59e14feb66f0de7e1f435bfcaeeca42668e6b7ef573	sha256:3f60d1073129908e817e8258f9991a1591dc735243d122a89d86516ee0766b90	PVSLK7VAIFFHQRS3TBW3REKVG4	{"comment":"","decision":"approve","expires_at":"2026-12-25T22:30:12.559Z"}
45	1798234212567	claimed	01a2af1c-88bb-714b-b1c9-9d7b0f3b880c	hasty	1	sha256:08b515d9ab311b335b14a3c4eac5c6c6da1095850928a380522de9507002f77c	running	bot	agent	token	sha256:9cee71b59a9b1f003730f56799e3ed078852e659feb2726e072eab67e982f864	sha256:d32a2fe768c63b737c5cc8988e28059fa41319647bf596593d0e388c6c921467	KS55MU2GMHFFEXNPDAYLA7NT6N	{"authorized_by":"person"}
46	1798234212585	result	01a2af1c-88bb-714b-b1c9-9d7b0f3b880c	hasty	1	sha256:08b515d9ab311b335b14a3c4eac5c6c6da1095850928a380522de9507002f77c	unknown				sha256:5336b62239abc68d0febdd8f520cb2aca9fdfbd45b93af1ae156cc45ca82003b	sha256:70b7deb9e7a2d1012171b8ba3690f0960f9039471cf51652082f778682a20e64	B32H5M5S3DFX3VWBHTSJECF63P	{"result":{"error":"no result arrived in time"}}
47	1798234212601	proposed	01a2af1c-88f8-75f8-9085-3ccb3efe523d	hasty	1	sha256:f255eb05a3f3c64744f1dbef34a9300bbbb97807632c5b7a2b789d301c0734bb	pending	bot	agent	token	sha256:d831eae3c947128d4001122d34d408d1542c7a4997b15ddad9b530f7c11050d4	sha256:807806f8b05406b19c39b7b5bd2eab1a7e723d430c7d4f967a3d400bf5a837b8	5CEHCDMM4HCWSRELVJCTGBXWNL	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"definition":"sha256:5e94072433c574c79c1e80ab9b87bb7b34a41d21fd37f708057120e88bb19dac","expires_at":"2026-12-26T21:30:12.601Z","groups":[],"quorum":1,"reason":"A reason.","salt":"PUS4ZIQBSQXCYODAK53GB3TWF5","scope":"resolved","target":""}
48	1798234212625	approved	01a2af1c-88f8-75f8-9085-3ccb3efe523d	hasty	1	sha256:f255eb05a3f3c64744f1dbef34a9300bbbb97807632c5b7a2b789d301c0734bb	approved	ana	person	token	sha256:ac7413df42bfa69a31420d90fdd2877df389961dd32410c9d96b8ee2119fff8c	sha256:91d9d4e78f60a6af1df69b8016ab937c16eb145f8adb0e1dc1419954fe1a6661	6QD3NH4H4JHKXLB6FWKZMCQ6PJ	{"comment":"","decision":"approve","expires_at":"2026-12-25T22:30:12.625Z"}
49	1798234212632	claimed	01a2af1c-88f8-75f8-9085-3ccb3efe523d	hasty	1	sha256:f255eb05a3f3c64744f1dbef34a9300bbbb97807632c5b7a2b789d301c0734bb	running	bot	agent	token	sha256:8b2c34170429203eed85f681ca73e83503c5320419a3bfc1334c5283feb3e16f	sha256:52a641b03f50dff014f1bb9c898dddda39b00dfee1fc74fe22b450c8d556f29d	5AO22CAVK3EKJKMF7BCBJ4PJ2X	{"authorized_by":"person"}
50	1798234212649	result	01a2af1c-88f8-75f8-9085-3ccb3efe523d	hasty	1	sha256:f255eb05a3f3c64744f1dbef34a9300bbbb97807632c5b7a2b789d301c0734bb	unknown				sha256:abe3bf69bb13d8699ac04c958d2a0498e364f7928a05e9ad3f057cb4407fdb1f	sha256:fa0ea1d3a4973f5143c929eaa3d51022ef2eca793128cc5760f036847c82363c	BA5BS4XBPJE5KFJGB3RESHAT2O	{"result":{"error":"no result arrived in time"}}
51	1798234212659	resolved	01a2af1c-88f8-75f8-9085-3ccb3efe523d	hasty	1	sha256:f255eb05a3f3c64744f1dbef34a9300bbbb97807632c5b7a2b789d301c0734bb	succeeded	ana	person	token	sha256:41bcbc4071c4c558380bf924102cd5352b0d7e2c28bf72478f7de85c37ca5eec	sha256:cfaaf3fea7fdfa1fed7680433ba8887e222df6db7e2f4e12d5a98c1a926cc399	CLNDLHRMPLKRPAT74HRIJWWEUA	{"cause":"resolved","comment":"It took effect."}
52	1798234212804	paused		held	0			ana	person	token	sha256:1ee392b79c00aff1e6f5122a6517e6069f72e7f1064ceedf31c87c0fef4b2116	sha256:c6da03e0914d39993cfc82b5d871224ac0a55f1af5c0333c6245c4cc23f9e670	JOV3NOIWWU7GGU5HJQILYI66OC	{}
53	1798234212951	proposed	01a2af1c-8a55-729d-82f2-8e782c39f7f5	held	1	sha256:e1aeb17c65fe305df50db35a920578ff8daf2da080eeee1d3b55e8fba0b2dcbf	pending	bot	agent	token	sha256:f7b25ebd7b7765dfe8b3541db7446413c9eed52181c84f728964a0c1f3185ed1	sha256:f6559391a1fe8e7da40583649c15088bd022a1110010e309dc7214aca6e84e4c	6RGZZLXQOFB46WOXMGTT5ABEOO	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"definition":"sha256:d8a037c577e716f5994fcb592b0fc84ff394d6e115bd84efd2df115df4eb0354","expires_at":"2126-12-01T21:30:12.951Z","groups":["support"],"quorum":1,"reason":"A reason.","salt":"7ZOTT5RRAXUHUGB76RECJRBZQA","scope":"paused","target":"drafts/"}
54	1798234212972	approved	01a2af1c-8a55-729d-82f2-8e782c39f7f5	held	1	sha256:e1aeb17c65fe305df50db35a920578ff8daf2da080eeee1d3b55e8fba0b2dcbf	approved	ana	person	token	sha256:96c927499fedf4e73d2c9c3a0765a8a36486161464bbcdaffa389e17ae3c7ee2	sha256:2da1bdac29b48e728d2a03e3931d5eb089bdd03a74335360879ccc770f575c50	WAG5Y4I6AKCW63TLTUBCNFLPAC	{"comment":"","decision":"approve","expires_at":"2126-12-01T21:30:12.972Z"}
55	1798234215509	invited			0			root	person	terminal	sha256:3a7afd91e1bac3b753783cae531e326952c34803ac1c20441130124c0daef4ac	sha256:28f097fab56d710020c98f2be17ce8a5c6e8364d84a2641237a18b209e21b6ce	V5WG62NEQKUYLTEZ2RMSB3FLSR	{"account":"bea","kind":"person"}
56	1798234216424	password_set			0			bea	person	invitation	sha256:63916203ebfb6c8276b4139c5c44a43aba509356784c011cca57c058bbcface4	sha256:2aa3a7c41da7bf0e978bb92b1c963ee860e3e641db943601d9fcb5e3f3e24f60	U342MKEJR6ONEAI4RCWK4PR6G6	{"account":"bea","kind":"person"}
57	1798234216438	signed_in			0			bea	person	invitation	sha256:25651eb7f5f8da6842836ec1bd34c3efb80917d5a899147686de52a5cd0b4c38	sha256:35cf75a0a1eab40e78381613a35a5f1bc7e9a72ec4767a2d6b9bad178b965b3c	NPZZT6Q23AXCGVRV3SIZKICQ5J	{"account":"bea","kind":"person"}
58	1798234216687	proposed	01a2af1c-98ee-7cee-8f4d-aa99528eb0e8	signed	1	sha256:6c86c6fd7b2374290c230be9199488bbc63bab25c1c25d81965ac8251e10ff2c	pending	bot	agent	token	sha256:3acb491a360e953947ae9afbd0352f843a287963d8fe03966502cbad06409b74	sha256:17d7240b42a46ee8760dd5e68282f3427b89b48319c9ca241511d11254ae2641	LMCCFBB4AOM7BVIYOXJ6IDX4E3	{"arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"definition":"sha256:cb97ee747fd8016d7a636339b928c4d8a3017f547a5afe683d7a8d7a01e97395","expires_at":"2126-12-01T21:30:16.687Z","groups":["support"],"quorum":1,"reason":"A reason.","salt":"KYFQBNHYFLBGEEGIHCE3S5UHSA","scope":"signed","target":"drafts/"}
59	1798234218940	invited			0			root	person	terminal	sha256:a386a81baa0c8c7dc66ad0afdc5323c08a1890d339651ec2e4d4d631c7cc18ad	sha256:7a65a0dcd80de7650538e5a4300d17ca0e463dcafe33fbe042c4f2d4c0d68366	H43FBCJYSKLC62MQCS7KANMIL5	{"account":"ana","kind":"person"}
60	1798234219782	passkey_added			0			ana	person	invitation	sha256:d422f075144b7f6b6f34231cf709c0329ad359ae04f90ce794da51ec3f35b791	sha256:9de2c9dd41218923b62a083d127d99be5b0604597e426ef2dd0afde667cacdcf	CTNCZPXCMAC2BKKAV45UVJTFYN	{"account":"ana","id":"4c1668157d2e","kind":"person","public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEXNpwGoOOns09cMCFhi8aOopY2sxGJFjTSjUv2BVv9xb4CY0CO0d4/7GrsUViPLSlIrjiaaI7wXDig2ANyvDD/w=="}
61	1798234219799	signed_in			0			ana	person	invitation	sha256:5e2efefc7c2edc1c921f601a6c0479a00e7a2be3fabe4552460bf7faeb2c0312	sha256:9dfd813980770a64bde58ed33c66c04fcdfe47f550c82de04d9da3e2ae990504	GLYC445CGURENX4XXNU2ICJ6YX	{"account":"ana","kind":"person"}
62	1798234220925	approved	01a2af1c-98ee-7cee-8f4d-aa99528eb0e8	signed	1	sha256:6c86c6fd7b2374290c230be9199488bbc63bab25c1c25d81965ac8251e10ff2c	approved	ana	person	passkey	sha256:fea26436682e1a9c7bb8e4455510d13364e312162b9b3401f59e2a9faf35ab19	sha256:a57e08d92249d1a86b5f2a51d4c66ce72fdce252d4647b68c5f41bf4ede84dbb	WLSCSE7II4AEIBYZQ55YHYHQGB	{"assertion":{"authenticator_data":"SZYN5YgOjGh0NBcPZHZgW4/krrmihjLHmVzzuoMdl2MFAAAAAg==","client_data":"eyJ0eXBlIjoid2ViYXV0aG4uZ2V0IiwiY2hhbGxlbmdlIjoiSm5xWktwVHUwT0tqbFhqazEwcUVXME9KM01DQWkzUm14aVlweFdhVWxtSSIsIm9yaWdpbiI6Imh0dHA6Ly9sb2NhbGhvc3Q6MzU3MDEiLCJjcm9zc09yaWdpbiI6ZmFsc2V9","credential_id":"fmV7oKEYcIwl0N3GE3k9Kbg/82qVS/P3ZKuqw5Ku140=","nonce":"6KN4FVC2L5FKY3N5UFTEZQSHKZ","public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEXNpwGoOOns09cMCFhi8aOopY2sxGJFjTSjUv2BVv9xb4CY0CO0d4/7GrsUViPLSlIrjiaaI7wXDig2ANyvDD/w==","signature":"MEYCIQDHPRblpTTVW0f54Gmh3Gm/oPS//EEo18PaHSw77bVoJgIhAO0qiYIF8AuMLzq++myGFewFiFWLxUYeNm78S1w0d3Un"},"comment":"","decision":"approve","expires_at":"2126-12-01T21:30:20.925Z"}
63	1798234220925	claimed	01a2af1c-98ee-7cee-8f4d-aa99528eb0e8	signed	1	sha256:6c86c6fd7b2374290c230be9199488bbc63bab25c1c25d81965ac8251e10ff2c	running				sha256:05fee508de88c7e5c525bbe73f40d5971fe9a90ac4b584f40334b01f6339f914	sha256:2532f2456fab481eea48598f59235b06e57062f30ce6a9b078076372995862a2	MABGOI6RSBIV72GFMKSO64S35P	{"authorized_by":"person"}
64	1798234221006	result	01a2af1c-98ee-7cee-8f4d-aa99528eb0e8	signed	1	sha256:6c86c6fd7b2374290c230be9199488bbc63bab25c1c25d81965ac8251e10ff2c	succeeded				sha256:2de98d08b29b50147d31ebdec028d8bcad615e6b88592c3a3a2073e9991f9c4d	sha256:b0db7b91c8b064a2ed795257186cf62b4d2c40f74fb96d9bd58459b9d7ca54be	Y3DS2CBGIMHI7JECXU4R57RT7B	{"result":{"output":{"path":"data/drafts/01a2af1c-98ee-7cee-8f4d-aa99528eb0e8.json","status":"draft_prepared_locally"}}}
\.
COPY released.visto_memos (key_hash, value, expires_at) FROM stdin;
\.
COPY released.visto_migrations (version) FROM stdin;
1
2
3
4
\.
COPY released.visto_outbox (channel, seq, kind, recipient, since, due, tries, error) FROM stdin;
slack SLACK_URL	8	expiring		4951830608865	4951830608865	0	
slack SLACK_URL	13	expiring		4951830611950	4951830611950	0	
slack SLACK_URL	23	expiring		4951830612248	4951830612248	0	
slack SLACK_URL	25	expiring		4951830612296	4951830612296	0	
slack SLACK_URL	27	expiring		4951830612334	4951830612334	0	
slack SLACK_URL	28	expiring		4951830612349	4951830612349	0	
slack SLACK_URL	29	expiring		4948230612380	4948230612380	0	
slack SLACK_URL	30	expiring		4951830612387	4951830612387	0	
slack SLACK_URL	31	expiring		4951830612397	4951830612397	0	
slack SLACK_URL	32	expiring		4951830612412	4951830612412	0	
slack SLACK_URL	34	expiring		4951830612442	4951830612442	0	
slack SLACK_URL	36	expiring		4951830612468	4951830612468	0	
slack SLACK_URL	39	expiring		4951830612497	4951830612497	0	
slack SLACK_URL	43	expiring		1798317012542	1798317012542	0	
slack SLACK_URL	47	expiring		1798317012601	1798317012601	0	
slack SLACK_URL	53	expiring		4951830612951	4951830612951	0	
slack SLACK_URL	58	expiring		4951830616687	4951830616687	0	
webhook http://127.0.0.1:34037	46	unknown		1798234212585	1798234229005	4	it answered 502 Bad Gateway
webhook http://127.0.0.1:34037	50	unknown		1798234212649	1798234229067	4	it answered 502 Bad Gateway
\.
COPY released.visto_proposals (seq, id, action, definition, proposer, process, scope, claimable, audience, barred, state, deadline, ended_at, arguments, body) FROM stdin;
8	01a2af1c-7a5e-72fe-88ad-62a88a27d513	draft	sha256:7789caad2845554d8f3c38cd7b1a094e1e01c6856ae93579c64fb03e64dc3459	agent:bot	2JESHPO2RP2DFOHTLAHV3SQCOI		f	\nsupport\n	\nbot\n	succeeded	\N	\N	{}	{"id":"01a2af1c-7a5e-72fe-88ad-62a88a27d513","action":"draft","description":"Prepare a draft.","target":"drafts/","definition":"sha256:7789caad2845554d8f3c38cd7b1a094e1e01c6856ae93579c64fb03e64dc3459","proposer":"bot","proposer_kind":"agent","process":"2JESHPO2RP2DFOHTLAHV3SQCOI","salt":"","revision":1,"digest":"sha256:f2cd8aba4d72815ebc48ec9ff4b3a3ed189755ba02e2c021ecc95738bd2154c7","fingerprints":[],"groups":["support"],"quorum":1,"editable":["text"],"state":"succeeded","decisions":[{"by":"ana","decision":"approve","revision":1,"digest":"sha256:f2cd8aba4d72815ebc48ec9ff4b3a3ed189755ba02e2c021ecc95738bd2154c7","method":"token","comment":"","at":"2026-12-25T21:30:08.909Z"}],"authorized_by":"person","erased":true,"decide_within_ms":3153600000000,"revised_at":"2026-12-25T21:30:08.865Z","created_at":"2026-12-25T21:30:08.865Z","updated_at":"2026-12-25T21:30:08.938Z","expires_at":"2126-12-01T21:30:08.909Z","result_due":"2026-12-25T21:30:43.909Z"}
13	01a2af1c-866a-7699-92a2-d58d40459db8	draft	sha256:7789caad2845554d8f3c38cd7b1a094e1e01c6856ae93579c64fb03e64dc3459	agent:bot	X5DJAXVEPEV4ARAMUDQJURR6WQ	succeeded	f	\nsupport\n	\nbot\n	succeeded	\N	1798234212059	{"amount":19.90,"order":9007199254740993,"text":"año"}	{"id":"01a2af1c-866a-7699-92a2-d58d40459db8","action":"draft","description":"Prepare a draft.","target":"drafts/","definition":"sha256:7789caad2845554d8f3c38cd7b1a094e1e01c6856ae93579c64fb03e64dc3459","proposer":"bot","proposer_kind":"agent","process":"X5DJAXVEPEV4ARAMUDQJURR6WQ","scope":"succeeded","reason":"A reason.","salt":"FIFJGHAZTTJYRBKOHBWZ3L4WOQ","revision":1,"digest":"sha256:823b37f72a27413516a79fdea6431951a229e527c467601f705f5e43c6c3eb7c","fingerprints":["sha256:2d0a1e719263d16d7fdb6dadf3da86da9c30e78d27d0cdeb9dd5f9ec71d20a41"],"groups":["support"],"quorum":1,"editable":["text"],"state":"succeeded","decisions":[{"by":"ana","decision":"approve","revision":1,"digest":"sha256:823b37f72a27413516a79fdea6431951a229e527c467601f705f5e43c6c3eb7c","method":"token","comment":"","at":"2026-12-25T21:30:11.992Z"}],"authorized_by":"person","result":{"output":{"path":"data/drafts/01a2af1c-866a-7699-92a2-d58d40459db8.json","status":"draft_prepared_locally"}},"decide_within_ms":3153600000000,"revised_at":"2026-12-25T21:30:11.95Z","created_at":"2026-12-25T21:30:11.95Z","updated_at":"2026-12-25T21:30:12.059Z","expires_at":"2126-12-01T21:30:11.992Z","result_due":"2026-12-25T21:30:46.992Z"}
17	01a2af1c-8701-7a2c-8523-077d24fc0600	unasked	sha256:b8647ff526ee5e5d923bba4d8edd34b92a0fc08ec10c6bff60ab361aea051e99	agent:bot	X5DJAXVEPEV4ARAMUDQJURR6WQ	unasked	f		\nbot\n	succeeded	\N	1798234212195	{"amount":19.90,"order":9007199254740993,"text":"año"}	{"id":"01a2af1c-8701-7a2c-8523-077d24fc0600","action":"unasked","target":"drafts/","definition":"sha256:b8647ff526ee5e5d923bba4d8edd34b92a0fc08ec10c6bff60ab361aea051e99","proposer":"bot","proposer_kind":"agent","process":"X5DJAXVEPEV4ARAMUDQJURR6WQ","scope":"unasked","reason":"A reason.","salt":"VW363PO6PVPE3O6HXYSB52YURB","revision":1,"digest":"sha256:18bf02bf7437324856775c970a3439479a8311be3415a4dbdb1557bdf89816dc","fingerprints":["sha256:c9006385e1e2d9622205bccb59a3d92d2a06b9ad7fe92b20342e1b87a77be62a"],"quorum":0,"state":"succeeded","authorized_by":"configuration","result":{"output":{"path":"data/drafts/01a2af1c-8701-7a2c-8523-077d24fc0600.json","status":"draft_prepared_locally"}},"decide_within_ms":86400000,"revised_at":"2026-12-25T21:30:12.112Z","created_at":"2026-12-25T21:30:12.112Z","updated_at":"2026-12-25T21:30:12.195Z","expires_at":"2026-12-25T22:30:12.112Z","result_due":"2026-12-25T21:30:47.112Z"}
21	01a2af1c-876d-7202-a3df-5d67b824afd8	fleeting	sha256:289fa5e29482be253f2785b96006eba9bc3a362183004431f5591cdced247d6e	agent:bot	X5DJAXVEPEV4ARAMUDQJURR6WQ	expired	f		\nbot\n	expired	\N	1798234212236	{"amount":19.90,"order":9007199254740993,"text":"año"}	{"id":"01a2af1c-876d-7202-a3df-5d67b824afd8","action":"fleeting","target":"drafts/","definition":"sha256:289fa5e29482be253f2785b96006eba9bc3a362183004431f5591cdced247d6e","proposer":"bot","proposer_kind":"agent","process":"X5DJAXVEPEV4ARAMUDQJURR6WQ","scope":"expired","reason":"A reason.","salt":"UZ3LTVITH6XR5OCFE474PPQDNH","revision":1,"digest":"sha256:c8fa5b17b528373c80a1e4ef1be4bdce9702896325a41d7a6776b80d881f89e4","fingerprints":["sha256:f14e458af4f167ac76fadb09e09c737a6ba9d5ba73b3f733da218e2c2bfca285"],"quorum":1,"state":"expired","ending":{"cause":"not_decided_in_time"},"decide_within_ms":1,"revised_at":"2026-12-25T21:30:12.208Z","created_at":"2026-12-25T21:30:12.208Z","updated_at":"2026-12-25T21:30:12.236Z","expires_at":"2026-12-25T21:30:12.209Z"}
23	01a2af1c-8798-712b-a63e-a007b69e1753	draft	sha256:7789caad2845554d8f3c38cd7b1a094e1e01c6856ae93579c64fb03e64dc3459	agent:bot	X5DJAXVEPEV4ARAMUDQJURR6WQ	rejected	f	\nsupport\n	\nbot\n	rejected	\N	1798234212277	{"amount":19.90,"order":9007199254740993,"text":"año"}	{"id":"01a2af1c-8798-712b-a63e-a007b69e1753","action":"draft","description":"Prepare a draft.","target":"drafts/","definition":"sha256:7789caad2845554d8f3c38cd7b1a094e1e01c6856ae93579c64fb03e64dc3459","proposer":"bot","proposer_kind":"agent","process":"X5DJAXVEPEV4ARAMUDQJURR6WQ","scope":"rejected","reason":"A reason.","salt":"5AIY43VLSYFWZIWEWMVEFA6HEY","revision":1,"digest":"sha256:a72303578e856fa45dbcf3bd4bdc4be18dee6c72f945012ce72855f05fb86003","fingerprints":["sha256:4e99947638e6b177c7840a1a36962869d37a4f6916f5367fde151c5293b319af"],"groups":["support"],"quorum":1,"editable":["text"],"state":"rejected","decisions":[{"by":"ana","decision":"reject","revision":1,"digest":"sha256:a72303578e856fa45dbcf3bd4bdc4be18dee6c72f945012ce72855f05fb86003","method":"token","comment":"Not this one.","at":"2026-12-25T21:30:12.277Z"}],"decide_within_ms":3153600000000,"revised_at":"2026-12-25T21:30:12.248Z","created_at":"2026-12-25T21:30:12.248Z","updated_at":"2026-12-25T21:30:12.277Z","expires_at":"2126-12-01T21:30:12.248Z"}
25	01a2af1c-87c7-76ef-9932-21e1e4394190	draft	sha256:7789caad2845554d8f3c38cd7b1a094e1e01c6856ae93579c64fb03e64dc3459	agent:bot	X5DJAXVEPEV4ARAMUDQJURR6WQ	canceled	f	\nsupport\n	\nbot\n	canceled	\N	1798234212317	{"amount":19.90,"order":9007199254740993,"text":"año"}	{"id":"01a2af1c-87c7-76ef-9932-21e1e4394190","action":"draft","description":"Prepare a draft.","target":"drafts/","definition":"sha256:7789caad2845554d8f3c38cd7b1a094e1e01c6856ae93579c64fb03e64dc3459","proposer":"bot","proposer_kind":"agent","process":"X5DJAXVEPEV4ARAMUDQJURR6WQ","scope":"canceled","reason":"A reason.","salt":"LPWBVVZJW7A3I2ZMVDSME2VKYA","revision":1,"digest":"sha256:45d2357897fdd0aad543841cf3bf29cc3283e2b4c9a65b17d3b73e06cb262fee","fingerprints":["sha256:82e84ed9704cb99b749dcce32363248560e0f71ae656a243e22922b2989eed99"],"groups":["support"],"quorum":1,"editable":["text"],"state":"canceled","ending":{"cause":"withdrawn","by":"bot","comment":"No longer wanted."},"decide_within_ms":3153600000000,"revised_at":"2026-12-25T21:30:12.296Z","created_at":"2026-12-25T21:30:12.296Z","updated_at":"2026-12-25T21:30:12.317Z","expires_at":"2126-12-01T21:30:12.296Z"}
27	01a2af1c-87eb-7683-b5fa-1cb3a83fbdf0	draft	sha256:7789caad2845554d8f3c38cd7b1a094e1e01c6856ae93579c64fb03e64dc3459	agent:bot	X5DJAXVEPEV4ARAMUDQJURR6WQ	revised	f	\nsupport\n	\nbot\n	pending	4951834212349	\N	{"amount":19.90,"order":9007199254740993,"text":"otro año"}	{"id":"01a2af1c-87eb-7683-b5fa-1cb3a83fbdf0","action":"draft","description":"Prepare a draft.","target":"drafts/","definition":"sha256:7789caad2845554d8f3c38cd7b1a094e1e01c6856ae93579c64fb03e64dc3459","proposer":"bot","proposer_kind":"agent","process":"X5DJAXVEPEV4ARAMUDQJURR6WQ","scope":"revised","reason":"A reason.","salt":"5HA7FXH7GOM4UDPCXZ23OCVL5S","revision":2,"previous_arguments":{"amount":19.90,"order":9007199254740993,"text":"año"},"digest":"sha256:042e4d90a0b9a6d433a8bd381fbebc65aeb1600053e96581fbb747ce9582de1d","edited_by":"bea","always_ask":true,"fingerprints":["sha256:6f88ce521a7e4fd342380bbb082e30c6e55735c06acc47b0d5cf9a4015107614","sha256:b32c5cc1f6f06ef7adb1d18f5c0e6c0179d80403afffb41d36da8d1738592794"],"groups":["support"],"quorum":1,"editable":["text"],"state":"pending","decide_within_ms":3153600000000,"revised_at":"2026-12-25T21:30:12.349Z","created_at":"2026-12-25T21:30:12.334Z","updated_at":"2026-12-25T21:30:12.349Z","expires_at":"2126-12-01T21:30:12.349Z"}
29	01a2af1c-880e-76f4-a9c5-935cf20ce8de	posted	sha256:1640afc88a3bfbf542b24154f69ca148f156e25c7e4c731220b0ba49c5b9f269	agent:bot	X5DJAXVEPEV4ARAMUDQJURR6WQ	with facts and a rule	f	\nsupport\n	\nbot\n	pending	4948234212380	\N	{"amount":19.90,"order":9007199254740993,"text":"año"}	{"id":"01a2af1c-880e-76f4-a9c5-935cf20ce8de","action":"posted","target":"POST http://127.0.0.1:18473/run","definition":"sha256:1640afc88a3bfbf542b24154f69ca148f156e25c7e4c731220b0ba49c5b9f269","proposer":"bot","proposer_kind":"agent","process":"X5DJAXVEPEV4ARAMUDQJURR6WQ","scope":"with facts and a rule","reason":"A reason.","salt":"QK7OARCO5AMORHKMRHFD6B5DOB","revision":1,"facts":{"total":120.50},"digest":"sha256:a085d637215b605a046da9e5c86c8eea925ffe38dcf77be38e9a6c5ae2ba57ec","fingerprints":["sha256:615312564b207b8e3435774beb018401f9009737692dbed3e3838dd329ca9088"],"rule":2,"when":"args.amount > 10","groups":["support"],"quorum":2,"editable":["amount"],"state":"pending","decide_within_ms":3150000000000,"revised_at":"2026-12-25T21:30:12.38Z","created_at":"2026-12-25T21:30:12.38Z","updated_at":"2026-12-25T21:30:12.38Z","expires_at":"2126-10-21T05:30:12.38Z"}
30	01a2af1c-8822-7ce8-9753-36e9e9715d31	tool	sha256:c5de371ca48c22492da1290fd2d57d14e14e3191e62c591540d78ff3c1d1f157	agent:bot	X5DJAXVEPEV4ARAMUDQJURR6WQ	tool	f		\nbot\n	pending	4951834212387	\N	{"order":9007199254740993,"text":"año"}	{"id":"01a2af1c-8822-7ce8-9753-36e9e9715d31","action":"tool","description":"From the server.","target":"MCP program: echo","definition":"sha256:c5de371ca48c22492da1290fd2d57d14e14e3191e62c591540d78ff3c1d1f157","proposer":"bot","proposer_kind":"agent","process":"X5DJAXVEPEV4ARAMUDQJURR6WQ","scope":"tool","reason":"A reason.","salt":"DGQRJATMDNF3LXQ2HW5W4X2XDO","revision":1,"digest":"sha256:f576c5d9f04ee034d343aa1641e8de6f6a48239e896151b525ffd118a253da20","fingerprints":["sha256:2531f6d61cda6198f6897208dceb9aabaf5582fdc06c155608b12b64f1135682"],"quorum":1,"state":"pending","decide_within_ms":3153600000000,"revised_at":"2026-12-25T21:30:12.387Z","created_at":"2026-12-25T21:30:12.387Z","updated_at":"2026-12-25T21:30:12.387Z","expires_at":"2126-12-01T21:30:12.387Z"}
31	01a2af1c-882c-735e-9873-3625ce9d7774	signed	sha256:cb97ee747fd8016d7a636339b928c4d8a3017f547a5afe683d7a8d7a01e97395	agent:bot	X5DJAXVEPEV4ARAMUDQJURR6WQ	to be signed	f	\nsupport\n	\nbot\n	pending	4951834212397	\N	{"amount":19.90,"order":9007199254740993,"text":"año"}	{"id":"01a2af1c-882c-735e-9873-3625ce9d7774","action":"signed","target":"drafts/","definition":"sha256:cb97ee747fd8016d7a636339b928c4d8a3017f547a5afe683d7a8d7a01e97395","proposer":"bot","proposer_kind":"agent","process":"X5DJAXVEPEV4ARAMUDQJURR6WQ","scope":"to be signed","reason":"A reason.","salt":"SOO5GNWDRM5YOXKUSX5K4AUDSY","revision":1,"digest":"sha256:3a7aa8e603b21aca0d0cb5de7372e47e3516ea117de0082b45fd837d380e3707","fingerprints":["sha256:cfcd676e910d5b05afe341eaf4e39d1cbc28e87a5b5cebc2b3c13ac2551d8dea"],"groups":["support"],"quorum":1,"passkey":true,"editable":["text"],"state":"pending","decide_within_ms":3153600000000,"revised_at":"2026-12-25T21:30:12.397Z","created_at":"2026-12-25T21:30:12.397Z","updated_at":"2026-12-25T21:30:12.397Z","expires_at":"2126-12-01T21:30:12.397Z"}
32	01a2af1c-8836-729b-91e8-dd875a09d589	pair	sha256:4dfd09d7d04ca82ec905982af455e51fbed57f8f9ce73db355ffc94cd796b69e	agent:bot	X5DJAXVEPEV4ARAMUDQJURR6WQ	half approved	f	\nsupport\n	\nbot\nana\n	pending	4951834212412	\N	{"amount":19.90,"order":9007199254740993,"text":"año"}	{"id":"01a2af1c-8836-729b-91e8-dd875a09d589","action":"pair","target":"drafts/","definition":"sha256:4dfd09d7d04ca82ec905982af455e51fbed57f8f9ce73db355ffc94cd796b69e","proposer":"bot","proposer_kind":"agent","process":"X5DJAXVEPEV4ARAMUDQJURR6WQ","scope":"half approved","reason":"A reason.","salt":"LD4IU6BNNUCQJZQ2ZF2NCHY7J7","revision":1,"digest":"sha256:08f9e9fdacd1ec880b64f3275a7bba54f4519a0b1e485dd90bff5f0647e905f1","fingerprints":["sha256:295552faaaa861da7bbc48dfb9fcd07d4183cc25437c81f6153b0bdc94139040"],"groups":["support"],"quorum":2,"editable":["text"],"state":"pending","decisions":[{"by":"ana","decision":"approve","revision":1,"digest":"sha256:08f9e9fdacd1ec880b64f3275a7bba54f4519a0b1e485dd90bff5f0647e905f1","method":"token","comment":"","at":"2026-12-25T21:30:12.427Z"}],"decide_within_ms":3153600000000,"revised_at":"2026-12-25T21:30:12.412Z","created_at":"2026-12-25T21:30:12.412Z","updated_at":"2026-12-25T21:30:12.427Z","expires_at":"2126-12-01T21:30:12.412Z"}
34	01a2af1c-8856-7df0-996c-7d6f57cfaf38	claimed	sha256:eaed37b76c8bafc0b32f659f1148952b52d5b1f9e5deff6a9579279fc117400e	agent:bot	X5DJAXVEPEV4ARAMUDQJURR6WQ	approved	t	\nsupport\n	\nbot\n	approved	4951834212458	\N	{"amount":19.90,"order":9007199254740993,"text":"año"}	{"id":"01a2af1c-8856-7df0-996c-7d6f57cfaf38","action":"claimed","definition":"sha256:eaed37b76c8bafc0b32f659f1148952b52d5b1f9e5deff6a9579279fc117400e","claimable":true,"proposer":"bot","proposer_kind":"agent","process":"X5DJAXVEPEV4ARAMUDQJURR6WQ","scope":"approved","reason":"A reason.","salt":"IACSHNJ7HXYTDTLUXHXJVO5XBT","revision":1,"digest":"sha256:804be03d9a17062c0feaddd29e22bbf05dd78ae839f3bd2b4b30e0edd0cedd9b","fingerprints":["sha256:84f795ebc523847b30055ea16112906ab8ff0fd7b42a3e17e1d51f76148d0cb9"],"groups":["support"],"quorum":1,"editable":["text"],"state":"approved","decisions":[{"by":"ana","decision":"approve","revision":1,"digest":"sha256:804be03d9a17062c0feaddd29e22bbf05dd78ae839f3bd2b4b30e0edd0cedd9b","method":"token","comment":"","at":"2026-12-25T21:30:12.458Z"}],"authorized_by":"person","decide_within_ms":3153600000000,"revised_at":"2026-12-25T21:30:12.442Z","created_at":"2026-12-25T21:30:12.442Z","updated_at":"2026-12-25T21:30:12.458Z","expires_at":"2126-12-01T21:30:12.458Z"}
36	01a2af1c-8872-71e4-aaf9-215199f393a5	claimed	sha256:eaed37b76c8bafc0b32f659f1148952b52d5b1f9e5deff6a9579279fc117400e	agent:bot	X5DJAXVEPEV4ARAMUDQJURR6WQ	running	t	\nsupport\n	\nbot\n	running	4951834212487	\N	{"amount":19.90,"order":9007199254740993,"text":"año"}	{"id":"01a2af1c-8872-71e4-aaf9-215199f393a5","action":"claimed","definition":"sha256:eaed37b76c8bafc0b32f659f1148952b52d5b1f9e5deff6a9579279fc117400e","claimable":true,"proposer":"bot","proposer_kind":"agent","process":"X5DJAXVEPEV4ARAMUDQJURR6WQ","scope":"running","reason":"A reason.","salt":"RCUNJ5UT34M6ZJDEIWEBORURWY","revision":1,"digest":"sha256:70e0c59d0f3b0ed680c00594291ed03f4d1bb72f6b3490b32c2cba38b172085f","fingerprints":["sha256:ae5833ffebc2db21e84d4858cd4e3e6adff3909379631554eb75f0b588d2d03f"],"groups":["support"],"quorum":1,"editable":["text"],"state":"running","decisions":[{"by":"ana","decision":"approve","revision":1,"digest":"sha256:70e0c59d0f3b0ed680c00594291ed03f4d1bb72f6b3490b32c2cba38b172085f","method":"token","comment":"","at":"2026-12-25T21:30:12.476Z"}],"authorized_by":"person","claim_hash":"995824ac29f219bf69e48c3e8f33583927654cc7382cbc4db5016795ff855b8b","decide_within_ms":3153600000000,"revised_at":"2026-12-25T21:30:12.468Z","created_at":"2026-12-25T21:30:12.468Z","updated_at":"2026-12-25T21:30:12.487Z","expires_at":"2126-12-01T21:30:12.476Z","result_due":"2126-12-01T21:30:12.487Z"}
39	01a2af1c-8891-70ae-84ae-7296230a353f	claimed	sha256:eaed37b76c8bafc0b32f659f1148952b52d5b1f9e5deff6a9579279fc117400e	agent:bot	X5DJAXVEPEV4ARAMUDQJURR6WQ	failed	t	\nsupport\n	\nbot\n	failed	\N	1798234212527	{"amount":19.90,"order":9007199254740993,"text":"año"}	{"id":"01a2af1c-8891-70ae-84ae-7296230a353f","action":"claimed","definition":"sha256:eaed37b76c8bafc0b32f659f1148952b52d5b1f9e5deff6a9579279fc117400e","claimable":true,"proposer":"bot","proposer_kind":"agent","process":"X5DJAXVEPEV4ARAMUDQJURR6WQ","scope":"failed","reason":"A reason.","salt":"3QQWV4UUXHFWDLF4CFLN47OZFD","revision":1,"digest":"sha256:9a179418885e54f7ce4ff93f86bb68c2ea2caf53cd06f90a0c378b4e2b8ed847","fingerprints":["sha256:ffb881361f46a3008077871bb96a220d3f47374db2eaae02978fb7e44a3e3b56"],"groups":["support"],"quorum":1,"editable":["text"],"state":"failed","decisions":[{"by":"ana","decision":"approve","revision":1,"digest":"sha256:9a179418885e54f7ce4ff93f86bb68c2ea2caf53cd06f90a0c378b4e2b8ed847","method":"token","comment":"","at":"2026-12-25T21:30:12.506Z"}],"authorized_by":"person","claim_hash":"445f445ff9f002ad64b01f06f2398c6285b96842afedb75b9c6848bd029072f4","result":{"output":{"why":"closed"}},"decide_within_ms":3153600000000,"revised_at":"2026-12-25T21:30:12.497Z","created_at":"2026-12-25T21:30:12.497Z","updated_at":"2026-12-25T21:30:12.527Z","expires_at":"2126-12-01T21:30:12.506Z","result_due":"2126-12-01T21:30:12.515Z"}
43	01a2af1c-88bb-714b-b1c9-9d7b0f3b880c	hasty	sha256:5e94072433c574c79c1e80ab9b87bb7b34a41d21fd37f708057120e88bb19dac	agent:bot	X5DJAXVEPEV4ARAMUDQJURR6WQ	unknown	t		\nbot\n	unknown	\N	\N	{"amount":19.90,"order":9007199254740993,"text":"año"}	{"id":"01a2af1c-88bb-714b-b1c9-9d7b0f3b880c","action":"hasty","definition":"sha256:5e94072433c574c79c1e80ab9b87bb7b34a41d21fd37f708057120e88bb19dac","claimable":true,"proposer":"bot","proposer_kind":"agent","process":"X5DJAXVEPEV4ARAMUDQJURR6WQ","scope":"unknown","reason":"A reason.","salt":"GFQXMEOQQLH44CKCHEOZKKJEWG","revision":1,"digest":"sha256:08b515d9ab311b335b14a3c4eac5c6c6da1095850928a380522de9507002f77c","fingerprints":["sha256:c2359cac86e943a7953c706000f84fc31b0f737363806f31539c46003efb18b7"],"quorum":1,"state":"unknown","decisions":[{"by":"ana","decision":"approve","revision":1,"digest":"sha256:08b515d9ab311b335b14a3c4eac5c6c6da1095850928a380522de9507002f77c","method":"token","comment":"","at":"2026-12-25T21:30:12.559Z"}],"authorized_by":"person","claim_hash":"267a3fb577e6a9b18b27cb367b15caa7049835e1a81635d9e23f7e284e4b961c","result":{"error":"no result arrived in time"},"decide_within_ms":86400000,"revised_at":"2026-12-25T21:30:12.542Z","created_at":"2026-12-25T21:30:12.542Z","updated_at":"2026-12-25T21:30:12.585Z","expires_at":"2026-12-25T22:30:12.559Z","result_due":"2026-12-25T21:30:12.568Z"}
47	01a2af1c-88f8-75f8-9085-3ccb3efe523d	hasty	sha256:5e94072433c574c79c1e80ab9b87bb7b34a41d21fd37f708057120e88bb19dac	agent:bot	X5DJAXVEPEV4ARAMUDQJURR6WQ	resolved	t		\nbot\n	succeeded	\N	1798234212659	{"amount":19.90,"order":9007199254740993,"text":"año"}	{"id":"01a2af1c-88f8-75f8-9085-3ccb3efe523d","action":"hasty","definition":"sha256:5e94072433c574c79c1e80ab9b87bb7b34a41d21fd37f708057120e88bb19dac","claimable":true,"proposer":"bot","proposer_kind":"agent","process":"X5DJAXVEPEV4ARAMUDQJURR6WQ","scope":"resolved","reason":"A reason.","salt":"PUS4ZIQBSQXCYODAK53GB3TWF5","revision":1,"digest":"sha256:f255eb05a3f3c64744f1dbef34a9300bbbb97807632c5b7a2b789d301c0734bb","fingerprints":["sha256:07f0c5e49f351b05c4bd1f008ac5205d4147753747a914cd80b859a039ff0773"],"quorum":1,"state":"succeeded","decisions":[{"by":"ana","decision":"approve","revision":1,"digest":"sha256:f255eb05a3f3c64744f1dbef34a9300bbbb97807632c5b7a2b789d301c0734bb","method":"token","comment":"","at":"2026-12-25T21:30:12.625Z"}],"authorized_by":"person","claim_hash":"d7e30ff1e920aa5284cd3beaf0dd52092e11d77984ff0d0edbeed58746ab2f5b","result":{"error":"no result arrived in time"},"ending":{"cause":"resolved","by":"ana","comment":"It took effect."},"decide_within_ms":86400000,"revised_at":"2026-12-25T21:30:12.601Z","created_at":"2026-12-25T21:30:12.601Z","updated_at":"2026-12-25T21:30:12.659Z","expires_at":"2026-12-25T22:30:12.625Z","result_due":"2026-12-25T21:30:12.633Z"}
53	01a2af1c-8a55-729d-82f2-8e782c39f7f5	held	sha256:d8a037c577e716f5994fcb592b0fc84ff394d6e115bd84efd2df115df4eb0354	agent:bot	X5DJAXVEPEV4ARAMUDQJURR6WQ	paused	f	\nsupport\n	\nbot\n	approved	4951834212972	\N	{"amount":19.90,"order":9007199254740993,"text":"año"}	{"id":"01a2af1c-8a55-729d-82f2-8e782c39f7f5","action":"held","target":"drafts/","definition":"sha256:d8a037c577e716f5994fcb592b0fc84ff394d6e115bd84efd2df115df4eb0354","proposer":"bot","proposer_kind":"agent","process":"X5DJAXVEPEV4ARAMUDQJURR6WQ","scope":"paused","reason":"A reason.","salt":"7ZOTT5RRAXUHUGB76RECJRBZQA","revision":1,"digest":"sha256:e1aeb17c65fe305df50db35a920578ff8daf2da080eeee1d3b55e8fba0b2dcbf","fingerprints":["sha256:a2f064c1a6a7baad662588ed76a6df55b1bce929d0574b267d96c2f9456ccf33"],"groups":["support"],"quorum":1,"editable":["text"],"state":"approved","decisions":[{"by":"ana","decision":"approve","revision":1,"digest":"sha256:e1aeb17c65fe305df50db35a920578ff8daf2da080eeee1d3b55e8fba0b2dcbf","method":"token","comment":"","at":"2026-12-25T21:30:12.972Z"}],"authorized_by":"person","decide_within_ms":3153600000000,"revised_at":"2026-12-25T21:30:12.951Z","created_at":"2026-12-25T21:30:12.951Z","updated_at":"2026-12-25T21:30:12.972Z","expires_at":"2126-12-01T21:30:12.972Z"}
58	01a2af1c-98ee-7cee-8f4d-aa99528eb0e8	signed	sha256:cb97ee747fd8016d7a636339b928c4d8a3017f547a5afe683d7a8d7a01e97395	agent:bot	X5DJAXVEPEV4ARAMUDQJURR6WQ	signed	f	\nsupport\n	\nbot\n	succeeded	\N	1798234221006	{"amount":19.90,"order":9007199254740993,"text":"año"}	{"id":"01a2af1c-98ee-7cee-8f4d-aa99528eb0e8","action":"signed","target":"drafts/","definition":"sha256:cb97ee747fd8016d7a636339b928c4d8a3017f547a5afe683d7a8d7a01e97395","proposer":"bot","proposer_kind":"agent","process":"X5DJAXVEPEV4ARAMUDQJURR6WQ","scope":"signed","reason":"A reason.","salt":"KYFQBNHYFLBGEEGIHCE3S5UHSA","revision":1,"digest":"sha256:6c86c6fd7b2374290c230be9199488bbc63bab25c1c25d81965ac8251e10ff2c","fingerprints":["sha256:e54c3ee562b0e8f9fb6e50be4217a7b1b630f0d54019ebad9dbb8540a06c584e"],"groups":["support"],"quorum":1,"passkey":true,"editable":["text"],"state":"succeeded","decisions":[{"by":"ana","decision":"approve","revision":1,"digest":"sha256:6c86c6fd7b2374290c230be9199488bbc63bab25c1c25d81965ac8251e10ff2c","method":"passkey","comment":"","at":"2026-12-25T21:30:20.925Z","assertion":{"nonce":"6KN4FVC2L5FKY3N5UFTEZQSHKZ","credential_id":"fmV7oKEYcIwl0N3GE3k9Kbg/82qVS/P3ZKuqw5Ku140=","public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEXNpwGoOOns09cMCFhi8aOopY2sxGJFjTSjUv2BVv9xb4CY0CO0d4/7GrsUViPLSlIrjiaaI7wXDig2ANyvDD/w==","authenticator_data":"SZYN5YgOjGh0NBcPZHZgW4/krrmihjLHmVzzuoMdl2MFAAAAAg==","client_data":"eyJ0eXBlIjoid2ViYXV0aG4uZ2V0IiwiY2hhbGxlbmdlIjoiSm5xWktwVHUwT0tqbFhqazEwcUVXME9KM01DQWkzUm14aVlweFdhVWxtSSIsIm9yaWdpbiI6Imh0dHA6Ly9sb2NhbGhvc3Q6MzU3MDEiLCJjcm9zc09yaWdpbiI6ZmFsc2V9","signature":"MEYCIQDHPRblpTTVW0f54Gmh3Gm/oPS//EEo18PaHSw77bVoJgIhAO0qiYIF8AuMLzq++myGFewFiFWLxUYeNm78S1w0d3Un"}}],"authorized_by":"person","result":{"output":{"path":"data/drafts/01a2af1c-98ee-7cee-8f4d-aa99528eb0e8.json","status":"draft_prepared_locally"}},"decide_within_ms":3153600000000,"revised_at":"2026-12-25T21:30:16.687Z","created_at":"2026-12-25T21:30:16.687Z","updated_at":"2026-12-25T21:30:21.006Z","expires_at":"2126-12-01T21:30:20.925Z","result_due":"2026-12-25T21:30:55.925Z"}
\.
COPY released.visto_texts (seq, folded) FROM stdin;
13	01a2af1c-866a-7699-92a2-d58d40459db8 draft bot succeeded a reason. {"amount":19.90,"order":9007199254740993,"text":"ano"}
17	01a2af1c-8701-7a2c-8523-077d24fc0600 unasked bot unasked a reason. {"amount":19.90,"order":9007199254740993,"text":"ano"}
21	01a2af1c-876d-7202-a3df-5d67b824afd8 fleeting bot expired a reason. {"amount":19.90,"order":9007199254740993,"text":"ano"}
23	01a2af1c-8798-712b-a63e-a007b69e1753 draft bot rejected a reason. {"amount":19.90,"order":9007199254740993,"text":"ano"}
25	01a2af1c-87c7-76ef-9932-21e1e4394190 draft bot canceled a reason. {"amount":19.90,"order":9007199254740993,"text":"ano"}
27	01a2af1c-87eb-7683-b5fa-1cb3a83fbdf0 draft bot revised a reason. {"amount":19.90,"order":9007199254740993,"text":"otro ano"}
29	01a2af1c-880e-76f4-a9c5-935cf20ce8de posted bot with facts and a rule a reason. {"amount":19.90,"order":9007199254740993,"text":"ano"}
30	01a2af1c-8822-7ce8-9753-36e9e9715d31 tool bot tool a reason. {"order":9007199254740993,"text":"ano"}
31	01a2af1c-882c-735e-9873-3625ce9d7774 signed bot to be signed a reason. {"amount":19.90,"order":9007199254740993,"text":"ano"}
32	01a2af1c-8836-729b-91e8-dd875a09d589 pair bot half approved a reason. {"amount":19.90,"order":9007199254740993,"text":"ano"}
34	01a2af1c-8856-7df0-996c-7d6f57cfaf38 claimed bot approved a reason. {"amount":19.90,"order":9007199254740993,"text":"ano"}
36	01a2af1c-8872-71e4-aaf9-215199f393a5 claimed bot running a reason. {"amount":19.90,"order":9007199254740993,"text":"ano"}
39	01a2af1c-8891-70ae-84ae-7296230a353f claimed bot failed a reason. {"amount":19.90,"order":9007199254740993,"text":"ano"}
43	01a2af1c-88bb-714b-b1c9-9d7b0f3b880c hasty bot unknown a reason. {"amount":19.90,"order":9007199254740993,"text":"ano"}
47	01a2af1c-88f8-75f8-9085-3ccb3efe523d hasty bot resolved a reason. {"amount":19.90,"order":9007199254740993,"text":"ano"}
53	01a2af1c-8a55-729d-82f2-8e782c39f7f5 held bot paused a reason. {"amount":19.90,"order":9007199254740993,"text":"ano"}
58	01a2af1c-98ee-7cee-8f4d-aa99528eb0e8 signed bot signed a reason. {"amount":19.90,"order":9007199254740993,"text":"ano"}
\.
ALTER TABLE ONLY released.visto_accounts
    ADD CONSTRAINT visto_accounts_pkey PRIMARY KEY (folded);
ALTER TABLE ONLY released.visto_channels
    ADD CONSTRAINT visto_channels_pkey PRIMARY KEY (name);
ALTER TABLE ONLY released.visto_counts
    ADD CONSTRAINT visto_counts_pkey PRIMARY KEY (proposer, state, action, audience);
ALTER TABLE ONLY released.visto_credentials
    ADD CONSTRAINT visto_credentials_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY released.visto_fingerprints
    ADD CONSTRAINT visto_fingerprints_pkey PRIMARY KEY (fingerprint, seq);
ALTER TABLE ONLY released.visto_idempotency_keys
    ADD CONSTRAINT visto_idempotency_keys_pkey PRIMARY KEY (proposer, key_hash);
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
ALTER TABLE ONLY released.visto_texts
    ADD CONSTRAINT visto_texts_pkey PRIMARY KEY (seq);
CREATE INDEX visto_credentials_by_account ON released.visto_credentials USING btree (account, kind);
CREATE INDEX visto_credentials_by_expiry ON released.visto_credentials USING btree (expires_at) WHERE (expires_at IS NOT NULL);
CREATE INDEX visto_log_by_proposal ON released.visto_log USING btree (proposal);
CREATE INDEX visto_memos_by_expiry ON released.visto_memos USING btree (expires_at);
CREATE INDEX visto_memos_by_value ON released.visto_memos USING btree (value);
CREATE INDEX visto_outbox_by_due ON released.visto_outbox USING btree (channel, due, seq);
CREATE INDEX visto_proposals_by_action ON released.visto_proposals USING btree (action, seq);
CREATE INDEX visto_proposals_by_deadline ON released.visto_proposals USING btree (deadline) WHERE (deadline IS NOT NULL);
CREATE INDEX visto_proposals_by_end ON released.visto_proposals USING btree (ended_at) WHERE (ended_at IS NOT NULL);
CREATE INDEX visto_proposals_by_proposer ON released.visto_proposals USING btree (proposer, seq);
CREATE INDEX visto_proposals_by_scope ON released.visto_proposals USING btree (scope, seq);
CREATE INDEX visto_proposals_by_state ON released.visto_proposals USING btree (state, seq);
