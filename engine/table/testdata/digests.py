"""Prints a digest of each Parquet file as pyarrow reads it, and the names of its nested columns.

    python digests.py "$DROPOUT_TEST_DATA" > digests.tsv
"""
import datetime, decimal, hashlib, pathlib, sys

import numpy, pyarrow, pyarrow.parquet


def text(value, kind):
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, datetime.datetime):
        return value.strftime("%Y-%m-%d %H:%M:%S").removesuffix(" 00:00:00")
    if isinstance(value, (float, decimal.Decimal)):
        number = numpy.float32(value) if kind == pyarrow.float32() else float(value)
        return numpy.format_float_positional(number, trim="-")
    return str(value)


folder = pathlib.Path(sys.argv[1])
for path in sorted(folder.glob("*/*.parquet")):
    table = pyarrow.parquet.read_table(path)
    digest, nested = hashlib.sha256(), []
    for field in table.schema:
        if pyarrow.types.is_nested(field.type):
            nested.append(field.name)
            continue
        cells = [text(value, field.type) for value in table[field.name].to_pylist()]
        digest.update("\n".join([field.name, *cells, ""]).encode())
    print(path.relative_to(folder), digest.hexdigest()[:16], *nested, sep="\t")
