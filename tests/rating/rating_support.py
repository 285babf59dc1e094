"""Sheets and keys written out by hand, so that no test relies on the code that writes them."""

import json

from support import write_files

A, B, C, REWIRED = "A graph", "B co-occurrence", "C embedding", "0 rewired"


def blind_files(folder, arms, name="blind"):
    """Item n joins the pages a<n> and b<n>. Like an older sheet, this one has no id."""
    lines = [f"{n:3}. a{n} —[via{n}]— b{n}   ___\n" for n in range(1, len(arms) + 1)]
    key = [{"nr": n, "arm": arm} for n, arm in enumerate(arms, 1)]
    write_files(folder, {f"{name}.md": "".join(lines), f"{name}-key.json": json.dumps(key, indent=1)})
    return folder / f"{name}.md", folder / f"{name}-key.json"


def duel_files(folder, left_arms):
    """A against C."""
    sheet, key = "", []
    for n, left in enumerate(left_arms, 1):
        pairs = f"l{n} —[x]— m{n}", f"r{n} —[x]— s{n}"
        sheet += f"{n:3}.  L: {pairs[0]}\n     R: {pairs[1]}\n     ___\n\n"
        key.append({"nr": n, "L": left, "R": A if left == C else C, "left_pair": pairs[0], "right_pair": pairs[1]})
    write_files(folder, {"duels.md": sheet, "duels-key.json": json.dumps(key)})
    return folder / "duels.md", folder / "duels-key.json"


def marks_file(folder, marks, name="marks.txt"):
    """One character an item; `.` leaves it out."""
    write_files(folder, {name: "".join(f"{n} {mark}\n" for n, mark in enumerate(marks, 1) if mark != ".")})
    return folder / name


def saved_marks(file):
    return [line for line in file.read_text("utf-8").splitlines() if not line.startswith("#")]
