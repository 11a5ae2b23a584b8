import json
import subprocess
import sys

import pytest

from pi_companion.journal.recording import dumps

START = {"sun": 1, "cones": [[]] * 6}
MISTAKE = [
    {"format": 1, "game": "carla-caramel"},
    {"t": 0, "table": START},
    {"t": 1, "roll": "sun"},
    {"t": 2, "table": {**START, "sun": 3}},
]


@pytest.fixture
def recording(tmp_path):
    path = tmp_path / "game.jsonl"
    path.write_text(dumps(MISTAKE))
    return path


def replay(*words, before=()):
    command = [sys.executable, *before, "-m", "pi_companion", "replay", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_json_has_a_line_per_recording_with_the_deadlines_after_the_last_input(recording):
    done = replay("--json", recording, recording, before=("-X", "importtime"))
    first, second = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, first) == (0, second)
    assert (first["finished"], first["result"], first["table"]["sun"]) == (False, None, 1)
    (objection,) = [event for event in first["events"] if event["type"] == "objection"]
    assert 2 < objection["t"] < 6
    assert "sun" in objection["text"]
    assert "cv2" not in done.stderr


def test_people_get_sentences_and_the_result(recording):
    recording.write_text(dumps([*MISTAKE, {"t": 9, "end": True}]))
    lines = replay(recording).stdout.splitlines()
    assert lines[0] == f"{recording}: Carla Caramel"
    assert lines[-1].startswith("Result: ")
    assert lines[-1].endswith("(not by the rules)")


@pytest.mark.parametrize(
    ("line", "cause"), [({"t": 3, "roll": "moon"}, "line 5: 'moon'"), ({"t": 3, "frame": "1.jpg"}, "--profile")]
)
def test_bad_input_is_one_line_and_a_failure(recording, line, cause):
    recording.write_text(dumps([*MISTAKE, line]))
    done = replay(recording)
    (message,) = done.stderr.splitlines()
    assert (done.returncode, str(recording) in message, cause in message) == (1, True, True)
