package store

import (
	_ "embed"
	"errors"
	"fmt"
)

var (
	//go:embed migrations/1.sql
	format1 string
	//go:embed migrations/2.sql
	format2 string
)

// migrations only grows: the database's user_version counts the steps that it has had. Never edit a released step.
var migrations = []string{format1, format2}

// applicationID is "ctch". It tells our files from other programs' SQLite files.
const applicationID = 0x63746368

// checkFile runs before anything is written, so that a file which is not ours to change stays as it is.
func checkFile(db querier) (version int, err error) {
	var application, objects int
	err = queryRow(db, `SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_user_version, pragma_application_id`, nil, &version, &application, &objects)
	switch {
	case err != nil:
		return 0, err
	case objects > 0 && application != applicationID:
		return 0, errors.New("it belongs to another program")
	case version > len(migrations):
		return 0, fmt.Errorf("a newer catcher wrote it (format %d; this one reads up to %d), so upgrade catcher",
			version, len(migrations))
	}
	return version, nil
}

func (w *writer) migrate(from int) error {
	for version := from; version < len(migrations); version++ {
		script := fmt.Sprintf("BEGIN IMMEDIATE; %s; PRAGMA user_version = %d; PRAGMA application_id = %d; COMMIT",
			migrations[version], version+1, applicationID)
		if err := w.script(script); err != nil {
			return fmt.Errorf("migrate to format %d: %w", version+1, err)
		}
	}
	return nil
}
