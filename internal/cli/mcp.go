package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/visto/visto/internal/mcp"
)

func (a *app) mcpCommand() *cobra.Command {
	var relay mcp.Relay
	command := &cobra.Command{
		Use: "mcp", Short: "Speak MCP on standard input and output, for a desktop client",
		Long:    "Offers a service's actions as MCP tools. VISTO_TOKEN must hold an agent's token:\na saved login is a person's, and is never used.",
		Example: "  VISTO_TOKEN=$(visto agent add desktop) visto mcp --server https://visto.example.com",
		Args:    takes(0, 0),
		RunE: does(func(ctx context.Context, _ []string) error {
			server, _, err := a.chooseServer()
			if err != nil {
				return err
			}
			if relay.Endpoint, relay.Token = strings.TrimSuffix(server, "/mcp")+"/mcp", a.env.token; relay.Token == "" {
				return errors.New("VISTO_TOKEN is not set: give it an agent's token, from `visto agent add`")
			}
			return relay.Serve(ctx, a.stdin, a.stdout)
		}),
	}
	command.Flags().StringVar(&relay.Scope, "scope", "", "the customer or user whom this client serves")
	return command
}
