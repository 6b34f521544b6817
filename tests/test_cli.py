import json
import math
import subprocess
import sys

import pytest

from newsdemo.cli import main
from newsdemo.shipped import EXAMPLES


@pytest.fixture
def run(capsys, desk):
    def command(*arguments):
        code = main(list(map(str, arguments)))
        return code, *capsys.readouterr()

    return command


@pytest.fixture
def pairs(tmp_path):
    path = tmp_path / "pairs.jsonl"
    path.write_bytes(b"\n".join((EXAMPLES / "pairs.jsonl").read_bytes().splitlines()[:10]))
    return path


def rows(text):
    return [json.loads(line) for line in text.split("\n") if line]


def test_match_then_score(run, pairs, tmp_path):
    output = tmp_path / "mine.jsonl"
    assert run("match", pairs, "--method", "perplexity", "-o", output)[:2] == (0, "")
    found, gold = rows(output.read_text("utf-8")), rows(pairs.read_text("utf-8"))
    assert [row["id"] for row in found] == [row["id"] for row in gold]
    for row in found:
        assert row["quality"] == ("OK" if row["score"] >= row["threshold"] else "BAD")
        assert row["score"] == pytest.approx(-math.log(row["perplexity"]))
        assert row["threshold"] == pytest.approx(-math.log(row["perplexity_threshold"]))
    said, true = ({row["id"] for row in each if row["quality"] == "OK"} for each in (found, gold))
    [line] = rows(run("score", pairs, output, "--json")[1])
    assert line["metrics"]["f1"] == pytest.approx(2 * len(said & true) / (len(said) + len(true)))


def test_a_story_gets_one_row(run):
    [row] = rows(run("headline", EXAMPLES / "story.jsonl", "--sentences", 2)[1])
    assert row.keys() == {"sample_id", "title"}
    assert row["sample_id"] == 1


def test_match_uses_the_calibrated_threshold(run, pairs, tmp_path, desk):
    stored = tmp_path / "thresholds.json"
    assert run("calibrate", pairs, "-o", stored)[0] == 0
    used = {row["threshold"] for row in rows(run("match", pairs, "--calibration", stored)[1])}
    [printed] = rows(run("calibrate", pairs)[1])
    assert used == {printed["thresholds"]["perplexity"]}
    assert used != {desk.calibration.thresholds["perplexity"]}


GOOD = '{"first_title": "Мост открыт", "second_title": "Открыт мост"}\n'


@pytest.mark.parametrize(
    ("arguments", "content", "cause"),
    [
        ("match", GOOD + '{"first_title": "Мост\n', "row 2"),
        ("match", GOOD + '{"first_title": "Мост"}\n', "second_title"),
        ("match", "", "no rows"),
        ("match --method magic", GOOD, "Choose from: best"),
        ("match --models no/such/model", GOOD, "no/such/model"),
        ("match --calibration nowhere.json", GOOD, "nowhere.json"),
        ("match --precision half", GOOD, "--precision"),
        ("headline", GOOD, "text"),
        ("headline --sentences 0", '{"text": "Мост открыт."}', "1 to 15"),
        ("calibrate", GOOD, "no label"),
    ],
)
def test_bad_input_exits_2_with_one_line(run, tmp_path, arguments, content, cause):
    path = tmp_path / "input.jsonl"
    path.write_text(content, "utf-8")
    code, out, error = run(*arguments.split(), path)
    assert (code, out) == (2, "")
    assert cause in error
    assert error.count("\n") == 1


def test_a_later_start_needs_neither_the_network_nor_torch(desk, pairs):
    program = f"""
import sys
def refuse(event, arguments):
    assert event not in ("socket.connect", "socket.getaddrinfo"), event
sys.addaudithook(refuse)
from newsdemo.cli import main
assert main(["match", {str(pairs)!r}]) == 0
assert not sys.modules.get("openvino_telemetry")
assert "torch" not in sys.modules or sys.modules["torch"].cuda.is_available()
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert "This happens once" not in done.stderr
    assert len(rows(done.stdout)) == 10


def test_help_imports_no_library():
    program = """
import sys
from newsdemo.cli import parser
parser().format_help()
assert not {"numpy", "joblib", "gradio", "torch"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_the_process_ends_cleanly_while_a_thread_is_inside_a_network(tmp_path):
    """Python would kill that thread as it came back from C++, which aborts the process."""
    program = f"""
import tempfile, threading
from newsdemo.cli import run
from newsdemo.models.int8_runtime import import_openvino
openvino = import_openvino()
given = openvino.opset13.parameter([1])
network = openvino.compile_model(openvino.Model(openvino.opset13.relu(given), [given]), "CPU")
def work(request):
    while True:
        request.infer()
threading.Thread(target=work, args=[network.create_infer_request()], daemon=True).start()
folder = tempfile.TemporaryDirectory(dir={str(tmp_path)!r})
run(["methods"])
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr, list(tmp_path.iterdir())) == (0, "", [])
    assert "always-draw" in done.stdout


def test_a_board_is_replaced_only_if_something_was_ranked(pairs, tmp_path):
    broken, board = tmp_path / "broken.csv", tmp_path / "board.csv"
    broken.write_text("id,quality\n1,OK\n")
    board.write_text("yesterday")
    assert main(["score", str(pairs), str(broken), "-o", str(board)]) == 2
    assert board.read_text() == "yesterday"
    assert main(["score", str(pairs), str(broken), str(pairs), "-o", str(board)]) == 2
    assert "pairs.jsonl" in board.read_text()
