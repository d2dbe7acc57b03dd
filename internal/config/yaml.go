package config

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

type kind int

const (
	null kind = iota
	text
	number
	oddNumber // such as 007 or 1_000, which YAML versions read differently
	boolean
	list
	mapping
)

// A node is a YAML value that knows its line and keeps its digits.
type node struct {
	kind     kind
	line     int
	key      string // under which it stands in a mapping
	text     string
	children []*node
}

// parseYAML returns the file's one document. Every error is a [Problem].
func parseYAML(source []byte) (*node, error) {
	lines := bytes.Split(source, []byte("\n"))
	for i, line := range lines {
		if !utf8.Valid(line) || bytes.ContainsRune(line, 0) {
			return nil, Problem{i + 1, "this is not UTF-8 text: save the file as UTF-8"}
		}
	}
	file, err := parser.ParseBytes(source, 0)
	if syntax, ok := errors.AsType[yaml.Error](err); ok {
		line := syntax.GetToken().Position.Line
		return nil, Problem{line, "not valid YAML: " + syntax.GetMessage() + adviceFor(lines, line)}
	}
	if err != nil {
		return nil, Problem{1, "not valid YAML: " + err.Error()}
	}
	documents := slices.DeleteFunc(file.Docs, func(d *ast.DocumentNode) bool {
		return d.Body == nil || d.Body.Type() == ast.DirectiveType
	})
	switch len(documents) {
	case 0:
		return &node{line: 1}, nil
	case 1:
		return anchors{}.convert(documents[0].Body)
	}
	second := documents[1].Body.GetToken().Position.Line
	return nil, Problem{second, `a second document starts here: remove the "---" above`}
}

var commonMistakes = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile(`^ *\t`), "; indent with spaces, not tabs"},
	{regexp.MustCompile(`\x{a0}`), "; replace the no-break space (U+00A0) with a plain one"},
	{regexp.MustCompile(`^[^:{]*: +[^{\["'][^:]*: `), "; put a text that has a colon in quotes"},
}

// adviceFor looks for a common mistake on a line, and on the line before, where the parser's trouble may have begun.
func adviceFor(lines [][]byte, line int) string {
	from := min(max(line-2, 0), len(lines))
	to := min(max(line, 0), len(lines))
	for _, mistake := range commonMistakes {
		if slices.ContainsFunc(lines[from:to], mistake.pattern.Match) {
			return mistake.advice
		}
	}
	return ""
}

// anchors holds the values that have been named so far with &name.
type anchors map[string]*node

var jsonNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$`)

func (a anchors) convert(from ast.Node) (*node, error) {
	source := from.GetToken()
	n := &node{line: source.Position.Line, text: source.Value}
	switch from := from.(type) {
	case *ast.NullNode:
	case *ast.BoolNode:
		n.kind, n.text = boolean, strconv.FormatBool(from.Value)
	case *ast.LiteralNode:
		n.kind, n.text = text, from.Value.Value
	case *ast.StringNode, *ast.IntegerNode, *ast.FloatNode, *ast.InfinityNode, *ast.NanNode:
		quoted := source.Type == token.SingleQuoteType || source.Type == token.DoubleQuoteType
		switch {
		case !quoted && jsonNumber.MatchString(n.text):
			n.kind = number
		case from.Type() == ast.StringType:
			n.kind = text
		default:
			n.kind = oddNumber
		}
	case *ast.SequenceNode:
		n.kind = list
		for _, value := range from.Values {
			child, err := a.convert(value)
			if err != nil {
				return nil, err
			}
			n.children = append(n.children, child)
		}
	case *ast.MappingNode:
		n.kind = mapping
		if err := a.fill(n, from.Values); err != nil {
			return nil, err
		}
	case *ast.AnchorNode:
		anchored, err := a.convert(from.Value)
		if err != nil {
			return nil, err
		}
		a[from.Name.GetToken().Value] = anchored
		return anchored, nil
	case *ast.AliasNode:
		n = a[from.Value.GetToken().Value]
		if n == nil {
			return nil, Problem{source.Position.Line, fmt.Sprintf("%s refers to no anchor above it", from)}
		}
	default:
		cause := fmt.Sprintf("%q is YAML that Visto does not read: put it in quotes if it is text", source.Value)
		return nil, Problem{n.line, cause}
	}
	return n, nil
}

// fill gives a mapping its entries. Its own keys win over those that it merges in with "<<".
func (a anchors) fill(n *node, entries []*ast.MappingValueNode) error {
	var merged []*node
	for _, entry := range entries {
		value, err := a.convert(entry.Value)
		if err != nil {
			return err
		}
		child := *value
		child.key = entry.Key.GetToken().Value
		child.line = entry.Key.GetToken().Position.Line
		switch {
		case entry.Key.IsMergeKey() && child.kind == mapping:
			merged = append(merged, child.children...)
		case n.child(child.key) != nil:
			return Problem{child.line, fmt.Sprintf("%q is given twice", child.key)}
		default:
			n.children = append(n.children, &child)
		}
	}
	for _, child := range merged {
		if n.child(child.key) == nil {
			n.children = append(n.children, child)
		}
	}
	return nil
}

// child returns the value of a key, or nil. It is safe on nil.
func (n *node) child(key string) *node {
	if n == nil || n.kind != mapping {
		return nil
	}
	for _, child := range n.children {
		if child.key == key {
			return child
		}
	}
	return nil
}

// nearest follows a path as far as it goes, to find the best line for a problem.
func (n *node) nearest(path ...string) *node {
	for _, step := range path {
		next := n.child(step)
		if i, err := strconv.Atoi(step); err == nil && n.kind == list && i >= 0 && i < len(n.children) {
			next = n.children[i]
		}
		if next == nil {
			break
		}
		n = next
	}
	return n
}
