"""Times the search for decoys at 5,400 articles, and reads the metrics' peak memory at 54,000."""

import argparse
import json
import random
import re
import subprocess
import tempfile
import time
from pathlib import Path

SMALL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SECONDS_WATCHED = 25


def import_corpus(command: list[str], folder: Path, data: Path, articles: int) -> None:
    """Distinct texts: each article is 25 sentences drawn from real ones, and each summary two more."""
    rows = map(json.loads, (data / "xlsum-uk/ukrainian_sample.jsonl").read_text(encoding="utf-8").splitlines())
    sentences = [sentence for row in rows for sentence in re.split(r"(?<=[.!?])\s+", row["text"])]
    rng = random.Random(1)
    with (folder / "rows.jsonl").open("w", encoding="utf-8") as file:
        for number in range(articles):
            article = {"article_id": f"a{number}", "article": " ".join(rng.sample(sentences, 25)), "language": "uk"}
            for kind in ["human", "model"]:
                summary = {"system": kind, "kind": kind, "summary": " ".join(rng.sample(sentences, 2))}
                print(json.dumps(article | summary, ensure_ascii=False), file=file)
    subprocess.run([*command, "import", f"s{articles}", folder / "rows.jsonl"], check=True, capture_output=True)


def peak_mebibytes(command: list[str]) -> int:
    """A whole run would take hours, so it is stopped once it has been scoring for a while."""
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        time.sleep(SECONDS_WATCHED)
        status = Path(f"/proc/{process.pid}/status").read_text()
        process.terminate()
    return int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) // 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--blindpair", type=Path, required=True)
    parser.add_argument("--data", type=Path, required=True)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        command = [str(arguments.blindpair), "--database", f"sqlite://{folder}/bench.db"]
        for articles in [5400, 54_000]:
            import_corpus(command, Path(folder), arguments.data, articles)
        started = time.perf_counter()
        one_case = ["--discriminate", "--metric", f"summac-emb:{SMALL_MODEL}", "--sample", "1"]
        subprocess.run([*command, "audit", "s5400", *one_case], check=True, capture_output=True)
        print(f"Every decoy at 5,400 articles, and scoring one case: {time.perf_counter() - started:.1f} s")
        for metric in ["bertscore", "summac-emb", "support"]:
            peak = peak_mebibytes([*command, "score", "s54000", "--metric", metric])
            print(f"`{metric}` at 54,000 articles: {peak} MiB")


if __name__ == "__main__":
    main()
