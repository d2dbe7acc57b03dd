package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"strings"

	"github.com/spf13/cobra"

	"github.com/visto/visto/internal/config"
	"github.com/visto/visto/internal/mandapi"
	"github.com/visto/visto/internal/service"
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
	loaded, err := a.loadConfig()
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
	options, err := a.nodeOptions(loaded, listener)
	if err != nil {
		return err
	}
	// A start from the wrong folder must not cancel the whole queue.
	options.KeepUnlisted = a.configPath() == ""
	node, err := service.Open(ctx, options)
	if unlisted, ok := errors.AsType[*service.UnlistedError](err); ok {
		return fmt.Errorf("there is no %s here, and starting without it would cancel the waiting proposals of %s: "+
			"name the file with --config", defaultConfig, strings.Join(unlisted.Actions, ", "))
	}
	if err != nil {
		return err
	}
	if err := a.greet(context.WithoutCancel(ctx), node, options, listener); err != nil {
		return errors.Join(err, node.Close())
	}
	return a.serveAndClose(ctx, node, listener)
}

// nodeOptions adds to [app.serviceOptions] what a node needs to answer requests.
func (a *app) nodeOptions(loaded config.Config, listener net.Listener) (service.Options, error) {
	options, err := a.serviceOptions(loaded)
	if err != nil {
		return options, err
	}
	options.Address = listener.Addr().String()
	options.ProviderKey, err = mandapi.Key(a.env.providerKey)
	if err != nil {
		return options, err
	}
	options.Upstream, err = mandapi.BaseURL(a.env.providerURL)
	return options, err
}

// serveAndClose serves until ctx ends.
func (a *app) serveAndClose(ctx context.Context, node *service.Node, listener net.Listener) error {
	if a.ownsProcess && !a.env.gcIsTuned {
		go service.BoundGarbage(ctx)
	}
	err := node.Serve(ctx, listener)
	a.announce("Stopping, once the running actions have finished.\n")
	return errors.Join(err, node.Close())
}
