"""Learns the vocabulary, and the word vectors that training starts from, on the unlabelled pool."""

from collections import Counter
from pathlib import Path

import numpy as np
from gensim.models import Word2Vec
from numpy.typing import NDArray

from asymmetry.read.tagger.words import words_of

from .registry import documents, pool_ids
from .written import passages

WIDTH = 96
VOCABULARY_SIZE = 16_000
_MARKERS = ("<unknown>", "<start>", "<end>")


def word_vectors(clone: Path, work: Path) -> tuple[list[str], NDArray[np.float32]]:
    """The words in the order of their ids, and a vector for each."""
    saved = work / "vectors.npz"
    if not saved.exists():
        corpus = work / "corpus.txt"
        common = _write_corpus(clone, corpus)
        model = Word2Vec(
            corpus_file=str(corpus), vector_size=WIDTH, sg=1, window=3, epochs=3, workers=2
        )
        known = [word for word in common if word in model.wv][:VOCABULARY_SIZE]
        ours = (word for passage in passages() for word in words_of(passage.text))
        words = list(dict.fromkeys([*known, *sorted(word for word in ours if word in model.wv)]))
        vectors = model.wv[words] - model.wv[words].mean(axis=0)
        vectors *= np.sqrt(WIDTH) / np.linalg.norm(vectors, axis=1, keepdims=True)
        np.savez(saved, words=words, vectors=vectors)
    with np.load(saved) as arrays:
        vectors = np.pad(arrays["vectors"], ((len(_MARKERS), 0), (0, 0)))
        return [*_MARKERS, *arrays["words"].tolist()], vectors.astype(np.float32)


def _write_corpus(clone: Path, path: Path) -> list[str]:
    """Returns the words by how many skills use them, so that no one skill's names rank high."""
    skills_using: Counter[str] = Counter()
    with path.open("w", encoding="utf-8") as corpus:
        for _, document in documents(clone, pool_ids()):
            lines = [words_of(s.plain) for s in document.sentences]
            skills_using.update({word for line in lines for word in line if word.isascii()})
            corpus.writelines(" ".join(line) + "\n" for line in lines if len(line) > 2)
        corpus.writelines(" ".join(words_of(passage.text)) + "\n" for passage in passages())
    return sorted(skills_using, key=lambda word: (-skills_using[word], word))
