"""The systems that speed.py times. Each lives in a process of its own, and imports only what it needs."""

from pathlib import Path
from typing import NamedTuple

BATCH_SIZE = 128  # hypotheses


class Job(NamedTuple):
    text: str
    source_tokens: int  # as Tandem reads it, with tags and end
    target_tokens: int  # as Tandem writes it, with end


class Tandem:
    """The whole pipeline: detection, sentences, protected spans, checks and alignment."""

    def __init__(self, beam: int, folder: str) -> None:
        from translator_core import Translator

        self.translator = Translator(folder, beam)

    def translate(self, jobs: list[Job]) -> None:
        self.translator.translate_many([job.text for job in jobs], to="fr")


class OpusShape:
    """Random weights, made to read and write as many tokens as Tandem does."""

    def __init__(self, beam: int, folder: str) -> None:
        import ctranslate2

        self.beam, self.model = beam, ctranslate2.Translator(folder, compute_type="int8", intra_threads=1)

    def translate(self, jobs: list[Job]) -> None:
        # The forced length is a setting of the whole batch, so full batches get their mean length.
        jobs, size = sorted(jobs, key=lambda job: job.source_tokens), BATCH_SIZE // self.beam
        for batch in (jobs[first : first + size] for first in range(0, len(jobs), size)):
            length = round(sum(job.target_tokens for job in batch) / len(batch))
            sources = [["7"] * job.source_tokens for job in batch]
            self.model.translate_batch(
                sources, beam_size=self.beam, min_decoding_length=length, max_decoding_length=length
            )


class T5Small(OpusShape):
    """The real model, with its own tokenizer and output."""

    def __init__(self, beam: int, folder: str) -> None:
        from sentencepiece import SentencePieceProcessor

        super().__init__(beam, folder)
        self.pieces = SentencePieceProcessor(model_file=f"{folder}/spiece.model")

    def translate(self, jobs: list[Job]) -> None:
        texts = [f"translate English to French: {job.text}" for job in jobs]
        sources = self.pieces.encode(texts, out_type=str, add_eos=True, num_threads=1)
        results = self.model.translate_batch(
            sources, beam_size=self.beam, max_batch_size=BATCH_SIZE // self.beam
        )
        self.pieces.decode([result.hypotheses[0] for result in results], num_threads=1)


def build_opus_shape(folder: Path) -> None:
    """OPUS-MT base: 6 + 6 layers of width 512, with a tied vocabulary of 59,514."""
    import numpy as np
    from ctranslate2.specs import Activation, TransformerSpec

    width, feed_forward, vocabulary = 512, 2048, 59_514
    rng = np.random.default_rng(0)

    def fill(linear, outputs: int, inputs: int = width) -> None:
        linear.weight = rng.standard_normal((outputs, inputs), np.float32) * 0.02
        linear.bias = np.zeros(outputs, np.float32)

    def block(spec, *linears) -> None:
        spec.layer_norm.gamma, spec.layer_norm.beta = np.ones(width, np.float32), np.zeros(width, np.float32)
        for linear, *shape in linears:
            fill(linear, *shape)

    spec = TransformerSpec.from_config((6, 6), 8, pre_norm=False, activation=Activation.SWISH)
    fill(spec.decoder.projection, vocabulary)
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = spec.decoder.projection.weight
    for layer in spec.encoder.layer + spec.decoder.layer:
        block(layer.self_attention, *zip(layer.self_attention.linear, (3 * width, width), strict=True))
        block(layer.ffn, (layer.ffn.linear_0, feed_forward), (layer.ffn.linear_1, width, feed_forward))
    for layer in spec.decoder.layer:
        block(layer.attention, *zip(layer.attention.linear, (width, 2 * width, width), strict=True))
    tokens = ["</s>", "<unk>", "<s>", *map(str, range(vocabulary - 3))]
    spec.register_source_vocabulary(tokens)
    spec.register_target_vocabulary(tokens)
    spec.validate()
    spec.optimize("int8")
    folder.mkdir(parents=True)
    spec.save(str(folder))
