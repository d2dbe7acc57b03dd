package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	jsonv2 "github.com/go-json-experiment/json"
)

// This file has the small tools with which the others write and run their SQL. A value never becomes part of a query's
// text: it always goes in as a parameter.

// A Statement is SQL with its parameters.
type Statement struct {
	SQL  string
	Args []any
	// EachRow is set for a query, and takes the rows of its result.
	EachRow func(row) error
}

type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

type row interface{ Scan(into ...any) error }

// queryTimeout includes the wait for a connection. It leaves room for a search through millions of proposals, and it is
// not what finds a silent connection: PostgreSQL's driver does that much sooner.
const queryTimeout = time.Minute

// all runs a query and returns every row.
func all[T any](ctx context.Context, db querier, scan func(row) (T, error), query string, args ...any) ([]T, error) {
	if needsDeadline(db) {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, queryTimeout)
		defer cancel()
	}
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var found []T
	for rows.Next() {
		item, err := scan(rows)
		if err != nil {
			return nil, err
		}
		found = append(found, item)
	}
	return found, rows.Err()
}

// needsDeadline is false for the writer, whose batch has one, and for a database in this process, whose only wait is
// for a lock and has a limit of its own.
func needsDeadline(db querier) bool {
	switch db.(type) {
	case *connection, *statements:
		return false
	default:
		return true
	}
}

// one runs a query and returns its first row, or [ErrNotFound].
func one[T any](ctx context.Context, db querier, scan func(row) (T, error), query string, args ...any) (T, error) {
	var none T
	found, err := all(ctx, db, scan, query, args...)
	if err != nil {
		return none, err
	}
	if len(found) == 0 {
		return none, ErrNotFound
	}
	return found[0], nil
}

// each runs a query and calls use for every row, of which it keeps none.
func each(ctx context.Context, db querier, use func(row) error, query string, args ...any) error {
	_, err := all(ctx, db, func(from row) (struct{}, error) { return struct{}{}, use(from) }, query, args...)
	return err
}

// execAll stops at the first error, after which SQLite may have ended the transaction by itself.
func execAll(ctx context.Context, db runner, statements []Statement) error {
	for _, statement := range statements {
		var err error
		if statement.EachRow != nil {
			err = each(ctx, db, statement.EachRow, statement.SQL, statement.Args...)
		} else {
			_, err = db.ExecContext(ctx, statement.SQL, statement.Args...)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func scanValue[T any](from row) (T, error) {
	var value T
	err := from.Scan(&value)
	return value, err
}

func scanJSON[T any](from row) (T, error) {
	var value T
	body, err := scanValue[[]byte](from)
	if err != nil {
		return value, err
	}
	err = jsonv2.Unmarshal(body, &value)
	return value, err
}

// scanInto is for a query whose one row goes into the caller's variables.
func scanInto(into ...any) func(row) (struct{}, error) {
	return func(from row) (struct{}, error) { return struct{}{}, from.Scan(into...) }
}

// conditions builds a WHERE clause.
type conditions struct {
	clauses []string
	args    []any
}

// param adds a parameter, and returns the text that stands for it.
func (c *conditions) param(value any) string {
	c.args = append(c.args, value)
	return "$" + strconv.Itoa(len(c.args))
}

func (c *conditions) add(clause string) { c.clauses = append(c.clauses, clause) }

// match compares a column with a value, unless the value is empty.
func (c *conditions) match(column, value string) {
	if value != "" {
		c.add(column + " = " + c.param(value))
	}
}

func (c *conditions) where() string {
	if len(c.clauses) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(c.clauses, " AND ")
}

// list returns the list for an IN. It is padded with zero values to a power of two, so that there are few different
// queries to prepare, and so that it is never empty.
func list[Value any](c *conditions, values []Value) string {
	length := 1
	for length < len(values) {
		length *= 2
	}
	padded := make([]Value, length)
	copy(padded, values)

	params := make([]string, length)
	for i, value := range padded {
		params[i] = c.param(value)
	}
	return "(" + strings.Join(params, ", ") + ")"
}

// pageBytes bounds the memory that one page of proposals or of log records takes. A single row may be larger.
const pageBytes = 2 << 20

// A rowSize is read ahead of its row, to see whether that still fits on the page.
type rowSize struct{ seq, bytes int64 }

func scanSize(from row) (rowSize, error) {
	var size rowSize
	err := from.Scan(&size.seq, &size.bytes)
	return size, err
}

// fitPage returns the numbers of the first rows that fit in maxBytes, and always that of the very first.
func fitPage(sizes []rowSize, maxBytes int64) []int64 {
	var page []int64
	var total int64
	for _, size := range sizes {
		total += size.bytes
		if total > maxBytes && len(page) > 0 {
			break
		}
		page = append(page, size.seq)
	}
	return page
}

// An insertion is an INSERT for any number of rows.
type insertion struct {
	into       string
	onConflict string
	// queries has the text for each insertShape that has been asked for.
	queries sync.Map
}

type insertShape struct {
	rows, columns int
	// unnumbered parameters are written "?".
	unnumbered bool
}

func (i *insertion) statements(rows [][]any, driver Driver) []Statement {
	statements := make([]Statement, 0, len(rows)/driver.RowsAtOnce+1)
	for chunk := range slices.Chunk(rows, driver.RowsAtOnce) {
		values := chunk[0]
		if len(chunk) > 1 {
			values = slices.Concat(chunk...)
		}
		shape := insertShape{rows: len(chunk), columns: len(chunk[0]), unnumbered: driver.UnnumberedParams}
		statements = append(statements, Statement{SQL: i.query(shape), Args: values})
	}
	return statements
}

func (i *insertion) query(shape insertShape) string {
	if query, known := i.queries.Load(shape); known {
		return query.(string)
	}
	tuples := make([]string, shape.rows)
	for r := range tuples {
		params := make([]string, shape.columns)
		for c := range params {
			params[c] = "$" + strconv.Itoa(r*shape.columns+c+1)
			if shape.unnumbered {
				params[c] = "?"
			}
		}
		tuples[r] = "(" + strings.Join(params, ", ") + ")"
	}
	query := fmt.Sprintf("INSERT INTO %s VALUES %s %s", i.into, strings.Join(tuples, ", "), i.onConflict)
	i.queries.Store(shape, query)
	return query
}

// A runner is a pool or one connection.
type runner interface {
	querier
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	PrepareContext(ctx context.Context, query string) (*sql.Stmt, error)
}

// maxPrepared is far above the number of fixed queries. Listings, whose text varies, make up the rest.
const maxPrepared = 256

// statements saves a database in this process from parsing a query again. PostgreSQL's driver does that by itself.
//
// A prepared statement runs without its context's cancellation. That would cost a goroutine for each query, which is
// more than most of these queries cost.
type statements struct {
	runner
	mu       sync.Mutex
	prepared map[string]*sql.Stmt
}

func withStatements(on runner, driver Driver) runner {
	if !driver.InProcess {
		return on
	}
	return &statements{runner: on, prepared: map[string]*sql.Stmt{}}
}

func (s *statements) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	statement := s.find(ctx, query) //nolint:sqlclosecheck // It is kept for the next time.
	if statement == nil {
		return s.runner.QueryContext(ctx, query, args...)
	}
	return statement.QueryContext(context.WithoutCancel(ctx), args...)
}

func (s *statements) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	statement := s.find(ctx, query) //nolint:sqlclosecheck // It is kept for the next time.
	if statement == nil {
		return s.runner.ExecContext(ctx, query, args...)
	}
	return statement.ExecContext(context.WithoutCancel(ctx), args...)
}

// find returns nil for a query that has to run unprepared. That run then reports any error.
func (s *statements) find(ctx context.Context, query string) *sql.Stmt {
	if ctx.Err() != nil {
		return nil
	}
	s.mu.Lock()
	statement := s.prepared[query]
	isFull := len(s.prepared) >= maxPrepared
	s.mu.Unlock()
	if statement != nil || isFull {
		return statement
	}
	statement, err := s.PrepareContext(ctx, query) //nolint:sqlclosecheck // It lasts as long as its runner.
	if err != nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.prepared[query] = statement
	return statement
}

func (s *statements) close() {
	for _, statement := range s.prepared {
		_ = statement.Close()
	}
}
