"""The process that test_kills.py kills. For each line of input it forks, so that no child pays for the imports."""

import json
import os
import signal
import sys

from tests.projects import opened
from tests.store.worker import die_at


def run(root, calls):
    with opened(root) as call:
        for tool, arguments in calls:
            call(tool, **arguments)


def kill_after(seconds):
    """An alarm that nothing handles ends the process wherever it is, as SIGKILL does."""
    return lambda: signal.setitimer(signal.ITIMER_REAL, seconds) if seconds else os.kill(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    for line in sys.stdin:
        calls, moment, delay = json.loads(line)
        if moment is None:
            run(sys.argv[1], calls)
        elif (child := os.fork()) == 0:
            die_at(str(moment), kill_after(delay))
            run(sys.argv[1], calls)
            os._exit(0)
        print(0 if moment is None else os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
