"""Loads the harness from the command line, a name and a source for each module, since it is on no disk."""

import sys
import types

for name, source in zip(sys.argv[1::2], sys.argv[2::2]):
    module = sys.modules[name] = types.ModuleType(name)
    exec(compile(source, name + ".py", "exec"), vars(module))  # noqa: S102
module.main()
