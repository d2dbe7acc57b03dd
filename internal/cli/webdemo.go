package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/config"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/identity"
	"github.com/visto/visto/internal/service"
	"github.com/visto/visto/internal/signin"
	"github.com/visto/visto/sqlite"
)

// webDemo serves from a folder of its own, whatever the settings say, so that
// its visitor can never be an approver of anything real.
func (a *app) webDemo(ctx context.Context) (err error) {
	if a.flags.data, err = os.MkdirTemp("", "visto-demo-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(a.flags.data)) }()
	builtIn, err := a.demoConfig()
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer listener.Close()
	builtIn.Language = a.words().Name
	builtIn.Actions[0].Schema = a.demoSchema()
	options, err := a.nodeOptions(builtIn, listener)
	if err != nil {
		return err
	}
	options.Database = sqlite.File(a.sqliteFile())
	options.KeyFile = ""
	node, err := service.Open(ctx, options)
	if err != nil {
		return err
	}
	link, err := a.setDemoScene(ctx, node)
	if err != nil {
		return errors.Join(err, node.Close())
	}
	a.tell("demo.web", "Folder", a.dataPath("drafts"))
	if _, err := fmt.Fprintln(a.stdout, link); err != nil {
		return errors.Join(err, node.Close())
	}
	return a.serveAndClose(ctx, node, listener)
}

// demoSchema has the built-in action's fields, labelled in the visitor's language.
func (a *app) demoSchema() []byte {
	label := func(id string) []byte { return exactjson.Quote(a.words().Say(id)) }
	return fmt.Appendf(nil, `{"title": %s, "required": ["request_id", "text"], "properties": {
		"request_id": {"type": "string", "title": %s}, "text": {"type": "string", "title": %s}}}`,
		label("demo.title"), label("demo.request"), label("demo.reply"))
}

func (a *app) setDemoScene(ctx context.Context, node *service.Node) (link string, err error) {
	for i, scene := range []string{"order", "invoice", "hidden"} {
		text := a.words().Say("demo."+scene, "Hidden", "\u200b")
		arguments, err := json.Marshal(demoDraft{RequestID: fmt.Sprintf("demo-%03d", i+1), Text: text})
		if err == nil {
			_, err = node.Gate.Propose(ctx, localAgent("visto-demo"), visto.Request{
				Action: config.DraftAction, Arguments: arguments,
				Scope: fmt.Sprintf("customer-%d", 17+i), Reason: a.words().Say("demo." + scene + "_reason"),
			})
		}
		if err != nil {
			return "", err
		}
	}
	visitor := identity.Account{Kind: approval.KindPerson, Name: "visitor"}
	if err := node.Directory.Add(ctx, terminalUser(), visitor); err != nil {
		return "", err
	}
	token, err := node.Directory.Invite(ctx, terminalUser(), identity.Invitation{Name: visitor.Name, Visit: true})
	return signin.InvitationURL(node.PublicURL, token), err
}
