package cli

import (
	"bytes"
	"io"
	"log"
	"log/slog"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// A service logs from its database's writer, its requests and its sweeps. If a write to standard error could wait, a
// log collector that has stalled would stop them all, the pause included. So a service writes to a queue instead.

const (
	// maxQueuedLog is how many bytes wait for a slow reader. As many again may be on their way to it.
	maxQueuedLog = 256 << 10
	// logFlushTime is how long the command's exit waits for the reader.
	logFlushTime = 2 * time.Second
)

func (a *app) logger() *slog.Logger { return a.loggerTo(a.stderr) }

func (a *app) loggerTo(out io.Writer) *slog.Logger {
	if a.flags.log == "json" {
		return slog.New(slog.NewJSONHandler(out, nil))
	}
	return slog.New(slog.NewTextHandler(out, nil))
}

// queueLog makes sure that nothing waits on standard error for the rest of the command.
func (a *app) queueLog() {
	a.logQueue = newLogQueue(a.stderr, a.loggerTo(a.stderr))
	a.stderr = a.logQueue
	if a.ownsProcess {
		log.SetOutput(a.logQueue) // Libraries such as net/http log there.
		// Go would otherwise end the process when the log's reader has gone.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	}
}

// A logQueue is a writer that never waits. When it is full it drops lines, and later says how many.
type logQueue struct {
	out io.Writer
	// direct logs straight to out.
	direct *slog.Logger

	grew    chan struct{}
	closing chan struct{}
	drained chan struct{}

	mu      sync.Mutex
	queued  []byte
	dropped int
}

func newLogQueue(out io.Writer, direct *slog.Logger) *logQueue {
	q := &logQueue{
		out:     out,
		direct:  direct,
		grew:    make(chan struct{}, 1),
		closing: make(chan struct{}),
		drained: make(chan struct{}),
	}
	go q.drain()
	return q
}

// Write takes whole lines. Once it has dropped one it drops all until the reader is back, so that there is one gap.
func (q *logQueue) Write(lines []byte) (int, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.dropped > 0 || len(q.queued)+len(lines) > maxQueuedLog {
		q.dropped += bytes.Count(lines, []byte("\n"))
	} else {
		q.queued = append(q.queued, lines...)
	}
	select {
	case q.grew <- struct{}{}:
	default:
	}
	return len(lines), nil
}

func (q *logQueue) drain() {
	defer close(q.drained)
	for {
		select {
		case <-q.grew:
			q.flush()
		case <-q.closing:
			q.flush()
			return
		}
	}
}

// flush is the only place that waits for the reader.
func (q *logQueue) flush() {
	q.mu.Lock()
	queued, dropped := q.queued, q.dropped
	q.queued, q.dropped = nil, 0
	q.mu.Unlock()

	// One write for each line keeps it whole in a pipe that other processes write to as well.
	for line := range bytes.Lines(queued) {
		_, _ = q.out.Write(line) // There is nowhere to report a log that cannot be written.
	}
	if dropped > 0 {
		q.direct.Warn("lines of this log were dropped, because standard error was not being read", "count", dropped)
	}
}

// close writes what is queued, if the reader takes it within logFlushTime.
func (q *logQueue) close() {
	close(q.closing)
	select {
	case <-q.drained:
	case <-time.After(logFlushTime):
	}
}
