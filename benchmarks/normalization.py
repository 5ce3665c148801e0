"""What normalization does for LeNet-5 on CIFAR-10, and for the translator."""

from collections import defaultdict
from itertools import product
from pathlib import Path

import keras
import numpy as np
import typer
from PIL import Image

from benchmarks.presets import Experiment, Language
from translator_core.pictures.curves import Curve, draw_curves
from translator_core.training.corpus import Corpus
from translator_core.training.job import Budget, Job

app = typer.Typer(help=__doc__)

Images = tuple[np.ndarray, np.ndarray]
BATCH = 64
# Keras's default learning rates.
OPTIMIZERS = {"SGD": (keras.optimizers.SGD, 0.01), "Adam": (keras.optimizers.Adam, 0.001)}
LENETS = {
    "none": (False, False),
    "input": (True, False),
    "batch": (False, True),
    "input and batch": (True, True),
}


def read_images(folder: Path) -> Images:
    """Pixels from 0 to 1 and labels, from a folder that holds one folder for each class."""
    paths = sorted(folder.glob("*/*.jpg"))
    _, labels = np.unique([path.parent.name for path in paths], return_inverse=True)
    return np.stack([np.asarray(Image.open(path)) for path in paths]) / np.float32(255), labels


def lenet5(images: np.ndarray, normalize_input: bool, normalize_batches: bool) -> keras.Model:
    layers = [keras.Input(images.shape[1:])]
    if normalize_input:
        layers.append(keras.layers.Normalization())
        layers[-1].adapt(images)

    def activated(layer: keras.Layer) -> list[keras.Layer]:
        norm = [keras.layers.BatchNormalization()] if normalize_batches else []
        return [layer, *norm, keras.layers.ReLU()]

    for filters in (6, 16):
        layers += [*activated(keras.layers.Conv2D(filters, 5)), keras.layers.MaxPooling2D()]
    layers.append(keras.layers.Flatten())
    for units in (120, 84):
        layers += activated(keras.layers.Dense(units))
    return keras.Sequential([*layers, keras.layers.Dense(10)])


def fit_lenet(train: Images, test: Images, optimizer: str, variant: str, epochs: int) -> dict[str, list]:
    keras.utils.set_random_seed(0)
    model = lenet5(train[0], *LENETS[variant])
    kind, rate = OPTIMIZERS[optimizer]
    schedule = keras.optimizers.schedules.CosineDecay(rate, epochs * len(train[0]) // BATCH)
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    model.compile(kind(schedule), loss, metrics=["accuracy"], jit_compile=False, steps_per_execution=32)
    return model.fit(*train, batch_size=BATCH, epochs=epochs, validation_data=test, verbose=0).history


@app.command()
def lenet(cifar: Path, plot: Path, epochs: int = 10) -> None:
    """Train LeNet-5 with and without normalization. CIFAR holds the folders train and test."""
    train, test = read_images(cifar / "train"), read_images(cifar / "test")
    panels: dict[str, dict[str, Curve]] = defaultdict(dict)
    print("| Optimizer | Normalization | Validation accuracy | Validation loss |\n|---|---|---|---|")
    for optimizer, variant in product(OPTIMIZERS, LENETS):
        history = fit_lenet(train, test, optimizer, variant, epochs)
        print(
            f"| {optimizer} | {variant} | {history['val_accuracy'][-1]:.1%} | {history['val_loss'][-1]:.2f} |"
        )
        for measure in ("accuracy", "loss"):
            panels[f"{optimizer}: validation {measure}"][variant] = list(
                enumerate(history[f"val_{measure}"], 1)
            )
    plot.write_bytes(draw_curves(panels, "Epoch"))


@app.command()
def translator(
    pairs: Path, test: Path, language: Language, models: Path, plot: Path, epochs: float = 0.25
) -> None:
    """Train `small` on equal data with each normalization."""
    runs = {
        kind: (Job("small", normalization=kind), Budget(epochs=epochs)) for kind in ("none", "batch", "layer")
    }
    Experiment(Corpus(pairs, "en", language), test, models, plot).run(runs)


if __name__ == "__main__":
    app()
