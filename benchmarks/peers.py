"""What people would otherwise use: MiniLM, and Elasticsearch by the usual recipe."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import onnxruntime
from elasticsearch import Elasticsearch, helpers
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from claimscope.analyzers.vectors import unit
from claimscope.models.stem_table import Floats
from claimscope.records import Patent

_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_BATCH = 16


class MiniLM:
    """int8 all-MiniLM-L6-v2 on every core, in batches of similar length."""

    def __init__(self) -> None:
        self._tokenizer = Tokenizer.from_file(hf_hub_download(_REPOSITORY, "tokenizer.json"))
        self._tokenizer.enable_truncation(256)
        self._tokenizer.enable_padding()
        options = onnxruntime.SessionOptions()
        # Spinning threads would take the cores from the server between queries.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        model = hf_hub_download(_REPOSITORY, "onnx/model_quantized.onnx")
        self._session = onnxruntime.InferenceSession(model, options)

    def encode(self, texts: Sequence[str]) -> Floats:
        vectors = np.zeros((len(texts), 384), np.float32)
        order = np.argsort([len(text) for text in texts])
        for start in range(0, len(texts), _BATCH):
            places = order[start : start + _BATCH]
            encoded = self._tokenizer.encode_batch([texts[place] for place in places])
            ids = np.array([each.ids for each in encoded])
            mask = np.array([each.attention_mask for each in encoded])
            inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": ids * 0}
            vectors[places] = (self._session.run(None, inputs)[0] * mask[..., None]).sum(axis=1)
        return unit(vectors)


class Recipe:
    """One hybrid query an element, fused by reciprocal rank, then highlights for the top hits.

    It has one MiniLM vector a patent, for title and abstract: the cheapest form of the recipe.
    Elements are split at semicolons, and all of a claim's queries go in one request.
    """

    def __init__(self, url: str, name: str) -> None:
        self._client, self._name, self._encoder = (
            Elasticsearch(url, request_timeout=600),
            name,
            MiniLM(),
        )

    def build(self, patents: Iterable[Patent], originals: Sequence[Patent]) -> None:
        """A copy gets its original's vector with a little noise."""
        if self._client.indices.exists(index=self._name):
            return
        summaries = [f"{patent.title}. {patent.abstract}" for patent in originals]
        vectors, noise = self._encoder.encode(summaries), np.random.default_rng(0)
        vector = {"type": "dense_vector", "dims": 384, "index_options": {"type": "int8_hnsw"}}
        fields = {"text": {"type": "text"}, "priority": {"type": "date"}, "vector": vector}
        self._client.indices.create(
            index=self._name, mappings={"properties": fields}, settings={"number_of_replicas": 0}
        )
        actions = (
            {
                "_index": self._name,
                "_id": patent.publication_number,
                "text": "\n".join(
                    [patent.title, patent.abstract, *patent.claims, *patent.description]
                ),
                "priority": patent.priority_date or "1900-01-01",
                "vector": (
                    vectors[place % len(vectors)]
                    + noise.normal(0, 0.01 * (place >= len(vectors)), 384)
                )
                .round(4)
                .tolist(),
            }
            for place, patent in enumerate(patents)
        )
        helpers.bulk(self._client, actions, chunk_size=200)
        self._client.indices.refresh(index=self._name)

    def search(self, claim: str, before: str, evidence: bool, k: int = 10) -> list[str]:
        elements = [" ".join(part.split()[:200]) for part in claim.split(";") if part.strip()]
        in_time = {"range": {"priority": {"lt": before}}}
        bodies = [
            {
                "query": {"bool": {"must": {"match": {"text": element}}, "filter": in_time}},
                "knn": {
                    "field": "vector",
                    "query_vector": vector.tolist(),
                    "k": 100,
                    "filter": in_time,
                    "boost": 30,
                },
                "size": 100,
            }
            for element, vector in zip(elements, self._encoder.encode(elements), strict=True)
        ]
        fused: Counter[str] = Counter()
        for hits in self._hits(bodies):
            fused.update({hit["_id"]: 1 / (60 + rank) for rank, hit in enumerate(hits)})
        best = [number for number, _ in fused.most_common(k)]
        if evidence:
            quote = {"number_of_fragments": 1, "fragment_size": 400, "order": "score"}
            highlight = {"fields": {"text": quote}, "max_analyzed_offset": 999_999}
            self._hits(
                {
                    "query": {
                        "bool": {
                            "should": {"match": {"text": element}},
                            "filter": {"ids": {"values": best}},
                        }
                    },
                    "highlight": highlight,
                }
                for element in elements
            )
        return best

    def _hits(self, bodies: Iterable[dict[str, Any]]) -> list[list[dict[str, Any]]]:
        lines = [
            line
            for body in bodies
            for line in ({"request_cache": False}, body | {"_source": False})
        ]
        responses = self._client.msearch(index=self._name, searches=lines)["responses"]
        return [response["hits"]["hits"] for response in responses]
