"""Markdown structure: sections, blocks and sentences, each block with its role."""

from ...load.source import Source
from ..document import Document
from .blocks import read_blocks
from .roles import assign_roles
from .sentences import split_sentences


def read_document(source: Source, body_line: int = 1) -> Document:
    document = read_blocks(source, body_line)
    for block in document.blocks:
        block.sentences = split_sentences(block)
    assign_roles(document)
    return document
