"""The package beside signals, threads, forks and other libraries' settings."""

import os
import subprocess
import sys

START = """import os, signal, sys, threading
import numpy as np
from condop import ConditionalDensity
y = np.random.default_rng(0).normal(size=(2, 400_000))
"""


def run(script, before="", **environment):
    """In a process of its own. The timeout only ends a script that hangs."""
    words = [sys.executable, "-c", before + START + script]
    subprocess.run(words, cwd="python", env=os.environ | environment, check=True, timeout=100)


def test_ctrl_c_stops_a_call_while_other_threads_run():
    # The call would take hours, and the timer's thread can fire only if it has released the lock.
    run("""
density = ConditionalDensity().fit(y.T, y.sum(0) + np.random.default_rng(1).normal(size=400_000))
given = np.random.rand(4_000_000, 2)
threading.Timer(2, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    density.quantile_band(0.5, given=given)
    sys.exit("it ran to its end")
except KeyboardInterrupt:
    assert np.isfinite(density.predict([[0, 0]]))
""")


def test_a_child_forked_during_the_first_band_gets_its_own():
    run("""
density = ConditionalDensity().fit(y[0, :3000], y[1, :3000])
begun = threading.Event()
def band():
    begun.set()
    density.quantile_band(0.5, given=0)
threading.Thread(target=band).start()
begun.wait()
threading.Event().wait(0.02)
if os.fork() == 0:
    signal.alarm(60)
    lower, upper = density.quantile_band(0.5, given=0)
    os._exit(0 if lower < upper else 1)
assert os.wait()[1] == 0
""")


def test_openmp_binding_leaves_every_core():
    run(
        """
ConditionalDensity().fit(y[0], y[1])
assert len(os.sched_getaffinity(0)) == 1
masks = [os.sched_getaffinity(int(thread)) for thread in os.listdir("/proc/self/task")]
assert len(cores) == 1 or cores in masks, masks
""",
        before="import os\ncores = os.sched_getaffinity(0)\nimport torch\ntorch.ones(9**6).sum()\n",
        OMP_PROC_BIND="true",
        OPENBLAS_NUM_THREADS="1",
    )


def test_flushed_denormals_do_no_harm():
    run("""
import torch
assert torch.set_flush_denormal(True)
y = y[:, :2000]
density = ConditionalDensity().fit(y.T, np.maximum(y.sum(0) + np.sin(1e4 * y[0]), 0))
assert abs(density.cdf(target=0, given=[0, 0]) - 0.5) < 0.15
""")
