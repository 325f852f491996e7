"""Large tables of strings, in the graph."""

from collections.abc import Mapping

import tensorflow as tf


def string_table(entries: Mapping[str, str], default: str) -> tf.lookup.StaticHashTable:
    """No entry has a line break."""
    return tf.lookup.StaticHashTable(_Packed(entries), default)


class _Packed(tf.lookup.KeyValueTensorInitializer):
    """Keys and values are stored as a string each. As constants of many strings, they take seconds to load."""

    def __init__(self, entries: Mapping[str, str]) -> None:
        super().__init__(["\n".join(entries)], ["\n".join(entries.values())])

    def initialize(self, table: tf.lookup.StaticHashTable) -> tf.Operation:
        keys, values = (
            tf.raw_ops.StringSplitV2(input=packed, sep="\n").values for packed in (self._keys, self._values)
        )
        done = tf.raw_ops.LookupTableImportV2(table_handle=table.resource_handle, keys=keys, values=values)
        tf.compat.v1.add_to_collection(tf.compat.v1.GraphKeys.TABLE_INITIALIZERS, done)
        return done
