package visto_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	link      = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInSlug = regexp.MustCompile(`[^\pL\pN -]`)
	namedTest = regexp.MustCompile("`((?:Test|Fuzz)[A-Z]\\w+)`")
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Error(err)
	}
	return string(text)
}

func anchors(page string) (slugs []string) {
	for _, found := range heading.FindAllStringSubmatch(page, -1) {
		slugs = append(slugs, strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-"))
	}
	return slugs
}

func TestTheManualNamesOnlyWhatExists(t *testing.T) {
	folders, err := exec.CommandContext(t.Context(), "go", "list", "-f", "{{.Dir}}", "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	var tests strings.Builder
	for folder := range strings.Lines(string(folders)) {
		files, _ := filepath.Glob(filepath.Join(strings.TrimSpace(folder), "*_test.go"))
		for _, file := range files {
			tests.WriteString(read(t, file))
		}
	}
	pages, _ := filepath.Glob("docs/*.md")
	for _, page := range append(pages, "README.md", "CONTRIBUTING.md") {
		for _, found := range namedTest.FindAllStringSubmatch(read(t, page), -1) {
			if !strings.Contains(tests.String(), "func "+found[1]+"(") {
				t.Errorf("%s names %s, which does not exist", page, found[1])
			}
		}
		for _, found := range link.FindAllStringSubmatch(read(t, page), -1) {
			target := page
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(page), found[1])
			}
			_, err := os.Stat(target)
			if err != nil || found[2] != "" && !slices.Contains(anchors(read(t, target)), found[2]) {
				t.Errorf("%s has a link that leads nowhere: %s", page, found[0])
			}
		}
	}
}

func TestTheReadmesGoIsFromTheExample(t *testing.T) {
	_, code, found := strings.Cut(read(t, "README.md"), "```go\n")
	if !found {
		t.Fatal("the README has no Go")
	}
	code, _, _ = strings.Cut(code, "```")
	// The example may wrap a line that the README has whole.
	unwrapped := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	rest := unwrapped(read(t, "example_test.go"))
	for line := range strings.Lines(code) {
		_, rest, found = strings.Cut(rest, unwrapped(line))
		if !found {
			t.Fatalf("the README's Go is not, line for line and in order, in example_test.go: %s", line)
		}
	}
}
