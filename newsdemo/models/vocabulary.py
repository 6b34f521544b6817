"""XLM-R's tokens. SentencePiece holds them in a fifth of the memory that `tokenizers` takes."""

from collections.abc import Iterable

from sentencepiece import SentencePieceProcessor

from newsdemo.models.layout import UNKNOWN, Tokens

LONGEST_TEXT = 10_000  # characters that are split into tokens


class Vocabulary:
    """XLM-R's ids are SentencePiece's plus one, and its <unk> is 3 in place of 0."""

    def __init__(self, model: bytes) -> None:
        self.pieces = SentencePieceProcessor(model_proto=model)

    def split(self, text: str) -> list[int]:
        return [piece + 1 if piece else UNKNOWN for piece in self.pieces.encode(text)]

    def ids(self, text: str, limit: int | None = None) -> Tokens:
        """A text's first tokens, and never none."""
        return tuple(self.split(text[:LONGEST_TEXT])[:limit] or [UNKNOWN])

    def piece(self, token: int) -> str:
        """A token's letters, with a space before them if it starts a word."""
        if token == UNKNOWN:
            return "<unk>"
        return self.pieces.id_to_piece(token - 1).replace("▁", " ")

    def text(self, tokens: Iterable[int]) -> str:
        return "".join(self.piece(token) for token in tokens if token > UNKNOWN).lstrip()
