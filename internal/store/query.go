package store

import (
	"database/sql"
	"encoding/json"
	"errors"
	"sync"
)

// querier is the pool of readers, or the writer. The driver has no statement cache, so each keeps one.
// No statement takes a context: each is short, and an interrupted write can report failure yet commit.
type querier interface {
	prepare(query string) (*sql.Stmt, error)
}

type readers struct {
	pool       *sql.DB
	statements sync.Map
}

func (r *readers) prepare(query string) (*sql.Stmt, error) {
	if stmt, ok := r.statements.Load(query); ok {
		return stmt.(*sql.Stmt), nil
	}
	stmt, err := r.pool.Prepare(query)
	if err != nil {
		return nil, err
	}
	kept, raced := r.statements.LoadOrStore(query, stmt)
	if raced {
		err = stmt.Close()
	}
	return kept.(*sql.Stmt), err
}

// queryRow reads one row, or returns ErrNotFound.
func queryRow(db querier, query string, args []any, into ...any) error {
	stmt, err := db.prepare(query)
	if err != nil {
		return err
	}
	err = stmt.QueryRow(args...).Scan(into...)
	if errors.Is(err, sql.ErrNoRows) {
		return ErrNotFound
	}
	return err
}

// queryAll reads every row. read must not query: it holds one of few connections.
func queryAll[T any](db querier, read func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	return queryUntil(db, read, func(T) bool { return false }, query, args...)
}

// queryUntil reads rows up to the first for which isLast holds.
func queryUntil[T any](
	db querier, read func(*sql.Rows) (T, error), isLast func(T) bool, query string, args ...any,
) ([]T, error) {
	stmt, err := db.prepare(query)
	if err != nil {
		return nil, err
	}
	rows, err := stmt.Query(args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		value, err := read(rows)
		if err != nil {
			return nil, err
		}
		all = append(all, value)
		if isLast(value) {
			break
		}
	}
	return all, rows.Err()
}

// first turns the result of queryAll into its first row, or ErrNotFound.
func first[T any](all []T, err error) (value T, _ error) {
	if err != nil {
		return value, err
	}
	if len(all) == 0 {
		return value, ErrNotFound
	}
	return all[0], nil
}

func column[T any](rows *sql.Rows) (value T, err error) {
	err = rows.Scan(&value)
	return value, err
}

func jsonColumn[T any](rows *sql.Rows) (value T, err error) {
	var text sql.RawBytes
	if err := rows.Scan(&text); err != nil {
		return value, err
	}
	err = json.Unmarshal(text, &value)
	return value, err
}

// limitClause takes one argument. The cast stops SQLite from planning the statement anew for each value.
const limitClause = ` LIMIT CAST(? AS INTEGER)`

// IgnoreNotFound returns nil for ErrNotFound, and any other error as it is.
func IgnoreNotFound(err error) error {
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}
