"""Work that takes long says so, and stops when it is told to."""

import _thread
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from types import SimpleNamespace

import pytest

import oddsmith
from oddsmith.execution import progress
from oddsmith.execution.workers import Workers
from oddsmith_sim.engine.control import Control, stoppable
from oddsmith_sim.engine.runner import Runner
from support import toys

ENDLESS = "while game.rules.size > 2:\n    game.score = d6(game)"


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=100.0)
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


def first_words(caplog, clock, total, played):
    """What is said one and a half seconds into a job that has played so many of its trials."""

    begun = threading.Event()

    def job(control):
        control.played = played
        begun.set()
        for _ in range(600):
            if not caplog.messages:
                control.wait(0.05)

    def jobs():
        yield job
        begun.wait()
        clock.now += 1.5

    with progress.showing_progress(total):
        list(Workers(1).map(jobs()))
    return caplog.messages


def test_the_time_to_go_is_said_before_the_first_batch_is_over(caplog, clock):
    assert first_words(caplog, clock, 1000, 100) == ["1,000 trials: about 14 seconds to go"]


def test_something_is_said_before_the_first_trial_is_over(caplog, clock):
    assert first_words(caplog, clock, 1000, 0) == ["1,000 trials to go"]


def test_a_search_of_many_brief_draws_says_how_far_it_is(caplog, clock):
    workers = Workers(1)
    for _ in range(40):
        with progress.showing_progress(10) as shown:
            for _ in workers.map([lambda control: None]):
                clock.now += 0.5
                shown.advance(10)
    assert caplog.messages == [f"{trials} trials so far, and more to go" for trials in (30, 340)]


def test_an_outlook_that_was_far_off_is_soon_corrected(caplog, clock):
    pace = Workers().pace
    with progress.showing_progress(1000):
        for played in (0, 1, 50, 100, 200, 250, 300):
            pace.playing(played)
            clock.now += 1
    assert caplog.messages == [f"1,000 trials: about {left} to go" for left in ("17 minutes", "16 seconds")]


def test_a_run_speaks_up_while_it_makes_slow_scenarios(caplog, clock):
    def make_some():
        for _ in range(10):
            clock.now += 0.2
            oddsmith.load("vehicles")

    workers = Workers()
    make_some()
    del workers
    clock.now += 60
    make_some()
    assert caplog.messages == ["getting the trials ready"]


def alarms_over():
    for thread in threading.enumerate():
        if isinstance(thread, progress._Alarm):
            thread.join(30)


def test_a_command_speaks_by_its_own_clock_before_any_work_is_done(caplog, clock):
    with progress.timed_from(clock.now - 1.69):
        Workers(), Workers()
        alarms_over()
    assert caplog.messages == ["getting the trials ready"]


def test_a_command_of_many_runs_says_once_that_it_is_getting_ready(caplog, clock):
    with progress.timed_from(clock.now - 1.69):
        for _ in range(3):
            workers = Workers()
            alarms_over()
            for _ in range(100):
                clock.now += 0.2
                progress.HEARTBEAT.get()()
            del workers
    assert caplog.messages == ["getting the trials ready"]


def test_a_command_that_plays_nothing_or_is_soon_done_says_nothing(caplog, clock):
    with progress.timed_from(clock.now - 60):
        oddsmith.load("vehicles")
    with progress.timed_from(clock.now + 10):
        Workers()
        with progress.showing_progress(1) as shown:
            shown.advance(1)
        alarms_over()
    assert caplog.messages == []


def test_a_terminal_has_a_bar_that_moves_within_a_batch(capsys, clock, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    with progress.showing_progress(1000):
        clock.now += 1
        Workers().pace.playing(250)
    assert re.search("1,000 trials.*25%", capsys.readouterr().err)


def test_a_runner_counts_its_trials():
    control = Control()
    Runner(oddsmith.load("vehicles")).rows(0, 0, 1234, control)
    assert control.played == 1234


@pytest.mark.parametrize("compiled", [True, False])
def test_stop_ends_the_threads_in_an_endless_rule(tmp_path, monkeypatch, compiled):
    toy, _ = toys.load(tmp_path, play=ENDLESS)
    monkeypatch.setattr(progress.Pace, "playing", lambda pace, trials: _thread.interrupt_main())
    with pytest.raises(KeyboardInterrupt) as kept:  # as a notebook keeps it, with its frames
        oddsmith.simulate(toy, compiled=compiled, threads=2)
    monkeypatch.undo()
    for thread in threading.enumerate():
        if thread.name.startswith("oddsmith"):
            thread.join(30)
            assert not thread.is_alive()
    assert kept.value and len(oddsmith.simulate(toy.set({"size": 1}), 5, compiled=compiled)) == 5


def test_stop_reaches_a_runner_that_has_no_workers(tmp_path):
    runner = Runner(toys.load(tmp_path, play=ENDLESS)[0])
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, _thread.interrupt_main).start()
        runner.rows(0, 0, 1)


def spin():
    while True:
        pass


def test_plain_python_is_given_up_in_time_and_its_thread_goes_on():
    with ThreadPoolExecutor(1) as pool:
        for _ in range(20):
            with pytest.raises(TimeoutError):
                pool.submit(stoppable, spin, Control(), 0.001).result()
            assert pool.submit(stoppable, partial(sum, [1, 2]), Control(), 30).result() == 3


def test_a_break_that_lands_in_the_collection_of_garbage_comes_again_with_no_traceback(monkeypatch):
    class Endless:
        def __del__(self):
            while True:
                pass

    class Faulty:
        def __del__(self):
            raise KeyError

    def work():
        Endless()
        Faulty()
        while True:
            pass

    printed = []
    monkeypatch.setattr("sys.unraisablehook", lambda unraisable: printed.append(unraisable.exc_type))
    with pytest.raises(TimeoutError):
        stoppable(work, Control(), 0.05)
    assert printed == [KeyError]
