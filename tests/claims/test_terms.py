"""Stems, negations and languages."""

import pytest
from support import measure

from wikiprobe.text.languages import Language
from wikiprobe.text.negation import has_negation, negated_terms
from wikiprobe.text.terms import terms

THAI = "ชาเขียวถูกนึ่งด้วยไอน้ำแล้วม้วนด้วยมือก่อนนำไปตากแห้ง"


def test_forms_of_a_word_meet_and_other_words_do_not():
    assert terms("teas running чаями") == terms("tea run чаи")
    assert terms("transformer configure").isdisjoint(terms("transaction confidence"))
    assert terms("hojas secadas", "Spanish") == terms("hoja secada", "Spanish")


@pytest.mark.parametrize(
    ("text", "denied"),
    [
        ("It lacks a lid.", "lid"),
        ("It fails to boil.", "boil"),
        ("It isn't green.", "green"),
        ("它不会沸腾。", "沸腾"),
        ("It is not only green.", ""),
        ("It takes no more than a day.", ""),
        ("它不仅是绿色的。", ""),
    ],
)
def test_what_is_denied(text, denied):
    assert (negated_terms(text), has_negation(text)) == (terms(denied), bool(denied))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("It is the leaf of a shrub.", "English"),
        ("Het is een blad van de struik, en wordt niet gekookt.", "Dutch"),
        ("La hoja se seca en el horno y es muy verde.", "Spanish"),
        ("A folha não é seca em um forno.", "Portuguese"),
        ("Это лист, который сушат и скручивают.", "Russian"),
        ("緑茶は蒸してから乾かします。", "Japanese"),
        ("绿茶用 Kettle 冲泡。", "Chinese"),
        ("Green tea", None),
    ],
)
def test_the_language_of_a_sentence(text, name):
    assert Language.of(text).name == name


def test_thai_is_said_not_to_be_compared(make_vault):
    vault = make_vault({"raw/tea.md": f"{THAI} " * 40, "tea.md": f"---\nsources: [raw/tea.md]\n---\n{THAI}"})
    assert measure("claim", "--vault", vault)["wording_unchecked"] == ["wiki/concepts/tea.md"]
    assert measure("omission", "--vault", vault)["unchecked_notes"] == ["raw/tea.md"]
