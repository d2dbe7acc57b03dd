package config

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/visto/visto/internal/exactjson"
)

// A reader turns nodes into values and collects the problems, so that one run
// names them all. A missing node gives the zero value. A key left empty is a
// problem: "groups:" with its list forgotten must not mean "anyone".
type reader struct {
	problems []Problem
}

func (r *reader) fail(at *node, format string, args ...any) {
	r.problems = append(r.problems, Problem{at.line, fmt.Sprintf(format, args...)})
}

// keys checks that n is a mapping with only the known keys.
func (r *reader) keys(n *node, known ...string) {
	for _, child := range r.entries(n) {
		if slices.Contains(known, child.key) {
			continue
		}
		// Between braces, YAML reads "limit: 1,000" as a limit of 1 and a key 000.
		if _, err := strconv.ParseFloat(child.key, 64); err == nil && child.kind == null {
			r.fail(child, "unknown key %q; if a number has a comma in it, write it as in 1000 or 99.90", child.key)
			continue
		}
		r.fail(child, "unknown key %q; the keys here are %s", child.key, strings.Join(known, ", "))
	}
}

func (r *reader) require(n *node, keys ...string) {
	for _, key := range keys {
		if n.child(key) == nil {
			r.fail(n, "%s needs a %q", describe(n), key)
		}
	}
}

func (r *reader) entries(n *node) []*node {
	if n == nil || n.kind == null {
		return nil
	}
	if n.kind != mapping {
		r.fail(n, `%s must be a set of "key: value" lines, with a space after each colon`, describe(n))
		return nil
	}
	return n.children
}

func describe(n *node) string {
	if n.key == "" {
		return "this"
	}
	return strconv.Quote(n.key)
}

func (r *reader) text(n *node) string {
	if n == nil {
		return ""
	}
	if n.kind == null || n.kind == list || n.kind == mapping {
		r.fail(n, "%s must be a text", describe(n))
		return ""
	}
	return strings.TrimSpace(n.text)
}

// items takes a list, or one value by itself.
func items(n *node) []*node {
	if n == nil {
		return nil
	}
	if n.kind != list {
		return []*node{n}
	}
	return n.children
}

func (r *reader) texts(n *node) []string {
	var texts []string
	for _, item := range items(n) {
		if item.kind == null || item.kind == list || item.kind == mapping {
			r.fail(item, "%s must be a list of names, such as [first, second]", describe(n))
			return nil
		}
		texts = append(texts, r.text(item))
	}
	return texts
}

func (r *reader) boolean(n *node) *bool {
	if n == nil {
		return nil
	}
	if n.kind == mapping || n.kind == list || n.text != "true" && n.text != "false" {
		r.fail(n, "%s must be true or false", describe(n))
		return nil
	}
	return new(n.text == "true")
}

func (r *reader) count(n *node) int { return r.wholeNumber(n, 1) }

// wholeNumber returns 0 for a value that is absent or invalid.
func (r *reader) wholeNumber(n *node, least int) int {
	if n == nil {
		return 0
	}
	count, err := strconv.Atoi(n.text)
	if err != nil || count < least || n.kind == oddNumber {
		r.fail(n, "%s must be a whole number from %d up, without separators", describe(n), least)
		return 0
	}
	return count
}

func (r *reader) duration(n *node, least time.Duration) time.Duration {
	if n == nil {
		return 0
	}
	duration, err := ParseDuration(n.text)
	if err != nil {
		r.fail(n, "%s must be a duration in s, m, h or d, such as 30s, 15m, 48h or 90d", describe(n))
	} else if duration < least {
		r.fail(n, "%s must be at least %s", describe(n), least)
	}
	return max(duration, 0)
}

var withDays = regexp.MustCompile(`^([0-9.]+)d([0-9].*)?$`)

// ParseDuration is [time.ParseDuration] with spaces allowed, and one more unit, which comes first: d is 24 hours.
func ParseDuration(text string) (time.Duration, error) {
	text = strings.ReplaceAll(text, " ", "")
	match := withDays.FindStringSubmatch(text)
	if match == nil {
		return time.ParseDuration(text)
	}
	// The library adds up the parts, and refuses a sum that is too large.
	days, rest := match[1], match[2]
	return time.ParseDuration(strings.Repeat(days+"h", 24) + rest)
}

// address takes an http or https URL. Approvers see it, so it may hold no password.
func (r *reader) address(n *node) *url.URL {
	if n == nil {
		return nil
	}
	address, err := url.Parse(strings.TrimSpace(n.text))
	if err != nil || !isPlainWebAddress(address) {
		r.fail(n, "%s must start with http:// or https://, and have no password or #fragment", describe(n))
		return nil
	}
	if strings.ContainsAny(n.text, "{}") {
		r.fail(n, "%s is used as it stands, and nothing is filled in for {…}: an action's arguments go in the body",
			describe(n))
		return nil
	}
	return address
}

// baseURL returns an address to which paths are added, so it has no query and no slash at its end.
func (r *reader) baseURL(n *node) string {
	address := r.address(n)
	if address == nil {
		return ""
	}
	if address.RawQuery != "" {
		r.fail(n, "%s must have no query", describe(n))
	}
	return strings.TrimRight(address.String(), "/")
}

func isPlainWebAddress(address *url.URL) bool {
	isWeb := address.Scheme == "http" || address.Scheme == "https"
	return isWeb && address.Host != "" && address.User == nil && address.Fragment == ""
}

// tree returns the value as [exactjson.Parse] would.
func (r *reader) tree(n *node) any {
	switch n.kind {
	case text:
		return n.text
	case number:
		return exactjson.Number(n.text)
	case boolean:
		return n.text == "true"
	case oddNumber:
		r.fail(n, "%s could be a number or a text: write it as a plain decimal, or in quotes", n.text)
	case list:
		items := []any{}
		for _, child := range n.children {
			items = append(items, r.tree(child))
		}
		return items
	case mapping:
		members := map[string]any{}
		for _, child := range n.children {
			members[child.key] = r.tree(child)
		}
		return members
	case null:
	}
	return nil
}
