"""What int8 costs against Keras in float32: python -m benchmarks.int8 NAME.en-fr.tsv ...

The bare networks, greedy, on the first 1,500 lines of each file, in the direction that its name gives.
"""

import sys
from pathlib import Path

import tensorflow as tf

from translator_core.engine import Sentence
from translator_core.network.network import Network
from translator_core.runtime.folder import ModelFolder, bundled_names
from translator_core.runtime.network_engine import NetworkEngine
from translator_core.runtime.vocabulary import END
from translator_core.text.cleaning import clean
from translator_core.text.traced import Traced
from translator_core.training.batches import padded
from translator_core.training.evaluation import score
from translator_core.training.validation import greedy

LINES, BATCH, ALONE = 1500, 32, 200


def compare(name: str, paths: list[Path]) -> None:
    folder = ModelFolder.open(name)
    network, engine, vocabulary = Network.load(folder), NetworkEngine(folder), folder.vocabulary
    run = tf.function(lambda source: greedy(network, source), [tf.TensorSpec((None, None), tf.int32)], False)
    for path in paths:
        source, target = path.suffixes[-2].strip(".").split("-")
        rows = [line.split("\t") for line in path.read_text().splitlines()[:LINES]]
        rows.sort(key=lambda row: len(row[0]))
        sentences = [Sentence(clean(Traced.of(row[0])).text, source, target) for row in rows]
        tags = vocabulary.tags(target, "informal" if engine.has_formality(target) else None)
        ids = [[*tags, *vocabulary.encode(sentence.text), END] for sentence in sentences]
        batches = (run(padded(ids[first : first + BATCH])).numpy() for first in range(0, len(ids), BATCH))
        exact = [vocabulary.decode(output) for batch in batches for output in batch.tolist()]
        fast = [found[0].text for found in engine.translate(sentences, 1)]
        sample = range(0, len(rows), max(len(rows) // ALONE, 1))
        moved = sum(engine.translate([sentences[i]], 1)[0][0].text != fast[i] for i in sample)
        before, after = (score(outputs, [row[1] for row in rows]).chrf for outputs in (exact, fast))
        print(
            f"| `{name}` | {path.stem} | {before:.2f} | {after:.2f} | {moved} of {len(sample)} |", flush=True
        )


if __name__ == "__main__":
    print("| Model | Set | chrF, float32 | chrF, int8 | Changed when alone |\n|---|---|---|---|---|")
    for model in reversed(bundled_names()):
        compare(model, [Path(argument) for argument in sys.argv[1:]])
