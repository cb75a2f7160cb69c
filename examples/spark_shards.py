"""Import shards of games as Spark tasks, merge them into one store, and query its export with Spark SQL.

    pip install pyspark
    cargo install --path . --features parquet
    python examples/spark_shards.py examples/games work

This runs Spark on this machine. On a cluster, start it with spark-submit and pass --cluster: the binary must
then be on every worker, and both folders on a file system that they all share.
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from pyspark.sql import SparkSession

COMMENTS = """
select text from TextComment, Comment, Node, BoardState
where TextComment.UID = Comment.valueID and Comment.type = 'T' and Comment.nodeID = Node.UID
  and Node.boardStateID = BoardState.UID and BoardState.state = ?"""
BLACK_MOVES = """
select x, y from Move, BoardState
where Move.color = 'B' and Move.initialStateID = BoardState.UID and BoardState.state = ?"""


def okonomi(binary: str, *arguments: str | Path) -> str:
    """Runs a command and returns its JSON. If it fails, its message is on standard error."""
    return subprocess.run([binary, "--json", *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def cut_into_shards(games: Path, count: int) -> list[list[Path]]:
    """Neighbouring files go together, in the order of an import, so the merged store gets the same ids."""
    found = (path for path in games.rglob("*") if path.suffix.lower() in (".sgf", ".mgt") and path.is_file())
    files = sorted(path.relative_to(games) for path in found)
    shards = [files[len(files) * number // count : len(files) * (number + 1) // count] for number in range(count)]
    return [shard for shard in shards if shard]


def import_shard(binary: str, games: Path, files: list[Path], stores: Path) -> Path:
    """One task. Each attempt makes a store of its own, so Spark may run a task twice."""
    store = Path(tempfile.mkdtemp(dir=stores))
    # The files are copied to the worker under their own paths, which the store records as each game's file.
    with tempfile.TemporaryDirectory() as local:
        for file in files:
            (local / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(games / file, local / file)
        # Shards are read once, by the merge, so they keep few boards.
        okonomi(binary, "import", store, local, "--stride", "64")
    return store


def start_spark(on_cluster: bool) -> SparkSession:
    builder = SparkSession.builder.appName("okonomi")
    if not on_cluster:
        os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
        builder = builder.master("local[*]").config("spark.ui.enabled", "false")
        builder = builder.config("spark.driver.host", "127.0.0.1").config("spark.driver.bindAddress", "127.0.0.1")
    return builder.getOrCreate()


def query(spark: SparkSession, tables: Path, board: bytearray) -> None:
    for table in tables.iterdir():
        spark.read.parquet(table.as_uri()).createOrReplaceTempView(table.name)
    moves = spark.sql(BLACK_MOVES, args=[board]).groupBy("x", "y").count()
    for x, y, count in moves.orderBy(["count", "x", "y"], ascending=[False, True, True]).collect():
        print(json.dumps({"x": x, "y": y, "count": count}))
    for (text,) in spark.sql(COMMENTS, args=[board]).limit(20).collect():
        print(json.dumps({"text": text}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", type=Path, help="a folder of SGF files")
    parser.add_argument("work", type=Path, help="a new folder, for the merged store and its tables")
    parser.add_argument("--shards", type=int, default=4, help="how many tasks import (default: 4)")
    parser.add_argument("--moves", default="", help='the position to query, as "Q16 D4" (default: the empty board)')
    parser.add_argument("--okonomi", default="okonomi", help="the binary, built with the parquet feature")
    parser.add_argument("--cluster", action="store_true", help="leave Spark's settings to spark-submit")
    args = parser.parse_args()
    binary, games, work = args.okonomi, args.games.resolve(), args.work.resolve()
    shards = cut_into_shards(games, args.shards)
    if not shards or work.exists():
        parser.error(f"{work} already exists" if shards else f"{games} gives no shard of SGF files")
    store, stores, tables = work / "store", work / "shards", work / "tables"
    stores.mkdir(parents=True)

    with start_spark(args.cluster) as spark:
        tasks = spark.sparkContext.parallelize(shards, len(shards))
        imported = tasks.map(lambda files: import_shard(binary, games, files, stores)).collect()
        okonomi(binary, "merge", store, *imported)
        shutil.rmtree(stores)
        okonomi(binary, "export", store, "--format", "parquet", "--out", tables)
        found = json.loads(okonomi(binary, "lookup", store, "--moves", args.moves))
        query(spark, tables, bytearray.fromhex(found["packed"]))


if __name__ == "__main__":
    main()
