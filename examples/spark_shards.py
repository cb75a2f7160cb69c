"""Import shards of games as Spark tasks, look up a table of positions over them, merge them, and query the export.

    pip install ./python pyspark
    python examples/spark_shards.py examples/games work

This runs Spark on this machine, with two executor processes. On a cluster, start it with spark-submit and pass
--cluster: the package must then be on every worker, and both folders on a file system that they all share.
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import okonomi
from pyspark.sql import DataFrame, SparkSession

COMMENTS = """
select text from TextComment, Comment, Node, BoardState
where TextComment.UID = Comment.valueID and Comment.type = 'T' and Comment.nodeID = Node.UID
  and Node.boardStateID = BoardState.UID and BoardState.state = ?"""
BLACK_MOVES = """
select x, y from Move, BoardState
where Move.color = 'B' and Move.initialStateID = BoardState.UID and BoardState.state = ?"""


def cut_into_shards(games: Path, count: int) -> list[list[Path]]:
    """Neighbouring files go together, in the order of an import, so the merged store gets the same ids."""
    found = (path for path in games.rglob("*") if path.suffix.lower() in (".sgf", ".mgt") and path.is_file())
    files = sorted(path.relative_to(games) for path in found)
    shards = [files[len(files) * number // count : len(files) * (number + 1) // count] for number in range(count)]
    return [shard for shard in shards if shard]


def import_shard(games: Path, files: list[Path], stores: Path) -> Path:
    """One task. Each attempt makes a store of its own, so Spark may run a task twice."""
    store = Path(tempfile.mkdtemp(dir=stores))
    # The files are copied to the worker under their own paths, which the store records as each game's file.
    with tempfile.TemporaryDirectory() as local:
        for file in files:
            (local / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(games / file, local / file)
        # Shards are only looked up in and merged, so they keep few boards.
        with okonomi.Writer(store, stride=64) as writer:
            writer.import_files(local)
    return store


def count_in_shard(store: Path, positions: list[str]) -> list[tuple[str, int, int, int]]:
    """One task: the games and wins of each position in one shard."""
    with okonomi.open(store) as shard:
        found = [(moves, shard.lookup(moves=moves, limit=0)) for moves in positions]
    return [(moves, reply.games, reply.black_wins, reply.white_wins) for moves, reply in found]


def look_up(spark: SparkSession, shards: list[Path], positions: list[str]) -> DataFrame:
    """Adds up the shards' answers. A game that has copies in several shards counts once for each."""
    rows = spark.sparkContext.parallelize(shards, len(shards)).flatMap(lambda store: count_in_shard(store, positions))
    table = spark.createDataFrame(rows, "moves string, games long, black_wins long, white_wins long")
    return table.groupBy("moves").sum().toDF(*table.columns).orderBy("moves")


def start_spark(on_cluster: bool) -> SparkSession:
    builder = SparkSession.builder.appName("okonomi")
    if not on_cluster:
        os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
        os.environ["PYSPARK_PYTHON"] = sys.executable
        builder = builder.master("local-cluster[2,1,1024]").config("spark.ui.enabled", "false")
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
    parser.add_argument("--table", type=Path, help="a file of such positions, one a line, to look up in the shards")
    parser.add_argument("--cluster", action="store_true", help="leave Spark's settings to spark-submit")
    args = parser.parse_args()
    games, work = args.games.resolve(), args.work.resolve()
    shards = cut_into_shards(games, args.shards)
    if not shards or work.exists():
        parser.error(f"{work} already exists" if shards else f"{games} gives no shard of SGF files")
    store, stores, tables = work / "store", work / "shards", work / "tables"
    stores.mkdir(parents=True)

    with start_spark(args.cluster) as spark:
        tasks = spark.sparkContext.parallelize(shards, len(shards))
        imported = tasks.map(lambda files: import_shard(games, files, stores)).collect()
        if args.table:
            positions = sorted(set(args.table.read_text(encoding="utf-8-sig").splitlines()))
            for row in look_up(spark, imported, positions).collect():
                print(json.dumps(row.asDict()))
        with okonomi.Writer(store) as writer:
            for shard in imported:
                writer.merge(okonomi.open(shard))
        shutil.rmtree(stores)
        merged = okonomi.open(store)
        merged.export(tables, format="parquet")
        query(spark, tables, bytearray.fromhex(merged.lookup(moves=args.moves).packed))


if __name__ == "__main__":
    main()
