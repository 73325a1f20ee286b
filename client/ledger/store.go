package ledger

import (
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	_ "modernc.org/sqlite" // the driver
)

const databaseFile = "ledger.db"

const versionsTable = `CREATE TABLE IF NOT EXISTS versions (owner TEXT PRIMARY KEY, version INTEGER NOT NULL)`

// schema is the ledger's own tables. Times are Unix milliseconds. A change is a further step at the end.
var schema = []string{`
	CREATE TABLE service (only INTEGER PRIMARY KEY CHECK (only = 1), record TEXT NOT NULL);
	CREATE TABLE file_sets (digest TEXT PRIMARY KEY, record TEXT NOT NULL);
	CREATE TABLE results (
		subject TEXT NOT NULL, name TEXT NOT NULL,
		files TEXT NOT NULL, options TEXT NOT NULL, rule_version INTEGER NOT NULL, renderer TEXT NOT NULL,
		at INTEGER NOT NULL, record TEXT NOT NULL, detail TEXT NOT NULL,
		UNIQUE (subject, name, files, options, rule_version, renderer));
	CREATE TABLE attempts (
		subject TEXT NOT NULL, name TEXT NOT NULL, at INTEGER NOT NULL,
		fingerprint TEXT NOT NULL, verdict TEXT NOT NULL, elapsed_ms INTEGER NOT NULL, summary TEXT NOT NULL);
	CREATE INDEX attempts_of_cell ON attempts (subject, name, at, verdict, fingerprint);
	CREATE TABLE reviews (subject TEXT NOT NULL, files TEXT NOT NULL, record TEXT NOT NULL UNIQUE);
	CREATE TABLE thumbnails (subject TEXT PRIMARY KEY, picture TEXT NOT NULL);
	CREATE TABLE activities (id TEXT PRIMARY KEY, record TEXT NOT NULL);`,
}

func (l *Ledger) openStore() error {
	if err := os.MkdirAll(l.StatePath(), 0o777); err != nil {
		return err
	}
	if sizeOf(l.StatePath(".gitignore")) == 0 { // a full disk leaves an empty one
		if err := os.WriteFile(l.StatePath(".gitignore"), []byte("*\n"), 0o666); err != nil {
			return err
		}
	}
	// SQLite does not wait its turn for the switch to WAL, so processes that open a new database take turns here.
	turn := flock.New(l.StatePath("open.lock"))
	if err := turn.Lock(); err != nil {
		return err
	}
	defer func() { _ = turn.Unlock() }()

	var err error
	l.db, err = sql.Open("sqlite", l.databaseAddress("_txlock=immediate&_pragma=busy_timeout(60000)&_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)"))
	if err != nil {
		return err
	}
	if _, err = l.db.Exec(versionsTable); err == nil {
		_, err = l.Tables("ledger", schema)
	}
	if err != nil {
		_ = l.db.Close()
	}
	return err
}

func (l *Ledger) databaseAddress(query string) string {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(l.StatePath(databaseFile)), "/"), RawQuery: query}
	return address.String()
}

// Tables lets a package keep tables of its own in the ledger's database. Each step is SQL that is run once, in order,
// so steps are only ever added at the end. Begin each table's name with the owner's. Do not close the database.
func (l *Ledger) Tables(owner string, steps []string) (*sql.DB, error) {
	reached := func(q querier) (version int, err error) {
		err = q.QueryRow(`SELECT coalesce(max(version), 0) FROM versions WHERE owner = ?`, owner).Scan(&version)
		if err == nil && version > len(steps) {
			err = &Mistake{File: StateFolder + "/" + databaseFile, Message: fmt.Sprintf(
				"the %s tables are at version %d, and this program knows up to %d; upgrade vernier", owner, version, len(steps))}
		}
		return version, err
	}
	if version, err := reached(l.db); err != nil || version == len(steps) {
		return l.db, err
	}
	return l.db, l.write(func(tx *sql.Tx) error {
		version, err := reached(tx)
		if err != nil {
			return err
		}
		for i, step := range steps[version:] {
			if _, err := tx.Exec(step); err != nil {
				return fmt.Errorf("bringing the %s tables to version %d: %w", owner, version+i+1, err)
			}
		}
		_, err = tx.Exec(`REPLACE INTO versions VALUES (?, ?)`, owner, len(steps))
		return err
	})
}

// write does all of its work or none.
func (l *Ledger) write(work func(*sql.Tx) error) error {
	if l.unwritable != nil {
		return l.unwritable
	}
	tx, err := l.db.Begin()
	if err != nil {
		return l.explainStorage(err)
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // on a full disk, SQLite has done so already
		return l.explainStorage(err)
	}
	return l.explainStorage(tx.Commit())
}

// querier is the database, or a transaction in it.
type querier interface {
	Query(query string, arguments ...any) (*sql.Rows, error)
	QueryRow(query string, arguments ...any) *sql.Row
}

// each scans every row of a query into the targets, and calls visit.
func each(records querier, query string, arguments, targets []any, visit func() error) error {
	rows, err := records.Query(query, arguments...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}
