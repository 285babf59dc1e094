"""Projects for eval's tests."""

from scripted import chat

TEN_LINES = "".join(f"line {number}\n" for number in range(1, 11))
FILLER = "- A list item, which is no prose, but keeps the page from being empty.\n\n"


def page(body):
    return f"---\nsummary: In short\n---\n{FILLER}{body}\n"


def scoring(request):
    """A judge that gives the score which the claim asks for, as in "worth 2", and fails on any other."""
    claim = request.json["messages"][-1]["content"]
    score = next((score for score in (0, 1, 2) if f"worth {score}" in claim), 7)
    return chat({"reason": "As planted.", "score": score})


def judged_by(server):
    return ["--suite", "full", "--llm-url", server.url, "--llm-model", "scripted"]
