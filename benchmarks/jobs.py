"""The calls and characters that twelve everyday jobs cost an agent, today and in the first release."""

import io
import os
import subprocess
import tarfile
from collections.abc import Iterator
from pathlib import Path

import anyio

from benchmarks._agent import Agent, JobFailed
from benchmarks._everyday_jobs import JOBS, Job
from benchmarks._harness import Figure, corpus_copy
from tests.clients import Served, server_process

RELEASE = "d345488"
REPOSITORY = Path(__file__).parent.parent


def _released_source(folder: Path) -> Path:
    archive = subprocess.run(["git", "archive", RELEASE], cwd=REPOSITORY, stdout=subprocess.PIPE, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return folder / "src"


async def _play(job: Job, server: Served, root: Path) -> Agent | JobFailed:
    async with server.client() as client:
        agent = Agent(client)
        await agent.begin()
        try:
            await job.script(agent, root)
        except JobFailed as failure:  # Raised, it would leave the client inside an exception group.
            return failure
        return agent


def attempt(job: Job, source: Path, folder: Path) -> Agent | JobFailed:
    """Do a job on a fresh copy of its project, with a fresh server that runs the package in `source`."""
    root = corpus_copy(job.project, folder)
    with server_process(root, "--scene", job.scene, env=os.environ | {"PYTHONPATH": str(source)}) as server:
        return anyio.run(_play, job, server, root)


def run(folder: Path) -> Iterator[Figure]:
    released_source = _released_source(folder / "release")
    total = released_total = 0
    for index, job in enumerate(JOBS):
        today = attempt(job, REPOSITORY / "src", folder / f"today-{index}")
        if isinstance(today, JobFailed):
            raise today
        released = attempt(job, released_source, folder / f"released-{index}")
        if isinstance(released, JobFailed):
            before = f"could not do it: {released}"
        else:
            before = f"{released.characters} in {released.calls} calls"
            total, released_total = total + today.characters, released_total + released.characters
        yield Figure(job.title, today.characters, f"in {today.calls} calls; {RELEASE}: {before}", unit=" characters")
    what = f"characters read in the jobs that {RELEASE} could do / what it took then"
    yield Figure(what, total / released_total, f"{total:,} / {released_total:,}", at_most=2 / 3)
