"""Lists the unlabelled sentences that the last checkpoint is least sure of, ready to be labelled.

`python -m training.choose CLONE waits=500 fallback=200` prints, for each, the start of a line of
`labels/sentences.tsv` and then its surroundings.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
import torch

from asymmetry.read.tagger.features import NEIGHBOURS, sentences_of

from .fit import predict
from .lessons import COLUMNS
from .model import Model
from .registry import documents, pool_ids, read_rows, read_sentence_labels
from .table import Array, Table, page_of, skill_pages
from .vectors import word_vectors

_MOST_OF_A_SKILL = 8
_LEAST_CHANCE = 0.03


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path, help="a clone of the registry")
    parser.add_argument("quotas", nargs="+", help="ACT=NUMBER")
    parser.add_argument("--work", type=Path, default=Path("build/tagger"))
    parser.add_argument("--skills", type=int, default=8000, help="how many to search")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if not (args.work / "checkpoint.pt").exists():
        parser.error(f"{args.work} has no checkpoint.pt; run training.train first")
    words, vectors = word_vectors(args.clone, args.work)
    model = Model(vectors).eval()
    model.load_state_dict(torch.load(args.work / "checkpoint.pt"))
    unread = sorted({*pool_ids()} - {skill["id"] for skill in read_rows("skills")})
    names = set(Random(args.seed).sample(unread, min(args.skills, len(unread))))
    ids = {word: i for i, word in enumerate(words)}
    table = Table(skill_pages(args.clone, args.work, names, ids).items())
    quotas = {act: int(number) for act, number in (each.split("=") for each in args.quotas)}
    chosen = defaultdict(list)
    for name, index in _doubtful(model, table, quotas, np.random.default_rng(args.seed)):
        chosen[name].append(index)
    for name, document in documents(args.clone, chosen):
        sentences, neighbours = sentences_of(document), page_of(document, ids).neighbours
        for index in (index for index in chosen[name] if index < len(sentences)):
            line, _, column = table.places[table.rows[name][index]].tolist()
            near = zip(NEIGHBOURS, neighbours[index], strict=True)
            texts = {where: sentences[i].text for where, i in near if i >= 0}
            block = sentences[index].block
            place = {"id": name, "line": line, "column": column}
            print(json.dumps({**place, "kind": block.kind, "marker": block.marker, **texts}))


def _doubtful(
    model: Model, table: Table, quotas: dict[str, int], dice: np.random.Generator
) -> Iterator[tuple[str, int]]:
    """A skill and the index of a sentence. The nearer to even odds, the likelier it is drawn."""
    rows = _past_the_gate(model, table)
    chances = torch.from_numpy(predict(model, table, rows)[0]).sigmoid().numpy()
    names = np.repeat(list(table.rows), [len(each) for each in table.rows.values()])
    labelled = (row for row in read_sentence_labels() if row["id"] in table.rows)
    seen = {_wording(table, i) for r in labelled for i in table.at(r["id"], r["line"], r["column"])}
    taken: Counter[str] = Counter()
    for act, quota in quotas.items():
        chance = chances[:, COLUMNS[act]]
        doubt = np.where(chance > _LEAST_CHANCE, chance**1.5 * (1.02 - chance), 0)
        order = np.argsort(-doubt / dice.exponential(size=len(rows)))[: np.count_nonzero(doubt)]
        goal = taken.total() + quota
        for row in rows[order]:
            name, wording = str(names[row]), _wording(table, row)
            if taken.total() < goal and wording not in seen and taken[name] < _MOST_OF_A_SKILL:
                seen.add(wording)
                taken[name] += 1
                yield name, int(row - table.rows[name][0])


@torch.no_grad()
def _past_the_gate(model: Model, table: Table) -> Array:
    parts = np.array_split(np.arange(len(table.sizes)), len(table.sizes) // 256 + 1)
    gate = torch.cat([model.layers["gate"](model.setting(table, part)[0]) for part in parts])
    return np.flatnonzero(gate.sigmoid()[:, 0].numpy() > 2 * _LEAST_CHANCE)


def _wording(table: Table, row: int) -> bytes:
    return table.ids[table.starts[row] :][: table.sizes[row]].tobytes()


if __name__ == "__main__":
    main()
