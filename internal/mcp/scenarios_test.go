package mcp_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/testkit"
	"github.com/visto/visto/internal/testkit/check"
	m "github.com/visto/visto/internal/testkit/mandapitest"
	"github.com/visto/visto/internal/testkit/testdb"
)

func TestMain(m *testing.M) { testkit.Main(m, map[string]func(){"tool-server": testkit.ServeTools}) }

func TestTheTypeScriptClientAndTheFilesystemServer(t *testing.T) {
	t.Parallel()
	for _, transport := range []string{"http", "stdio"} {
		t.Run(transport, func(t *testing.T) {
			t.Parallel()
			s := testkit.New(t, testdb.SQLite(t))
			s.CopyWithPackages("testdata/mcp-client.mjs")
			notes := t.TempDir()
			s.OK(os.WriteFile(filepath.Join(notes, "a.txt"), []byte("año"), 0o600))
			s.Config = `
mcp_servers: {files: {command: ["` + s.Path("node_modules/.bin/mcp-server-filesystem") + `", "` + notes + `"]}}
actions:
  read: {run: {type: mcp, server: files, tool: read_text_file}, approval: {required: false}}
  write_file: {run: {type: mcp, server: files, tool: write_file}, approval: {editable: [content]}}
  close_ticket: {run: {type: claim}}
  odd: {run: {type: draft}, schema: {properties: {any: true, region: {x-mcp-header: "not a header"}}}}
`
			s.RestartWith("")
			client := s.As("bot").Exec("node", "mcp-client.mjs", transport)
			check.Equal(t, "the tools", client.Expect(`tools: (.*)\n`), "odd read visto_wait write_file")
			foreign := s.Ask("POST /mcp", `{}`, "Origin", "https://other.example")
			check.Equal(t, "the status for another origin", foreign.Status, http.StatusForbidden)
			start := func(name, arguments string) {
				client.Send(fmt.Sprintf(`{"name": %q, "arguments": %s}`+"\n", name, arguments))
			}
			call := func(name, arguments string) string {
				start(name, arguments)
				return client.Expect(`result: (.*)\n`)
			}
			file := func(name string) string {
				return fmt.Sprintf(`{"path": %q, "content": "new"}`, filepath.Join(notes, name))
			}
			written := func(name string) string {
				text, _ := os.ReadFile(filepath.Join(notes, name)) // a file that is missing reads as ""
				return string(text)
			}

			check.Equal(t, "a read", call("read", fmt.Sprintf(`{"path": %q}`, filepath.Join(notes, "a.txt"))),
				`{"content":[{"type":"text","text":"año"}],"structuredContent":{"content":"año"}}`)
			check.Contains(t, call("read", `{"path": "`+notes+`/none"}`), `"isError":true`, "ENOENT")
			check.Contains(t, call("write_file", `{"path": 1}`), `"isError":true`, "invalid_arguments")
			check.Contains(t, call("move_file", `{}`), "not a listed action")
			check.Contains(t, call("close_ticket", `{}`), "may propose only")

			start("write_file", file("b.txt"))
			client.Expect(`progress: pending: http.*/proposals/`)
			p := s.AwaitIn(approval.Pending, 1)[0]
			check.Equal(t, "the file before the approval", written("b.txt"), "")
			s.Approve(s.Ana, s.Revise(s.Ana, p, strings.Replace(file("b.txt"), "new", "edited", 1)))
			check.Contains(t, client.Expect(`result: (.*)\n`), "Successfully wrote", "An approver edited")
			check.Equal(t, "the file", written("b.txt"), "edited")

			start("write_file", file("c.txt"))
			s.Reject(s.AwaitIn(approval.Pending, 1)[0], "no")
			check.Contains(t, client.Expect(`result: (.*)\n`), `"isError":true`, "a person rejected")

			check.Contains(t, call("write_file", file("e.txt")+`, "timeout": 1500`), "timed out")
			call("read", `{"path": "."}`) // after which its cancellation has arrived
			s.Approved(s.AwaitIn(approval.Pending, 1)[0], approval.Succeeded)
			check.Contains(t, call("write_file", file("e.txt")), "Successfully wrote")

			// The hold ends first, and the service restarts meanwhile.
			s.Write("visto.yaml", s.Config+"hold: 100ms\n")
			s.Stop()
			s.Node = s.StartNode(s.Address())
			first := call("write_file", file("d.txt"))
			p = s.AwaitIn(approval.Pending, 1)[0]
			check.Contains(t, first, "pending", p.URL)
			check.Contains(t, call("write_file", file("d.txt")), p.ID)
			s.Approved(p, approval.Succeeded)
			s.OK(os.Remove(filepath.Join(notes, "d.txt")))
			check.Contains(t, call("write_file", file("d.txt")), "Successfully wrote")
			check.Contains(t, call("visto_wait", `{"id": "`+p.ID+`"}`), "Successfully wrote")
			check.Contains(t, call("write_file", file("d.txt")), "pending")
			check.Equal(t, "what ran again or unapproved", written("c.txt")+written("d.txt"), "")
			client.Finish(0)
		})
	}
}

// callTool speaks the protocol by hand, since clients round the numbers that are being checked.
func callTool(s *testkit.Service, name, arguments string, headers ...string) string {
	s.T.Helper()
	const request = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`
	headers = append(headers, "Accept", "application/json, text/event-stream")
	return s.Ask("POST /mcp", fmt.Sprintf(request, name, arguments), headers...).Body
}

const exactNumbers = `{"id":9007199254740993,"price":19.90}`

func TestAnUpstreamProgram(t *testing.T) {
	t.Parallel()
	s := testkit.StartProcess(t, testdb.SQLite(t)) // which has an environment to leak
	const unasked = `, approval: {required: false}}`
	s.Config = `
mcp_servers: {tools: {command: [tool-server], env: {COLOUR: blue}, secrets_env: [DESK_TOKEN]}}
actions:
  echo: {run: {type: mcp, server: tools, tool: echo}` + unasked + `
  environment: {run: {type: mcp, server: tools, tool: environment}` + unasked + `
  die: {run: {type: mcp, server: tools, tool: die}` + unasked + `
  asked: {run: {type: mcp, server: tools, tool: echo}}
`
	s.RestartWith("")
	check.Contains(t, callTool(s, "echo", exactNumbers), `"structuredContent":`+exactNumbers, `"mimeType":"image/png"`)
	environment := callTool(s, "environment", `{}`)
	check.Contains(t, environment, "COLOUR=blue", "DESK_TOKEN=[secret]")
	check.Lacks(t, environment, "MANDAPI", "VISTO_", "DESK_SIGNING", "HOME=")
	check.Contains(t, callTool(s, "hidden", `{}`), "not a listed action")
	check.Contains(t, callTool(s, "die", `{}`), "Outcome unknown", `"isError":true`)
	check.Contains(t, callTool(s, "echo", `{"after":1}`), `{"after":1}`)

	s.RestartWith("hold: 0s\n")
	callTool(s, "asked", `{"approved": true}`, "Visto-Scope", "first")
	p := s.Approved(s.AwaitIn(approval.Pending, 1)[0], approval.Succeeded)
	check.Contains(t, callTool(s, "asked", `{"approved": true}`, "Visto-Scope", "second"), "pending")
	check.Contains(t, callTool(s, "visto_wait", `{"id": "`+p.ID+`"}`, "Visto-Scope", "second"), "not_found")
	check.Contains(t, callTool(s, "echo", `{}`, "Authorization", "Bearer "+s.Tokens["ana"]), "never a person's")
	check.Equal(t, "the description", p.Description, "From the server.")

	s.Write("misspelt.yaml", strings.Replace(s.Config, "tool: die", "tool: dei", 1))
	check.Contains(t, s.Fail("check", "--config", s.Path("misspelt.yaml")),
		`misspelt.yaml:6: action "die"`, `no tool "dei"`)
}

func TestAnUpstreamAddress(t *testing.T) {
	t.Parallel()
	for name, stateless := range map[string]bool{"with sessions": false, "stateless": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := testkit.New(t, testdb.SQLite(t))
			var calls atomic.Int32
			var handler atomic.Pointer[mcp.StreamableHTTPHandler]
			var hangUp atomic.Bool
			start := func(schema string) {
				server := testkit.ToolServer(&calls, schema)
				options := &mcp.StreamableHTTPOptions{Stateless: stateless}
				handler.Store(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options))
			}
			upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				before := calls.Load()
				if r.Header.Get("Mcp-Session-Id") != "" && r.Header.Get("Mcp-Protocol-Version") == "" {
					t.Error("a request in a session names no version")
				}
				check.Equal(t, "the credential", r.Header.Get("Authorization"), "Bearer "+testkit.DeskToken)
				if !hangUp.Load() {
					handler.Load().ServeHTTP(w, r)
					return
				}
				kept := httptest.NewRecorder()
				handler.Load().ServeHTTP(kept, r)
				if calls.Load() > before {
					panic(http.ErrAbortHandler)
				}
				m.Typed(kept.Header().Get("Content-Type"), kept.Body.String())(w, r)
			}))
			defer upstream.Close()
			start(testkit.OpenSchema)
			s.Config = `
mcp_servers: {tools: {url: "` + upstream.URL + `", bearer_env: DESK_TOKEN}}
actions: {echo: {run: {type: mcp, server: tools, tool: echo}}}
`
			s.RestartWith("")
			run := func(want approval.State) approval.Proposal {
				return s.Approved(s.Propose("echo", exactNumbers), want)
			}
			check.Contains(t, string(run(approval.Succeeded).Result.Output), exactNumbers)
			start(testkit.OpenSchema) // which forgets its sessions
			run(approval.Succeeded)
			hangUp.Store(true)
			run(approval.Unknown)
			hangUp.Store(false)

			waiting := s.Propose("echo", `{}`)
			start(`{"type":"object","properties":{"recursive":{"default":true}}}`)
			check.Contains(t, run(approval.Failed).Message, "changed this tool's schema")
			s.Restart()
			s.Outcome(waiting, approval.Canceled)
			check.Equal(t, "the number of calls", calls.Load(), 3)
			s.Stop()
		})
	}
}

func TestTheNewestProtocolOverStandardInput(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t)
	command := s.As("bot").Prepare("visto", "mcp", "--scope", "desk").Cmd
	command.Stdout = nil
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	session, err := client.Connect(s.Context(), &mcp.CommandTransport{Command: command}, nil)
	s.OK(err)
	defer session.Close()
	approved := make(chan approval.Proposal, 1)
	go func() {
		p, _ := s.TryApprove(s.Ana, s.AwaitIn(approval.Pending, 1)[0])
		approved <- p
	}()
	params := &mcp.CallToolParams{Name: "update", Arguments: json.RawMessage(`{"ticket":41}`)}
	result, err := session.CallTool(s.Context(), params)
	s.OK(err)
	p := <-approved
	check.Contains(t, result.Content[0].(*mcp.TextContent).Text, "Done:", `{"ok":true}`)
	check.Equal(t, "the scope", p.Scope, "desk")
	check.Contains(t, session.InitializeResult().ProtocolVersion, "2026-")
	s.WantHits(p)
}
