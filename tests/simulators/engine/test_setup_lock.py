"""A spot check that runs out of time while it waits for another thread's setup must not hang both."""

import subprocess
import sys

CODE = """
import threading, time
from oddsmith_sim.engine.control import Control, stoppable
from oddsmith_sim.engine.determinism import SETUP_LOCK, ChanceDetector

def wait_for_the_lock():
    with SETUP_LOCK:
        pass

def check():
    try:
        stoppable(wait_for_the_lock, Control(), 0.1)
    except TimeoutError:
        print("timed out")

def setup():
    thread.start()
    for _ in range(50):
        time.sleep(0.01)
        (lambda: None)()

thread = threading.Thread(target=check)
ChanceDetector("while setting up").watch(setup)
thread.join()
wait_for_the_lock()
"""


def test_both_threads_go_on():
    assert subprocess.check_output([sys.executable, "-c", CODE], text=True, timeout=60) == "timed out\n"
