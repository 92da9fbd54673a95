"""Analysing many skills: in order, with bounded memory, on any executor."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from .errors import InputError
from .flow.analysis import Analysis
from .load.discover import problem
from .load.settings import Settings
from .load.skill import Skill
from .load.targets import Target, load_skill
from .model import Problem, SkillReport
from .pipeline import analyze_skill
from .read.document import Document
from .read.markdown import read_document
from .read.tagger.network import network

Outcome = SkillReport | Problem
T = TypeVar("T")

# With fewer skills than this to do, a worker costs more to start than it saves.
_SKILLS_PER_WORKER = 16
_CHUNK = 8
_CHUNKS_AHEAD_PER_WORKER = 4


@dataclass(frozen=True, slots=True)
class Job:
    target: Target
    settings: Settings
    full: bool = False


def run_job(job: Job) -> Outcome:
    return attempt(job, partial(analyze_skill, full=job.full))


def attempt(job: Job, work: Callable[[Skill, Settings], T]) -> T | Problem:
    """The work's result, or a Problem for any error, so that the other skills are still done."""
    try:
        return work(load_skill(job.target), job.settings)
    except InputError as error:
        if error.path == job.target.path:
            return problem(error.path, error.message)
        return problem(job.target.path, str(error))
    except Exception as error:
        if os.environ.get("ASYMMETRY_DEBUG"):
            raise
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:200]
        advice = "ASYMMETRY_DEBUG=1 with --jobs 1 shows the traceback"
        return problem(job.target.path, f"internal error ({cause}); {advice}")


def read_page(job: Job, path: str) -> Document | None:
    """One of the skill's Markdown files, read again. None for a script, or if it has gone."""
    try:
        skill = load_skill(job.target)
        if path == skill.source.path:
            return read_document(skill.source, skill.frontmatter.body_line)
        documents = Analysis(skill, job.settings).gathered.documents
    except InputError:
        return None
    return next((document for document in documents if document.source.path == path), None)


def run_jobs(
    jobs: Sequence[Job], workers: int | None = 1, executor: Executor | None = None
) -> Generator[Outcome, None, None]:
    """Each job's outcome, in order. `workers` is an upper bound; None means every core."""
    workers = workers or available_cores()
    if executor is None:
        workers = min(workers, len(jobs) // _SKILLS_PER_WORKER)
        if workers < 2:
            yield from map(run_job, jobs)
            return
    yield from _run_on(executor, jobs, workers)


def available_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _run_chunk(jobs: Sequence[Job]) -> list[Outcome]:
    return [run_job(job) for job in jobs]


def _run_on(given: Executor | None, jobs: Sequence[Job], workers: int) -> Iterator[Outcome]:
    executor = given or _new_pool(workers)
    waiting = deque(jobs[start : start + _CHUNK] for start in range(0, len(jobs), _CHUNK))
    running: deque[tuple[Future[list[Outcome]], Sequence[Job], Executor]] = deque()
    try:
        while waiting or running:
            try:
                while waiting and len(running) < workers * _CHUNKS_AHEAD_PER_WORKER:
                    future = executor.submit(_run_chunk, waiting[0])
                    running.append((future, waiting.popleft(), executor))
            except BrokenExecutor:
                # What it was running has failed too, and is retried below.
                if executor is not given:
                    executor.shutdown()
                executor = _new_pool(min(workers, available_cores()))
                continue
            future, chunk, ran_on = running.popleft()
            try:
                outcomes = future.result()
            except Exception as error:
                if isinstance(error, BrokenExecutor) and ran_on is not given:
                    ran_on.shutdown()
                outcomes = _run_isolated(chunk)
            yield from outcomes
    finally:
        for future, _, _ in running:
            future.cancel()
        if executor is not given:
            executor.shutdown(wait=not running, cancel_futures=True)


def _run_isolated(jobs: Sequence[Job]) -> list[Outcome]:
    """The outcomes of jobs run one at a time, which shows the job that killed a worker."""
    outcomes: list[Outcome] = []
    while len(outcomes) < len(jobs):
        with _new_pool(1) as pool:
            for job in jobs[len(outcomes) :]:
                try:
                    outcomes.append(pool.submit(run_job, job).result())
                except BrokenExecutor:
                    died = "its worker process died, perhaps for lack of memory"
                    outcomes.append(problem(job.target.path, died))
                    break
    return outcomes


def _new_pool(workers: int) -> Executor:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    # A forked worker starts with everything imported, but forking is unsafe beside threads.
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    if can_fork:
        network()  # Loaded now, the weights are shared.
    context = multiprocessing.get_context("fork" if can_fork else None)
    return ProcessPoolExecutor(workers, context, initializer=_start_worker)


def _start_worker() -> None:
    """Gives the worker one thread for its arithmetic: the other cores have workers of their own."""
    from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

    threadpool_limits(1)
    _follow_parent()


def _follow_parent() -> None:
    """Makes a worker ignore Ctrl-C, and exit as soon as its parent does."""
    import multiprocessing

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # How a broken pool ends its other workers.
    threading.Thread(target=watch, daemon=True).start()
