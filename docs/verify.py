"""Checks a Galloper log or export without Galloper: its chain, its commitments and every roll.

Usage: python3 verify.py FILE [RECEIPT]...
"""

import hashlib
import hmac
import itertools
import json
import sys
from collections.abc import Iterator
from typing import Any


def roll(secret: bytes, label: str, count: int, sides: int) -> list[int]:
    blocks = (hmac.digest(secret, f"{label}#{n}".encode(), "sha256") for n in itertools.count())
    fair = (byte for block in blocks for byte in block if byte < 256 - 256 % sides)
    return [byte % sides + 1 for byte in itertools.islice(fair, count)]


def rolls_in(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict) and value.keys() == {"label", "sides", "dice"}:
        yield value
    elif isinstance(value, (dict, list)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from rolls_in(item)


def main(path: str, *receipts: str) -> None:
    hashes, rounds = ["0" * 64], []
    promised: dict[int, str] = {}
    secrets: dict[int, str] = {}
    with open(path, encoding="utf-8-sig") as file:
        for number, line in enumerate(filter(str.strip, file), 1):
            start = line.index('"commit":') + len('"commit":')
            commit, end = json.JSONDecoder().raw_decode(line, start)
            digest = hashlib.sha256(line[start:end].encode()).hexdigest()
            if digest != json.loads(line)["hash"] or commit["prev"] != hashes[-1]:
                sys.exit(f"line {number} is altered, or does not follow the one before")
            hashes.append(digest)
            for entry in commit["entries"]:
                if "opened" in entry:
                    promised.setdefault(entry["opened"]["round"], entry["opened"]["commitment"])
                elif "resolved" in entry:
                    rounds.append((number, entry["resolved"], promised.get(entry["resolved"]["round"])))
                elif "revealed" in entry:
                    secrets.update(entry["revealed"])

    checked = kept = 0
    for number, resolved, commitment in rounds:
        shown = resolved["secret"] or secrets.get(resolved["round"])
        if shown is None:
            kept += 1
            continue
        secret = bytes.fromhex(shown)
        if hashlib.sha256(secret).hexdigest() != commitment:
            sys.exit(f"line {number}: the secret is not the one that was promised")
        for made in rolls_in(resolved["events"]):
            if made["dice"] != roll(secret, made["label"], len(made["dice"]), made["sides"]):
                sys.exit(f"line {number}: the roll {made['label']} is not what the secret gives")
            checked += 1
    for receipt in receipts:
        if receipt not in hashes[1:]:
            sys.exit(f"no line has the receipt {receipt}")
    print(f"{len(hashes) - 1} lines and {checked} rolls are good. Rounds whose secret is still kept: {kept}.")


if __name__ == "__main__":
    main(*sys.argv[1:] or sys.exit(__doc__))
