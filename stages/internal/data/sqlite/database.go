package sqlite

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"
	"sync"

	"modernc.org/libc"
	"modernc.org/sqlite"
	lib "modernc.org/sqlite/lib"

	"github.com/assay/assay/doc/unit"
)

// maxMemory bounds all that SQLite holds in this process: tables, sorts and results.
const maxMemory = unit.GB

// A connection is what is used of the driver's.
type connection interface {
	driver.Conn
	driver.ExecerContext
	driver.QueryerContext
	sqlite.AuthorizerRegisterer
	ColumnInfo(query string) ([]sqlite.ColumnInfo, error)
}

// settings keep everything in memory, and make a misspelt "name" an error, which SQLite would take for
// a string. The allocator rounds a page and its header up to a power of two, which wastes least on large pages.
const settings = ":memory:?_dqs=0&_pragma=temp_store(memory)&_pragma=journal_mode(off)&_pragma=page_size(32768)"

// countMemory has SQLite count its memory, without which it keeps no limit. The driver has no call for it.
var countMemory = sync.OnceValue(func() error {
	tls := libc.NewTLS()
	defer tls.Close()
	on := libc.NewVaList(int32(1))
	defer libc.Xfree(tls, on)
	if code := lib.Xsqlite3_config(tls, lib.SQLITE_CONFIG_MEMSTATUS, on); code != lib.SQLITE_OK {
		return fmt.Errorf("cannot limit the memory of SQLite: error %d", code)
	}
	limitMemory(maxMemory)
	return nil
})

func limitMemory(bytes int64) {
	tls := libc.NewTLS()
	defer tls.Close()
	lib.Xsqlite3_hard_heap_limit64(tls, bytes)
}

func (q *Query) open() (connection, error) {
	d := new(sqlite.Driver)
	if err := errors.Join(countMemory(), q.addStatistics(d)); err != nil {
		return nil, err
	}
	conn, err := d.Open(settings)
	if err != nil {
		return nil, err
	}
	return conn.(connection), nil
}

func execute(ctx context.Context, conn connection, statement string) error {
	_, err := conn.ExecContext(ctx, statement, nil)
	return err
}

func quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// authorize is the guard: SQLite asks it about all that a statement would do. It allows reading the
// given tables and, if gathering, filling the table of results. So nothing attaches, vacuums or sets a pragma.
func authorize(tables map[string]bool, gathering bool) sqlite.AuthorizerFn {
	return func(action sqlite.AuthorizerActionCode, table, function, database, _ string) sqlite.AuthorizerReturnCode {
		allowed := false
		switch table = strings.ToLower(table); action {
		case sqlite.AuthSelect, sqlite.AuthRecursive:
			allowed = true
		case sqlite.AuthRead: // a table of WITH has no database
			allowed = tables[table] || database == "" || table == "json_each" || table == "json_tree"
		case sqlite.AuthFunction:
			allowed = function != "load_extension" && function != "random" && function != "randomblob"
		case sqlite.AuthInsert:
			allowed = gathering && table == results
		default:
		}
		if allowed {
			return sqlite.AuthorizerOK
		}
		return sqlite.AuthorizerDeny
	}
}
