"""Every rule. The help, `--ignore` and the table in the manual all go by this list."""

from __future__ import annotations

from wikiprobe.probes.lint import citation_rules, link_rules, page_rules, profile_rules, project_rules, source_rules

RULES = {
    rule.id: rule
    for rule in (
        link_rules.broken_wikilink,
        link_rules.pending_target,
        link_rules.ambiguous_link,
        link_rules.schema_cross_link_minimum,
        citation_rules.broken_citation,
        citation_rules.malformed_claim_citation,
        citation_rules.excess_inferred_paragraphs,
        citation_rules.unresolved_source,
        page_rules.duplicate_concept,
        page_rules.empty_page,
        page_rules.stub_page,
        page_rules.missing_summary,
        page_rules.low_confidence,
        page_rules.invalid_frontmatter,
        page_rules.leaked_reasoning,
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
