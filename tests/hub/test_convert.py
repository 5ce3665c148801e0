import io
import json

import pytest
import sentencepiece

from translator_core import ModelError
from translator_core.engine import Sentence
from translator_core.hub.engine import HubEngine
from translator_core.hub.folder import HubFolder

PAIRS = {"the red car": "das rote auto", "a good dog": "ein guter hund", "my old cat": "meine alte katze"}


def convert(source, out, pair=None):
    from translator_core.hub.convert import convert

    out.mkdir()
    convert(str(source), out, pair, report=lambda step: None)
    return HubEngine(HubFolder.open(out))


@pytest.fixture(scope="module")
def marian(hub_extra, tmp_path_factory):
    """A tiny Marian model that knows `PAIRS` by heart, saved as OPUS-MT models are."""
    import torch
    from transformers import MarianConfig, MarianMTModel, MarianTokenizer

    folder, proto = tmp_path_factory.mktemp("marian"), io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([*PAIRS, *PAIRS.values()]),
        model_writer=proto,
        model_type="word",
        vocab_size=21,
    )
    for name in ("source.spm", "target.spm"):
        (folder / name).write_bytes(proto.getvalue())
    pieces = ["</s>", "<unk>", *(f"▁{word}" for word in " ".join([*PAIRS, *PAIRS.values()]).split()), "<pad>"]
    (folder / "vocab.json").write_text(json.dumps({piece: index for index, piece in enumerate(pieces)}))
    files = (str(folder / name) for name in ("source.spm", "target.spm", "vocab.json"))
    tokenizer = MarianTokenizer(*files, source_lang="en", target_lang="de")

    torch.manual_seed(0)
    pad, sizes = len(pieces) - 1, {"layers": 2, "attention_heads": 2, "ffn_dim": 64}
    shape = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()}
    model = MarianMTModel(
        MarianConfig(
            vocab_size=len(pieces),
            d_model=32,
            pad_token_id=pad,
            decoder_start_token_id=pad,
            dropout=0.0,
            **shape,
        )
    )
    batch = tokenizer(list(PAIRS), text_target=list(PAIRS.values()), return_tensors="pt")
    optimizer = torch.optim.Adam(model.parameters(), 0.005)
    for _ in range(80):
        optimizer.zero_grad()
        model(**batch).loss.backward()
        optimizer.step()
        model.get_input_embeddings().weight.data[pad] = 0  # Marian starts from a zero vector
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def test_a_marian_model_translates_and_its_code_is_never_run(marian, tmp_path):
    (marian / "custom.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = json.loads((marian / "config.json").read_text())
    config["auto_map"] = {"AutoConfig": "custom.Config", "AutoModelForSeq2SeqLM": "custom.Model"}
    (marian / "config.json").write_text(json.dumps(config))

    engine = convert(marian, tmp_path / "out")

    assert engine.directions == (("en", "de"),)
    found = engine.translate([Sentence(text, "en", "de") for text in PAIRS], 2)
    assert [hypotheses[0].text for hypotheses in found] == list(PAIRS.values())
    assert found[0][0].attention.weights.shape == (3, 3)
    assert not (tmp_path / "ran").exists()


def test_another_kind_of_model_is_refused(hub_extra, tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "gpt2"}')
    with pytest.raises(ModelError, match="is a gpt2 model"):
        convert(tmp_path, tmp_path / "out")


def test_t5_translates_each_of_its_languages_with_attention(t5_folder):
    text = "The red car is in the garden."
    engine = HubEngine(HubFolder.open(t5_folder))
    (german,), (romanian,) = engine.translate([Sentence(text, "en", "de"), Sentence(text, "en", "ro")], 1)
    assert "grădin" in romanian.text
    words = [german.text[start:end] for start, end in german.attention.target_spans]
    start, end = german.attention.source_spans[german.attention.weights[words.index("Auto")].argmax()]
    assert text[start:end] == "car"
