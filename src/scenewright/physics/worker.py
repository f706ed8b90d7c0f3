"""The process that the solvers run in, so that their panics and aborts end only it. It ends with its input."""

import os
import pickle
import signal
import sys
from io import BufferedReader
from typing import cast

from scenewright.errors import ToolError
from scenewright.physics.world import World


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, answers = cast(BufferedReader, sys.stdin.buffer), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a solver prints must not get among the answers.
    world = World()
    while requests.peek(1):
        try:
            method, arguments = pickle.load(requests)
            if method == "clear":
                world = World()
                continue
            answer = getattr(world, method)(*arguments)
        except ToolError as error:
            answer = error
        except BaseException as error:  # A Rust panic is no Exception.
            answer = RuntimeError(f"{type(error).__name__}: {error}")
        pickle.dump(answer, answers, pickle.HIGHEST_PROTOCOL)
        answers.flush()


if __name__ == "__main__":
    serve()
