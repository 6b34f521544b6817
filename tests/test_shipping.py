"""The wheel, installed outside the checkout, and the README as a Space's settings."""

import json
import os
import shutil
import subprocess
import sys

import httpx
import pytest
from gradio_client import Client
from huggingface_hub import metadata_load
from packaging.requirements import Requirement

from newsdemo.models.loading import BASE
from newsdemo.shipped import EXAMPLES, PACKAGE, ROOT, WEIGHTS


def files_in(folder):
    found = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix() for path in found if path.is_file()}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Built from a copy, since setuptools would pack what an earlier build left behind."""
    source, target = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("installed")
    for folder in (PACKAGE, WEIGHTS, EXAMPLES):
        shutil.copytree(folder, source / folder.name)
    for name in ("pyproject.toml", "requirements.txt", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    # pip builds the wheel and installs that. The dependencies are this environment's.
    cheaply = ["--no-deps", "--no-index", "--no-build-isolation", "--no-compile"]
    install = [sys.executable, "-m", "pip", "install", "--quiet", *cheaply]
    subprocess.run([*install, "--target", target, source], check=True)
    return target


@pytest.fixture
def elsewhere(installed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(installed), prepend=os.pathsep)


def test_the_wheel_holds_the_code_the_weights_and_the_examples(installed, elsewhere):
    data = {f"{folder.name}/{name}" for folder in (WEIGHTS, EXAMPLES) for name in files_in(folder)}
    assert files_in(installed / "newsdemo") == files_in(PACKAGE) | data
    ask = [sys.executable, "-c", "from newsdemo.shipped import ROOT; print(ROOT)"]
    assert subprocess.check_output(ask, text=True).strip() == str(installed / "newsdemo")


@pytest.mark.parametrize(
    ("command", "example", "field"), [("match", "pairs", "quality"), ("headline", "story", "title")]
)
def test_the_installed_commands_run(desk, installed, elsewhere, tmp_path, command, example, field):
    lines = (installed / f"newsdemo/examples/{example}.jsonl").read_bytes().splitlines()
    (tmp_path / "one.jsonl").write_bytes(lines[0])
    output = subprocess.check_output([installed / "bin/newsdemo", command, "one.jsonl"])
    assert json.loads(output)[field]


def test_the_installed_page_has_its_styles_and_its_weights(desk, serve, elsewhere):
    with serve() as url:
        assert ".masthead" in httpx.get(f"{url}/config").json()["css"]
        client = Client(url, verbose=False, analytics_enabled=False)
        reply = client.predict("В Твери открыли мост", "Мост открыт в Твери", api_name="/compare")
        client.close()
    assert reply["quality"] == "OK"


def test_the_front_matter_agrees_with_the_code():
    card = metadata_load(ROOT / "README.md")
    needed = map(Requirement, (ROOT / "requirements.txt").read_text().splitlines())
    assert card["sdk_version"] in next(each.specifier for each in needed if each.name == "gradio")
    assert isinstance(card["python_version"], str)  # YAML reads 3.10 as 3.1
    assert (ROOT / card["app_file"]).is_file()
    assert card["preload_from_hub"] == [f"{BASE} model.safetensors,sentencepiece.bpe.model"]
    assert len(card["short_description"]) <= 60
