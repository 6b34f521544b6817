"""Random weights in the shapes of real models, with tokenizers made from the examples."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

import torch
import transformers
from safetensors.torch import save_file
from sentencepiece import SentencePieceTrainer
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

from newsdemo.models.layout import POSITIONS, VOCABULARY
from newsdemo.models.vocabulary import Vocabulary

MARKS = ["<s>", "<pad>", "</s>", "<unk>"]  # in XLM-R's order
PIECES = 4000  # about as many tokens to a word of the examples as the real tokenizers spend
RUGPT3_LARGE = {"n_embd": 1536, "n_layer": 24, "n_head": 16, "n_positions": 2048}


class SmallVocabulary(Vocabulary):
    def __init__(self, texts: Sequence[str]) -> None:
        model = BytesIO()
        SentencePieceTrainer.train(
            sentence_iterator=iter(texts),
            model_writer=model,
            vocab_size=PIECES,
            hard_vocab_limit=False,
            minloglevel=2,
        )
        super().__init__(model.getvalue())

    def piece(self, token: int) -> str:
        """The network may write any of XLM-R's ids, so they wrap round."""
        return super().piece(1 + (token - 1) % len(self.pieces))


def tokenizer_for(texts: Sequence[str]) -> Tokenizer:
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.ByteLevel(), decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=PIECES,
        special_tokens=MARKS,
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(texts, trainer)
    return tokenizer


def save_xlm_roberta(path: Path, device: str) -> None:
    config = transformers.XLMRobertaConfig(
        vocab_size=VOCABULARY, max_position_embeddings=POSITIONS, type_vocab_size=1
    )
    torch.manual_seed(0)
    with torch.device(device):
        state = transformers.XLMRobertaForMaskedLM(config).state_dict()
    save_file({name: part for name, part in state.items() if ".decoder." not in name}, path)


def save_gpt2(folder: Path, tokenizer: Tokenizer, shape: dict[str, int], device: str) -> None:
    transformers.logging.disable_progress_bar()
    torch.manual_seed(0)
    with torch.device(device):
        network = transformers.GPT2LMHeadModel(transformers.GPT2Config.from_dict(shape))
    network.half().save_pretrained(folder)
    transformers.TokenizersBackend(tokenizer_object=tokenizer).save_pretrained(folder)
