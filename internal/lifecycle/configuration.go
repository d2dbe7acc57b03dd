package lifecycle

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
)

// Several gates may share a database, and each has its own list of actions. The list of the gate that started last is
// in force. Without that rule, a node that was left running would go on under rules that the operator has tightened.

// An ActionText is an action's definition as the log shows it.
type ActionText struct {
	Name string
	// Hash is its [Definition.FullHash].
	Hash string
	Text json.RawMessage
}

// A Configuration is one gate's actions.
type Configuration struct {
	Actions map[string]ActionText
	// Hashes has each definition's hash by the action's name, and Hash covers them all.
	Hashes map[string]string
	Hash   string
}

// NewConfiguration gives the same hash whatever the order of the actions.
func NewConfiguration(actions []ActionText) Configuration {
	c := Configuration{Actions: map[string]ActionText{}, Hashes: map[string]string{}}
	for _, action := range actions {
		c.Actions[action.Name] = action
		c.Hashes[action.Name] = action.Hash
	}
	c.Hash = auditlog.Sum(fmt.Append(nil, slices.Sorted(maps.Values(c.Hashes))))
	return c
}

// Differing names the actions that are defined differently by the hashes, or that only one side has.
func (c Configuration) Differing(hashes map[string]string) []string {
	names := sortedSet(slices.Concat(slices.Collect(maps.Keys(c.Hashes)), slices.Collect(maps.Keys(hashes))))
	return slices.DeleteFunc(names, func(name string) bool { return c.Hashes[name] == hashes[name] })
}

// ChangesFrom returns a log entry for each action that is added, changed or removed.
func (c Configuration) ChangesFrom(before Configuration) []auditlog.Entry {
	var entries []auditlog.Entry
	for _, name := range c.Differing(before.Hashes) {
		details := auditlog.Details{}
		if old, existed := before.Actions[name]; existed {
			details["before"] = old.Text
		}
		if action, exists := c.Actions[name]; exists {
			details["after"] = action.Text
		}
		subject := auditlog.Subject{Event: auditlog.ActionChanged, Action: name}
		entries = append(entries, auditlog.Entry{Subject: subject, Details: details})
	}
	return entries
}

// checkInForce refuses an action that this gate defines otherwise than the configuration in force. The code says that
// the request itself is fine, so that a client tries again and reaches a node that is up to date.
func (w World) checkInForce(action string) error {
	if w.Actions[action].FullHash != w.InForce[action] {
		return approval.ErrUnavailable.Errorf("another configuration of %s was started after this node's, "+
			"and is in force: try again, and have the operator restart or stop this node", action)
	}
	return nil
}
