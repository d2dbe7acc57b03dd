package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/lang"
	"github.com/visto/visto/internal/present"
	"github.com/visto/visto/internal/web"
)

// resultWait lets the page after an approval show a quick action's result.
const resultWait = 1500 * time.Millisecond

const (
	errNoPasskeysHere  lang.Refusal = "no_passkeys_here"
	errSayWhatYouFound lang.Refusal = "say_what_you_found"
)

// A proposalView is all that the templates get about one proposal.
type proposalView struct {
	present.View
	Offers   present.Offers
	Changes  present.Changes
	StillMay present.Approvers

	Path string
	// Version is what the page's script compares to learn that the page is out of date.
	Version       string
	PasskeyOrigin string
	// Comment is what the person typed into a form that was refused.
	Comment string
	// Next holds the next proposal that waits for the person, if there is nothing for them to do here.
	Next *approval.Page
}

func pathOf(id string) string { return "/proposals/" + id }

func versionOf(p approval.Proposal) string {
	return fmt.Sprintf("%s %s %d %t", p.Digest, p.State, len(p.Decisions), p.Paused)
}

// get returns the proposal that the path names, if the person may see it.
func (p *pages) get(r *web.Request) (approval.Proposal, error) {
	return p.gate.Get(r.Context(), r.Person, r.HTTP.PathValue("id"))
}

// view gathers what is shown of a proposal. seenDigest, if there is one, names the revision that the person saw last.
func (p *pages) view(r *web.Request, seenDigest string) (*proposalView, error) {
	proposal, err := p.get(r)
	if err != nil {
		return nil, err
	}
	events, err := p.gate.Events(r.Context(), r.Person, proposal.ID)
	if err != nil {
		return nil, err
	}
	shape := p.shapes[proposal.Action]
	view := &proposalView{
		View:    present.New(r.Words, proposal, shape, events),
		Path:    pathOf(proposal.ID),
		Version: versionOf(proposal),
		Comment: r.Field("comment"),
	}
	view.Changes = view.ChangesFor(r.Person.Name, seenDigest, shape)
	if p.Accounts != nil && proposal.State == approval.Pending {
		people, err := p.Accounts.People(r.Context())
		if err != nil {
			return nil, err
		}
		view.StillMay = present.StillMayApprove(proposal, people)
		view.PasskeyOrigin = p.Accounts.PasskeyOrigin()
	}
	view.Offers = present.Offer(proposal, present.Reader{Principal: r.Person, CanUsePasskey: view.PasskeyOrigin != ""})
	return view, nil
}

func (p *pages) showProposal(r *web.Request) error {
	view, err := p.view(r, cmp.Or(r.Field("digest"), r.Query("seen")))
	if err != nil {
		return err
	}
	if !view.Offers.Reject && !view.Offers.Resolve {
		// The link to the next proposal is a convenience, so an error only leaves it out.
		next, err := p.gate.List(r.Context(), r.Person, approval.Filter{State: approval.Pending, ForMe: true, Limit: 1})
		if err == nil && len(next.Items) > 0 {
			view.Next = &next
		}
	}
	return r.Show(p.proposalPage, view)
}

func (p *pages) sendVersion(r *web.Request) error {
	proposal, err := p.get(r)
	if err != nil {
		return err
	}
	r.Send("text/plain; charset=utf-8", []byte(versionOf(proposal)))
	return nil
}

func (p *pages) sendReceipt(r *web.Request) error {
	id := r.HTTP.PathValue("id")
	receipt, err := p.gate.Receipt(r.Context(), r.Person, id)
	if err != nil {
		return err
	}
	// The gate has found the id, so it is a UUID and is safe in a header.
	r.Writer.Header().Set("Content-Disposition", `attachment; filename="receipt-`+id+`.json"`)
	r.Send("application/json", receipt)
	return nil
}

// act takes the forms of a proposal's page. A refusal shows that page again, as the proposal now stands and with the
// comment that was typed.
func (p *pages) act(r *web.Request) error {
	id := r.HTTP.PathValue("id")
	refusal := p.submit(r, id)
	if refusal == nil {
		return r.Redirect(pathOf(id))
	}
	if errors.Is(refusal, approval.ErrWrongState) {
		refusal = lang.TooLate
	}
	r.Refuse(refusal)
	if _, err := p.get(r); err != nil {
		return refusal // There is no proposal to show under it.
	}
	return p.showProposal(r)
}

// submit passes a form on to the gate as a resolution, a cancellation or a decision.
func (p *pages) submit(r *web.Request, id string) error {
	comment := strings.TrimSpace(r.Field("comment"))
	if finding := approval.State(r.Field("finding")); finding != "" {
		if comment == "" {
			return errSayWhatYouFound
		}
		_, err := p.gate.Resolve(r.Context(), r.Person, id, finding, comment)
		return err
	}
	if r.Field("cancel") != "" {
		_, err := p.gate.Cancel(r.Context(), r.Person, id, comment)
		return err
	}
	// The digest is the one in the form, so the decision is about the revision that was shown.
	return p.decide(r, id, approval.Answer{
		Verdict: approval.Verdict(r.Field("decision")),
		Digest:  r.Field("digest"),
		Comment: comment,
	})
}

func (p *pages) decide(r *web.Request, id string, answer approval.Answer) error {
	response := r.Field("passkey")
	if response != "" && p.Accounts != nil {
		assertion, err := p.Accounts.FinishApproval(r.HTTP, r.Person.Name, answer.Digest, response)
		if err != nil {
			return err
		}
		answer.Assertion = assertion
	}
	decided, err := p.gate.Decide(r.Context(), r.Person, id, answer)
	if errors.Is(err, approval.ErrWrongState) && p.isStored(r, answer) {
		return nil // The button was pressed twice, and the first press counted.
	}
	if err != nil {
		return err
	}
	if decided.State == approval.Approved {
		ctx, cancel := context.WithTimeout(r.Context(), resultWait)
		defer cancel()
		_, _ = p.gate.Wait(ctx, r.Person, id) // The decision stands, however the wait ends.
	}
	return nil
}

// isStored reports whether the proposal has this very answer from this person.
func (p *pages) isStored(r *web.Request, answer approval.Answer) bool {
	proposal, err := p.get(r)
	if err != nil {
		return false
	}
	return slices.ContainsFunc(proposal.Decisions, func(d approval.Decision) bool {
		sameAnswer := d.Verdict == answer.Verdict && d.Digest == answer.Digest && d.Comment == answer.Comment
		return d.By == r.Person.Name && sameAnswer
	})
}

// passkeyChallenge asks the passkey to sign the digest in the form, which is the one that was shown.
func (p *pages) passkeyChallenge(r *web.Request) (any, error) {
	if p.Accounts == nil {
		return nil, errNoPasskeysHere
	}
	if _, err := p.get(r); err != nil {
		return nil, err
	}
	digest := r.Field("digest")
	if len(digest) > approval.MaxLabel {
		return nil, approval.ErrStaleDigest.Errorf("that is no digest")
	}
	return p.Accounts.BeginApproval(r.Context(), r.Person.Name, digest)
}
