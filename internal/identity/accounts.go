// Package identity knows the service's people and agents, and authenticates them.
// Each change to an account commits with its log record.
package identity

import (
	"context"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/ratelimit"
	"github.com/visto/visto/internal/secret"
	"github.com/visto/visto/internal/store"
)

// An Account is a person or an agent.
type Account = store.Account

// A Directory holds the accounts of one database. It trusts its caller to have
// the right to change them; by is for the record.
type Directory struct {
	store   store.Accounts
	secrets *secret.Set

	wrongTokens, strangers ratelimit.Limit // by address
	guesses                ratelimit.Limit // of a password, by name
}

// New returns the directory in a store.
func New(s store.Accounts, secrets *secret.Set) *Directory {
	const inAll = 100_000
	return &Directory{
		store: s, secrets: secrets,
		wrongTokens: ratelimit.Limit{PerKey: 40, Total: inAll},
		strangers:   ratelimit.Limit{PerKey: 120, Total: inAll},
		guesses:     ratelimit.Limit{PerKey: 10, Total: inAll},
	}
}

// A Ref names an account that has to be of one kind.
type Ref struct {
	Kind approval.Kind
	Name string
}

// Person is the Ref of a person.
func Person(name string) Ref { return Ref{approval.KindPerson, name} }

func tidyName(name string) string { return norm.NFC.String(strings.TrimSpace(name)) }

var accountName = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN._@+'-]*$`)

func (d *Directory) checkName(name string) error {
	if !accountName.MatchString(name) || len(name) > approval.MaxLabel || d.secrets.In(name) {
		return approval.ErrInvalidRequest.Errorf("a name has letters, digits and . _ @ + ' - but no spaces, as in support-bot or an email address")
	}
	return nil
}

func (d *Directory) tidy(account *Account) error {
	for _, list := range []*[]string{&account.Groups, &account.Actions} {
		var names []string
		for _, name := range *list {
			names = append(names, tidyName(name))
		}
		*list = slices.Compact(slices.Sorted(slices.Values(names)))
	}
	for _, group := range account.Groups {
		if err := lifecycle.CheckGroup(group); err != nil {
			return approval.ErrInvalidRequest.Errorf("%v", err)
		}
	}
	for _, action := range account.Actions {
		if err := lifecycle.CheckActionName(action); err != nil {
			return approval.ErrInvalidRequest.Errorf("action %q: %v", action, err)
		}
	}
	if account.Email = strings.TrimSpace(account.Email); account.Email != "" && (account.Address() != account.Email || len(account.Email) > approval.MaxLabel) {
		return approval.ErrInvalidRequest.Errorf("the email must be one plain address, such as name@example.com")
	}
	if slices.ContainsFunc(slices.Concat(account.Groups, account.Actions, []string{account.Email}), d.secrets.In) {
		return approval.ErrInvalidRequest.Errorf("a credential is no name for a group or an action")
	}
	return nil
}

// Add makes an account.
func (d *Directory) Add(ctx context.Context, by approval.Principal, account Account) error {
	account.Name = tidyName(account.Name)
	if err := d.checkName(account.Name); err != nil {
		return err
	}
	return d.store.Write(ctx, func(ctx context.Context, tx *store.AccountTx) error { return d.add(ctx, tx, by, account) })
}

func (d *Directory) add(ctx context.Context, tx *store.AccountTx, by approval.Principal, account Account) error {
	if existing, err := tx.Account(ctx, account.Name); err == nil {
		return approval.ErrInvalidRequest.Errorf("the %s %s exists already: choose another name, or give them a new token or invitation", existing.Kind, existing.Name)
	} else if !errors.Is(err, store.ErrNotFound) {
		return err
	}
	account.CreatedAt = tx.Time
	return d.save(ctx, tx, by, auditlog.AccountAdded, account)
}

// Change alters an account's groups, actions or administration.
func (d *Directory) Change(ctx context.Context, by approval.Principal, ref Ref, change func(*Account)) error {
	return d.write(ctx, ref, func(ctx context.Context, tx *store.AccountTx, account Account) error {
		change(&account)
		return d.save(ctx, tx, by, auditlog.AccountChanged, account)
	})
}

// SetLanguage chooses that of a person's email. A mere guess does not replace a choice.
func (d *Directory) SetLanguage(ctx context.Context, name, language string, guess bool) error {
	return d.write(ctx, Person(name), func(ctx context.Context, tx *store.AccountTx, account Account) error {
		if guess && account.Language != "" {
			return nil
		}
		account.Language = language
		return tx.SaveAccount(ctx, account)
	})
}

// Disable revokes all of an account's credentials, and voids a person's
// approvals of whatever has not started.
func (d *Directory) Disable(ctx context.Context, by approval.Principal, ref Ref) error {
	return d.write(ctx, ref, func(ctx context.Context, tx *store.AccountTx, account Account) error {
		account.Disabled, account.DisabledAt = true, tx.Time
		if err := tx.RemoveCredentials(ctx, account.Name, revocable...); err != nil {
			return err
		}
		return d.save(ctx, tx, by, auditlog.AccountDisabled, account)
	})
}

// Enable lets a disabled account be given credentials again.
func (d *Directory) Enable(ctx context.Context, by approval.Principal, ref Ref) error {
	return d.write(ctx, ref, func(ctx context.Context, tx *store.AccountTx, account Account) error {
		account.Disabled = false
		return d.save(ctx, tx, by, auditlog.AccountEnabled, account)
	})
}

// List returns the accounts of one kind.
func (d *Directory) List(ctx context.Context, kind approval.Kind) ([]Account, error) {
	accounts, err := d.store.AllAccounts(ctx)
	return slices.DeleteFunc(accounts, func(a Account) bool { return a.Kind != kind }), err
}

// People returns those who could decide.
func (d *Directory) People(ctx context.Context) (people []approval.Principal, err error) {
	accounts, err := d.List(ctx, approval.KindPerson)
	for _, account := range accounts {
		if !account.Disabled {
			people = append(people, account.Principal(""))
		}
	}
	return people, err
}

func (d *Directory) find(ctx context.Context, from store.Reader, ref Ref) (Account, error) {
	name := tidyName(ref.Name)
	if err := d.checkName(name); err != nil {
		return Account{}, err
	}
	account, err := from.Account(ctx, name)
	if errors.Is(err, store.ErrNotFound) {
		return account, approval.ErrNotFound.Errorf("there is no %s named %s: check the name, and that this is the service's database", ref.Kind, name)
	} else if err == nil && account.Kind != ref.Kind {
		return account, approval.ErrNotFound.Errorf("%s is of the kind %s, not %s", account.Name, account.Kind, ref.Kind)
	}
	return account, err
}

func (d *Directory) write(ctx context.Context, ref Ref, write func(context.Context, *store.AccountTx, Account) error) error {
	return d.store.Write(ctx, func(ctx context.Context, tx *store.AccountTx) error {
		account, err := d.find(ctx, tx.Reader, ref)
		if err != nil {
			return err
		}
		return write(ctx, tx, account)
	})
}

func (d *Directory) save(ctx context.Context, tx *store.AccountTx, by approval.Principal, event auditlog.Event, account Account) error {
	if err := d.tidy(&account); err != nil {
		return err
	}
	before, err := tx.Account(ctx, account.Name)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	account.LeftAt = map[string]time.Time{}
	maps.Copy(account.LeftAt, before.LeftAt)
	for _, group := range before.Groups {
		if !slices.Contains(account.Groups, group) {
			account.LeftAt[group] = tx.Time
		}
	}
	if err := tx.SaveAccount(ctx, account); err != nil {
		return err
	}
	return record(tx, by, event, account, auditlog.Details{"groups": account.Groups, "admin": account.Admin, "actions": account.Actions, "email": account.Email})
}

func record(tx *store.AccountTx, by approval.Principal, event auditlog.Event, account Account, details auditlog.Details) error {
	details["account"], details["kind"] = account.Name, account.Kind
	return tx.Log(event, by, details)
}
