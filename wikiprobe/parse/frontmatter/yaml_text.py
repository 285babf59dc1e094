"""YAML through the library, with every value as text and with limits on depth and aliases."""

from __future__ import annotations

from typing import Any

import yaml
from frontmatter.default_handlers import YAMLHandler

from wikiprobe.parse.frontmatter.recovery import InvalidYaml, merge_field
from wikiprobe.text.names import without_lone_surrogates

MAX_DEPTH = 50
_Base: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class _Loader(_Base):  # type: ignore[misc]
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for key, value in node.value:
            merge_field(fields, _as_written(key), self.construct_object(value, deep=True))
        return fields

    def construct_sequence(self, node: yaml.SequenceNode, deep: bool = False) -> Any:
        if _is_unquoted_wikilink(node):
            return _as_written(node)
        return [self.construct_object(child, deep=True) for child in node.value]

    def construct_scalar(self, node: yaml.ScalarNode) -> str:
        return without_lone_surrogates(str(node.value))


def _is_unquoted_wikilink(node: yaml.SequenceNode) -> bool:
    if not node.flow_style or len(node.value) != 1 or not isinstance(node.value[0], yaml.SequenceNode):
        return False
    return not any(isinstance(part, yaml.SequenceNode) or getattr(part, "style", "") for part in node.value[0].value)


def _as_written(node: yaml.Node) -> str:
    if isinstance(node, yaml.SequenceNode):
        return f"[{', '.join(map(_as_written, node.value))}]"
    if isinstance(node, yaml.MappingNode):
        return ", ".join(f"{_as_written(key)}: {_as_written(value)}" for key, value in node.value)
    return str(node.value)


def parse_mapping(block: str) -> dict[str, Any]:
    try:
        _check_limits(block)
        fields = YAMLHandler().load(block, Loader=_Loader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        raise InvalidYaml(error.problem or "not YAML", mark.line if mark else -1) from None
    except (yaml.YAMLError, ValueError, OverflowError):
        raise InvalidYaml("a character that YAML does not allow") from None
    if fields in (None, ""):
        return {}
    if not isinstance(fields, dict):
        raise InvalidYaml("not a list of `key: value` fields")
    return fields


def _check_limits(block: str) -> None:
    """This reads the event stream, because the library's tree builder recurses and would crash first."""
    budget, size = 4 * len(block) + 10_000, 0
    anchors: dict[str | None, tuple[int, int]] = {}  # Each name has its size and height, once expanded.
    open_nodes: list[list[Any]] = []  # Each has its anchor, the size at its start, and the deepest level below it.
    for event in yaml.parse(block, Loader=_Base):
        depth = len(open_nodes)
        if isinstance(event, yaml.ScalarEvent):
            size += len(event.value) + 1
            anchors[event.anchor] = (len(event.value) + 1, 0)
        elif isinstance(event, yaml.CollectionStartEvent):
            depth += 1
            open_nodes.append([event.anchor, size, depth])
            anchors[event.anchor] = (budget + 1, 0)  # An alias of a node inside that node never ends.
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before, deepest = open_nodes.pop()
            anchors[anchor] = (size - before, deepest - len(open_nodes))
            depth = deepest
        elif isinstance(event, yaml.AliasEvent):
            weight, height = anchors.get(event.anchor, (0, 0))
            size, depth = size + weight, depth + height
        if depth > MAX_DEPTH:
            raise InvalidYaml(f"nested deeper than {MAX_DEPTH}")
        if size > budget:
            raise InvalidYaml("multiplied by YAML aliases")
        if open_nodes:
            open_nodes[-1][2] = max(open_nodes[-1][2], depth)
