package lifecycle

import (
	"slices"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
)

// IsPaused reports whether an action may not start.
func IsPaused(pauses []approval.Pause, action string) bool {
	return slices.ContainsFunc(pauses, func(pause approval.Pause) bool { return pause.Action == "" || pause.Action == action })
}

// A Switch returns the pauses after a change, with its log entry. The action "" is all of them.
type Switch func(world World, by approval.Principal, action string) ([]approval.Pause, auditlog.Entry, error)

// Pause is a [Switch].
func Pause(world World, by approval.Principal, action string) ([]approval.Pause, auditlog.Entry, error) {
	others, entry, err := switchOff(world, by, action, auditlog.Paused)
	return append(others, approval.Pause{Action: action, By: by.Name, At: world.Now}), entry, err
}

// Resume is a [Switch].
func Resume(world World, by approval.Principal, action string) ([]approval.Pause, auditlog.Entry, error) {
	others, entry, err := switchOff(world, by, action, auditlog.Resumed)
	if action == "" {
		others = others[:0]
	} else if err == nil && IsPaused(others, action) {
		err = approval.ErrInvalidRequest.Errorf("everything is paused, so one action cannot be resumed by itself: resume all")
	}
	return others, entry, err
}

func switchOff(world World, by approval.Principal, action string, event auditlog.Event) (others []approval.Pause, entry auditlog.Entry, err error) {
	others = slices.DeleteFunc(append([]approval.Pause{}, world.Pauses...), func(pause approval.Pause) bool { return pause.Action == action })
	if !IsAdmin(by) {
		err = approval.ErrForbidden.Errorf("only an administrator may pause or resume")
	} else if action != "" && len(others) == len(world.Pauses) { // a misspelt name would stop nothing
		_, err = Admit(approval.Principal{}, action, world.Actions)
	}
	return others, auditlog.Entry{Subject: auditlog.Subject{Event: event, Action: action}.By(by), Details: auditlog.Details{}}, err
}
