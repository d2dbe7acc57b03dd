package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/visto/visto/client"
	"github.com/visto/visto/internal/durable"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/mcp"
	"github.com/visto/visto/internal/outbound"
	"github.com/visto/visto/internal/textfile"
	"github.com/visto/visto/internal/visible"
)

// This file chooses the service that a command talks to, and the token that it sends.

const defaultServer = "http://localhost:8470"

// logins keeps each token with its server, so that it is never sent to another.
type logins struct {
	Last   string            `json:"last"`
	Tokens map[string]string `json:"tokens"`
	path   string
}

func readLogins(configFolder string) (logins, error) {
	saved := logins{Tokens: map[string]string{}}
	if configFolder == "" {
		return saved, nil // With no home there is no login, and VISTO_TOKEN still works.
	}
	saved.path = filepath.Join(configFolder, "visto", "logins.json")
	text, err := textfile.Read(saved.path)
	if errors.Is(err, fs.ErrNotExist) {
		return saved, nil
	}
	if err != nil {
		return saved, err
	}
	if err := jsonv2.Unmarshal(text, &saved); err != nil || saved.Tokens == nil {
		return saved, fmt.Errorf("%s is damaged: remove it and run `visto login`", saved.path)
	}
	return saved, nil
}

func (l logins) save() error {
	if l.path == "" {
		return errors.New("there is no home folder to save the login in: set VISTO_TOKEN instead")
	}
	text, err := exactjson.Encode(l)
	if err != nil {
		return err
	}
	return durable.WriteFile(l.path, text)
}

func (a *app) givenServer() string {
	return strings.TrimSpace(cmp.Or(a.flags.server, a.env.server))
}

// chooseServer returns the server in use, and the saved logins.
func (a *app) chooseServer() (string, logins, error) {
	saved, err := readLogins(a.env.configFolder)
	if err != nil {
		return "", saved, err
	}
	server := strings.TrimRight(cmp.Or(a.givenServer(), saved.Last, defaultServer), "/")
	if !isServerAddress(server) {
		problem := "the server must be an address such as " + defaultServer + ", with http:// or https://"
		return "", saved, usageError(problem)
	}
	return server, saved, nil
}

func isServerAddress(server string) bool {
	address, err := url.Parse(server)
	if err != nil {
		return false
	}
	isWeb := address.Scheme == "http" || address.Scheme == "https"
	return isWeb && address.Host != "" && address.User == nil && address.RawQuery == ""
}

// connect returns a client with VISTO_TOKEN if that is set, and else with the saved login.
func (a *app) connect() (*client.Client, error) {
	server, saved, err := a.chooseServer()
	if err != nil {
		return nil, err
	}
	token := saved.Tokens[server]
	if a.env.tokenIsSet {
		// A script that failed to get an agent's token must not act as the person who is logged in.
		if a.env.token == "" && token != "" {
			return nil, errors.New("VISTO_TOKEN is empty: give it a token, or unset it to use your login")
		}
		token = a.env.token
	}
	if strings.TrimSpace(token) == "" {
		return nil, fmt.Errorf("there is no token for %s: run `visto login`, or set VISTO_TOKEN; "+
			"on the service's machine, `visto user token NAME` makes one", server)
	}
	return client.New(server, token), nil
}

func (a *app) loginCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "login",
		Short: "Save your token for a service",
		Long: `Reads a token from the terminal, standard input or VISTO_TOKEN, checks it, and saves
it in your own configuration folder. Later commands use that service.`,
		Example: "  visto login --server https://visto.example.com",
		Args:    takes(0, 0),
		RunE:    does(func(ctx context.Context, _ []string) error { return a.login(ctx) }),
	}
}

func (a *app) login(ctx context.Context) error {
	server, saved, err := a.chooseServer()
	if err != nil {
		return err
	}
	if address, _ := url.Parse(server); address.Scheme == "http" && !outbound.IsLocal(address) {
		fmt.Fprintln(a.stderr, "Warning: without https, the token crosses the network unencrypted.")
	}
	token, err := a.readToken(ctx, server)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	token = cmp.Or(token, a.env.token)
	if token == "" {
		return errors.New("no token was given; the service's operator makes one with `visto user token NAME`")
	}
	me, err := client.New(server, token).Me(ctx)
	if err != nil {
		return err
	}
	saved.Last = server
	saved.Tokens[server] = token
	if err := saved.save(); err != nil {
		return err
	}
	a.tell("login.done", "Server", server, "Name", visible.Line(me.Name))
	return nil
}

// readToken keeps what is typed off the screen.
func (a *app) readToken(ctx context.Context, server string) (string, error) {
	file, ok := a.stdin.(*os.File)
	if !ok || !a.interactive {
		return a.input.Line(ctx, "")
	}
	state, err := term.MakeRaw(int(file.Fd()))
	if err != nil {
		return "", err
	}
	screen := struct {
		io.Reader
		io.Writer
	}{file, a.stderr}
	prompt := a.words().Say("login.prompt", "Server", server) + " "
	token, err := term.NewTerminal(screen, "").ReadPassword(prompt)
	restoreErr := term.Restore(int(file.Fd()), state)
	return strings.TrimSpace(token), errors.Join(err, restoreErr)
}

func (a *app) logoutCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "logout",
		Short:   "Forget your saved token; it stays valid until it is revoked",
		Example: "  visto logout",
		Args:    takes(0, 0),
		RunE: does(func(context.Context, []string) error {
			server, saved, err := a.chooseServer()
			if err != nil {
				return err
			}
			delete(saved.Tokens, server)
			return saved.save()
		}),
	}
}

func (a *app) mcpCommand() *cobra.Command {
	var scope string
	var hold time.Duration
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Speak MCP on standard input and output, for a desktop client",
		Long: `Offers a service's actions as MCP tools. VISTO_TOKEN must hold an agent's token:
a saved login is a person's, and is never used.`,
		Example: "  VISTO_TOKEN=$(visto agent add desktop) visto mcp --server https://visto.example.com",
		Args:    takes(0, 0),
	}
	command.RunE = does(func(ctx context.Context, _ []string) error {
		if hold < 0 {
			return usageError("--hold must not be negative")
		}
		relay := &mcp.Relay{Scope: scope}
		if command.Flags().Changed("hold") {
			relay.Hold = &hold
		}
		return a.relayMCP(ctx, relay)
	})
	command.Flags().DurationVar(&hold, "hold", 0,
		`answer "pending" after this long, for a client that gives up early (default: the service's hold)`)
	command.Flags().StringVar(&scope, "scope", "", "the customer or user whom this client serves")
	return command
}

func (a *app) relayMCP(ctx context.Context, relay *mcp.Relay) error {
	server, _, err := a.chooseServer()
	if err != nil {
		return err
	}
	if a.env.token == "" {
		return errors.New("VISTO_TOKEN is not set: give it an agent's token, from `visto agent add`")
	}
	relay.Endpoint = strings.TrimSuffix(server, "/mcp") + "/mcp"
	relay.Token = a.env.token
	return relay.Serve(ctx, a.stdin, a.stdout)
}
