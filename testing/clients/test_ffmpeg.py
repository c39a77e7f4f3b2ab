"""ffmpeg's OpenCL filters against its filters for the CPU."""
import os
import subprocess

import numpy as np
import pytest

WIDTH, HEIGHT, FRAMES = 200, 120, 4
# The two kinds of filter extend a picture differently at its edges.
MARGIN = 8
SHARPEN = "0 -1 0 -1 5 -1 0 -1 0"

# The pixel format, the filter without its _opencl suffix, and the largest difference in levels of 255.
FILTERS = {
    "avgblur": ("yuv444p", "avgblur{}=3", 1),
    "boxblur": ("yuv444p", "boxblur{}=2:1", 1),
    "convolution": ("yuv444p", f"convolution{{}}={SHARPEN}:{SHARPEN}:{SHARPEN}", 0),
    "dilation": ("yuv444p", "dilation{}", 0),
    "erosion": ("yuv444p", "erosion{}", 0),
    "overlay": ("yuv420p", "[second]overlay{}=32:16", 0),
    "pad": ("rgba", "pad{}=iw+40:ih+40:24:16:blue", 0),
    "prewitt": ("yuv444p", "prewitt{}", 1),
    "roberts": ("yuv444p", "roberts{}", 1),
    "sobel": ("yuv444p", "sobel{}", 1),
    "transpose": ("yuv444p", "transpose{}=clock", 0),
    "xfade": ("rgba", "[second]xfade{}=fade:duration=0.16", 1),
}
# ffmpeg's two versions of these compute different things, so the reference is the OpenCL one on Debian's PoCL.
UNLIKE_FILTERS = {
    "colorkey": ("rgba", "colorkey{}=red:0.3:0.2", 1),
    "nlmeans": ("yuv444p", "nlmeans{}=s=6:p=3:r=5", 1),
    "unsharp": ("yuv444p", "unsharp{}=3:3:1.5", 1),
}


def render(pixel_format, graph, uses_opencl, **variables):
    upload, download = (",hwupload", f",hwdownload,format={pixel_format}") if uses_opencl else ("", "")
    shape = f"size={WIDTH}x{HEIGHT}:duration=0.4,format={pixel_format}"
    second = f"rgbtestsrc={shape}{upload}[second];" if graph.startswith("[second]") else ""
    filters = f"{second}testsrc2={shape},noise=alls=20,format={pixel_format}{upload}[first];[first]"
    filters += graph.format("_opencl" if uses_opencl else "") + download
    filters += f",crop=iw-{2 * MARGIN}:ih-{2 * MARGIN}"
    command = "ffmpeg -v error -init_hw_device opencl=heddle -filter_hw_device heddle -filter_complex".split()
    command += [filters, "-frames:v", str(FRAMES), "-f", "rawvideo", "-pix_fmt", pixel_format, "-"]
    pixels = subprocess.check_output(command, env=dict(os.environ, HEDDLE_DEVICES="cpu", **variables), timeout=120)
    return np.frombuffer(pixels, np.uint8).astype(int)


@pytest.mark.parametrize("name", FILTERS | UNLIKE_FILTERS)
def test_filter(name):
    pixel_format, graph, tolerance = (FILTERS | UNLIKE_FILTERS)[name]
    wanted = render(pixel_format, graph, name in UNLIKE_FILTERS, OCL_ICD_VENDORS="/etc/OpenCL/vendors/pocl.icd")
    assert wanted.size > WIDTH * HEIGHT
    np.testing.assert_allclose(render(pixel_format, graph, uses_opencl=True), wanted, rtol=0, atol=tolerance)
