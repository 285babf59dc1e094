from __future__ import annotations

from collections.abc import Sequence

from wikiprobe.models.entailment import Entailment
from wikiprobe.probes.claim.text import Checked


def entailed(text: str, sources: Sequence[str], model: Entailment) -> Checked:
    raise NotImplementedError
