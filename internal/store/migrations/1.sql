-- Times are Unix milliseconds. Lists are one item to a line. seq is a place in the order of commits, shared by mail
-- and failed attempts, and never used twice.

-- One row. It is written only when a count below cannot be derived, so that an ordinary mail does not touch it.
CREATE TABLE state (
  database_id TEXT NOT NULL,
  head INTEGER NOT NULL DEFAULT 0,   -- the last seq used is this or the greatest in messages
  gaps INTEGER NOT NULL DEFAULT 0,   -- how many seqs up to there are no stored mail
  read INTEGER NOT NULL DEFAULT 0,   -- how many stored mails are read
  indexed INTEGER NOT NULL DEFAULT 0 -- texts and grams cover all mail up to this seq
) STRICT;

CREATE TABLE settings (name TEXT PRIMARY KEY, value BLOB NOT NULL) STRICT;

CREATE TABLE messages (
  seq INTEGER PRIMARY KEY,
  received_at INTEGER NOT NULL,
  latest_at INTEGER NOT NULL, -- the greatest received_at so far: in order even when the clock steps back
  size INTEGER NOT NULL,
  bare_lfs INTEGER NOT NULL, -- line ends without a CR, which IMAP and POP3 add
  read INTEGER NOT NULL DEFAULT 0,
  copies INTEGER NOT NULL, -- how many distinct recipients can claim it
  stray INTEGER NOT NULL,  -- a recipient was no inbox
  envelope TEXT NOT NULL,  -- the SMTP user, the sender, then the recipients
  subject TEXT NOT NULL,
  message_id TEXT NOT NULL,
  addresses TEXT NOT NULL, -- from the headers: role, name and address, with tabs between
  runs TEXT NOT NULL,
  tags TEXT NOT NULL
) STRICT;
CREATE INDEX stray_messages ON messages (seq) WHERE stray;

-- The raw bytes, in chunks so that no mail has to be in memory whole. id is seq * 65536 + the chunk's number.
CREATE TABLE contents (
  id INTEGER PRIMARY KEY,
  session TEXT, -- JSON, on the first chunk
  bytes BLOB NOT NULL
) STRICT;

-- Mail by recipient, run and tag.
CREATE TABLE postings (key TEXT NOT NULL, seq INTEGER NOT NULL, PRIMARY KEY (key, seq)) STRICT, WITHOUT ROWID;

-- texts and grams are made from contents in the background. Emptying both and zeroing state.indexed rebuilds them.
CREATE TABLE texts (
  seq INTEGER PRIMARY KEY,
  attachments INTEGER NOT NULL,
  inline INTEGER NOT NULL,
  snippet TEXT NOT NULL,
  code TEXT NOT NULL,
  link TEXT NOT NULL,
  text TEXT NOT NULL -- empty where it is too long to keep
) STRICT;
CREATE VIRTUAL TABLE grams USING fts5 (tokens, content = '', contentless_delete = 1, detail = none, tokenize = 'ascii');
INSERT INTO grams (grams, rank) VALUES ('deletemerge', 50);
-- Writing a segment costs by its distinct tokens, of which a large one has few more than a small one.
INSERT INTO grams (grams, rank) VALUES ('hashsize', 4194304);

CREATE TABLE runs (
  id TEXT PRIMARY KEY COLLATE NOCASE,
  after INTEGER, -- its cursor, if it has one
  created_at INTEGER NOT NULL
) STRICT;

-- The ids of inboxes and receipts are the microseconds at which they were made.
CREATE TABLE inboxes (
  id INTEGER PRIMARY KEY,
  address TEXT NOT NULL,
  run TEXT COLLATE NOCASE,
  key TEXT, -- the Idempotency-Key
  label TEXT NOT NULL,
  created_after INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  after INTEGER NOT NULL,
  triggers TEXT NOT NULL,
  ttl INTEGER NOT NULL,
  expires_at INTEGER NOT NULL, -- 0 is never
  ended_at INTEGER NOT NULL
) STRICT;
CREATE INDEX inboxes_by_address ON inboxes (address);
CREATE INDEX inboxes_by_run ON inboxes (run) WHERE run IS NOT NULL;
CREATE UNIQUE INDEX inboxes_by_key ON inboxes (key) WHERE key IS NOT NULL;

CREATE TABLE claims (
  seq INTEGER NOT NULL,
  recipient TEXT NOT NULL,
  receipt INTEGER NOT NULL,
  PRIMARY KEY (seq, recipient)
) STRICT, WITHOUT ROWID;

CREATE TABLE receipts (
  id INTEGER PRIMARY KEY,
  run TEXT COLLATE NOCASE,
  key TEXT, -- the Idempotency-Key
  seq INTEGER NOT NULL, -- the mail claimed, or 0
  released_at INTEGER NOT NULL DEFAULT 0,
  body TEXT NOT NULL -- JSON
) STRICT;
CREATE INDEX receipts_by_run ON receipts (run) WHERE run IS NOT NULL;
CREATE UNIQUE INDEX receipts_by_key ON receipts (key) WHERE key IS NOT NULL;

-- Traces of what left no mail. Both tables are capped, so they are searched without an index.
CREATE TABLE attempts (seq INTEGER PRIMARY KEY, at INTEGER NOT NULL, keys TEXT NOT NULL, body TEXT NOT NULL) STRICT;
CREATE TABLE deletions (seq INTEGER PRIMARY KEY, at INTEGER NOT NULL, keys TEXT NOT NULL, body TEXT NOT NULL) STRICT;

-- What IMAP and POP3 clients have done to a mail in one mailbox. A mail that they have not touched has no row.
CREATE TABLE mailbox_flags (
  seq INTEGER NOT NULL,
  mailbox TEXT NOT NULL,
  flags TEXT NOT NULL, -- with spaces between
  removed INTEGER NOT NULL,
  PRIMARY KEY (seq, mailbox)
) STRICT, WITHOUT ROWID;
CREATE INDEX flags_by_mailbox ON mailbox_flags (mailbox, seq, flags, removed);
