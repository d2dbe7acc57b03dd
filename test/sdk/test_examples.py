"""The examples run outside the checkout, on the wheel and the tarball that scripts/release would ship."""

import json
import os
import shutil
import tarfile
from pathlib import Path

import pytest
from harness import ROOT, Program

EXAMPLES = ROOT / "examples/clients"
PACKAGES = Path(os.environ["VISTO_TEST_PACKAGES"])


def install_wheel(folder):
    (wheel,) = PACKAGES.glob("visto-*.whl")
    Program("uv", "pip", "install", "--offline", "--no-deps", "--target", folder, wheel).finish()
    assert (folder / "visto/py.typed").exists()


def install_tarball(folder):
    # npm would ask the registry for the dependencies, so those that the package declares are linked by hand.
    (tarball,) = PACKAGES.glob("visto-*.tgz")
    modules = folder / "node_modules"
    with tarfile.open(tarball) as archive:
        archive.extractall(modules, filter="data")
    package = (modules / "package").rename(modules / "visto")
    assert (package / "dist/index.d.ts").exists()
    manifest = json.loads((package / "package.json").read_text())
    assert "scripts" not in manifest
    for name in manifest["dependencies"]:
        (modules / name).symlink_to(ROOT / "sdk/typescript/node_modules" / name)


@pytest.mark.parametrize(
    ("install", "command"), [(install_wheel, ["python3", "assistant.py"]), (install_tarball, ["node", "assistant.mjs"])]
)
def test_the_customer_is_told_of_a_late_refund(serve, start, tmp_path, install, command):
    service = serve((EXAMPLES / "visto.yaml").read_text())
    install(tmp_path)
    shutil.copy(EXAMPLES / command[1], tmp_path)
    example = start(*command, cwd=tmp_path, env=service.env)
    example.expect("To the model: Not run yet")
    proposal = service.approve(service.edit(service.pending(), '{"order": 7, "amount": 15}'))
    example.expect("To customer-17: Your refund of 15 went through.")
    assert (tmp_path / f"example-data/{proposal['id']}.txt").read_text() == "A refund of 15 for order 7."
    example.process.terminate()
    example.finish()

    # It tells of what ended while it was down, and not again of what it has told, nor of other actions.
    ticket = {"action": "close_ticket", "scope": "customer-19", "arguments": {"ticket": 1}}
    service.reject(service.api("/v1/proposals", ticket, who="bot"))
    body = {"action": "refund", "scope": "customer-18", "arguments": {"order": 8, "amount": 1}}
    service.reject(service.api("/v1/proposals", body, who="bot"))
    example = start(*command, cwd=tmp_path, env=service.env)
    assert example.expect("To customer.*") == "To customer-18: We could not make your refund."
