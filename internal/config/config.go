// Package config reads visto.yaml. Whatever it does not understand is an
// error with its line, because a misspelt rule would otherwise open the gate.
package config

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/visto/visto"
	"github.com/visto/visto/internal/executor"
	"github.com/visto/visto/internal/identity"
	"github.com/visto/visto/internal/lang"
	"github.com/visto/visto/internal/notify"
	"github.com/visto/visto/internal/outbound"
	"github.com/visto/visto/internal/proxy"
	"github.com/visto/visto/internal/secret"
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
)

// CheckListen refuses what is not an address to listen on.
func CheckListen(address string) error {
	_, port, err := net.SplitHostPort(address)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return errors.New("must be a host and a port, such as " + DefaultListen)
	}
	return nil
}

// Config is a checked configuration.
type Config struct {
	Gate     visto.Config
	Language string
	Listen   string
	Provider *identity.ProviderConfig
	Hold     time.Duration
	Proxy    proxy.Settings
	Channels []notify.Channel
	// MCPServers may be running, even after an error, and need closing.
	MCPServers []*executor.MCPServer
}

// Environment is what a configuration refers to.
type Environment struct {
	DraftFolder string
	Getenv      func(string) string
	// Context, if not nil, allows MCP servers to be started and asked for their tools.
	Context context.Context
}

// Load reads the file at path.
func Load(path string, environment Environment) (Config, error) {
	source, err := textfile.Read(path)
	if err != nil {
		return Config{}, fmt.Errorf("cannot read the configuration: %w", err)
	}
	return Parse(path, source, environment)
}

// Parse reads a configuration. Its error has a line "name:line: cause" for each problem.
func Parse(name string, source []byte, environment Environment) (Config, error) {
	l := &loader{environment: environment, folder: filepath.Dir(name), mcpServers: map[string]*mcpServer{}}
	if root, err := parse(source); err == nil {
		l.root(root)
	} else if p, ok := errors.AsType[*problem](err); ok {
		l.problems = append(l.problems, p)
	}
	slices.SortStableFunc(l.problems, func(a, b *problem) int { return cmp.Compare(a.line, b.line) })
	var errs []error
	for _, p := range l.problems {
		errs = append(errs, fmt.Errorf("%s:%d: %s", name, p.line, p.cause))
	}
	return l.config, errors.Join(errs...)
}

type loader struct {
	reader
	environment Environment
	folder      string
	mcpServers  map[string]*mcpServer
	config      Config
}

func (l *loader) root(n *node) {
	l.keys(n, "actions", "listen", "public_url", "language", "reject_cooldown", "open_per_proposer", "oidc", "hold", "proxy", "mcp_servers", "notify", "retention")
	gate := &l.config.Gate
	l.config.Listen = DefaultListen
	if listen := n.child("listen"); listen != nil {
		l.config.Listen = l.text(listen)
		if err := CheckListen(l.config.Listen); err != nil {
			l.fail(listen, `"listen" %v`, err)
		}
	}
	if address := l.address(n.child("public_url")); address != nil {
		if gate.PublicURL = strings.TrimRight(address.String(), "/"); address.RawQuery != "" {
			l.fail(n.child("public_url"), `"public_url" must have no query`)
		}
	}
	gate.Retention = l.duration(n.child("retention"), time.Second)
	gate.OpenPerProposer = l.count(n.child("open_per_proposer"))
	if cooldown := n.child("reject_cooldown"); cooldown != nil {
		gate.RejectCooldown = cmp.Or(l.duration(cooldown, 0), -time.Nanosecond) // to the gate, zero means the default
	}
	if language := n.child("language"); language != nil {
		if l.config.Language = lang.Match(language.text); l.config.Language == "" {
			l.fail(language, `"language" must be one of %s`, strings.Join(lang.Names, ", "))
		}
	}
	if provider := n.child("oidc"); provider != nil {
		l.config.Provider = l.provider(provider)
	}
	if l.config.Hold = defaultHold; n.child("hold") != nil {
		if l.config.Hold = l.duration(n.child("hold"), 0); l.config.Hold > longestHold {
			l.fail(n.child("hold"), `"hold" may be at most 10m; a later decision is picked up on a later turn`)
		}
	}
	for _, server := range l.entries(n.child("mcp_servers")) {
		l.mcpServers[server.key] = l.mcpServer(server)
	}
	for _, action := range l.entries(n.child("actions")) {
		gate.Actions = append(gate.Actions, l.action(action))
	}
	l.config.Proxy, l.config.Channels = l.proxy(n.child("proxy")), l.channels(n.child("notify"))
	secrets := secret.NewSet(append([]string{l.environment.Getenv("MANDAPI_API_KEY")}, gate.Secrets...)...)
	for _, action := range gate.Actions {
		if secrets.In(action.Description + "\n" + action.Target + "\n" + string(action.Schema)) {
			l.fail(n.child("actions").child(action.Name), "action %q: its description, url or schema holds a secret, which approvers would see", action.Name)
		}
	}
	if len(gate.Actions)+len(l.config.Proxy.Passthrough) == 0 && len(l.problems) == 0 {
		l.fail(cmp.Or(n.child("actions"), n), `no action is listed under "actions"; `+"`visto init` writes an example")
	}
}

func (l *loader) provider(n *node) *identity.ProviderConfig {
	l.keys(n, "issuer", "client_id", "client_secret_env", "groups_claim")
	l.require(n, "issuer", "client_id")
	provider := &identity.ProviderConfig{ClientID: l.text(n.child("client_id")), GroupsClaim: l.text(n.child("groups_claim"))}
	_, provider.ClientSecret = l.secret(n.child("client_secret_env"))
	if issuer := l.address(n.child("issuer")); issuer != nil {
		if provider.Issuer = l.text(n.child("issuer")); issuer.Scheme != "https" && !outbound.IsLocal(issuer) {
			l.fail(n.child("issuer"), `"issuer" must start with https://, or anyone on the way could sign in`)
		}
	}
	return provider
}
