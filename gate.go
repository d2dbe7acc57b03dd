package visto

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net/url"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/secret"
	"github.com/visto/visto/internal/store"
)

// A Database comes from sqlite.File or postgres.URL. It is only passed to [Open].
type Database = store.Database

// A Request asks for an action to be run.
type Request = approval.Request

// Config sets up a gate. Only Actions is needed.
type Config struct {
	Actions []Action
	// Budgets limit what the actions may add up to before a person is asked.
	Budgets []approval.Budget
	// Secrets are credentials that must never be stored. A proposal that holds
	// one is refused, and other text has it masked. Visto's own tokens and the
	// value of MANDAPI_API_KEY always count.
	Secrets []string
	// SigningKeyFile holds the key that signs the log, and is made on first
	// use. With SQLite it defaults to a file beside the database.
	SigningKeyFile string
	// Directory returns an [approval.Person] with their present groups, or the zero
	// Principal if they may no longer decide. It is asked before an approval is
	// counted or acted on, and an error puts that off. Without it, an approval stands until it expires.
	Directory func(ctx context.Context, name string) (approval.Principal, error)
	// RejectCooldown is how long a rejected proposal answers identical
	// requests: 10 minutes if zero, and not at all if negative.
	RejectCooldown time.Duration
	// OpenPerProposer limits a proposer's proposals that wait or run: 10,000 if zero.
	OpenPerProposer int
	// Retention is how long after its end a proposal keeps its texts: for ever if zero.
	Retention time.Duration
	// PublicURL, if set, gives each proposal a URL under it.
	PublicURL string
	// Guest keeps the gate to the proposals that it makes itself, for a
	// short-lived program on a service's database. Other gates run, expire
	// and, if the action has changed, cancel whichever they find.
	Guest bool
	// Logger hears of the database's faults, never of arguments: slog.Default if nil.
	Logger *slog.Logger
}

func (c Config) check() error {
	retentionTooShort := c.Retention != 0 && c.Retention < time.Second
	cooldownTooShort := c.RejectCooldown > 0 && c.RejectCooldown < time.Millisecond
	if retentionTooShort || cooldownTooShort {
		return errors.New(
			"Config.Retention or Config.RejectCooldown is too short: give its unit, as in 90 * 24 * time.Hour")
	}
	if c.OpenPerProposer < 0 {
		return errors.New("Config.OpenPerProposer is negative")
	}
	if c.PublicURL != "" && !isURLOrPath(c.PublicURL) {
		return errors.New("Config.PublicURL must start with https://, http:// or /")
	}
	return nil
}

func isURLOrPath(text string) bool {
	parsed, err := url.Parse(text)
	return err == nil && (parsed.Host != "" || strings.HasPrefix(text, "/"))
}

func (c Config) withDefaults() Config {
	c.RejectCooldown = cmp.Or(c.RejectCooldown, 10*time.Minute)
	c.OpenPerProposer = cmp.Or(c.OpenPerProposer, 10_000)
	c.Logger = cmp.Or(c.Logger, slog.Default())
	return c
}

// A Gate admits, stores and runs proposals. It is safe for concurrent use, and
// several gates may share one database.
type Gate struct {
	catalog
	config  Config
	secrets *secret.Set
	store   *store.Store
	// process is a random name that tells this gate from the others on its database.
	process string

	// running ends when Close is called.
	running context.Context
	stop    context.CancelFunc
	close   func() error
	// work is what Close waits for.
	work sync.WaitGroup

	// mu keeps work from being added to once running has ended.
	mu sync.Mutex

	// ownRuns has an ownRun for the id of each proposal that this gate is running.
	ownRuns sync.Map
	// unstoredResults counts the results that wait in memory for the database to take them.
	unstoredResults atomic.Int64
	// damaged has the ids of the stored proposals that could not be read.
	damaged sync.Map
}

// Open checks the actions, opens the database and resumes what was approved
// before a restart. Proposals whose action has since changed are canceled,
// unless only its Approval has: those start over as a new revision.
//
// Of the gates that share a database, the one opened last has its actions and
// retention in force. The others then refuse the actions that differ.
func Open(ctx context.Context, database Database, config Config) (*Gate, error) {
	secrets := secret.NewSet(append([]string{os.Getenv("MANDAPI_API_KEY")}, config.Secrets...)...)
	g, err := open(ctx, database, config, secrets)
	if err != nil {
		return nil, secrets.ScrubError(err)
	}
	return g, nil
}

func open(ctx context.Context, database Database, config Config, secrets *secret.Set) (*Gate, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	actions, err := newCatalog(config.Actions, config.Budgets, secrets)
	if err != nil {
		return nil, err
	}
	opened, err := store.Open(ctx, database, config.SigningKeyFile)
	if err != nil {
		return nil, err
	}
	g := &Gate{
		catalog: actions,
		config:  config.withDefaults(),
		secrets: secrets,
		store:   opened,
		process: rand.Text(),
	}
	opened.WarnTo(func(message string, err error) { g.warn(message, err) })
	g.running, g.stop = context.WithCancel(context.WithoutCancel(ctx))
	g.close = sync.OnceValue(g.shutDown)

	// Both come before the sweeps, and so before anything can start.
	if err := g.reviewRestored(ctx); err != nil {
		return nil, errors.Join(err, g.Close())
	}
	if err := g.putInForce(ctx); err != nil {
		return nil, errors.Join(err, g.Close())
	}
	g.startSweeps()
	return g, nil
}

// reviewRestored has a person decide again on all that was open in a backup, since it may have run after the backup
// was made. A crash in here leaves the backup's mark in place, and the next gate begins again.
func (g *Gate) reviewRestored(ctx context.Context) error {
	isRestored, err := g.store.IsRestored(ctx)
	if err != nil || !isRestored {
		return err
	}
	ids, err := g.store.OpenProposals(ctx)
	if err != nil {
		return err
	}
	g.config.Logger.Warn("the database comes from a backup, so what was open needs a fresh decision", "count", len(ids))
	if err := g.writeEach(ctx, ids, lifecycle.Restore{Salt: rand.Text()}); err != nil {
		return err
	}
	return g.store.Write(ctx, func(ctx context.Context, tx *store.Tx) error {
		if err := tx.ClearRestored(ctx); err != nil {
			return err
		}
		subject := auditlog.Subject{Event: auditlog.Restored}
		return tx.Append(auditlog.Entry{Subject: subject, Details: auditlog.Details{"open": len(ids)}})
	})
}

// putInForce makes this gate's configuration the one that all gates go by. It then updates the waiting proposals whose
// action it defines differently, or not at all. If a crash comes between the two, those still cannot be approved or
// run, and the next start updates them.
func (g *Gate) putInForce(ctx context.Context) error {
	if g.config.Guest {
		return nil
	}
	err := g.store.Write(ctx, func(ctx context.Context, tx *store.Tx) error {
		if err := tx.NoteDefinitions(ctx, g.definitions); err != nil {
			return err
		}
		return tx.PutInForce(ctx, g.configuration, g.config.Retention)
	})
	if err != nil {
		return err
	}
	ids, err := g.store.Outdated(ctx, g.definitions)
	if err != nil {
		return err
	}
	if len(ids) > 0 {
		g.config.Logger.Warn("the action of some waiting proposals has changed: they are decided afresh if only its "+
			"approval settings have, and are canceled otherwise", "count", len(ids))
	}
	return g.writeEach(ctx, ids, lifecycle.Update{})
}

// Close starts no more actions, waits for those that are running, each up to
// its time-out, and closes the database.
func (g *Gate) Close() error { return g.close() }

func (g *Gate) shutDown() error {
	g.mu.Lock()
	g.stop()
	g.mu.Unlock()
	g.work.Wait()
	return g.store.Close()
}

// Ping returns an error that says what is wrong if the gate is closed, cannot
// read or write its database, or has other actions than those in force.
func (g *Gate) Ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	_, err := g.store.Checkpoint(ctx)
	if err != nil || g.running.Err() != nil {
		return approval.ErrUnavailable.Errorf("the gate cannot reach its database")
	}
	if unstored := g.unstoredResults.Load(); unstored > 0 {
		return approval.ErrUnavailable.Errorf("writes to the database fail, and %d results wait in this node's "+
			"memory: do not stop it before the database is mended", unstored)
	}
	if g.store.CheckWritable(ctx) != nil {
		return approval.ErrUnavailable.Errorf("writes to the database fail: check that its disk is not full")
	}
	err = g.checkInForce(ctx)
	if err != nil && !isRefusal(err) {
		return approval.ErrUnavailable.Errorf("the gate cannot reach its database")
	}
	return err
}

// checkInForce names the actions in which this gate differs from the configuration in force.
func (g *Gate) checkInForce(ctx context.Context) error {
	inForce, err := g.actionsInForce(ctx, g.store.Reader)
	if err != nil {
		return err
	}
	if differing := g.configuration.Differing(inForce); len(differing) > 0 {
		return approval.ErrUnavailable.Errorf("another configuration was started after this node's, and is in force. "+
			"This node refuses the actions that differ until it is restarted: %s", strings.Join(differing, ", "))
	}
	return nil
}

// PublicKey verifies what this gate signs.
func (g *Gate) PublicKey() string { return g.store.Key().Public.String() }

// warn tells the operator of a fault. It says nothing if the cause is only that a caller hung up.
func (g *Gate) warn(message string, err error, attributes ...any) {
	if errors.Is(err, context.Canceled) {
		return
	}
	g.config.Logger.Error(message, append(attributes, "error", g.secrets.Scrub(err.Error()))...)
}
