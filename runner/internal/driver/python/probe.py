"""Prints where the interpreter is and what it must be allowed to read."""

import json
import os
import platform
import sys

prefixes = {sys.prefix, sys.exec_prefix, getattr(sys, "base_prefix", sys.prefix)}
readable = [os.path.join(prefix, name) for prefix in prefixes for name in ("lib", "lib64", "pyvenv.cfg")]
report = {
    "path": sys.executable,
    "runtime": platform.python_implementation() + " " + platform.python_version(),
    "supported": sys.version_info >= (3, 9),
    "readable": [os.path.realpath(sys.executable), *readable],
}
print(json.dumps(report))
