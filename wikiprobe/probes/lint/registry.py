"""Every rule. The help, `--ignore` and the table in the manual all go by this list."""

from __future__ import annotations

from wikiprobe.probes.lint import (
    citation_rules,
    damage_rules,
    duplicate_rules,
    field_rules,
    house_rules,
    index_rules,
    leftover_rules,
    link_rules,
    markup_rules,
    origin_rules,
    page_rules,
    profile_rules,
    project_rules,
    source_rules,
    unresolved_rules,
)

RULES = {
    rule.id: rule
    for rule in (
        link_rules.broken_wikilink,
        link_rules.pending_target,
        link_rules.ambiguous_link,
        link_rules.unlinked_page,
        link_rules.schema_cross_link_minimum,
        citation_rules.broken_citation,
        citation_rules.malformed_claim_citation,
        citation_rules.excess_inferred_paragraphs,
        unresolved_rules.unresolved_source,
        page_rules.duplicate_concept,
        page_rules.empty_page,
        page_rules.stub_page,
        page_rules.missing_summary,
        page_rules.low_confidence,
        page_rules.invalid_frontmatter,
        field_rules.missing_field,
        field_rules.odd_spelling,
        field_rules.impossible_date,
        house_rules.house_rule,
        damage_rules.fenced_page,
        damage_rules.stray_frontmatter,
        damage_rules.truncated_page,
        damage_rules.repeated_text,
        leftover_rules.placeholder_text,
        leftover_rules.leaked_reasoning,
        leftover_rules.garbled_text,
        origin_rules.unsourced_page,
        origin_rules.odd_language,
        markup_rules.malformed_link,
        markup_rules.broken_anchor,
        markup_rules.broken_footnote,
        index_rules.stale_index,
        duplicate_rules.near_duplicate,
        duplicate_rules.borrowed_alias,
        source_rules.stale_page,
        source_rules.orphaned_page,
        source_rules.contradicted_page,
        profile_rules.field_violation,
        profile_rules.non_slug_safe_filename,
        profile_rules.slug_mismatch,
        profile_rules.invalid_lifecycle_state,
        project_rules.pending_embeddings,
        project_rules.quarantined_embeddings,
        project_rules.unreadable_state,
        project_rules.unreadable_file,
    )
}
# Those that say that a page's own text is broken.
DAMAGE = frozenset(
    rule.id
    for rule in (
        *(page_rules.empty_page, page_rules.invalid_frontmatter, origin_rules.odd_language),
        *(damage_rules.fenced_page, damage_rules.stray_frontmatter, damage_rules.truncated_page),
        *(damage_rules.repeated_text, leftover_rules.placeholder_text, leftover_rules.leaked_reasoning),
        leftover_rules.garbled_text,
    )
)
