"""strace output and Chrome traces, from the real tools and in their awkward forms."""

import json
import shutil
import subprocess
import sys
from collections import Counter

import pytest

from discrimine import read_dataset
from discrimine.io.source import DataWarning

INTERLEAVED = """\
10:00:00.000001 execve("/bin/x", ["x"], 0x7ffc /* 9 vars */) = 0 <0.000100>
10:00:00.000002 clone(child_stack=NULL, flags=SIGCHLDstrace: Process 8 attached
, child_tidptr=0x7f) = 8
[pid     7] 10:00:00.000003 wait4(-1,  <unfinished ...>
[pid     8] 10:00:00.000004 openat(AT_FDCWD, "a) = -1 EIO", O_RDONLY) = 3
[pid     8] 10:00:00.000005 read(3,  <unfinished ...>
[pid     7] 10:00:00.000006 <... wait4 resumed>NULL, 0, NULL) = -1 EINTR (Interrupted system call) <0.000003>
[pid     8] 10:00:00.000007 <... read resumed>"", 9) = 0
[pid     8] 10:00:00.000008 --- SIGSEGV {si_signo=SIGSEGV} ---
[pid     8] 10:00:00.000009 +++ killed by SIGSEGV (core dumped) +++
10:00:00.000010 exit_group(1)           = ?
10:00:00.000011 +++ exited with 1 +++
"""


def test_a_call_counts_once_and_where_it_starts(save):
    path = save("run.log", INTERLEAVED)
    assert read_dataset(path).X == [["execve", "clone", "wait4", "openat", "read", "SIGSEGV", "exit_group"]]
    assert read_dataset(path, errno=True, split_threads=True).X == [
        ["execve", "clone", "wait4:EINTR", "exit_group", "<next-thread>", "openat", "read", "SIGSEGV"]
    ]


def test_the_programs_own_output_is_reported(save):
    with pytest.warns(DataWarning, match="line 13: 'Segmentation fault' is not strace's"):
        assert len(read_dataset(save("run.log", INTERLEAVED + "Segmentation fault\n")).X[0]) == 7


@pytest.mark.parametrize("flags", ["", "-f -tt -T", "-f -ttt -y -i", "-f -r"])
@pytest.mark.parametrize("to_stderr", [False, True])
def test_real_strace_agrees_with_its_own_summary(tmp_path, flags, to_stderr):
    if not shutil.which("strace") or subprocess.run(["strace", "true"], capture_output=True).returncode:
        pytest.skip("strace cannot run here")
    path = tmp_path / "run.log"
    target = [] if to_stderr else ["-o", path]
    program = ["sh", "-c", "ls / >/dev/null & ls / >/dev/null; wait"]
    done = subprocess.run(
        ["strace", "-C", *flags.split(), *target, *program], capture_output=True, check=True
    )
    if to_stderr:
        path.write_bytes(done.stderr)
    rows = [line.split() for line in path.read_text().partition("% time")[2].splitlines()]
    summary = {row[-1]: int(row[3]) for row in rows if row[3].isdecimal() and row[-1] != "total"}
    counts = Counter(read_dataset(path).X[0])
    del counts["exit_group"], counts["SIGCHLD"]  # the summary has only calls that return
    assert counts == summary


PROGRAM = """
import threading
def leaf(): pass
def work(): leaf(); leaf()
def main():
    thread = threading.Thread(target=leaf)
    thread.start()
    thread.join()
    work()
main()
"""


def test_real_viztracer_gives_calls_in_order_without_paths(save, tmp_path):
    command = [sys.executable, "-m", "viztracer", "--quiet", "-o", "run.json", save("program.py", PROGRAM)]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    for apart, expected in [
        (False, ["main", "leaf", "work", "leaf", "leaf"]),
        (True, ["main", "work", "leaf", "leaf", "<next-thread>", "leaf"]),
    ]:
        (events,) = read_dataset(tmp_path / "run.json", split_threads=apart).X
        assert [event for event in events if event in expected] == expected


def test_chrome_array_may_lack_its_end_and_lists_callees_first(save):
    events = [
        {"ph": "M", "name": "thread_name"},
        {"ph": "X", "name": "callee", "ts": 5, "dur": 1},
        {"ph": "X", "name": "caller", "ts": 5, "dur": 4},
        {"ph": "B", "name": "main", "ts": 0},
        {"ph": "E", "ts": 10},
        {"ph": "i", "name": "mark", "ts": "7"},
    ]
    text = "[\n" + "".join(json.dumps(event) + ",\n" for event in events)
    assert read_dataset(save("run.json", text)).X == [["main", "caller", "callee", "mark"]]
