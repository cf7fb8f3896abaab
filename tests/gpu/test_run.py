"""Tests the runner without a GPU. It runs in a packed folder, on a replay of the simulator."""

import json
import struct
import unittest

import run
from compare import difference
from driver import DriverError
from plans import Buffer, Call, Plan

PLANS: list[Plan] = json.loads(run.read("plans.json"))


class Replay:
    """A context whose kernels write what they wrote in the simulator."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.memory: dict[int, bytes] = {}

    def load(self, texts: list[bytes]) -> None:
        self.ptx = b"".join(texts)

    def allocate(self, size: int) -> int:
        address = (len(self.memory) + 1) << 40
        self.memory[address] = bytes(size)
        return address

    def variable(self, name: str) -> int:
        return self.allocate(0)

    def write(self, address: int, data: bytes) -> None:
        self.memory[address] = data

    def read(self, address: int, size: int) -> bytes:
        return self.memory[address][:size]

    def launch(self, call: Call, parameters: bytes) -> float:
        names = (buffer["name"] for buffer in self.plan["buffers"])
        addresses = dict(zip(names, self.memory, strict=True))
        if call["kernel"].encode() not in self.ptx:
            raise DriverError("no such kernel")
        for pointer in call["parameters"]["pointers"]:
            (address,) = struct.unpack_from("<Q", parameters, pointer["offset"])
            if address >> 40 << 40 != addresses[pointer["buffer"]]:
                raise DriverError("a wild pointer")
        for name, file in call["expected"].items():
            self.memory[addresses[name]] = run.read(file)
        return 3.0 if b"llptx" in self.ptx else 4.0

    def close(self) -> None:
        pass


class Idle(Replay):
    def launch(self, call: Call, parameters: bytes) -> float:
        return 1.0


class Refusing(Replay):
    def load(self, texts: list[bytes]) -> None:
        raise DriverError("refused")


def check(plan: Plan, context: type[Replay]) -> run.Report:
    return run.check(plan, lambda: context(plan), rounds=2)


class Runner(unittest.TestCase):
    def test_right_results_pass(self) -> None:
        self.assertTrue(PLANS)
        for plan in PLANS:
            self.assertEqual(check(plan, Replay).problems, [], plan["name"])

    def test_times_are_set_against_the_peers(self) -> None:
        plan = next(plan for plan in PLANS if len(plan["modules"]) > 1)
        self.assertEqual(run.against_better_peer(check(plan, Replay)), 0.75)

    def test_wrong_results_fail(self) -> None:
        self.assertIn("llptx against the simulator", check(PLANS[0], Idle).problems[0])

    def test_driver_errors_fail(self) -> None:
        self.assertEqual(check(PLANS[0], Refusing).problems[0], "llptx: refused")

    def test_architectures(self) -> None:
        verdicts = [run.runs_on(arch, 100) for arch in ("sm_80", "sm_90a", "sm_100a", "sm_120")]
        self.assertEqual(verdicts, [True, False, True, False])

    def test_comparison(self) -> None:
        buffer: Buffer = PLANS[0]["buffers"][0].copy()
        buffer.update({"element": "bf16", "tolerance": 0, "outliers": 0, "compare": "elementwise"})
        one, next_up, two, nan = (struct.pack("<H", it) for it in (0x3F80, 0x3F81, 0x4000, 0x7FC0))
        self.assertIsNone(difference(buffer, one + nan, next_up + nan))
        self.assertIn("[1] is 2.0, not 1.0", difference(buffer, one + two, one + one) or "")
        self.assertIsNone(difference(buffer | {"outliers": 1}, one + two, one + one))
        self.assertIsNone(difference(buffer | {"compare": "sorted"}, one + two, two + one))
