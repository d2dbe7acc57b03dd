"""The real binary, a stand-in for the model, and other programs, as the tests start and steer them."""

import json
import os
import queue
import re
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import httpx

ROOT = Path(__file__).resolve().parents[2]
BINARY = os.environ["VISTO_TEST_BINARY"]

# PATIENCE is how many seconds a test waits for anything before it fails.
PATIENCE = 60


def eventually(probe: Callable[[], Any]) -> Any:
    """Return the first true value of probe. It is for what gives no signal."""
    deadline = time.monotonic() + PATIENCE
    while not (value := probe()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


class Program:
    """A running program. Its standard output and standard error are read as one."""

    def __init__(self, *command: Any, env: dict[str, str] | None = None, cwd: Path = ROOT / "test/sdk") -> None:
        self.output = ""
        self._unread: queue.Queue[str | None] = queue.Queue()
        self.process = subprocess.Popen(
            command,
            cwd=cwd,
            env=os.environ | (env or {}),
            text=True,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self) -> None:
        for line in self.process.stdout:
            self.output += line
            self._unread.put(line)
        self._unread.put(None)

    def send(self, line: str) -> None:
        print(line, file=self.process.stdin, flush=True)

    def expect(self, pattern: str) -> str:
        """Read on to the next line that matches, and return its first group, or else the match."""
        while True:
            try:
                line = self._unread.get(timeout=PATIENCE)
            except queue.Empty:
                line = None
            assert line is not None, f"no line matched {pattern!r}:\n{self.output}"
            if found := re.search(pattern, line):
                return found[1] if found.groups() else found[0]

    def finish(self) -> str:
        """Close the program's input, wait for it to succeed, and return all that it wrote."""
        self.process.stdin.close()
        status = self.process.wait(PATIENCE)
        self._reader.join(PATIENCE)
        assert status == 0, self.output
        return self.output

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


class Service:
    """`visto serve` in a folder of its own. The agent is called bot, and ana is an approver and an administrator."""

    def __init__(self, folder: Path, tokens: dict[str, str], env: dict[str, str]) -> None:
        self.folder = folder
        self.token = tokens["bot"]
        self.url = "http://127.0.0.1:0"
        self._tokens = tokens
        self._env = env
        self._http = httpx.Client(timeout=PATIENCE)

    @property
    def env(self) -> dict[str, str]:
        """The variables with which a program acts as the agent."""
        return {"VISTO_SERVER": self.url, "VISTO_TOKEN": self.token}

    def start(self) -> None:
        """Start the service. After a stop it has the same address and data."""
        address = self.url.removeprefix("http://")
        self.program = Program(BINARY, "serve", "--listen", address, cwd=self.folder, env=self._env)
        self.url = self.program.expect(r"listening on (http://[\d.:]+)")

    def kill(self) -> None:
        self.program.kill()
        assert "DATA RACE" not in self.program.output, self.program.output

    def run(self, *arguments: Any) -> str:
        """Run another command of the binary in the service's folder."""
        return Program(BINARY, *arguments, cwd=self.folder, env=self._env).finish()

    def api(self, path: str, body: dict[str, Any] | str | None = None, *, who: str = "ana") -> Any:
        """Get a path, or post a body to it. A body that is text goes as it stands, so its numbers keep their digits."""
        response = self._http.request(
            "GET" if body is None else "POST",
            self.url + path,
            content=json.dumps(body) if isinstance(body, dict) else body,
            headers={"Authorization": f"Bearer {self._tokens[who]}"},
        )
        assert response.is_success, response.text
        return response.json(parse_float=Decimal)

    def proposals(self, query: str = "") -> list[dict[str, Any]]:
        return self.api(f"/v1/proposals?{query}")["items"]

    def pending(self) -> dict[str, Any]:
        """Wait until a proposal needs a decision, and return the oldest."""
        return eventually(lambda: self.proposals("state=pending"))[0]

    def get(self, proposal: dict[str, Any]) -> dict[str, Any]:
        return self.api(f"/v1/proposals/{proposal['id']}")

    def reaches(self, proposal: dict[str, Any], state: str) -> dict[str, Any]:
        """Wait until the proposal is in a state, and return it."""
        eventually(lambda: self.get(proposal)["state"] == state)
        return self.get(proposal)

    def approve(self, proposal: dict[str, Any], comment: str = "") -> dict[str, Any]:
        return self._decide(proposal, "approve", comment)

    def reject(self, proposal: dict[str, Any], comment: str = "") -> dict[str, Any]:
        return self._decide(proposal, "reject", comment)

    def _decide(self, proposal: dict[str, Any], decision: str, comment: str) -> dict[str, Any]:
        body = {"decision": decision, "digest": proposal["digest"], "comment": comment}
        return self.api(f"/v1/proposals/{proposal['id']}/decisions", body)

    def edit(self, proposal: dict[str, Any], arguments: str) -> dict[str, Any]:
        body = f'{{"digest": "{proposal["digest"]}", "arguments": {arguments}}}'
        return self.api(f"/v1/proposals/{proposal['id']}/revisions", body)


class Handler(BaseHTTPRequestHandler):
    """One request to a server that a test runs."""

    def body(self) -> bytes:
        return self.rfile.read(int(self.headers.get("Content-Length", 0)))

    def reply(self, body: bytes, status: int = 200, content_type: str = "application/json") -> None:
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def listen(handle: Callable[[Handler], None]) -> Iterator[str]:
    """Serve HTTP on loopback, and yield the address. If handle does not reply, the connection is closed."""

    class Routed(Handler):
        def do_GET(self) -> None:
            handle(self)

        do_POST = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Routed) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


class Model:
    """A stand-in for a provider. It answers each request, on any path, with the next turn of its script.

    A turn is a JSON body, a text of server-sent events, or a function that makes either from the request's body.
    """

    url: str

    def __init__(self) -> None:
        self.script: list[Any] = []
        self.requests: list[dict[str, Any]] = []

    def play(self, *turns: Any) -> None:
        self.script.extend(turns)

    def handle(self, request: Handler) -> None:
        body = json.loads(request.body())
        self.requests.append(body)
        if not self.script:
            request.reply(b'{"error": {"message": "the script has no more turns"}}', 400)
            return
        turn = self.script.pop(0)
        if callable(turn):
            turn = turn(body)
        if isinstance(turn, str):
            request.reply(turn.encode(), content_type="text/event-stream")
        else:
            request.reply(json.dumps(turn).encode())


def say(text: str) -> dict[str, Any]:
    """A chat completion that answers in words."""
    return _completion("stop", {"content": text})


def call(name: str, arguments: str, call_id: str = "call_1") -> dict[str, Any]:
    """A chat completion that calls one tool."""
    tool_call = {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}
    return _completion("tool_calls", {"content": None, "tool_calls": [tool_call]})


def _completion(finish_reason: str, message: dict[str, Any]) -> dict[str, Any]:
    return {
        "id": f"chatcmpl-{os.urandom(8).hex()}",
        "object": "chat.completion",
        "created": 1,
        "model": "stand-in",
        "choices": [{"index": 0, "finish_reason": finish_reason, "message": {"role": "assistant", **message}}],
        "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
    }
