"""Decides a range of deals on Dask, into a folder of Parquet files. It needs the `survey` extra."""

from freecell_service.batch.survey.cluster import connect, decide
from freecell_service.batch.survey.folder import open_folder
from freecell_service.batch.survey.shards import Shard, Terms

__all__ = ["Shard", "Terms", "connect", "decide", "open_folder"]
