"""Kernels that TVM generates, against NumPy. TVM's wheel has no OpenCL runtime, so PyOpenCL launches them."""
import subprocess

import numpy as np
import pyopencl as cl
import pytest
import tvm
from tvm import s_tir, te

DEVICES = {"host": cl.device_type.CPU, "skl": cl.device_type.GPU}
GROUP = 32
FUNCTIONS = {
    "floor": (te.floor, np.floor, -9),
    "ceil": (te.ceil, np.ceil, -9),
    "trunc": (te.trunc, np.trunc, -9),
    "fabs": (te.abs, np.abs, -9),
    "round": (te.round, np.round, -9),
    "exp": (te.exp, np.exp, -9),
    "log": (te.log, np.log, 0.01),
    "tanh": (te.tanh, np.tanh, -9),
    "sqrt": (te.sqrt, np.sqrt, 0),
    "pow": (lambda x: te.power(x, x), lambda x: np.power(x, x), 0.01),
}


def random(shape, low=-1, high=1):
    return np.random.default_rng(7).uniform(low, high, shape).astype(np.float32)


def schedule_of(*tensors):
    schedule = s_tir.Schedule(te.create_prim_func(tensors))
    block = schedule.get_sblock("out")
    return schedule, block, schedule.get_loops(block)


@pytest.fixture(params=[(device, form) for device in DEVICES for form in ("source", "binary")], ids="-".join)
def check(request, tmp_path):
    """Runs a schedule's kernel, whose parameters TVM orders by name, and compares `out` with what is wanted."""
    name, form = request.param
    (device,) = cl.get_platforms()[0].get_devices(DEVICES[name])
    context = cl.Context([device])

    def load(source):
        if form == "source":
            return cl.Program(context, source)
        subprocess.run(
            ["heddlec", f"--device={name}", "-", "-o", tmp_path / "k.bin"], input=source.encode(), check=True
        )
        return cl.Program(context, [device], [(tmp_path / "k.bin").read_bytes()])

    def run(schedule, global_size, local_size, inputs, wanted, **tolerances):
        module = tvm.compile(schedule.mod, target=tvm.target.Target("opencl", host="c")).mod
        (kernel,) = load(module.imports[0].inspect_source()).build().all_kernels()
        out = np.zeros_like(wanted)
        buffers = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array) for array in (*inputs, out)]
        queue = cl.CommandQueue(context)
        kernel(queue, global_size, local_size, *buffers)
        cl.enqueue_copy(queue, out, buffers[-1])
        np.testing.assert_allclose(out, wanted, **tolerances)

    return run


def check_elementwise(check, function, values, wanted):
    a = te.placeholder(values.shape, str(values.dtype), name="a")
    schedule, _, (i,) = schedule_of(a, te.compute(values.shape, lambda i: function(a[i]), name="out"))
    groups, items = schedule.split(i, [None, GROUP])
    schedule.bind(groups, "blockIdx.x")
    schedule.bind(items, "threadIdx.x")
    check(schedule, [-(-values.size // GROUP) * GROUP], [GROUP], [values], wanted, rtol=2e-6)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_function(name, check):
    function, reference, low = FUNCTIONS[name]
    values = np.concatenate([random(1000, low, 9), np.arange(0.5, 9, dtype=np.float32)])
    check_elementwise(check, function, values, reference(values))


def test_popcount(check):
    values = np.random.default_rng(7).integers(0, 2**32, 1000, np.uint32)
    check_elementwise(check, te.popcount, values, np.bitwise_count(values).astype(np.uint32))


def test_reduction_across_work_items(check):
    rows, columns = 5, 1000
    a, k = te.placeholder((rows, columns), name="a"), te.reduce_axis((0, columns))
    schedule, _, (row, column) = schedule_of(a, te.compute((rows,), lambda i: te.sum(a[i, k], axis=k), name="out"))
    schedule.bind(row, "blockIdx.x")
    schedule.bind(schedule.split(column, [None, GROUP])[1], "threadIdx.x")
    values = random((rows, columns))
    check(schedule, [rows * GROUP], [GROUP], [values], values.sum(axis=1), atol=1e-4)


def test_tiled_matrix_product(check):
    n, tile = 64, 8
    a, b, k = te.placeholder((n, n), name="a"), te.placeholder((n, n), name="b"), te.reduce_axis((0, n))
    product = te.compute((n, n), lambda i, j: te.sum(a[i, k] * b[k, j], axis=k), name="out")
    schedule, block, loops = schedule_of(a, b, product)
    (group_y, y), (group_x, x), (step, inner) = (schedule.split(loop, [None, tile]) for loop in loops)
    schedule.reorder(group_y, group_x, y, x, step, inner)
    for loop, axis in {group_y: "blockIdx.y", group_x: "blockIdx.x", y: "threadIdx.y", x: "threadIdx.x"}.items():
        schedule.bind(loop, axis)
    for operand in (0, 1):
        copy = schedule.cache_read(block, operand, "shared")
        schedule.compute_at(copy, step)
        for loop, axis in zip(schedule.get_loops(copy)[-2:], ("threadIdx.y", "threadIdx.x")):
            schedule.bind(loop, axis)
    left, right = random((2, n, n))
    check(schedule, [n, n], [tile, tile], [left, right], left @ right, atol=1e-5)
