"""Reads a heuristic and boards as JSON, and prints how many of them CPython evaluates in a second of CPU time."""

import importlib
import json
import sys
import time
from typing import Any

task = json.load(sys.stdin)
module: dict[str, Any] = {"__name__": "heuristic"}
exec(task["source"], module)
evaluate = module["evaluate"]
boards = task["boards"]
if task["numpy"]:
    boards = [importlib.import_module("numpy").array(board) for board in boards]

start = time.process_time()
for board in boards:
    evaluate(board)
print(len(boards) / (time.process_time() - start))
