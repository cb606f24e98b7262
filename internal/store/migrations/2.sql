-- Format 2. Lists and addresses are JSON, the search index has a version, and some names are plainer.

ALTER TABLE state RENAME COLUMN gaps TO missing_seqs;
ALTER TABLE state ADD COLUMN index_version TEXT NOT NULL DEFAULT ''; -- of the code that made texts and grams

DROP INDEX stray_messages;
ALTER TABLE messages RENAME COLUMN stray TO non_inbox;
CREATE INDEX non_inbox_messages ON messages (seq) WHERE non_inbox;

ALTER TABLE mailbox_flags RENAME TO folder_flags;
ALTER TABLE folder_flags RENAME COLUMN mailbox TO folder;

-- What is left of deleted mail. Most columns are copied from messages, and claims is JSON too.
CREATE TABLE tombstones (
  seq INTEGER PRIMARY KEY,
  at INTEGER NOT NULL, -- when it was received
  keys TEXT NOT NULL,
  deleted_at INTEGER NOT NULL,
  deleted_by TEXT NOT NULL,
  by_retention INTEGER NOT NULL,
  size INTEGER NOT NULL,
  read INTEGER NOT NULL,
  subject TEXT NOT NULL,
  message_id TEXT NOT NULL,
  envelope TEXT NOT NULL,
  addresses TEXT NOT NULL,
  runs TEXT NOT NULL,
  tags TEXT NOT NULL,
  leases TEXT NOT NULL,
  claims TEXT NOT NULL
) STRICT;
INSERT INTO tombstones SELECT
  seq, at, keys,
  CAST(round(1000 * unixepoch(body ->> 'At', 'subsec')) AS INTEGER), body ->> 'By', body ->> 'By' LIKE 'retention%',
  body ->> 'Size', body ->> 'Read', body ->> 'Subject', body ->> 'MessageID',
  json_set(body -> 'Envelope', '$.user', body ->> 'User'),
  json_object(
    'from', json(iif(body ->> 'From' IS NULL, NULL, json_array(body -> 'From'))),
    'to', body -> 'To', 'cc', body -> 'Cc', 'bcc', body -> 'Bcc', 'reply-to', body -> 'ReplyTo'),
  ifnull(body ->> 'Runs', '[]'), ifnull(body ->> 'Tags', '[]'), '[]', '[]'
FROM deletions;
DROP TABLE deletions;

-- Format 1 put line feeds between items and tabs between an address's fields. Each text is quoted as one JSON string,
-- which is then cut at those separators. char(1) stands for an escaped backslash meanwhile, so that it is not taken
-- for the start of a separator.
UPDATE messages SET
  envelope = replace(replace(replace(json_quote(envelope), '\\', char(1)), '\n', '","'), char(1), '\\'),
  runs = replace(replace(replace(json_quote(runs), '\\', char(1)), '\n', '","'), char(1), '\\'),
  tags = replace(replace(replace(json_quote(tags), '\\', char(1)), '\n', '","'), char(1), '\\'),
  addresses = replace(replace(replace(replace(json_quote(addresses), '\\', char(1)), '\n', '"],["'), '\t', '","'), char(1), '\\');
UPDATE messages SET
  envelope = json_object(
    'user', ('[' || envelope || ']') ->> 0,
    'from', ('[' || envelope || ']') ->> 1,
    'to', json_remove('[' || envelope || ']', '$[0]', '$[0]')),
  runs = iif(runs = '""', '[]', '[' || runs || ']'),
  tags = iif(tags = '""', '[]', '[' || tags || ']'),
  addresses = (
    SELECT json_group_object(role, json(list)) FROM (
      SELECT value ->> 0 AS role, json_group_array(json_object('name', value ->> 1, 'address', value ->> 2) ORDER BY key) AS list
      FROM json_each('[[' || addresses || ']]') WHERE value ->> 0 != '' GROUP BY role));
UPDATE inboxes SET triggers = '[' || replace(triggers, char(10), ',') || ']';

-- Attempts to send a mail on to the relay server. id counts from 1 for each mail.
CREATE TABLE releases (
  seq INTEGER NOT NULL,
  id INTEGER NOT NULL,
  at INTEGER NOT NULL,
  recipients TEXT NOT NULL,
  server TEXT NOT NULL,
  outcome TEXT NOT NULL,
  reason TEXT NOT NULL,
  PRIMARY KEY (seq, id)
) STRICT, WITHOUT ROWID;

-- A lease that ends unsettled keeps its address closed for quiet milliseconds.
ALTER TABLE inboxes ADD COLUMN quiet INTEGER NOT NULL DEFAULT 0;
ALTER TABLE inboxes ADD COLUMN settled INTEGER NOT NULL DEFAULT 0;
ALTER TABLE inboxes ADD COLUMN late_mail_at INTEGER NOT NULL DEFAULT 0; -- of the last mail in the quiet time
ALTER TABLE inboxes ADD COLUMN used_at INTEGER NOT NULL DEFAULT 0;      -- roughly; retention spares an inbox in use
UPDATE inboxes SET used_at = ifnull(triggers ->> '$[#-1]', created_at);
ALTER TABLE messages ADD COLUMN leases TEXT NOT NULL DEFAULT '[]'; -- JSON: the lease that owns each recipient's copy

-- What a run's report has besides receipts: expectations, and claims whose caller gave up.
CREATE TABLE run_records (
  id INTEGER PRIMARY KEY,
  run TEXT NOT NULL COLLATE NOCASE,
  kind TEXT NOT NULL,
  body TEXT NOT NULL -- JSON
) STRICT;
CREATE INDEX run_records_by_run ON run_records (run);
