package config

import (
	"errors"
	"strings"

	"github.com/visto/visto"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/executor"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/mcp"
	"github.com/visto/visto/internal/schema"
)

func (l *loader) action(n *node) visto.Action {
	problemsBefore := len(l.problems)
	l.keys(n, "description", "schema", "run", "facts", "approval")
	action := visto.Action{Name: n.key, Description: l.text(n.child("description"))}
	if run := n.child("run"); run != nil {
		l.run(run, &action)
	} else if len(l.problems) == problemsBefore {
		l.fail(n, `action %q has no "run", such as run: {type: draft}`, n.key)
	}
	if n.key == mcp.WaitTool {
		l.fail(n, "%q is the name of Visto's own MCP tool", n.key)
	}
	if facts := n.child("facts"); facts != nil {
		l.facts(facts, &action)
	}
	compiled := l.schema(n, action)
	if compiled != nil {
		action.Schema = compiled.JSON
	}
	action.Approval = l.policy(n.child("approval"), compiled)
	if len(l.problems) == problemsBefore {
		if _, err := lifecycle.Define(lifecycle.Definition{Name: action.Name, Schema: action.Schema, Policy: action.Approval}); err != nil {
			l.fail(n, "action %q: %v", n.key, err)
		}
	}
	return action
}

func (l *loader) schema(entry *node, action visto.Action) *schema.Schema {
	n := entry.child("schema")
	switch {
	case n != nil:
	case action.Schema != nil:
		return l.upstreamSchema(entry, action.Schema)
	case strings.HasPrefix(action.Target, executor.MCPTarget): // and its server was not asked
		return nil
	default:
		compiled, _ := schema.Compile(nil) // the empty schema always compiles
		return compiled
	}
	problemsBefore := len(l.problems)
	tree := l.tree(n)
	if len(l.problems) > problemsBefore {
		return nil
	}
	var compiled *schema.Schema
	source, err := exactjson.Marshal(tree)
	if err == nil {
		err = schema.CheckKeywords(tree)
	}
	if err == nil {
		compiled, err = schema.Compile(source)
	}
	if err != nil {
		if placed, ok := errors.AsType[*schema.Error](err); ok {
			n = n.nearest(placed.Path)
		}
		l.fail(n, "the schema of %q: %v", action.Name, err)
		return nil
	}
	return compiled
}
