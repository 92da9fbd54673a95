"""Trains the tagger, and writes `grammars/tagger.npz`: `python -m training.train CLONE`."""

import argparse
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from asymmetry.read.tagger.acts import ACTS, QUESTIONS

from .fit import fit, predict
from .lessons import gather
from .model import Model
from .registry import Row, read_rows
from .splice import Splicer
from .table import Table
from .vectors import word_vectors
from .written import passages

WEIGHTS = Path(__file__).parents[1] / "grammars" / "tagger.npz"
_GATE_LOSES = 0.01
_WHOLE_DECAY = 0.03


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path, help="a clone of the registry")
    parser.add_argument("--work", type=Path, default=Path("build/tagger"), help="for caches")
    parser.add_argument("--passes", type=int, default=9)
    parser.add_argument("--rate", type=float, default=1.0, help="scales the learning rates")
    parser.add_argument("--resume", action="store_true", help="start from the last checkpoint")
    parser.add_argument("--sample", type=float, default=1.0, help="the share of lessons to use")
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    args = parser.parse_args()
    if args.resume and not (args.work / "checkpoint.pt").exists():
        parser.error(f"{args.work} has no checkpoint.pt; train once without --resume")
    args.work.mkdir(parents=True, exist_ok=True)
    np.random.seed(0)
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    torch.set_float32_matmul_precision("medium")  # a third quicker where the processor has bfloat16

    words, vectors = word_vectors(args.clone, args.work)
    ids = {word: i for i, word in enumerate(words)}
    table, lessons = gather(args.clone, args.work, ids)
    actless = (each.rows[0] for each in lessons if not each.targets.any())
    splicer = Splicer(table, (row for row in actless if table.written[row]), ids)
    lessons = [each for each in lessons if each.promised or np.random.random() < args.sample]
    wholes = [*read_rows("skills"), *written_jobs()]
    model = Model(vectors)
    if args.resume:
        model.load_state_dict(torch.load(args.work / "checkpoint.pt"))
    fit(model, splicer, lessons, args.passes, args.rate, args.work)
    fit_questions(model, table, wholes)
    open_gate(model, table, read_rows("held-out"))
    vocabulary = np.frombuffer("\n".join(words).encode(), np.uint8)
    np.savez_compressed(args.output, words=vocabulary, **model.as_integers())


def written_jobs() -> list[Row]:
    """Few real skills are short, so some written passages stand for short procedures."""
    acts = {passage.source: {a for _, own in passage.marks for a in own} for passage in passages()}
    return [
        {"id": source, "procedure": True, "has_output_contract": "format" in own}
        for source, own in acts.items()
        if not own.isdisjoint(("run", "format", "fail"))
    ][::6]


def fit_questions(model: Model, table: Table, skills: list[Row]) -> None:
    """A logistic regression from the sum of a skill's sentences to the labels of the whole."""
    model.eval()
    skills = [skill for skill in skills if len(table.rows[skill["id"]])]
    with torch.no_grad():
        settings = (model.setting(table, table.rows[skill["id"]])[0] for skill in skills)
        summaries = torch.stack([torch.cat([each.mean(0), each.amax(0)]) for each in settings])
    answers = torch.tensor([[float(skill[name]) for name in QUESTIONS] for skill in skills])
    layer, spread = model.linear("whole"), summaries.std(0) + 0.01
    optimizer = torch.optim.LBFGS(layer.parameters(), max_iter=500, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        penalty = _WHOLE_DECAY * (layer.weight * spread).square().sum() / len(QUESTIONS)
        total = cross_entropy(layer(summaries), answers) + penalty
        total.backward()
        return total

    optimizer.step(loss)


def open_gate(model: Model, table: Table, skills: list[Row]) -> None:
    """Lets through nearly every held-out sentence in which the deep layers would find an act."""
    acts, gate = predict(model, table, np.concatenate([table.rows[s["id"]] for s in skills]))
    level = np.quantile(gate[acts[:, : len(ACTS)].max(axis=1) > -0.5], _GATE_LOSES)
    model.linear("gate").bias.data -= float(level)
    print(f"the gate passes {(gate > level).mean():.0%} of held-out sentences")


if __name__ == "__main__":
    main()
