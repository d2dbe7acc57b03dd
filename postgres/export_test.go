package postgres

import (
	"time"

	"github.com/visto/visto/internal/store"
)

// Impatient is [URL] with a watchdog that finds a silent connection in half a second.
func Impatient(url string) store.Database { return database(url, 250*time.Millisecond) }

// ErrSilent is what a query on a silent connection ends with.
var ErrSilent error = silentError{}
