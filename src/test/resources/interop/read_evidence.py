"""Prints the effects of the commits in the evidence, read with PyIceberg: read_evidence.py PROPERTIES

PROPERTIES is JSON: those of a catalog, or with the type "directory" those of its store.
"""

import json
import sys

from pyiceberg.catalog import load_catalog
from pyiceberg.table import StaticTable

properties = json.loads(sys.argv[1])


def load(name):
    if properties["type"] == "directory":
        return StaticTable.from_metadata(f"{properties['warehouse']}/bergwatch/{name}", properties)
    return load_catalog("ops", **properties).load_table(f"bergwatch.{name}")


counts = {
    name: load(name).scan().to_arrow().num_rows
    for name in ("schema_changes", "incidents", "table_states", "gaps")
}
commits = load("commits").scan(row_filter="table_name = 'lake.orders'").to_arrow()
print(json.dumps({"effects": sorted(commits["effect"].to_pylist()), **counts}))
