"""The term tagger: two larger taggers label the bulk patents, and a small one learns from them."""

import random
import tempfile
from collections.abc import Sequence
from pathlib import Path

from claimscope.analyzers.terms_decoding import ALLOWED
from claimscope.evaluation.datasets import bulk_patents
from claimscope.evaluation.term_sets import labelled_numbers, other_fields, thin_film_heads
from claimscope.models.tagger import Tagger
from claimscope.models.tagger_network import Design
from claimscope.models.word_vectors import shipped_word_vectors
from claimscope.records import Patent
from claimscope.training.tagger import Example, Knowledge, Trainer
from claimscope.training.term_examples import as_example, varied
from claimscope.training.term_silver import silver_examples
from claimscope.training.usage import usage_profiles

TEACHERS = (Design(width=128, dilations=(1, 2, 1, 4, 1)), Design(width=96))
TEACHER_EPOCHS = 12
STUDENT = Design(width=96, dilations=(1, 2, 1, 4, 1), dropout=0.1)
STUDENT_EPOCHS = 10
# Silver texts drawn in an epoch, for each labelled one.
SILVER_SHARE = 3


def train_terms(data: Path, out: Path, seed: int) -> None:
    patents = list(bulk_patents(data))
    vectors = shipped_word_vectors()
    knowledge = Knowledge(vectors, usage_profiles(patents, vectors))
    gold = labelled_examples(data, patents)
    teachers = []
    for design in TEACHERS:
        # Saved and reloaded, since ONNX labels text several times faster.
        with tempfile.TemporaryDirectory() as folder:
            fit_on_labels(design, knowledge, gold, TEACHER_EPOCHS, seed).save(Path(folder))
            teachers.append(Tagger(Path(folder)))
    labelled = labelled_numbers()
    silver = silver_examples([p for p in patents if p.publication_number not in labelled], teachers)
    count = min(len(silver), SILVER_SHARE * len(gold))
    student = Trainer(STUDENT, knowledge, ALLOWED, [example.words for example in gold], seed)
    student.fit(lambda: varied(gold + random.sample(silver, count)), STUDENT_EPOCHS)
    student.save(out / "terms")


def labelled_examples(data: Path, patents: Sequence[Patent]) -> list[Example]:
    return list(map(as_example, thin_film_heads(data, "train") + other_fields(patents, "train")))


def fit_on_labels(
    design: Design, knowledge: Knowledge, gold: Sequence[Example], epochs: int, seed: int
) -> Trainer:
    trainer = Trainer(design, knowledge, ALLOWED, [example.words for example in gold], seed)
    trainer.fit(lambda: varied(gold), epochs)
    return trainer
