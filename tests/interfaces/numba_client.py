"""Compiles each source in numba/ with numba-cuda, and writes the PTX to the working folder.

With the argument `call`, it first calls `llptx.use_in_numba`.
"""

import runpy
import sys
import warnings
from pathlib import Path
from types import SimpleNamespace

from numba import cuda
from numba.cuda import codegen, dispatcher

if sys.argv[1:] == ["call"]:
    import llptx

    llptx.use_in_numba()
    assert cuda.jit(lambda: None).targetoptions["lto"] is False

# With debug=True each module is a PTX file of its own, and `compile_ptx` returns only one.
compiled = []
get_asm_strs = codegen.CUDACodeLibrary.get_asm_strs


def recording(*arguments, **keywords):
    compiled[:] = get_asm_strs(*arguments, **keywords)
    return list(compiled)


codegen.CUDACodeLibrary.get_asm_strs = recording

for path in sorted(Path(__file__).with_name("numba").glob("*.py")):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        source = runpy.run_path(str(path))
        options = {"cc": (8, 0), **source.get("OPTIONS", {})}
        # Typing a call to a device function asks the GPU for its compute capability.
        gpu = SimpleNamespace(compute_capability=options["cc"])
        dispatcher.get_current_device = lambda gpu=gpu: gpu
        try:
            compiled[:] = [cuda.compile_ptx(source["kernel"], source["SIGNATURE"], **options)[0]]
        except RuntimeError as error:
            if "multiple PTX files" not in str(error):
                raise
    for index, ptx in enumerate(compiled):
        Path(f"{path.stem}.{index}.ptx").write_text(ptx)
    for warning in caught:
        print(path.stem, warning.category.__name__, repr(str(warning.message)))
