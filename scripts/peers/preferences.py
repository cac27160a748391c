"""Bradley-Terry strengths by choix, with a tie as half a win for each side."""

import csv
import json
import sys
from pathlib import Path

import choix

folder = Path(sys.argv[1])
dialogs = map(json.loads, (folder / "dialogs.jsonl").open())
system_of = {dialog["id"]: dialog["system"] for dialog in dialogs}
systems = sorted(set(system_of.values()))
halves = []
for row in csv.DictReader((folder / "preferences.csv").open()):
    a, b = (systems.index(system_of[row[side]]) for side in ("dialog_a", "dialog_b"))
    halves += {"a": [(a, b)] * 2, "b": [(b, a)] * 2, "tie": [(a, b), (b, a)]}[row["winner"]]
print(json.dumps(dict(zip(systems, choix.ilsr_pairwise(len(systems), halves)))))
