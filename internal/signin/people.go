package signin

import (
	"context"
	"strings"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/identity"
	"github.com/visto/visto/internal/lang"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/web"
)

const errOwnAccount lang.Refusal = "own_account"

func (p *pages) adminsOnly(handler web.Handler) web.Handler {
	return func(r *web.Request) error {
		if !lifecycle.IsAdmin(r.Person) {
			p.logRefusal(r, web.ErrAdminsOnly)
			return web.ErrAdminsOnly
		}
		return handler(r)
	}
}

func (p *pages) showPeople(r *web.Request, proof string, done outcome) error {
	lock, err := p.newLock(r, "/people", proof, done)
	if err != nil {
		return err
	}
	people, err := p.listPeople(r.Context())
	if err != nil {
		return err
	}
	agents, err := p.directory.List(r.Context(), approval.KindAgent)
	if err != nil {
		return err
	}
	// A new account that was refused stays in its form.
	typed := map[string]identity.Account{}
	if r.Field("do") == "add" && done.Done == "" {
		typed[r.Field("kind")] = accountInForm(r)
	}
	return r.Show(p.peoplePage, map[string]any{
		"Lock":      lock,
		"People":    people,
		"Agents":    agents,
		"NewPerson": typed["person"],
		"NewAgent":  typed["agent"],
	})
}

// A listedPerson is a person's account, with how they can sign in.
type listedPerson struct {
	identity.Account
	Methods  identity.Methods
	Passkeys []identity.Credential
}

func (p *pages) listPeople(ctx context.Context) ([]listedPerson, error) {
	accounts, err := p.directory.List(ctx, approval.KindPerson)
	if err != nil {
		return nil, err
	}
	var people []listedPerson
	for _, account := range accounts {
		methods, err := p.directory.Methods(ctx, account.Name)
		if err != nil {
			return nil, err
		}
		passkeys, err := p.directory.Credentials(ctx, identity.Person(account.Name), identity.KindPasskey)
		if err != nil {
			return nil, err
		}
		people = append(people, listedPerson{Account: account, Methods: methods, Passkeys: passkeys})
	}
	return people, nil
}

// accountInForm reads only the fields that belong to the account's kind, so that an agent is never an administrator.
func accountInForm(r *web.Request) identity.Account {
	name := strings.TrimSpace(r.Field("name"))
	if r.Field("kind") == string(approval.KindAgent) {
		return identity.Account{Kind: approval.KindAgent, Name: name, Actions: splitAtCommas(r.Field("actions"))}
	}
	return identity.Account{
		Kind:    approval.KindPerson,
		Name:    name,
		Groups:  splitAtCommas(r.Field("groups")),
		Admin:   r.Field("admin") != "",
		Auditor: r.Field("auditor") != "",
		Email:   r.Field("email"),
	}
}

func splitAtCommas(list string) []string {
	var names []string
	for name := range strings.SplitSeq(list, ",") {
		if strings.TrimSpace(name) != "" {
			names = append(names, name)
		}
	}
	return names
}

func (p *pages) changePeople(r *web.Request) (outcome, error) {
	ctx := r.Context()
	do := r.Field("do")
	typed := accountInForm(r)
	ref := identity.Ref{Kind: typed.Kind, Name: typed.Name}

	// Without this check, the last administrator could lock everyone out.
	takesAccess := do == "disable" || do == "revoke-passkeys" || (do == "save" && !typed.Admin)
	if takesAccess && strings.EqualFold(ref.Name, r.Person.Name) {
		return outcome{}, errOwnAccount
	}

	var err error
	switch do {
	case "add":
		if err := p.directory.Add(ctx, r.Person, typed); err != nil {
			return outcome{}, err
		}
		return p.issue(r, ref)
	case "issue":
		return p.issue(r, ref)
	case "save":
		err = p.directory.Change(ctx, r.Person, ref, func(account *identity.Account) {
			account.Groups = typed.Groups
			account.Admin = typed.Admin
			account.Auditor = typed.Auditor
			account.Actions = typed.Actions
			account.Email = typed.Email
		})
	case "revoke":
		err = p.directory.Revoke(ctx, r.Person, ref, identity.KindToken, "")
	case "revoke-passkeys":
		err = p.directory.Revoke(ctx, r.Person, ref, identity.KindPasskey, "")
	case "disable":
		err = p.directory.Disable(ctx, r.Person, ref)
	case "enable":
		err = p.directory.Enable(ctx, r.Person, ref)
	default:
		err = errNoSuchChange()
	}
	return outcome{Done: "done.changed", Name: ref.Name}, err
}

// issue gives an agent a token, and a person an invitation.
func (p *pages) issue(r *web.Request, ref identity.Ref) (outcome, error) {
	if ref.Kind == approval.KindAgent {
		token, err := p.directory.NewToken(r.Context(), r.Person, ref)
		return outcome{Done: "done.agent_token", Name: ref.Name, Secret: token}, err
	}
	if ref.Name == "" { // An invitation with no name would be for a first administrator.
		return outcome{}, identity.ErrBadName
	}
	token, err := p.directory.Invite(r.Context(), r.Person, identity.Invitation{Name: ref.Name})
	if err != nil {
		return outcome{}, err
	}
	link := InvitationURL(p.site.Origin()+p.site.URL(""), token)
	return outcome{Done: "done.invitation", Name: ref.Name, Secret: link}, nil
}
