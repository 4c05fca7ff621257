"""bertopic_job.py FILE FIELD: times BERTopic with MiniLM on a JSON Lines file, and prints JSON.

Imports and loading the model are not timed.
"""

import json
import sys
import time
from pathlib import Path

from bertopic import BERTopic
from sentence_transformers import SentenceTransformer


def main(path: str, field: str) -> None:
    model = BERTopic(embedding_model=SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2"))
    start = time.perf_counter()
    with Path(path).open(encoding="utf-8") as lines:
        topics, _ = model.fit_transform([json.loads(line)[field] for line in lines])
    print(json.dumps({"ms": 1000 * (time.perf_counter() - start), "value": len(set(topics))}))


if __name__ == "__main__":
    main(*sys.argv[1:])
