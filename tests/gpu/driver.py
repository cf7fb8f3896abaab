"""The few calls of the CUDA driver that the runner needs."""

import ctypes
import importlib
from typing import Any, Protocol

from plans import Call

# Enough for the corpus's recursive kernels.
STACK_BYTES = 16384


class DriverError(Exception):
    pass


class Context(Protocol):
    """One module on a GPU, with its memory. An error spoils a context, so each run has its own."""

    def load(self, texts: list[bytes]) -> None: ...
    def allocate(self, size: int) -> int: ...
    def variable(self, name: str) -> int: ...
    def write(self, address: int, data: bytes) -> None: ...
    def read(self, address: int, size: int) -> bytes: ...
    def launch(self, call: Call, parameters: bytes) -> float:
        """Runs a kernel to its end, and returns its time in microseconds."""

    def close(self) -> None: ...


class Cuda:
    """A `Context` on the first GPU."""

    def __init__(self) -> None:
        # Imported late, so that the rest can be tested where the package is not installed.
        self.api: Any = importlib.import_module("cuda.bindings.driver")
        self.call("cuInit", 0)
        self.device = self.call("cuDeviceGet", 0)
        self.call("cuCtxSetCurrent", self.call("cuDevicePrimaryCtxRetain", self.device))
        self.call("cuCtxSetLimit", self.api.CUlimit.CU_LIMIT_STACK_SIZE, STACK_BYTES)
        self.events = [self.call("cuEventCreate", 0) for _ in range(2)]
        self.module: Any = None

    def call(self, function: str, *arguments: object) -> Any:
        """Returns the first result after the status, if there is one."""
        status, *results = getattr(self.api, function)(*arguments)
        if status != self.api.CUresult.CUDA_SUCCESS:
            raise DriverError(f"{function}: {status.name}")
        return results[0] if results else None

    def name(self) -> str:
        name: bytes = self.call("cuDeviceGetName", 128, self.device)
        return name.partition(b"\0")[0].decode()

    def capability(self) -> int:
        """As in the number of `sm_90`."""
        prefix = "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_"
        attributes = (
            getattr(self.api.CUdevice_attribute, prefix + part) for part in ("MAJOR", "MINOR")
        )
        major, minor = (self.call("cuDeviceGetAttribute", it, self.device) for it in attributes)
        return int(10 * major + minor)

    def load(self, texts: list[bytes]) -> None:
        # Linking makes code relocatable, which costs speed, so a lone text is loaded as it is.
        if len(texts) == 1:
            self.module = self.call("cuModuleLoadData", texts[0] + b"\0")
            return
        linker = self.call("cuLinkCreate", 0, [], [])
        kind = self.api.CUjitInputType.CU_JIT_INPUT_PTX
        for text in texts:
            self.call("cuLinkAddData", linker, kind, text + b"\0", len(text) + 1, b"ptx", 0, [], [])
        self.module = self.call("cuModuleLoadData", self.call("cuLinkComplete", linker))
        self.call("cuLinkDestroy", linker)

    def allocate(self, size: int) -> int:
        return int(self.call("cuMemAlloc", size))

    def variable(self, name: str) -> int:
        return int(self.call("cuModuleGetGlobal", self.module, name.encode()))

    def write(self, address: int, data: bytes) -> None:
        self.call("cuMemcpyHtoD", address, data, len(data))

    def read(self, address: int, size: int) -> bytes:
        data = bytearray(size)
        self.call("cuMemcpyDtoH", data, address, size)
        return bytes(data)

    def configuration(self, call: Call) -> Any:
        config = self.api.CUlaunchConfig()
        config.gridDimX, config.gridDimY, config.gridDimZ = call["grid"]
        config.blockDimX, config.blockDimY, config.blockDimZ = call["block"]
        config.sharedMemBytes = call["shared"]
        if call["cluster"]:
            attribute = self.api.CUlaunchAttribute()
            attribute.id = self.api.CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION
            size = attribute.value.clusterDim
            size.x, size.y, size.z = call["cluster"]
            config.attrs, config.numAttrs = [attribute], 1
        return config

    def launch(self, call: Call, parameters: bytes) -> float:
        kernel = self.call("cuModuleGetFunction", self.module, call["kernel"].encode())
        limit = self.api.CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
        self.call("cuFuncSetAttribute", kernel, limit, call["shared"])
        data, size = ctypes.create_string_buffer(parameters), ctypes.c_size_t(len(parameters))
        extra = (ctypes.c_void_p * 5)(
            self.api.CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT,
            ctypes.addressof(data),
            self.api.CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT,
            ctypes.addressof(size),
            self.api.CU_LAUNCH_PARAM_END_AS_INT,
        )
        config, (start, end) = self.configuration(call), self.events
        self.call("cuEventRecord", start, 0)
        self.call("cuLaunchKernelEx", config, kernel, 0, ctypes.addressof(extra))
        self.call("cuEventRecord", end, 0)
        self.call("cuCtxSynchronize")
        return float(1000 * self.call("cuEventElapsedTime", start, end))

    def close(self) -> None:
        self.api.cuDevicePrimaryCtxRelease(self.device)
