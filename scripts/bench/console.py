"""Times the organiser's pages on a study of Ukrainian XL-Sum's size, and its upload, import and deletion."""

import argparse
import json
import random
import re
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import httpx

TARGET_MS = 200
RUNS = 9
LETTERS = "абвгдежзиклмнопрстуфхя"


def write_corpus(sample: Path, articles: int, target: Path) -> None:
    """Repeats the sample. One word in twenty gets a random ending, so that the vocabulary grows as a real one does."""
    rows = [json.loads(line) for line in sample.read_text().splitlines()]
    chance = random.Random(1)

    def varied(text: str) -> str:
        words = text.split(" ")
        for place in chance.sample(range(len(words)), len(words) // 20):
            words[place] += "".join(chance.choices(LETTERS, k=2))
        return " ".join(words)

    with target.open("w") as out:
        for number in range(articles):
            row = rows[number % len(rows)]
            article = {"article_id": f"uk-{number}", "article": varied(row["text"]), "language": "uk"}
            summaries = {"human": varied(row["summary"]), "model": varied(row["text"][:200])}
            out.write(json.dumps(article | summaries, ensure_ascii=False) + "\n")


@contextmanager
def signed_in(blindpair: Path, database: str) -> Iterator[httpx.Client]:
    command = [str(blindpair), "--database", database, "serve", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            link = server.stdout.readline().split()[-1]
            with httpx.Client(base_url=link.split("/sign-in")[0], follow_redirects=True, timeout=300) as client:
                client.get(link).raise_for_status()
                yield client
        finally:
            server.terminate()


@contextmanager
def step(name: str, steps: list[str]) -> Iterator[None]:
    started = time.perf_counter()
    yield
    steps.append(f"| {name} | {time.perf_counter() - started:.1f} |")


def found(pattern: str, page: httpx.Response) -> str:
    match = re.search(pattern, page.text)
    assert match, f"{page.url} lacks {pattern}"
    return match[1]


def time_page(client: httpx.Client, name: str, path: str, expected: str) -> bool:
    """Asks until the page holds its answer, and then RUNS times more. Prints a row, and says if it met the target."""
    started = time.perf_counter()
    before: list[float] = []
    after: list[float] = []
    while len(after) < RUNS:
        page = client.get(path).raise_for_status()
        milliseconds = page.elapsed.total_seconds() * 1000
        if expected in page.text:
            after.append(milliseconds)
        else:
            before.append(milliseconds)
            assert time.perf_counter() - started < 120, f"{path} never showed {expected!r}"
            time.sleep(0.25)
    wait = f"{time.perf_counter() - started - sum(after) / 1000:.1f}" if before else ""
    slowest = max(before + after)
    print(f"| {name} | {statistics.median(after):.0f} | {slowest:.0f} | {wait} |", flush=True)
    return slowest < TARGET_MS


def time_pages(client: httpx.Client, study: str, articles: int) -> bool:
    article = found(r'href="([^"]+/corpus/\d+)"', client.get(f"{study}/corpus"))
    writer = found(r"(/write/\w+)", client.post(f"{study}/writers", data={"name": "writer1", "language": "uk"}))
    pages = [
        ("Studies", "/studies", f"{articles:,}"),
        ("Overview, with warnings", study, "twice as long"),
        ("Files", f"{study}/files", "Export"),
        ("Corpus, first page", f"{study}/corpus", "uk-0"),
        ("Corpus, last page", f"{study}/corpus?page={articles // 25}", "uk-9"),
        ("Search, one article", f"{study}/corpus?q={articles - 1}", f"uk-{articles - 1}"),
        ("Search, common word", f"{study}/corpus?q={quote('УКРАЇН')}", "<mark>"),
        ("Search, eight common terms", f"{study}/corpus?q={quote('про ння ого ськ ати ові на що')}", "<mark>"),
        ("Article", article, "2 summaries"),
        ("Systems", f"{study}/systems", f"{articles:,}"),
        ("Statistics", f"{study}/statistics", "words on average"),
        ("Models", f"{study}/models", "Generate"),
        ("Settings", f"{study}/settings", "Recruitment"),
        ("Writers", f"{study}/writers", f"0 of {articles:,}"),
        ("Team", f"{study}/team", "Owner"),
        ("Writer's list", writer, "Summarise"),
        ("Writer's editor", found(r'href="(/write/\w+/\d+)"', client.get(writer)), "Guidelines"),
    ]
    print("| Page | Median, ms | Slowest, ms | Answer ready after, s |\n|---|--:|--:|--:|")
    met_target = [time_page(client, *page) for page in pages]
    return all(met_target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--blindpair", type=Path, required=True)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--articles", type=int, default=54_000)
    parser.add_argument("--database", help="an empty database; by default a new SQLite file")
    arguments = parser.parse_args()
    study, steps = "/studies/large", ["| Step | Seconds |", "|---|--:|"]
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus.jsonl")
        write_corpus(arguments.data / "xlsum-uk/ukrainian_sample.jsonl", arguments.articles, corpus)
        with signed_in(arguments.blindpair, arguments.database or f"sqlite://{folder}/bench.db") as client:
            client.post("/studies", data={"name": "large"}).raise_for_status()
            with step(f"Upload {corpus.stat().st_size >> 20} MiB and preview", steps), corpus.open("rb") as file:
                preview = client.post(f"{study}/files", files={"files": file}).raise_for_status()
            roles = {f"role/corpus.jsonl/{kind}": f"{kind}_summary" for kind in ("human", "model")}
            with step("Import", steps):
                client.post(preview.url, data=roles | {"import": "on"}).raise_for_status()
            is_quick = time_pages(client, study, arguments.articles)
            with step("Open for voting", steps):
                client.post(f"{study}/open").raise_for_status()
            is_quick &= time_page(client, "Overview, open", study, "Share the link")
            with step("Delete the study", steps):
                client.post(f"{study}/delete", data={"name": "large"}).raise_for_status()
    print("", *steps, sep="\n")
    print(f"\nThe server's peak memory: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10} MiB")
    if not is_quick:
        raise SystemExit(f"a page took {TARGET_MS} ms or more")


if __name__ == "__main__":
    main()
