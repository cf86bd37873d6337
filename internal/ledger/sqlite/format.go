package sqlite

import (
	"context"
	"database/sql"
	_ "embed"
	"fmt"
)

// applicationID, "RPLL", tells a ledger from other SQLite files.
const applicationID = 0x52504c4c

//go:embed format1.sql
var format1 string

// migrations returns the scripts that lead from each format to the next; the first makes format 1.
// A released script never changes. With a new one goes a file of its format in testdata.
func migrations() []string { return []string{format1} }

// format returns the file's format version, which is 0 while it is empty.
// It refuses a newer format and another program's database.
func (s *store) format(in *session) (int, error) {
	var application, version, objects int
	err := in.tx.QueryRow(`SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).Scan(&application, &version, &objects)
	switch {
	case err != nil:
		return 0, err
	case application != applicationID && (objects > 0 || version != 0):
		return 0, fmt.Errorf("%s is another program's database, not a ledger; move it aside", s.path)
	case version > len(s.migrations):
		return 0, fmt.Errorf("the ledger %s has format %d and this Ripple reads up to %d; upgrade Ripple",
			s.path, version, len(s.migrations))
	}
	return version, nil
}

func (s *store) version(ctx context.Context) (version int, err error) {
	err = s.transact(ctx, true, func(_ *session, found int) error {
		version = found
		return nil
	})
	return version, err
}

// migrate brings the file to the newest format in one transaction, so a failure leaves it as it was.
func (s *store) migrate(ctx context.Context) error {
	return s.transact(ctx, false, func(in *session, version int) error {
		for ; version < len(s.migrations); version++ {
			if err := runMigration(in.tx, s.migrations[version], version+1); err != nil {
				return fmt.Errorf("migrate to format %d: %w", version+1, err)
			}
		}
		return nil
	})
}

func runMigration(tx *sql.Tx, script string, version int) error {
	_, err := tx.Exec(fmt.Sprintf("%s; PRAGMA application_id = %d; PRAGMA user_version = %d", script, applicationID, version))
	return err
}
