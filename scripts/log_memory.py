#!/usr/bin/env python3
"""log_memory.py CFGLENS [ENCODING]: the peak memory of `pipeline -f sum` on a log of 1.1 GB.

The log is that of examples/passes.c, over and over with other names, and with CRLF line ends.
"""

import codecs
import os
import subprocess
import sys
import time
from pathlib import Path

SIZE = 1_100_000_000


def main() -> None:
    source = Path(__file__).parent.parent / "examples/passes.c"
    compile_it = ["clang-22", "-O2", "-S", str(source), "-o", "-", "-mllvm", "-print-after-all"]
    log = subprocess.run(compile_it, capture_output=True, text=True, check=True).stderr
    log = log.replace("\n", "\r\n")
    encoder = codecs.getincrementalencoder(sys.argv[2] if len(sys.argv) > 2 else "utf-8")()
    started = time.monotonic()
    reader = subprocess.Popen([sys.argv[1], "pipeline", "-", "-f", "sum"], stdin=subprocess.PIPE)
    assert reader.stdin
    written = 0
    while written < SIZE:
        other = log.replace("sum", f"sum{written}").replace("passes.c", f"{written}.c")
        written += reader.stdin.write(encoder.encode(other))
    reader.stdin.write(encoder.encode(log))
    reader.stdin.close()
    peak = os.wait4(reader.pid, 0)[2].ru_maxrss / 1024
    print(f"{written} bytes, {time.monotonic() - started:.0f} s, {peak:.0f} MiB")


if __name__ == "__main__":
    main()
