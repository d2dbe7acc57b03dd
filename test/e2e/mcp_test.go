package e2e

import (
	"context"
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
)

func TestTheTypeScriptClientAndTheFilesystemServer(t *testing.T) {
	t.Parallel()
	for _, transport := range []string{"http", "stdio"} {
		t.Run(transport, func(t *testing.T) {
			onSQLite(t, func(t *testing.T, s *service) {
				s.withPackages("testdata/mcp-client.mjs")
				notes := t.TempDir()
				s.ok(os.WriteFile(filepath.Join(notes, "a.txt"), []byte("año"), 0o600))
				s.config = `
mcp_servers: {files: {command: [node_modules/.bin/mcp-server-filesystem, "` + notes + `"]}}
actions:
  read: {run: {type: mcp, server: files, tool: read_text_file}, approval: {required: false}}
  write_file: {run: {type: mcp, server: files, tool: write_file}, approval: {editable: [content]}}
  close_ticket: {run: {type: claim}}
  odd: {run: {type: draft}, schema: {properties: {any: true, region: {x-mcp-header: "not a header"}}}}
`
				s.restartWith("")
				client := s.as("bot").launch(s.as("bot").prepare("node", "mcp-client.mjs", transport))
				wantEqual(t, "the tools", client.expect(`tools: (.*)\n`), "odd read visto_wait write_file")
				wantEqual(t, "the status for another origin", s.ask("POST /mcp", `{}`, "Origin", "https://other.example").status, http.StatusForbidden)
				start := func(name, arguments string) {
					client.send(fmt.Sprintf(`{"name": %q, "arguments": %s}`+"\n", name, arguments))
				}
				call := func(name, arguments string) string { start(name, arguments); return client.expect(`result: (.*)\n`) }
				file := func(name string) string {
					return fmt.Sprintf(`{"path": %q, "content": "new"}`, filepath.Join(notes, name))
				}
				written := func(name string) string { text, _ := os.ReadFile(filepath.Join(notes, name)); return string(text) }

				wantEqual(t, "a read", call("read", fmt.Sprintf(`{"path": %q}`, filepath.Join(notes, "a.txt"))), `{"content":[{"type":"text","text":"año"}],"structuredContent":{"content":"año"}}`)
				wantContains(t, call("read", `{"path": "`+notes+`/none"}`), `"isError":true`, "ENOENT")
				wantContains(t, call("write_file", `{"path": 1}`), `"isError":true`, "invalid_arguments")
				wantContains(t, call("move_file", `{}`), "not a listed action")
				wantContains(t, call("close_ticket", `{}`), "may propose only")

				start("write_file", file("b.txt"))
				client.expect(`progress: pending: http.*/proposals/`)
				p := s.awaitIn(approval.Pending, 1)[0]
				wantEqual(t, "the file before the approval", written("b.txt"), "")
				s.must(s.approve(s.ana, s.must(s.ana.Revise(s.ctx(), p.ID, p.Digest, []byte(strings.Replace(file("b.txt"), "new", "edited", 1))))))
				wantContains(t, client.expect(`result: (.*)\n`), "Successfully wrote", "An approver edited")
				wantEqual(t, "the file", written("b.txt"), "edited")

				start("write_file", file("c.txt"))
				s.reject(s.awaitIn(approval.Pending, 1)[0], "no")
				wantContains(t, client.expect(`result: (.*)\n`), `"isError":true`, "a person rejected")

				wantContains(t, call("write_file", file("e.txt")+`, "timeout": 1500`), "timed out")
				call("read", `{"path": "."}`) // after which its cancellation has arrived
				s.approved(s.awaitIn(approval.Pending, 1)[0], approval.Succeeded)
				wantContains(t, call("write_file", file("e.txt")), "Successfully wrote")

				// The hold ends first, and the service restarts meanwhile.
				s.write("visto.yaml", s.config+"hold: 100ms\n")
				s.stop()
				s.node = s.startNode(strings.TrimPrefix(s.url, "http://"))
				first := call("write_file", file("d.txt"))
				p = s.awaitIn(approval.Pending, 1)[0]
				wantContains(t, first, "pending", p.URL)
				wantContains(t, call("write_file", file("d.txt")), p.ID)
				s.approved(p, approval.Succeeded)
				s.ok(os.Remove(filepath.Join(notes, "d.txt")))
				wantContains(t, call("write_file", file("d.txt")), "Successfully wrote")
				wantContains(t, call("visto_wait", `{"id": "`+p.ID+`"}`), "Successfully wrote")
				wantContains(t, call("write_file", file("d.txt")), "pending")
				wantEqual(t, "what ran again or unapproved", written("c.txt")+written("d.txt"), "")
				client.finish(0)
			})
		})
	}
}

// toolServer is an upstream MCP server, which answers with what it was given.
func toolServer(calls *atomic.Int32, schema string) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "tools", Version: "1"}, &mcp.ServerOptions{
		SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { c.TTLMs = 3_600_000 },
	})
	add := func(name string, result func(*mcp.CallToolRequest) any) {
		server.AddTool(&mcp.Tool{Name: name, Description: "From the server.", InputSchema: json.RawMessage(schema)},
			func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				calls.Add(1)
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.ImageContent{Data: []byte("picture"), MIMEType: "image/png"}}, StructuredContent: result(request)}, nil
			})
	}
	add("echo", func(request *mcp.CallToolRequest) any { return request.Params.Arguments })
	add("environment", func(*mcp.CallToolRequest) any { return map[string]any{"all": os.Environ()} })
	add("die", func(*mcp.CallToolRequest) any { os.Exit(1); return nil })
	add("hidden", func(*mcp.CallToolRequest) any { return nil })
	return server
}

const openSchema = `{"type":"object","additionalProperties":true}`

func serveTools() {
	_ = toolServer(new(atomic.Int32), openSchema).Run(context.Background(), &mcp.StdioTransport{})
}

// callTool speaks the protocol by hand, since clients round the numbers that are being checked.
func (s *service) callTool(name, arguments string, headers ...string) string {
	s.t.Helper()
	return s.ask("POST /mcp", fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, name, arguments),
		append(headers, "Accept", "application/json, text/event-stream")...).body
}

const exactNumbers = `{"id":9007199254740993,"price":19.90}`

func TestAnUpstreamProgram(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *service) {
		const unasked = `, approval: {required: false}}`
		s.config = `
mcp_servers: {tools: {command: [tool-server], env: {COLOUR: blue}, secrets_env: [DESK_TOKEN]}}
actions:
  echo: {run: {type: mcp, server: tools, tool: echo}` + unasked + `
  environment: {run: {type: mcp, server: tools, tool: environment}` + unasked + `
  die: {run: {type: mcp, server: tools, tool: die}` + unasked + `
  asked: {run: {type: mcp, server: tools, tool: echo}}
`
		s.restartWith("")
		wantContains(t, s.callTool("echo", exactNumbers), `"structuredContent":`+exactNumbers, `"mimeType":"image/png"`)
		environment := s.callTool("environment", `{}`)
		wantContains(t, environment, "COLOUR=blue", "DESK_TOKEN=[secret]")
		wantWithout(t, environment, "MANDAPI", "VISTO_", "DESK_SIGNING", "HOME=")
		wantContains(t, s.callTool("hidden", `{}`), "not a listed action")
		wantContains(t, s.callTool("die", `{}`), "Outcome unknown", `"isError":true`)
		wantContains(t, s.callTool("echo", `{"after":1}`), `{"after":1}`)

		s.restartWith("hold: 0s\n")
		s.callTool("asked", `{"approved": true}`, "Visto-Scope", "first")
		p := s.approved(s.awaitIn(approval.Pending, 1)[0], approval.Succeeded)
		wantContains(t, s.callTool("asked", `{"approved": true}`, "Visto-Scope", "second"), "pending")
		wantContains(t, s.callTool("visto_wait", `{"id": "`+p.ID+`"}`, "Visto-Scope", "second"), "not_found")
		wantContains(t, s.callTool("echo", `{}`, "Authorization", "Bearer "+s.tokens["ana"]), "never a person's")
		wantEqual(t, "the description", p.Description, "From the server.")

		s.write("misspelt.yaml", strings.Replace(s.config, "tool: die", "tool: dei", 1))
		wantContains(t, s.start("check", "--config", "misspelt.yaml").finish(1).output(), `misspelt.yaml:6: action "die"`, `no tool "dei"`)
	})
}

func TestAnUpstreamAddress(t *testing.T) {
	t.Parallel()
	for name, stateless := range map[string]bool{"with sessions": false, "stateless": true} {
		t.Run(name, func(t *testing.T) {
			onSQLite(t, func(t *testing.T, s *service) {
				var calls atomic.Int32
				var handler atomic.Pointer[mcp.StreamableHTTPHandler]
				var hangUp atomic.Bool
				start := func(schema string) {
					server := toolServer(&calls, schema)
					handler.Store(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: stateless}))
				}
				upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					before := calls.Load()
					if r.Header.Get("Mcp-Session-Id") != "" && r.Header.Get("Mcp-Protocol-Version") == "" {
						t.Error("a request in a session names no version")
					}
					if wantEqual(t, "the credential", r.Header.Get("Authorization"), "Bearer "+deskToken); !hangUp.Load() {
						handler.Load().ServeHTTP(w, r)
						return
					}
					kept := httptest.NewRecorder()
					if handler.Load().ServeHTTP(kept, r); calls.Load() > before {
						panic(http.ErrAbortHandler)
					}
					typed(kept.Header().Get("Content-Type"), kept.Body.String())(w, r)
				}))
				defer upstream.Close()
				start(openSchema)
				s.config = `
mcp_servers: {tools: {url: "` + upstream.URL + `", bearer_env: DESK_TOKEN}}
actions: {echo: {run: {type: mcp, server: tools, tool: echo}}}
`
				s.restartWith("")
				run := func(want approval.State) approval.Proposal { return s.approved(s.propose("echo", exactNumbers), want) }
				wantContains(t, string(run(approval.Succeeded).Result.Output), exactNumbers)
				start(openSchema) // which forgets its sessions
				run(approval.Succeeded)
				hangUp.Store(true)
				run(approval.Unknown)
				hangUp.Store(false)

				waiting := s.propose("echo", `{}`)
				start(`{"type":"object","properties":{"recursive":{"default":true}}}`)
				wantContains(t, run(approval.Failed).Message, "changed this tool's schema")
				s.restart()
				s.outcome(waiting, approval.Canceled)
				wantEqual(t, "the number of calls", calls.Load(), 3)
				s.stop()
			})
		})
	}
}

func TestTheNewestProtocolOverStandardInput(t *testing.T) {
	onSQLite(t, func(t *testing.T, s *service) {
		command := s.as("bot").prepare("visto", "mcp", "--scope", "desk").command
		command.Stdout = nil
		session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(s.ctx(), &mcp.CommandTransport{Command: command}, nil)
		s.ok(err)
		defer session.Close()
		approved := make(chan approval.Proposal, 1)
		go func() {
			p, _ := s.approve(s.ana, s.awaitIn(approval.Pending, 1)[0])
			approved <- p
		}()
		result, err := session.CallTool(s.ctx(), &mcp.CallToolParams{Name: "update", Arguments: json.RawMessage(ticket)})
		s.ok(err)
		p := <-approved
		wantContains(t, result.Content[0].(*mcp.TextContent).Text+" "+p.Scope+" "+session.InitializeResult().ProtocolVersion, "Done:", `{"ok":true}`, " desk 2026-")
		s.wantHits(p)
	})
}
