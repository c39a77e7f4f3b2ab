"""OpenCV's operations on UMat, which go through OpenCL, against the same on NumPy's arrays."""
import os
from pathlib import Path

import cv2 as cv
import numpy as np
import pytest

os.environ.update(OPENCV_OPENCL_DEVICE="Heddle:CPU:", OPENCV_OPENCL_RAISE_ERROR="1")

SIZE = (212, 148)
ROTATION = cv.getRotationMatrix2D((100, 70), 20, 0.9)
PERSPECTIVE = np.vstack([ROTATION, [1e-4, 2e-4, 1]])
CROSS = cv.getStructuringElement(cv.MORPH_CROSS, (5, 5))
GREY, COLOUR, FLOAT = "grey", "colour", "float"
EVERY = (GREY, COLOUR, FLOAT)

# The kinds of picture, a function of two of them, and the largest difference in levels of 255.
OPERATIONS = {
    "add": ([GREY, FLOAT], cv.add, 0),
    "absdiff": ([GREY, FLOAT], cv.absdiff, 0),
    "multiply": ([GREY, FLOAT], lambda a, b: cv.multiply(a, b, scale=1 / 256), 1),
    "divide": ([GREY, FLOAT], lambda a, b: cv.divide(a, b, scale=50), 1),
    "add_weighted": ([GREY, FLOAT], lambda a, b: cv.addWeighted(a, 0.3, b, 0.6, 5), 1),
    "xor": ([GREY], cv.bitwise_xor, 0),
    "compare": ([GREY, FLOAT], lambda a, b: cv.compare(a, b, cv.CMP_GT), 0),
    "log": ([FLOAT], lambda a, b: cv.log(a), 1e-4),
    "pow": ([FLOAT], lambda a, b: cv.pow(a, 0.7), 1e-3),
    "magnitude": ([FLOAT], cv.magnitude, 1e-3),
    "flip": (EVERY, lambda a, b: cv.flip(a, -1), 0),
    "transpose": (EVERY, lambda a, b: cv.transpose(a), 0),
    "merge": ([GREY, FLOAT], lambda a, b: cv.merge([a, b, a]), 0),
    "border": (EVERY, lambda a, b: cv.copyMakeBorder(a, 3, 4, 5, 6, cv.BORDER_REFLECT_101), 0),
    "lut": ([GREY], lambda a, b: cv.LUT(a, np.arange(256, dtype=np.uint8) * np.uint8(7)), 0),
    "sum": (EVERY, lambda a, b: np.divide(cv.sumElems(a), np.prod(SIZE)), 1e-3),
    "mean_deviation": (EVERY, lambda a, b: cv.meanStdDev(a)[1], 1e-2),
    "min_max": ([GREY, FLOAT], lambda a, b: cv.minMaxLoc(a)[:2], 0),
    "norm": ([GREY, FLOAT], lambda a, b: cv.norm(a, b), 0.1),
    "count_non_zero": ([GREY], lambda a, b: cv.countNonZero(cv.subtract(a, b)), 0),
    "reduce": (EVERY, lambda a, b: cv.reduce(a, 1, cv.REDUCE_MAX), 0),
    "dft": ([FLOAT], lambda a, b: cv.dft(cv.resize(a, (120, 64)), flags=cv.DFT_COMPLEX_OUTPUT | cv.DFT_SCALE), 1e-3),
    "to_grey": ([COLOUR], lambda a, b: cv.cvtColor(a, cv.COLOR_BGR2GRAY), 1),
    "to_hsv": ([COLOUR], lambda a, b: cv.cvtColor(a, cv.COLOR_BGR2HSV), 1),
    "to_lab": ([COLOUR], lambda a, b: cv.cvtColor(a, cv.COLOR_BGR2Lab), 1),
    "to_i420": ([COLOUR], lambda a, b: cv.cvtColor(a, cv.COLOR_BGR2YUV_I420), 1),
    "threshold": ([GREY, FLOAT], lambda a, b: cv.threshold(a, 120, 255, cv.THRESH_TOZERO)[1], 0),
    "blur": (EVERY, lambda a, b: cv.blur(a, (7, 7)), 1),
    "gaussian": (EVERY, lambda a, b: cv.GaussianBlur(a, (9, 9), 2), 1),
    "median": (EVERY, lambda a, b: cv.medianBlur(a, 5), 0),
    "bilateral": ([GREY], lambda a, b: cv.bilateralFilter(a, 5, 30, 3), 1),
    "filter_2d": (EVERY, lambda a, b: cv.filter2D(a, -1, CROSS / np.float32(9)), 1),
    "sobel": (EVERY, lambda a, b: cv.Sobel(a, cv.CV_32F, 1, 0), 1e-3),
    "laplacian": (EVERY, lambda a, b: cv.Laplacian(a, cv.CV_32F, ksize=5), 1e-2),
    "morphology": (EVERY, lambda a, b: cv.morphologyEx(a, cv.MORPH_GRADIENT, CROSS), 0),
    "resize_linear": (EVERY, lambda a, b: cv.resize(a, (301, 199)), 1),
    "resize_area": (EVERY, lambda a, b: cv.resize(a, (90, 61), interpolation=cv.INTER_AREA), 1),
    "warp_affine": (EVERY, lambda a, b: cv.warpAffine(a, ROTATION, SIZE, borderMode=cv.BORDER_CONSTANT), 1),
    "warp_perspective": (EVERY, lambda a, b: cv.warpPerspective(a, PERSPECTIVE, SIZE), 1),
    "pyramid_down": (EVERY, lambda a, b: cv.pyrDown(a), 1),
    "pyramid_up": (EVERY, lambda a, b: cv.pyrUp(a), 1),
    "integral": ([GREY], lambda a, b: cv.integral(a), 0),
    "equalise": ([GREY], lambda a, b: cv.equalizeHist(a), 1),
    "clahe": ([GREY], lambda a, b: cv.createCLAHE().apply(a), 1),
    # OpenCV's two versions differ at the edges.
    "canny": ([GREY], lambda a, b: numbers(cv.Canny(a, 40, 120))[2:-2, 2:-2], 0),
    "harris": ([GREY], lambda a, b: cv.cornerHarris(a, 3, 3, 0.04), 1e-6),
    "match_template": ([GREY], lambda a, b: cv.matchTemplate(a, cv.resize(b, (12, 9), interpolation=0), 5), 1e-3),
    "denoise": ([GREY], lambda a, b: cv.fastNlMeansDenoising(a, None, 10, 3, 7), 1),
}


def picture(kind, seed):
    random = np.random.default_rng(seed)
    smooth = cv.resize(random.uniform(20, 220, (12, 16, 3)), SIZE) + random.uniform(0, 20, (*SIZE[::-1], 3))
    channels = smooth if kind == COLOUR else smooth[..., 0]
    return channels.astype(np.float32 if kind == FLOAT else np.uint8)


def numbers(result):
    return np.float64(result.get() if isinstance(result, cv.UMat) else result)


def compiled_kernels():
    return len(list(Path(os.environ["HEDDLE_CACHE_DIR"]).rglob("*")))


@pytest.mark.parametrize("name, kind", [(name, kind) for name, (kinds, _, _) in OPERATIONS.items() for kind in kinds])
def test_operation(name, kind):
    _, operation, tolerance = OPERATIONS[name]
    a, b = picture(kind, 1), picture(kind, 2)
    before = compiled_kernels()
    result = numbers(operation(cv.UMat(a), cv.UMat(b)))
    assert compiled_kernels() > before, "OpenCV fell back to its code for the CPU"
    np.testing.assert_allclose(result, numbers(operation(a, b)), rtol=0, atol=tolerance)
