package ledger

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// unwritableError is a disk that takes no more, or a folder that may not be written. The records are unharmed.
type unwritableError struct {
	cause  error
	remedy string
}

func (e unwritableError) Error() string {
	return fmt.Sprintf("%s cannot be written (%v); %s. No record is lost", StateFolder, e.cause, e.remedy)
}

func (e unwritableError) Unwrap() error { return e.cause }

// explainStorage adds the remedy to an error of the disk or the database, and leaves any other as it is.
func (l *Ledger) explainStorage(err error) error {
	code := 0
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		code = failure.Code() & 0xff // the rest says at which step
	}
	switch {
	case errors.As(err, new(unwritableError)):
		return err
	case code == sqlite3.SQLITE_NOTADB || code == sqlite3.SQLITE_CORRUPT:
		return fmt.Errorf("%s is damaged (%w); move %s away, and the ledger starts again from %s", l.StatePath(databaseFile), err, StateFolder, LockFile)
	case code == sqlite3.SQLITE_FULL || code == sqlite3.SQLITE_IOERR || isAny(err, syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG):
		return unwritableError{err, "the disk may be full, so free some space"}
	case code == sqlite3.SQLITE_READONLY || code == sqlite3.SQLITE_CANTOPEN || isAny(err, fs.ErrPermission, syscall.EROFS):
		return unwritableError{err, "use a checkout that you may write to, or vernier status, which only reads"}
	}
	return err
}

func isAny(err error, targets ...error) bool {
	for _, target := range targets {
		if errors.Is(err, target) {
			return true
		}
	}
	return false
}

// openToRead opens what records there are without writing a byte.
func (l *Ledger) openToRead() (err error) {
	// A database that is there and cannot be read may hold a later failure than the lock file's pass.
	if _, err := os.Stat(l.StatePath(databaseFile)); errors.Is(err, fs.ErrNotExist) {
		return l.openEmpty()
	}
	// A log holds results that are not yet in the database, and must be read. Without one, SQLite must be told not to make it.
	query := "immutable=1"
	if sizeOf(l.StatePath(databaseFile+"-wal")) > 0 {
		query = "mode=ro&readonly_shm=1&_pragma=busy_timeout(60000)"
	}
	l.db, err = sql.Open("sqlite", l.databaseAddress(query))
	if err != nil {
		return err
	}
	var tables int
	if err := l.db.QueryRow(`SELECT count(*) FROM sqlite_schema WHERE name = 'results'`).Scan(&tables); err != nil || tables == 0 {
		_ = l.db.Close()
		if err != nil {
			return err
		}
		return l.openEmpty() // the disk filled up while the database was being made
	}
	if _, err = l.Tables("ledger", schema); err != nil {
		_ = l.db.Close()
	}
	return err
}

// openEmpty stands in for the database of a fresh clone.
func (l *Ledger) openEmpty() (err error) {
	l.db, err = sql.Open("sqlite", ":memory:")
	if err != nil {
		return err
	}
	l.db.SetMaxOpenConns(1) // each would have a database of its own
	for _, step := range append([]string{versionsTable}, schema...) {
		if _, err := l.db.Exec(step); err != nil {
			return errors.Join(err, l.db.Close())
		}
	}
	return nil
}
