"""The text of SQL dumps, read as a stream.

`source` undoes how a file was saved, `scanner` cuts it where the command-line client would, `statements` and
`settings` say what a statement does, `transactions` follows what is left open, and `reader` decides what
stays.
"""

from operator_py.engines.dumps.reader import DumpReader
from operator_py.engines.dumps.source import DumpError

__all__ = ["DumpError", "DumpReader"]
