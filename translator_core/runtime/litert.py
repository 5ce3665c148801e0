"""One LiteRT graph with inputs of changing shapes. Not thread-safe."""

import ctypes
import mmap
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from ai_edge_litert.interpreter import Interpreter
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class Graph:
    def __init__(self, path: Path) -> None:
        self._interpreter = Interpreter(str(path), num_threads=1)
        with _silenced():
            self._interpreter.allocate_tensors()
        _release_pages(path)
        self._inputs = [detail["index"] for detail in self._interpreter.get_input_details()]
        self._outputs = [detail["index"] for detail in self._interpreter.get_output_details()]
        self._shapes: list[tuple[int, ...]] = []

    def resize(self, shapes: list[tuple[int, ...]]) -> None:
        if shapes != self._shapes:
            self._shapes = []
            for index, shape in zip(self._inputs, shapes, strict=True):
                self._interpreter.resize_tensor_input(index, shape)
            self._interpreter.allocate_tensors()
            self._shapes = shapes

    def run(self, inputs: Sequence[Floats]) -> None:
        """Replaces the first inputs; the rest keep their values."""
        for index, array in zip(self._inputs, inputs, strict=False):
            self._interpreter.set_tensor(index, array)
        self._interpreter.invoke()

    def input(self, position: int) -> Floats:
        """The graph's own memory: let go of it before calling the graph again."""
        return self._interpreter.tensor(self._inputs[position])()

    def output(self, position: int) -> Floats:
        """The graph's own memory, likewise."""
        return self._interpreter.tensor(self._outputs[position])()

    def copies(self, start: int = 0) -> list[Floats]:
        return [self._interpreter.get_tensor(index) for index in self._outputs[start:]]


@contextmanager
def _silenced() -> Iterator[None]:
    """LiteRT announces its delegate on standard error, and has no setting against it."""
    saved, null = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(null, 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        os.close(null)


def _release_pages(path: Path) -> None:
    """XNNPACK now has its own copy of the weights, so the mapped file need not stay in memory too."""
    if sys.platform != "linux":
        return
    for mapping in Path("/proc/self/maps").read_bytes().splitlines():
        addresses, permissions = mapping.split()[:2]
        if mapping.endswith(bytes(path)) and permissions.startswith(b"r-"):
            start, end = (int(address, 16) for address in addresses.split(b"-"))
            ctypes.CDLL(None).madvise(
                ctypes.c_void_p(start), ctypes.c_size_t(end - start), mmap.MADV_DONTNEED
            )
