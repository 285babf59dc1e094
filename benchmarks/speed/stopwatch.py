"""Run as `stopwatch.py RESULT SECONDS MEGABYTES PROGRAM...`: runs a program under these caps and writes its cost.

This is a process of its own because a child's peak memory starts at its parent's size, and the benchmark is large.
"""

import os
import resource
import signal
import sys
import threading
import time
from contextlib import suppress


def _proportional_size(process: str) -> int:
    with open(f"/proc/{process}/smaps_rollup", encoding="ascii") as lines:
        return sum(1024 * int(line.split()[1]) for line in lines if line.startswith("Pss:"))


def _sample_family(child: int, sizes: list[int]) -> None:
    """The system's peak is that of the largest process. While the program has children, add them all up."""
    while True:
        start = time.perf_counter()
        with suppress(OSError), open(f"/proc/{child}/task/{child}/children", encoding="ascii") as file:
            if children := file.read().split():
                sizes.append(sum(map(_proportional_size, [str(child), *children])))
        time.sleep(0.05 + 30 * (time.perf_counter() - start))  # or sampling would slow the program down


def main(result: str, seconds: str, megabytes: str, *program: str) -> None:
    start = time.perf_counter()
    child = os.fork()
    if child == 0:
        os.setpgid(0, 0)
        if sys.platform == "linux":  # not RLIMIT_AS: Node reserves gigabytes that it never touches
            resource.setrlimit(resource.RLIMIT_DATA, (int(megabytes) * 10**6,) * 2)
        try:
            os.execvp(program[0], program)
        except OSError as error:
            print(f"{os.path.basename(program[0])}: {error.strerror}", file=sys.stderr, flush=True)
            os._exit(127)
    for event in (signal.SIGALRM, signal.SIGINT, signal.SIGTERM):
        signal.signal(event, lambda *_: os.killpg(child, signal.SIGKILL))
    signal.setitimer(signal.ITIMER_REAL, float(seconds))
    sizes: list[int] = []
    threading.Thread(target=_sample_family, args=(child, sizes), daemon=True).start()
    _, status, usage = os.wait4(child, 0)
    signal.setitimer(signal.ITIMER_REAL, 0)
    elapsed = time.perf_counter() - start
    peak = max([usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024), *sizes])
    with open(result, "w", encoding="ascii") as file:
        print(os.waitstatus_to_exitcode(status), elapsed, peak / 10**6, file=file)


if __name__ == "__main__":
    main(*sys.argv[1:])
