package review

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/visible"
	"github.com/visto/visto/internal/web"
)

const (
	pageSize      = 25
	excerptLength = 160
)

// A listing is one page of a list, with the query for the next.
type listing struct {
	Entries []entry
	Total   int
	More    string
}

type entry struct {
	approval.Proposal
	Title string
	// Excerpt only tells entries apart. Nothing can be decided from a list.
	Excerpt string
}

func (p *pages) list(v *web.Visit, filter approval.Filter, cursorName string) (listing, error) {
	filter.Limit, filter.Cursor = pageSize, v.Query(cursorName)
	page, err := p.gate.List(v.Context(), v.Person, filter)
	found := listing{Total: page.Total}
	for _, proposal := range page.Items {
		found.Entries = append(found.Entries, entry{proposal, p.title(proposal.Action), excerpt(fieldsOf(proposal.Arguments, p.shapes[proposal.Action]))})
	}
	if page.NextCursor != "" {
		query := v.Request.URL.Query()
		query.Set(cursorName, page.NextCursor)
		found.More = v.URL(v.Request.URL.Path + "?" + query.Encode())
	}
	return found, err
}

func (p *pages) title(action string) string { return cmp.Or(p.shapes[action].Title, action) }

func excerpt(fields []field) string {
	var parts []string
	for _, f := range fields {
		value := cmp.Or(strings.Join(strings.Fields(visible.Cut(f.Text, excerptLength)), " "), f.Literal, "…")
		parts = append(parts, cmp.Or(f.Title, f.Name)+": "+value)
	}
	whole := strings.Join(parts, " · ")
	if short := visible.Cut(whole, excerptLength); short != whole {
		return short + "…"
	}
	return whole
}

func (p *pages) queue(v *web.Visit) error {
	waiting, err := p.list(v, approval.Filter{State: approval.Pending, ForMe: true}, "after")
	if err != nil {
		return err
	}
	unsettled, err := p.list(v, approval.Filter{State: approval.Unknown, ForMe: true}, "unsettled_after")
	if err != nil {
		return err
	}
	pauses, err := p.gate.Pauses(v.Context(), v.Person)
	if err != nil {
		return err
	}
	channels, err := p.channels(v)
	if err != nil {
		return err
	}
	failing := slices.ContainsFunc(channels, func(channel Channel) bool { return channel.Failing > 0 })
	return v.Show(p.queuePage, map[string]any{"Waiting": waiting, "Unsettled": unsettled, "Pauses": pauses, "NoticesFail": failing})
}

func (p *pages) history(v *web.Visit) error {
	filter := approval.Filter{
		State: approval.State(v.Query("state")), Action: v.Query("action"), Scope: v.Query("scope"),
		Search: strings.Join(strings.Fields(v.Query("search")), " "), NewestFirst: true,
	}
	found, err := p.list(v, filter, "before")
	v.Refuse(err)
	return v.Show(p.historyPage, map[string]any{
		"Found": found, "Failed": err != nil, "Filter": filter, "States": lifecycle.States, "Actions": slices.Sorted(maps.Keys(p.shapes)),
	})
}
