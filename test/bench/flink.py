"""Apache Flink's rates on the headline workloads."""

import os
import shutil
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

from server import Failure, execute

VERSION = "2.1.0"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "windowstream"
PARALLELISM = 2


def install(prefix: Path, package: str, *options: str) -> None:
    if not shutil.which("micromamba"):
        raise Failure(f"micromamba is needed to install {package}")
    execute(
        ["micromamba", "create", "-y", "-p", str(prefix), "-c", "conda-forge", *options, package]
    )


def libraries(directory: Path | None) -> Path:
    """The folder of Flink's jars, in conda-forge's package or in a Flink distribution."""
    if directory is None:
        directory = CACHE / f"flink-{VERSION}"
        if not any(directory.glob("**/flink-dist*.jar")):
            install(directory, f"apache-flink-libraries={VERSION}", "--no-deps")
    for jar in directory.glob("**/flink-dist*.jar"):
        return jar.parent
    raise Failure(f"there is no Flink in {directory}")


def jdk() -> Path:
    if javac := shutil.which("javac"):
        return Path(javac).parent
    prefix = CACHE / "openjdk-17"
    if not (prefix / "bin/javac").exists():
        install(prefix, "openjdk=17")
    return prefix / "bin"


def rate(directory: Path | None, workload: str, rows: int, runs: int) -> float:
    """Rows a second: the median of the better of the SQL and DataStream APIs."""
    jars, tools = f"{libraries(directory)}/*", jdk()
    source = str(Path(__file__).with_name("Bench.java"))
    with tempfile.TemporaryDirectory() as classes:
        execute([str(tools / "javac"), "-proc:none", "-cp", jars, "-d", classes, source])
        java = [str(tools / "java"), "-Xmx10g", "-XX:+UseParallelGC", "-cp", f"{classes}:{jars}"]
        output = execute([*java, "Bench", str(rows), str(PARALLELISM), str(runs), workload])
    rates: dict[str, list[float]] = defaultdict(list)
    for line in output.splitlines():
        api, _, figure = line.partition(" ")
        if api in ("sql", "datastream"):
            rates[api].append(float(figure))
    return max(map(median, rates.values()))


def read_rates(path: Path) -> dict[str, float]:
    """Reads lines of "workload rows_per_second"; a # starts a comment."""
    lines = (line.partition("#")[0].split() for line in path.read_text().splitlines())
    return {words[0]: float(words[1]) for words in lines if words}
