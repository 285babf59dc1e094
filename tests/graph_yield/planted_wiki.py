"""A seeded wiki whose links, mentions and words are known, and graph-yield's definitions as plain brute force."""

import itertools
import math
import random
import re
from collections import Counter
from fractions import Fraction

import networkx as nx
import numpy as np

SHEET_LINE = re.compile(r"^(\d+)\. (.+) —\[(.+)\]— (.+)   ___$", re.M)


def name(page):
    return f"p{page:03}"


def pairs_of(pages):
    return set(itertools.combinations(sorted(pages), 2))


class PlantedWiki:
    def __init__(self, seed, size=60):
        draw = random.Random(seed)
        self.size = size
        vocabulary = [f"w{number}" for number in range(150)]
        zipf = [1 / rank for rank in range(1, 151)]
        self.words = [draw.choices(vocabulary, zipf, k=draw.randint(1, 25)) for _ in range(size)]
        for page in draw.sample(range(size), 8):
            self.words[page] = self.words[0]  # ties
        self.words[7] = []
        self.links = [draw.sample(range(size), 20 if page == 3 else draw.randint(0, 3)) for page in range(size)]
        self.notes = [set(draw.sample(range(size), draw.randint(2, 7))) for _ in range(25)]
        self.sources = [set(draw.sample(range(4), draw.randint(0, 2))) for _ in range(size)]

    def files(self):
        files = {f"Notes/n{number}.md": " ".join(map(name, sorted(pages))) for number, pages in enumerate(self.notes)}
        for page in range(self.size):
            sources = ", ".join(f"Notes/n{note}.md" for note in sorted(self.sources[page]))
            related = "".join(f"- [[{name(other)}]] w1 w77\n" for other in self.links[page])
            prose = " ".join(self.words[page])
            files[f"{name(page)}.md"] = f"---\nsources: [{sources}]\n---\n{prose}\n\n## Related\n{related}"
        return files

    def graph(self):
        return {(min(a, b), max(a, b)) for a, others in enumerate(self.links) for b in others if a != b}

    def cooccurrence(self):
        return set().union(*map(pairs_of, self.notes))

    def pmi_rank(self, pair):
        one, other = (sum(page in note for note in self.notes) for page in pair)
        shared = sum(note.issuperset(pair) for note in self.notes)
        return Fraction(shared * len(self.notes), one * other), shared

    def cosines(self):
        bags = [Counter([name(page), *words]) for page, words in enumerate(self.words)]
        pages_with = Counter(word for bag in bags for word in bag)
        idf = {word: math.log(self.size / pages) for word, pages in pages_with.items()}
        vectors = np.array([[(1 + math.log(bag[w])) * idf[w] if w in bag else 0 for w in idf] for bag in bags])
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return (vectors @ vectors.T).round(10)


def nearest(cosines, k, above=0):
    pages, found = range(len(cosines)), set()
    for page in pages:
        others = [other for other in pages if other != page and cosines[page, other] > above]
        ranked = sorted(others, key=lambda other: (-cosines[page, other], other))
        found |= {(min(page, other), max(page, other)) for other in ranked[:k]}
    return found


def closest(cosines, budget, above=0):
    pairs = [pair for pair in pairs_of(range(len(cosines))) if cosines[pair] > above]
    return set(sorted(pairs, key=lambda pair: (-cosines[pair], pair))[:budget])


def two_hop(edges):
    lengths = nx.all_pairs_shortest_path_length(nx.Graph(list(edges)), cutoff=2)
    return {(a, b) for a, reached in lengths for b, distance in reached.items() if distance == 2 and a < b}


def compositional(edges, hub, known):
    """Each such pair, with the pages between its two that are no hubs."""
    graph, found = nx.Graph(list(edges)), {}
    for pair in two_hop(edges) - known:
        between = {page for page in nx.common_neighbors(graph, *pair) if graph.degree[page] < hub}
        if between and all(graph.degree[end] < hub for end in pair):
            found[pair] = between
    return found
