"""Copy a vault with every folder, field, heading and label renamed, so that no name can help to read it."""

import hashlib
import re
from pathlib import Path

from support import write_files

FIELD = re.compile(r"^([ -]*)([A-Za-z_][\w-]*):(?!//)", re.M)
HEADING = re.compile(r"^(#{2,6} +)(.+)$", re.M)
LABEL = re.compile(r"^((?:- )?\**)([^\W\d][\w ]{0,24})(?=\**[:：](?!//))", re.M)
FRONTMATTER = re.compile(r"---\n.*?\n---\n", re.S)


def nonsense(name):
    digest = hashlib.sha256(name.encode()).digest()
    return "".join("bdfgklmnprstvz"[byte % 14] + "aeiou"[byte % 5] for byte in digest[:4])


def renamed_path(path):
    *folders, name = path.split("/")
    return "/".join([*map(nonsense, folders), name])


def in_nonsense(vault, target):
    paths = [file.relative_to(vault).as_posix() for file in Path(vault).rglob("*") if file.is_file()]
    paths = [path for path in paths if not any(folder.startswith(".") for folder in path.split("/")[:-1])]
    folders = sorted({folder for path in paths for folder in path.split("/")[:-1]}, key=len, reverse=True)
    in_a_path = re.compile(rf"(?<![\w.-])({'|'.join(map(re.escape, folders))})(?=/)")

    def rewritten(text, is_markdown):
        head = FRONTMATTER.match(text)
        head, body = (head[0], text[head.end() :]) if head else ("", text)
        if is_markdown:
            head = FIELD.sub(lambda found: f"{found[1]}{nonsense(found[2])}:", head)
            for pattern in (HEADING, LABEL):
                body = pattern.sub(lambda found: found[1] + nonsense(found[2]), body)
        return in_a_path.sub(lambda found: nonsense(found[1]), head + body)

    files = {}
    for path in paths:
        data = Path(vault, path).read_bytes()
        is_text = path.endswith((".md", ".json"))
        files[renamed_path(path)] = (
            rewritten(data.decode("utf-8", "replace"), path.endswith(".md")) if is_text else data
        )
    return write_files(target, files)
