"""Lists a table's partitions with PyIceberg, and prints how many files they have."""

import sys

from pyiceberg.table import StaticTable

if __name__ == "__main__":
    partitions = StaticTable.from_metadata(sys.argv[1]).inspect.partitions()
    print(sum(partitions["file_count"].to_pylist()))
