"""Which devices train, and in what precision."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import keras
import tensorflow as tf


def strategy() -> tf.distribute.Strategy:
    """Every GPU if there are any, else the CPU."""
    devices = tf.config.list_logical_devices("GPU") or tf.config.list_logical_devices("CPU")
    if len(devices) == 1:
        return tf.distribute.get_strategy()
    return tf.distribute.MirroredStrategy([device.name for device in devices])


def bfloat16_pays() -> bool:
    """Without instructions for it, bfloat16 is emulated and slower than float32."""
    if gpus := tf.config.list_physical_devices("GPU"):
        details = map(tf.config.experimental.get_device_details, gpus)
        return all(each.get("compute_capability", (0, 0)) >= (8, 0) for each in details)
    processors = Path("/proc/cpuinfo")
    return processors.exists() and "avx512_bf16" in processors.read_text()


@contextmanager
def fastest_precision() -> Iterator[None]:
    """Layers made inside compute in bfloat16 where that pays. Their weights stay float32."""
    before = keras.config.dtype_policy()
    keras.config.set_dtype_policy("mixed_bfloat16" if bfloat16_pays() else "float32")
    try:
        yield
    finally:
        keras.config.set_dtype_policy(before)
