"""The standard library's top-level names."""

import sys

# Whatever Python 3.11 to 3.15 added or removed, so that the answer does not depend on the interpreter that runs us.
_CAME_OR_WENT = """aifc annotationlib asynchat asyncore audioop cgi cgitb chunk compression crypt distutils imghdr imp
lib2to3 mailcap msilib nis nntplib ossaudiodev pipes profiling smtpd sndhdr spwd sunau telnetlib uu xdrlib"""

STANDARD = sys.stdlib_module_names | {"__main__", "_typeshed", *_CAME_OR_WENT.split()}

PRELOADED = frozenset({"abc", "builtins", "codecs", "encodings", "io", "marshal", "os", "site", "stat", "sys", "time"})
"""The modules that are built in, or loaded before any script runs. Not even a script's sibling can shadow these."""
