"""Which folders are woven into one wiki: their files link to each other, and name sources that do not link back."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable

from wikiprobe.vault.layout.folder_sample import SAMPLE, Folder
from wikiprobe.vault.layout.leads import nearest, shared_depth

_LONGER = 1.5  # times a page
_MOST_WEAVES = 12
_SOME, _HALF, _MOST = 0.2, 0.5, 0.7


class Weaves:
    """The largest first."""

    def __init__(self, folders: dict[str, Folder]) -> None:
        self.folders = folders
        self._pointing_at: defaultdict[str, list[Folder]] = defaultdict(list)
        for folder in self.folders.values():
            for target in folder.reaches:
                self._pointing_at[target].append(folder)
        self.found = sorted(self._weave(), key=lambda members: -self.score(members))

    def score(self, members: Collection[Folder]) -> float:
        """About how many compiled files these are. Where some name sources, those that only link to them count too."""
        with_origin = [len(folder.files) * self._share_with_origin(folder) for folder in members]
        linking = [len(one.files) * one.share(one.linking) * (not self.is_cited(one)) for one in members]
        return sum(map(max, with_origin, linking)) if sum(with_origin) >= _SOME * sum(linking) else sum(with_origin)

    def is_cited(self, folder: Folder) -> bool:
        """By files that link as pages do, from another folder."""
        return any(
            other is not folder and other.linking and other.share(other.cites[folder.path]) >= _SOME
            for other in self._pointing_at[folder.path]
        )

    def is_pointed_at(self, folder: Folder) -> bool:
        return bool(self._pointing_at[folder.path])

    def _share_with_origin(self, folder: Folder) -> float:
        """A clipping has its URL too, but it is at the end of the chain."""
        if self.is_cited(folder):
            return folder.share(folder.naming_a_file)
        one_way = [
            number
            for target, number in folder.links_to.items()
            if target in self.folders and folder.path not in self.folders[target].links_to
        ]
        return folder.share(max(folder.naming_a_source, *one_way, 0))

    def _weave(self) -> list[list[Folder]]:
        def promise(folder: Folder) -> float:
            return self.score([folder]) * folder.share(folder.linking) * self.is_pointed_at(folder)

        free = dict(self.folders)
        found: list[list[Folder]] = []
        seeds = sorted(filter(promise, self.folders.values()), key=lambda folder: -promise(folder))
        named = [seed for seed in seeds if seed.share(seed.naming_a_source) >= _SOME]

        def is_a_journal(seed: Folder) -> bool:
            """That links one way too: in passing, or into the wiki."""
            return bool(named) and (not seed.usual(seed.lists) or any(one.path in seed.links_to for one in named))

        for seed in [*named, *(seed for seed in seeds if seed not in named and not is_a_journal(seed))]:
            if seed.path in free and len(found) < _MOST_WEAVES:
                members = [free.pop(seed.path)]
                while joining := self._joining(members, free.values()):
                    for folder in sorted(joining, key=lambda folder: -shared_depth(folder.path + "/", seed.path + "/")):
                        if not any(map(folder.mirrors, members)):
                            members.append(free.pop(folder.path))
                found.append(members)
        return found

    def _joining(self, members: list[Folder], others: Iterable[Folder]) -> list[Folder]:
        paths = {member.path for member in members}
        origin_fields = {name for member in members for name in member.usual(member.origin_fields)}
        cited = {target for member in members for target in member.cites} - paths
        fields, length = members[0].usual(members[0].fields), members[0].usual_length

        def joins(folder: Folder) -> bool:
            """It is wanted if the members point at its files, and alike if it names sources in their field."""
            pointing = [member for member in self._pointing_at[folder.path] if member.path in paths]
            reached = len(set().union(*(member.reaches[folder.path] for member in pointing)))
            is_wanted = reached >= _SOME * min(len(folder.files), SAMPLE)
            inward = sum(folder.links_to[path] for path in paths.intersection(folder.links_to))
            if folder.linking:
                inward += sum(folder.cites[path] for path in paths.intersection(folder.cites)) * bool(folder.links_to)
            is_alike = not origin_fields.isdisjoint(folder.usual(folder.origin_fields))
            is_raw = folder.share(folder.naming_a_file) < _HALF and folder.share(folder.links_to[folder.path]) < _MOST
            if folder.path in cited and is_raw and folder.usual_length > _LONGER * length:
                return False  # notes, whose own links may well bear the names of pages
            if folder.share(inward) > _SOME:
                return is_wanted or is_alike
            if folder.path in cited:  # a source page may only name its note, but lies nearer to the pages than to it
                named = folder.usual(folder.cites) - paths
                return any(
                    nearest([members[0].path + "/", path + "/"], folder.path + "/") != path + "/" for path in named
                )
            if is_wanted:
                is_a_stub = len(fields & folder.usual(folder.fields)) >= 2 and folder.usual_length <= length
                return is_alike or is_a_stub or folder.share(folder.naming_a_file) >= _HALF
            return is_alike and not folder.links_to and not cited.isdisjoint(folder.usual(folder.cites))

        return [
            folder for folder in others if folder.sampled and joins(folder) and not any(map(folder.mirrors, members))
        ]
