"""What one worker's whole stack uses over a hundred scenarios."""

import contextlib
import os
import re
import threading
import time
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from statistics import fmean

import psutil

from dshm_e2e.core.processes import Sandbox
from dshm_e2e.run.bench import machine
from dshm_e2e.run.bench.benchmark import MB, Reading, Readings
from dshm_e2e.run.bench.fixtures import prepare, run_green

ROUNDS = 17
"""Of the six core scenarios."""
STRETCH = 20
SAMPLE_PAUSE_S = 0.5
ENDED = re.compile(r"::test_.* PASSED")
# By a word of the command line. The first that fits counts.
PARTS = {
    "dev.dshmobile.runtime": "phone",
    "dshm_e2e.phone.embedded": "phone",
    "dshm_e2e.net.recorder": "mitmproxy",
    "dshm_e2e.mobile.dsh.model": "model",
    "dshm_plugin": "plugin",
    "dshm-plugin": "plugin",
    "dshm-relay": "relay",
    "toxiproxy": "toxiproxy",
    "deepseek_harness_runtime": "DSH",
}


def memory() -> Readings:
    """Memory is the sum of proportional set sizes, so a page that two processes share counts once."""
    prepare()
    sampler, done = _UsageSampler(), threading.Event()
    with Sandbox() as sandbox, ThreadPoolExecutor(1) as pool:
        sampling = pool.submit(sampler.sample_until, done)
        try:
            run_green(["-m", "core", f"--repeat={ROUNDS}"], sandbox, sampler.count)
        finally:
            done.set()
        sampling.result()
    yield sampler.reading()


class _UsageSampler:
    def __init__(self) -> None:
        self._scenarios = 0
        self._started = time.monotonic()
        self._samples: list[tuple[int, Counter[str]]] = []
        self._cpu_s: dict[tuple[str, psutil.Process], float] = {}

    def count(self, line: str) -> None:
        self._scenarios += bool(ENDED.search(line))

    def sample_until(self, done: threading.Event) -> None:
        while not done.wait(SAMPLE_PAUSE_S):
            sizes: Counter[str] = Counter()
            for process in machine.family(os.getpid())[1:]:
                with contextlib.suppress(psutil.Error):
                    words = " ".join(process.cmdline())
                    part = next((part for word, part in PARTS.items() if word in words), "harness")
                    sizes[part] += process.memory_full_info().pss
                    self._cpu_s[part, process] = sum(process.cpu_times()[:2])
            self._samples.append((self._scenarios, sizes))

    def reading(self) -> Reading:
        peak = max((sizes for _, sizes in self._samples), key=Counter.total)
        stretches = [
            [sizes for ended, sizes in self._samples if start <= ended < start + STRETCH]
            for start in range(0, self._scenarios - STRETCH + 1, STRETCH)
        ]
        phone_s = sum(cpu_s for (part, _), cpu_s in self._cpu_s.items() if part == "phone")
        wall_s, all_s = time.monotonic() - self._started, sum(self._cpu_s.values())
        notes = [
            f"the peak of each {STRETCH} scenarios: {_in_mb(max(map(Counter.total, each)) for each in stretches)}",
            f"the mean of each {STRETCH}: {_in_mb(fmean(map(Counter.total, each)) for each in stretches)}",
            *(
                f"  {part}: {_in_mb(fmean(sizes[part] for sizes in each) for each in stretches)}"
                for part in sorted(peak)
            ),
            f"at the peak: {', '.join(f'{part} {size / MB:.0f}' for part, size in peak.most_common())} MB",
            f"each of the {self._scenarios} scenarios: {wall_s / self._scenarios:.1f} s, "
            f"{all_s / self._scenarios:.1f} s of CPU, {phone_s / self._scenarios:.1f} s of it the phone's",
        ]
        return Reading(peak.total() / MB, note="\n".join(notes))


def _in_mb(sizes: Iterable[float]) -> str:
    return f"{', '.join(f'{size / MB:.0f}' for size in sizes)} MB"
