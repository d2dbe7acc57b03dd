package review

import (
	"maps"
	"slices"

	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/web"
)

// channels returns the health of the service's channels, which is for administrators alone.
func (p *pages) channels(v *web.Visit) ([]Channel, error) {
	if p.Notices == nil || !lifecycle.IsAdmin(v.Person) {
		return nil, nil
	}
	return p.Notices(v.Context())
}

func (p *pages) operations(v *web.Visit) error {
	if !lifecycle.IsAdmin(v.Person) {
		return web.ErrAdminsOnly
	}
	pauses, err := p.gate.Pauses(v.Context(), v.Person)
	if err != nil {
		return err
	}
	channels, err := p.channels(v)
	if err != nil {
		return err
	}
	return v.Show(p.operationsPage, map[string]any{
		"Pauses": pauses, "Actions": slices.Sorted(maps.Keys(p.shapes)), "Channels": channels, "HasNotices": p.Notices != nil,
	})
}

func (p *pages) switchPause(v *web.Visit) (err error) {
	if v.Request.PostForm.Has("resume") {
		_, err = p.gate.Resume(v.Context(), v.Person, v.Field("resume"))
	} else {
		_, err = p.gate.Pause(v.Context(), v.Person, v.Field("action"))
	}
	if err == nil {
		return v.Go("/operations")
	}
	v.Refuse(err)
	return p.operations(v)
}
