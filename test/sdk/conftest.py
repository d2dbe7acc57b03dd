"""The fixtures, and what keeps the tests on this machine."""

import os
import shutil
import sys
from contextlib import ExitStack

import pytest
from harness import BINARY, Model, Program, Service, listen

# No key, address or tracing setting of the person who runs the tests may reach an SDK or the binary.
PREFIXES = (
    "VISTO_",
    "MANDAPI_",
    "OPENAI_",
    "ANTHROPIC_",
    "AI_GATEWAY_",
    "LANGCHAIN_",
    "LANGSMITH_",
    "LOGFIRE_",
    "OTEL_",
)
for name in list(os.environ):
    if name.startswith(PREFIXES) and not name.startswith("VISTO_TEST_"):
        del os.environ[name]
os.environ.update(
    OPENAI_AGENTS_DISABLE_TRACING="1",
    LANGSMITH_TRACING="false",
    OTEL_SDK_DISABLED="true",
    no_proxy="127.0.0.1,localhost",
    GORACE="atexit_sleep_ms=0",
)


def refuse_other_hosts(event, arguments):
    """Stop an SDK in this process before it looks up, or connects to, anything but loopback."""
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in ("127.0.0.1", b"127.0.0.1", "localhost", b"localhost", "::1"):
        raise RuntimeError(f"a test tried to reach {host!r}")


sys.addaudithook(refuse_other_hosts)


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def model(cleanup):
    """A stand-in for the provider. An SDK's base URL for it is model.url + "/v1"."""
    stand_in = Model()
    stand_in.url = cleanup.enter_context(listen(stand_in.handle))
    return stand_in


@pytest.fixture
def start(cleanup):
    """start("node", "app.mjs", env=service.env) starts a program, which is killed when the test ends."""

    def start_program(*command, **options):
        program = Program(*command, **options)
        cleanup.callback(program.kill)
        return program

    return start_program


@pytest.fixture(scope="session")
def accounts(tmp_path_factory):
    """A data folder with the accounts, for each service to copy, and their tokens."""
    folder = tmp_path_factory.mktemp("accounts")
    Program(BINARY, "user", "add", "ana", "--admin", "--group", "support", cwd=folder).finish()
    tokens = {}
    for name, command in {"ana": ("user", "token"), "bot": ("agent", "add")}.items():
        program = Program(BINARY, *command, name, cwd=folder)
        tokens[name] = program.expect(r"^(\S{30,})$")
        program.finish()
    return folder, tokens


@pytest.fixture
def serve(accounts, model, cleanup, tmp_path_factory):
    """serve(text of visto.yaml, VARIABLE="...") starts the binary. Its proxy forwards to the `model` fixture."""

    def start_service(config, **env):
        template, tokens = accounts
        folder = tmp_path_factory.mktemp("service")
        shutil.copytree(template, folder, dirs_exist_ok=True)
        (folder / "visto.yaml").write_text(config)
        provider = {"MANDAPI_BASE_URL": model.url + "/v1", "MANDAPI_API_KEY": "the-stand-in-takes-any-key"}
        service = Service(folder, tokens, provider | env)
        service.start()
        cleanup.callback(service.kill)
        return service

    return start_service
