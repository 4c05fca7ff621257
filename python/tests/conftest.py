import csv
import json
import random
import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]
SENTENCES = {
    "negative": ["The parcel arrived late.", "The battery died within a week.", "Rude support."],
    "positive": [
        "Great coffee flavour.",
        "The size fits perfectly.",
        "Friendly staff, fair price.",
    ],
}


@pytest.fixture(scope="session")
def records():
    """Seeded reviews. Every text has quotes and a line break, so a careless split cuts one."""
    generator = random.Random(1)

    def create_record(index):
        rating = generator.choice([1, 2, 3, 4, 5, 5, 5])
        first, second = generator.sample(SENTENCES["negative" if rating < 3 else "positive"], 2)
        votes = generator.randrange(8)
        return {
            "product_id": f"P{generator.randrange(12)}",
            "rating": rating,
            "helpful_votes": generator.randint(0, votes),
            "total_votes": votes,
            "date": f"2024-{1 + index % 12:02}-{1 + index % 28:02}",
            "text": f'{first}\n"Café" number {generator.randrange(400)}. {second}',
        }

    return [create_record(index) for index in range(3000)]


@pytest.fixture(scope="session")
def reviews_path(records, tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "reviews.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(records[0]))
        writer.writeheader()
        writer.writerows(records)
    return path


@pytest.fixture(scope="session")
def analyze_with_npm():
    """Returns the npm package's report, or its error code, for each of some paths."""
    script = """
        const [library, paths, options] = JSON.parse(process.argv[1]);
        const { analyze } = await import(library);
        const results = [];
        for (const path of paths) results.push(await analyze(path, options).catch((error) => error.code));
        console.log(JSON.stringify(results));
    """

    def analyze(paths, **options):
        library = (PROJECT / "dist/lib/index.js").as_uri()
        arguments = json.dumps([library, list(map(str, paths)), options])
        command = ["node", "--input-type=module", "--eval", script, arguments]
        return json.loads(subprocess.check_output(command))

    return analyze
