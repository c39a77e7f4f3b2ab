#!/usr/bin/python3
"""Runs OpenCL kernels on several drivers side by side: same inputs, outputs compared, times as ratios.

        yardstick.py [--size small] [--rounds N] NAME=ICD.so[:gpu] ... [KERNEL.cl ...]

The first driver is the one under test; the others are its peers. With no kernels it times host calls.
docs/performance.md has the method.
"""
import argparse
import contextlib
import ctypes as C
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]
Result = dict[str, Any]  # Of one kernel on one driver: its times and tolerances, or an error.

P = C.c_void_p
SIZE = C.c_size_t
DEVICE_TYPES = dict(cpu=2, gpu=4)
CL_BUILD_LOG = 0x1183
READ_WRITE_COPY = 1 | 32


class Buffer:
    handle: P

    def __init__(self, data: npt.ArrayLike, random: bool = False, checked: bool = False) -> None:
        self.data, self.random, self.checked = np.ascontiguousarray(data), random, checked


class Image:
    handle: P

    def __init__(self, data: Array, width: int, height: int) -> None:
        self.data, self.width, self.height = data, width, height


class Local:
    def __init__(self, size: int) -> None:
        self.size = size


def launch_of(path: Path, size: str) -> dict[str, Any]:
    """Evaluates the file's //! lines, which set grid, group, args and optionally tol, outliers, options."""
    rng = np.random.default_rng(7)

    def values(dtype: Any, count: int, low: Any = 0, high: Any = 1) -> Array:
        if np.issubdtype(dtype, np.integer):
            return np.asarray(rng.integers(low, high, count, dtype=dtype))
        return np.asarray(rng.random(count, dtype=np.float32) * (high - low) + low, dtype)

    scope = dict(
        np=np,
        rng=rng,
        f16=np.float16,
        f32=np.float32,
        f64=np.float64,
        i8=np.int8,
        u8=np.uint8,
        i32=np.int32,
        u32=np.uint32,
        u64=np.uint64,
        local=Local,
        data=Buffer,
        pick=lambda small, cpu, gpu: dict(small=small, cpu=cpu, gpu=gpu)[size],
        rand=lambda *a: Buffer(values(*a), random=True),
        out=lambda dtype, count: Buffer(np.zeros(count, dtype), checked=True),
        rgba8=lambda w, h: Image(values(np.uint8, w * h * 4, 0, 256), w, h),
        group=None,
        tol=1e-4,
        outliers=0.0,
        options="",
    )
    exec("\n".join(line[3:].strip() for line in path.read_text().splitlines() if line.startswith("//!")), scope)
    return scope


class Driver:
    def __init__(self, kind: str) -> None:
        self.lib = C.CDLL("libOpenCL.so.1")
        platform, self.device = P(), P()
        self.call("clGetPlatformIDs", 1, C.byref(platform), None)
        self.call("clGetDeviceIDs", platform, C.c_uint64(DEVICE_TYPES[kind]), 1, C.byref(self.device), None)
        self.context = self.create("clCreateContext", None, 1, C.byref(self.device), None, None)
        self.queue = self.create("clCreateCommandQueue", self.context, self.device, C.c_uint64(0))

    def call(self, name: str, *args: object) -> None:
        if status := getattr(self.lib, name)(*args):
            raise RuntimeError(f"{name}: {status}")

    def create(self, name: str, *args: object) -> P:
        function, status = getattr(self.lib, name), C.c_int()
        function.restype = P
        handle = function(*args, C.byref(status))
        if status.value:
            raise RuntimeError(f"{name}: {status.value}")
        return P(handle)

    def build(self, source: str, options: str) -> P:
        text = C.c_char_p(source.encode())
        program = self.create("clCreateProgramWithSource", self.context, 1, C.byref(text), None)
        if self.lib.clBuildProgram(program, 1, C.byref(self.device), options.encode(), None, None):
            log = C.create_string_buffer(1 << 20)
            self.lib.clGetProgramBuildInfo(program, self.device, CL_BUILD_LOG, SIZE(1 << 20), log, None)
            raise RuntimeError("build: " + " ".join(log.value.decode().split())[:160])
        return program

    def upload(self, arg: Buffer | Image) -> P:
        flags, host = C.c_uint64(READ_WRITE_COPY), P(arg.data.ctypes.data)
        if isinstance(arg, Buffer):
            return self.create("clCreateBuffer", self.context, flags, SIZE(arg.data.nbytes), host)
        rgba_unorm8 = (C.c_uint * 2)(0x10B5, 0x10D2)
        image2d = (SIZE * 9)(0x10F1, arg.width, arg.height)
        return self.create("clCreateImage", self.context, flags, rgba_unorm8, image2d, host)

    def set_arg(self, kernel: P, index: int, arg: Buffer | Image | Local | np.generic) -> None:
        value: object
        if isinstance(arg, (Buffer, Image)):
            arg.handle = self.upload(arg)
            size, value = 8, C.byref(arg.handle)
        elif isinstance(arg, Local):
            size, value = arg.size, None
        else:
            size, value = arg.nbytes, arg.tobytes()
        self.call("clSetKernelArg", kernel, index, SIZE(size), value)

    def run(self, kernel: P, grid: Sequence[int], group: Sequence[int] | None) -> float:
        def sizes(s: Sequence[int] | None) -> object:
            return (SIZE * len(s))(*s) if s else None

        args = (self.queue, kernel, len(grid), None, sizes(grid), sizes(group), 0, None, None)
        start = time.perf_counter()
        self.call("clEnqueueNDRangeKernel", *args)
        self.call("clFinish", self.queue)
        return time.perf_counter() - start

    def write(self, arg: Buffer, data: Array) -> None:
        self.call(
            "clEnqueueWriteBuffer",
            self.queue,
            arg.handle,
            1,
            SIZE(0),
            SIZE(data.nbytes),
            P(data.ctypes.data),
            0,
            None,
            None,
        )

    def read(self, arg: Buffer) -> Array:
        result = np.empty_like(arg.data)
        self.call(
            "clEnqueueReadBuffer",
            self.queue,
            arg.handle,
            1,
            SIZE(0),
            SIZE(result.nbytes),
            P(result.ctypes.data),
            0,
            None,
            None,
        )
        return result


def measure(driver: Driver, path: Path, size: str, outputs: Path) -> Result:
    launch = launch_of(path, size)
    name = f"k{uuid.uuid4().hex}"  # A kernel name that no cache has seen.
    start = time.perf_counter()
    program = driver.build(path.read_text(), f"-DKERNEL={name} {launch['options']}")
    kernel = driver.create("clCreateKernel", program, name.encode())
    build = time.perf_counter() - start
    for index, arg in enumerate(launch["args"]):
        driver.set_arg(kernel, index, arg)

    def run() -> float:
        return driver.run(kernel, launch["grid"], launch["group"])

    first = run()
    buffers = [a for a in launch["args"] if isinstance(a, Buffer)]

    def results() -> list[Array]:
        return [driver.read(b)[:: 1 + 2 * (b.data.size >> 21)] for b in buffers if b.checked]

    early = results()
    times: list[float] = []
    deadline = time.perf_counter() + 0.25
    while len(times) < 3 or time.perf_counter() < deadline:
        times.append(run())
    # The code that was timed may be a later variant: check it too, on new contents.
    for buffer in buffers:
        driver.write(buffer, buffer.data[::-1].copy() if buffer.random else buffer.data)
    run()
    np.savez(outputs, *early, *results())
    for arg in launch["args"]:
        if hasattr(arg, "handle"):
            driver.call("clReleaseMemObject", arg.handle)
    steady = statistics.median(times)
    return dict(run=steady, build=build + max(0, first - steady), tol=launch["tol"], outliers=launch["outliers"])


def child(kind: str, size: str, folder: str, paths: list[str]) -> None:
    driver = Driver(kind)
    for path in map(Path, paths):
        try:
            result = measure(driver, path, size, Path(folder, path.stem))
        except RuntimeError as error:
            result = dict(error=str(error))
        print("@" + json.dumps(result), flush=True)


@contextlib.contextmanager
def only(library: str) -> Iterator[dict[str, str]]:
    """An environment in which the ICD loader sees this one driver."""
    with tempfile.TemporaryDirectory() as vendors:
        Path(vendors, "only.icd").write_text(library + "\n")
        env = dict(os.environ, OCL_ICD_VENDORS=vendors + "/", OPENBLAS_NUM_THREADS="1")
        env.pop("OCL_ICD_FILENAMES", None)
        # A conda driver needs the libstdc++ beside it, even where the host has loaded the system's.
        own = [str(f) for folder in Path(library).parents[:2] for f in folder.glob("libstdc++.so.6")]
        env["LD_PRELOAD"] = " ".join(own[:1] + [env.get("LD_PRELOAD", "")]).strip()
        yield env


def run_driver(library: str, kind: str, size: str, folder: Path, paths: list[str]) -> list[Result]:
    """One process per driver, so that no thread pool disturbs another; a crash costs one kernel."""
    with only(library) as env:
        results: list[Result] = []
        while len(results) < len(paths):
            job = json.dumps([kind, size, str(folder), paths[len(results) :]])
            done = subprocess.run([sys.executable, __file__, "--child", job], env=env, text=True, capture_output=True)
            results += [json.loads(line[1:]) for line in done.stdout.splitlines() if line.startswith("@")]
            if len(results) < len(paths):
                results.append(dict(error=f"exit {done.returncode} {done.stderr.strip().rpartition(chr(10))[2]}"))
    return results


def agree(file_a: Path, file_b: Path, tol: float, outliers: float) -> bool:
    for a, b in zip(np.load(file_a).values(), np.load(file_b).values()):
        if np.issubdtype(a.dtype, np.integer):
            close = np.abs(a.astype(np.int64) - b.astype(np.int64)) <= int(tol)
        else:
            a, b = a.astype(np.float64), b.astype(np.float64)
            close = np.abs(a - b) <= tol * (np.abs(b) + np.abs(b).mean())
        if 1 - close.mean() > outliers:
            return False
    return True


def report(names: list[str], paths: list[str], results: dict[str, list[Result]], folder: Path) -> int:
    ours, peers = names[0], names[1:]
    print(f"{'run ms (build ms)':20}" + "".join(f"{n:>20}" for n in names) + "   vs fastest peer")
    ratios: dict[tuple[str, str], list[float]] = {(p, m): [] for p in peers + ["fastest"] for m in ("run", "build")}
    wrong = unchecked = 0
    for index, path in enumerate(paths):
        stem, row = Path(path).stem, {n: results[n][index] for n in names}
        cells = [f"{r['run'] * 1e3:.3f} ({r['build'] * 1e3:.0f})" if "run" in r else "-" for r in row.values()]
        ran = [p for p in peers if "run" in row[p]]
        same = [
            p
            for p in ran
            if "run" in row[ours]
            and agree(
                folder / ours / f"{stem}.npz", folder / p / f"{stem}.npz", row[ours]["tol"], row[ours]["outliers"]
            )
        ]
        if same:
            for metric in ("run", "build"):
                for peer in same:
                    ratios[peer, metric].append(row[peer][metric] / row[ours][metric])
                ratios["fastest", metric].append(min(row[p][metric] for p in same) / row[ours][metric])
            verdict = f"{ratios['fastest', 'run'][-1]:.2f}x"
            verdict += "".join(f" ({p} differs)" for p in ran if p not in same)
        elif "run" in row[ours] and not ran:
            unchecked += 1
            verdict = "unchecked: no peer runs it"
        else:
            wrong += 1
            verdict = "FAILED " + row[ours].get("error", "outputs differ")
        print(f"{stem:20}" + "".join(f"{c:>20}" for c in cells) + "   " + verdict)

    def mean(v: list[float]) -> float:
        return math.exp(statistics.fmean(map(math.log, v))) if v else 0.0

    summary = {
        p: dict(
            run=round(mean(ratios[p, "run"]), 2),
            worst=round(min(ratios[p, "run"], default=0), 2),
            build=round(mean(ratios[p, "build"]), 2),
        )
        for p in peers + ["fastest"]
    }
    print(json.dumps(dict(summary, failed=wrong, unchecked=unchecked)))
    return 1 if wrong else 0


def host_calls(drivers: dict[str, list[str]], rounds: int) -> None:
    times: dict[str, dict[str, float]] = {name: {} for name in drivers}
    with tempfile.TemporaryDirectory() as scratch:
        program = f"{scratch}/host_calls"
        subprocess.run(["g++", "-O2", Path(__file__).with_name("host_calls.cc"), "-lOpenCL", "-o", program], check=True)
        for _ in range(rounds):
            for name, (library, kind) in drivers.items():
                with only(library) as env:
                    text = subprocess.check_output([program, kind], env=env, text=True)
                for call, value in map(str.split, text.splitlines()):
                    times[name][call] = min(float(value), times[name].get(call, math.inf))
    ours, *peers = times.values()
    ratios = {call: round(min((p[call] for p in peers), default=0) / t, 2) for call, t in ours.items()}
    print(f"{'microseconds':22}" + "".join(f"{n:>14}" for n in drivers) + "   vs fastest peer")
    for call, ratio in ratios.items():
        print(f"{call:22}" + "".join(f"{t[call]:14.2f}" for t in times.values()) + (f"   {ratio}x" if peers else ""))
    print(json.dumps(ratios))


def main() -> int:
    if sys.argv[1:2] == ["--child"]:
        child(*json.loads(sys.argv[2]))
        return 0
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--size", choices=["small", "cpu", "gpu"], help="problem size (default: by the first device)")
    parser.add_argument("--rounds", type=int, default=3, help="passes over all drivers; the best median counts")
    parser.add_argument("items", nargs="+", help="NAME=ICD drivers and .cl files")
    options = parser.parse_intermixed_args()
    paths = [i for i in options.items if i.endswith(".cl")]
    specs = dict(i.split("=", 1) for i in options.items if i not in paths)
    drivers = {name: (spec + ":cpu").split(":")[:2] for name, spec in specs.items()}
    if not paths:
        host_calls(drivers, options.rounds)
        return 0
    size = options.size or next(iter(drivers.values()))[1]
    with tempfile.TemporaryDirectory() as scratch:
        rounds: dict[str, list[list[Result]]] = {name: [] for name in drivers}
        for _ in range(options.rounds):
            for name, (library, kind) in drivers.items():
                Path(scratch, name).mkdir(exist_ok=True)
                rounds[name].append(run_driver(library, kind, size, Path(scratch, name), paths))

        def best(tries: Sequence[Result]) -> Result:
            failed = [t for t in tries if "error" in t]
            return failed[0] if failed else dict(tries[0], **{m: min(t[m] for t in tries) for m in ("run", "build")})

        results = {name: [best(tries) for tries in zip(*passes)] for name, passes in rounds.items()}
        return report(list(drivers), paths, results, Path(scratch))


if __name__ == "__main__":
    sys.exit(main())
