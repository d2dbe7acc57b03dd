package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/visto/visto/internal/config"
	"github.com/visto/visto/internal/identity"
	"github.com/visto/visto/internal/mandapi"
	server "github.com/visto/visto/internal/service"
	"github.com/visto/visto/internal/store"
)

func (a *app) serveCommand() *cobra.Command {
	var listen string
	command := &cobra.Command{
		Use:   "serve",
		Short: "Run the approval service",
		Long: `Serves the inbox, the HTTP API, the chat proxy and MCP, and runs what is approved.
It needs no configuration. Set MANDAPI_API_KEY for the chat proxy, with
MANDAPI_BASE_URL if your provider is not MandAPI. Set VISTO_DATABASE_URL to use
PostgreSQL, which several nodes can share.`,
		Example: "  visto serve\n  visto serve --listen 127.0.0.1:9470 --config production.yaml",
		Args:    takes(0, 0),
		RunE:    does(func(ctx context.Context, _ []string) error { return a.serve(ctx, listen) }),
	}
	command.Flags().StringVar(&listen, "listen", "", "the `address` to listen on (default from the configuration, or "+config.DefaultListen+")")
	command.Flags().StringVar(&a.flags.log, "log-format", "text", "the log's `format`: text or json")
	return command
}

func (a *app) serve(ctx context.Context, listen string) error {
	if err := config.CheckListen(listen); err != nil && listen != "" {
		return misuse("--listen " + err.Error())
	}
	if a.flags.log != "text" && a.flags.log != "json" {
		return misuse("--log-format must be text or json")
	}
	loaded, err := a.loadConfig(ctx, a.configPath())
	if err != nil {
		return err
	}
	// The port comes first: a second serve, started by mistake with another
	// configuration, must fail before it cancels the first one's proposals.
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", cmp.Or(listen, loaded.Listen))
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	defer listener.Close()
	return a.withStore(ctx, func(s *store.Store) error {
		if err := a.checkNothingIsLost(ctx, s); err != nil {
			return err
		}
		return a.runService(ctx, s, listener, loaded, func(service server.Options) error { return a.greet(context.WithoutCancel(ctx), service, listener) })
	})
}

// checkNothingIsLost keeps a start from the wrong folder from canceling the whole queue.
func (a *app) checkNothingIsLost(ctx context.Context, s *store.Store) error {
	if a.configPath() != "" {
		return nil
	}
	actions, err := s.UnstartedActions(ctx)
	if actions = slices.DeleteFunc(actions, func(name string) bool { return name == config.DraftAction }); len(actions) > 0 {
		return fmt.Errorf("there is no %s here, and starting without it would cancel the waiting proposals of %s: name the file with --config",
			defaultConfig, strings.Join(actions, ", "))
	}
	return err
}

// runService calls ready once the gate is open, and serves until ctx ends.
func (a *app) runService(ctx context.Context, s *store.Store, listener net.Listener, loaded config.Config, ready func(server.Options) error) error {
	loaded.Gate.PublicURL = cmp.Or(loaded.Gate.PublicURL, localURL(listener.Addr().String()))
	key, keyErr := mandapi.Key(os.Getenv("MANDAPI_API_KEY"))
	upstream, err := mandapi.BaseURL(os.Getenv("MANDAPI_BASE_URL"))
	if err := cmp.Or(keyErr, err); err != nil {
		return err
	}
	gate, err := a.openGate(ctx, store.Lend(s), loaded.Gate)
	if err != nil {
		return err
	}
	service := server.Options{
		Gate: gate, Directory: identity.New(s.Accounts(), a.secretSet()), Provider: loaded.Provider,
		Store: s, Secrets: a.secretSet(), Hold: loaded.Hold, Proxy: loaded.Proxy, Key: key, Upstream: upstream, Channels: loaded.Channels,
		PublicURL: loaded.Gate.PublicURL, Language: loaded.Language, Logger: a.logger(),
	}
	if err = ready(service); err == nil {
		err = server.Serve(ctx, listener, service)
		a.announce("Stopping, once the running actions have finished.\n")
	}
	return errors.Join(err, gate.Close())
}

func localURL(address string) string {
	host, port, _ := net.SplitHostPort(address)
	if host == "" || host == "127.0.0.1" || net.ParseIP(host).IsUnspecified() {
		host = "localhost"
	}
	return "http://" + net.JoinHostPort(host, port)
}
