// Package config reads visto.yaml into plain data. It starts no process and opens no connection: package service
// does that with the result.
//
// Whatever it does not understand is an error with its line, because a misspelt rule would otherwise open the gate.
package config

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/lang"
	"github.com/visto/visto/internal/outbound"
	"github.com/visto/visto/internal/textfile"
)

// Starter is the file that `visto init` writes, and also the built-in configuration.
//
//go:embed starter.yaml
var Starter []byte

// DraftAction is the one action of the built-in configuration.
const DraftAction = "prepare_local_draft"

// DefaultListen is loopback, so that a first start exposes nothing.
const DefaultListen = "127.0.0.1:8470"

const (
	defaultHold = 20 * time.Second
	longestHold = 10 * time.Minute

	defaultConcurrency = 32
)

// Config is what a configuration file says.
type Config struct {
	// File is the name that the file has in errors.
	File string

	Listen    string
	PublicURL string
	Language  string
	Hold      time.Duration
	// StaySignedIn is how long a device may stay signed in if the person asks for that. Zero does not offer it.
	StaySignedIn time.Duration
	// These three mean what they do in visto.Config.
	Retention       time.Duration
	RejectCooldown  time.Duration
	OpenPerProposer int

	Actions    []Action
	Budgets    []approval.Budget
	MCPServers map[string]MCPServer
	Channels   []Channel
	Proxy      Proxy
	Provider   *Provider // nil without single sign-on

	// Secrets has MANDAPI_API_KEY and the value of every credential that the file names.
	Secrets []string

	// problems are those that the parser found.
	problems []Problem
	// budgetEntries has a child for each of the budgets, for the lines of problems that are found later.
	budgetEntries *node
}

// ActionNames returns the names of the actions, in the file's order.
func (c Config) ActionNames() []string {
	var names []string
	for _, action := range c.Actions {
		names = append(names, action.Name)
	}
	return names
}

// Groups returns, sorted, each group that an action, a rule, an escalation or a budget may ask for a decision.
func (c Config) Groups() []string {
	var groups []string
	for _, action := range c.Actions {
		groups = slices.Concat(groups, action.Approval.Groups, action.Approval.EscalateTo)
		for _, rule := range action.Approval.Rules {
			groups = append(groups, rule.Groups...)
		}
	}
	for _, budget := range c.Budgets {
		groups = append(groups, budget.Over.Groups...)
	}
	slices.Sort(groups)
	return slices.Compact(groups)
}

// A Provider is an OpenID Connect provider.
type Provider struct {
	Issuer, ClientID, ClientSecret, GroupsClaim string
}

// A Problem is a fault at a line of the file.
type Problem struct {
	Line  int
	Cause string
}

func (p Problem) Error() string { return p.Cause }

// Explain returns an error with a line "file:line: cause" for each of the parser's problems and each further one, or
// nil if there are none.
func (c Config) Explain(further []Problem) error {
	problems := slices.Concat(c.problems, further)
	byLine := func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) }
	var errs []error
	for _, problem := range slices.SortedStableFunc(slices.Values(problems), byLine) {
		errs = append(errs, fmt.Errorf("%s:%d: %s", c.File, problem.Line, problem.Cause))
	}
	return errors.Join(errs...)
}

// Load reads and parses the file at path.
func Load(path string, getenv func(string) string) (Config, error) {
	source, err := textfile.Read(path)
	if err != nil {
		return Config{}, fmt.Errorf("cannot read the configuration: %w", err)
	}
	return Parse(path, source, getenv)
}

// Parse reads a configuration, and takes the variables that it names from getenv. The error names every problem, as
// [Config.Explain] does. With an error, the Config still holds what could be read.
func Parse(file string, source []byte, getenv func(string) string) (Config, error) {
	l := &loader{getenv: getenv, folder: filepath.Dir(file), config: Config{File: file}}
	root, err := parseYAML(source)
	if problem, ok := errors.AsType[Problem](err); ok {
		return l.config, l.config.Explain([]Problem{problem})
	}
	if err != nil {
		return l.config, err
	}
	l.root(root)
	l.config.problems = l.problems
	return l.config, l.config.Explain(nil)
}

// CheckListen refuses what is not an address to listen on.
func CheckListen(address string) error {
	invalid := errors.New("must be a host and a port, such as " + DefaultListen)
	_, port, err := net.SplitHostPort(address)
	if err != nil {
		return invalid
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return invalid
	}
	return nil
}

// A loader fills in a Config. Each of its methods reads one part of the file.
type loader struct {
	reader
	getenv func(string) string
	folder string // that of the file
	config Config
}

func (l *loader) root(n *node) {
	l.keys(n, "actions", "listen", "public_url", "language", "reject_cooldown", "open_per_proposer", "oidc", "hold",
		"proxy", "mcp_servers", "notify", "retention", "budgets", "stay_signed_in")
	c := &l.config
	l.addSecret(l.getenv("MANDAPI_API_KEY"))
	c.Listen = l.listen(n.child("listen"))
	c.PublicURL = l.baseURL(n.child("public_url"))
	c.Retention = l.duration(n.child("retention"), time.Second)
	c.OpenPerProposer = l.count(n.child("open_per_proposer"))
	c.RejectCooldown = l.rejectCooldown(n.child("reject_cooldown"))
	c.Language = l.language(n.child("language"))
	c.Provider = l.provider(n.child("oidc"))
	c.Hold = l.hold(n.child("hold"))
	c.StaySignedIn = l.staySignedIn(n.child("stay_signed_in"))
	c.MCPServers = map[string]MCPServer{}
	for _, server := range l.entries(n.child("mcp_servers")) {
		c.MCPServers[server.key] = l.mcpServer(server)
	}
	for _, action := range l.entries(n.child("actions")) {
		c.Actions = append(c.Actions, l.action(action))
	}
	c.Proxy = l.proxy(n.child("proxy"))
	c.Channels = l.channels(n.child("notify"))

	// Only now are all the secrets known.
	l.checkForSecrets(c.Actions)
	c.budgetEntries = n.child("budgets")
	c.Budgets = l.budgets(c.budgetEntries)
	l.checkBudgetsOf(c.Actions)
	l.checkRouting(*c)
	l.checkShownFields(*c)
	if len(c.Actions) == 0 && len(c.Proxy.Passthrough) == 0 && len(l.problems) == 0 {
		l.fail(n.nearest("actions"), `no action is listed under "actions"; `+"`visto init` writes an example")
	}
}

func (l *loader) listen(n *node) string {
	if n == nil {
		return DefaultListen
	}
	address := l.text(n)
	if err := CheckListen(address); err != nil {
		l.fail(n, `"listen" %v`, err)
	}
	return address
}

func (l *loader) rejectCooldown(n *node) time.Duration {
	cooldown := l.duration(n, 0)
	if n != nil && cooldown == 0 {
		// To the gate, zero means the default and a negative value means none.
		return -time.Nanosecond
	}
	return cooldown
}

func (l *loader) language(n *node) string {
	if n == nil {
		return ""
	}
	language := lang.Match(n.text)
	if language == "" {
		l.fail(n, `"language" must be one of %s`, strings.Join(lang.Names, ", "))
	}
	return language
}

func (l *loader) hold(n *node) time.Duration {
	if n == nil {
		return defaultHold
	}
	hold := l.duration(n, 0)
	if hold > longestHold {
		l.fail(n, `"hold" may be at most 10m; a later decision is picked up on a later turn`)
	}
	return hold
}

func (l *loader) staySignedIn(n *node) time.Duration {
	const session, year = 12 * time.Hour, 365 * 24 * time.Hour
	problemsBefore := len(l.problems)
	period := l.duration(n, 0)
	if n != nil && len(l.problems) == problemsBefore && (period <= session || period > year) {
		l.fail(n, `"stay_signed_in" must be more than 12h, which every session lasts, and at most 365d`)
	}
	return period
}

func (l *loader) provider(n *node) *Provider {
	if n == nil {
		return nil
	}
	l.keys(n, "issuer", "client_id", "client_secret_env", "groups_claim")
	l.require(n, "issuer", "client_id")
	provider := &Provider{ClientID: l.text(n.child("client_id")), GroupsClaim: l.text(n.child("groups_claim"))}
	_, provider.ClientSecret = l.secret(n.child("client_secret_env"))
	issuer := l.address(n.child("issuer"))
	if issuer == nil {
		return provider
	}
	provider.Issuer = l.text(n.child("issuer"))
	if issuer.Scheme != "https" && !outbound.IsLocal(issuer) {
		l.fail(n.child("issuer"), `"issuer" must start with https://, or anyone on the way could sign in`)
	}
	return provider
}
