package cli

import (
	"cmp"
	"context"
	"net"
	"strings"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/config"
	"github.com/visto/visto/internal/identity"
	"github.com/visto/visto/internal/service"
	"github.com/visto/visto/internal/signin"
)

const firstSteps = `
It has no people yet. To start from another terminal, in this folder:

  visto user add approver-1 --admin%[1]s
  visto user token approver-1%[1]s | visto login%[2]s
  VISTO_TOKEN=$(visto agent add support-bot%[1]s) visto propose %[3]s%[2]s
  visto review%[2]s

For the inbox, give a person a link with: visto user invite approver-1%[1]s

`

func (a *app) greet(ctx context.Context, node *service.Node, options service.Options, listener net.Listener) error {
	people, err := node.Directory.List(ctx, approval.KindPerson)
	if err != nil {
		return err
	}
	a.announce("Visto is listening on http://%s, with %s and %s.\nThe inbox is at %s/\n",
		listener.Addr(), cmp.Or(a.configPath(), "the built-in configuration"), a.databaseName(), node.PublicURL)
	if options.ProviderKey != "" {
		a.announce("The chat proxy is at %s/v1, in front of %s\n", node.PublicURL, options.Upstream)
	}
	if address, ok := listener.Addr().(*net.TCPAddr); ok && !address.IP.IsLoopback() && !strings.HasPrefix(node.PublicURL, "https:") {
		a.announce("Other machines can reach it without TLS, and passkeys will not work for them. Put a reverse proxy in front, and set public_url to its https address.\n")
	}
	if len(people) > 0 {
		return nil
	}
	// An invitation is a credential, so it is never written to a log.
	if isTerminal(a.stderr) {
		token, err := node.Directory.Invite(ctx, terminalUser(), identity.Invitation{})
		if err != nil {
			return err
		}
		a.announce("\nOpen this link to become its first administrator. It works once:\n\n  %s\n", signin.InvitationURL(node.PublicURL, token))
	}
	a.printFirstSteps(service.LocalURL(listener.Addr().String()))
	return nil
}

func (a *app) printFirstSteps(address string) {
	var serverFlag string
	if address != defaultServer {
		serverFlag = " --server " + address
	}
	proposal := config.DraftAction + ` '{"request_id": "R-17"}'`
	if a.configPath() != "" {
		proposal = "ACTION ARGUMENTS"
	}
	a.announce(firstSteps, a.dataFlag(), serverFlag, proposal)
}
