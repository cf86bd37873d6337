-- Times are microseconds since 1970. Absent text is '', and a node has no src or dst.

CREATE TABLE records (
	space   TEXT    NOT NULL,
	id      TEXT    NOT NULL,
	label   TEXT    NOT NULL,
	src     TEXT    NOT NULL,
	dst     TEXT    NOT NULL,
	state   TEXT    NOT NULL,
	key     TEXT    NOT NULL,
	props   TEXT    NOT NULL,
	serial  INTEGER NOT NULL,
	version INTEGER NOT NULL,
	seq     INTEGER NOT NULL,
	created INTEGER NOT NULL,
	updated INTEGER NOT NULL,
	edge    INTEGER NOT NULL,
	PRIMARY KEY (space, id)
) STRICT;
CREATE INDEX records_by_serial ON records (space, edge, serial);
CREATE INDEX records_by_label ON records (space, edge, label, serial);
CREATE INDEX records_by_state ON records (space, edge, label, state, serial) WHERE state != '';
CREATE UNIQUE INDEX records_by_key ON records (space, edge, label, key) WHERE key != '';
CREATE INDEX records_by_src ON records (space, src, serial) WHERE src != '';
CREATE INDEX records_by_dst ON records (space, dst, serial) WHERE dst != '';

CREATE TABLE commits (
	space   TEXT    NOT NULL,
	seq     INTEGER NOT NULL,
	time    INTEGER NOT NULL,
	actor   TEXT    NOT NULL,
	message TEXT    NOT NULL,
	PRIMARY KEY (space, seq)
) STRICT, WITHOUT ROWID;

CREATE TABLE changes (
	space    TEXT    NOT NULL,
	id       TEXT    NOT NULL,
	label    TEXT    NOT NULL,
	src      TEXT    NOT NULL,
	dst      TEXT    NOT NULL,
	state    TEXT    NOT NULL,
	key      TEXT    NOT NULL,
	props    TEXT    NOT NULL,
	serial   INTEGER NOT NULL,
	version  INTEGER NOT NULL,
	seq      INTEGER NOT NULL,
	created  INTEGER NOT NULL,
	updated  INTEGER NOT NULL,
	op       TEXT    NOT NULL,
	position INTEGER NOT NULL,
	PRIMARY KEY (space, seq, position)
) STRICT;
CREATE INDEX changes_by_id ON changes (space, id, seq, position);

CREATE TABLE cells (
	space TEXT NOT NULL,
	name  TEXT NOT NULL,
	value TEXT NOT NULL,
	PRIMARY KEY (space, name)
) STRICT, WITHOUT ROWID
