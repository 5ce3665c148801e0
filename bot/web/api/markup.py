"""Translates HTML. A sentence is translated whole, and the tags inside it follow their words."""

import asyncio
import re
import warnings
from collections.abc import Awaitable, Callable, Iterable, Iterator
from copy import copy
from itertools import groupby, pairwise

from bs4 import BeautifulSoup, NavigableString, ParserRejectedMarkup, Tag, UnusualUsageWarning
from bs4.element import PageElement

from bot.styled import Styled, join
from translator_core import Style, TandemError, Translation

MAX_DEPTH = 200
_MOST_TAGS = 100  # in a passage; with more it is a menu or a table, not prose

Translate = Callable[[Styled], Awaitable[Translation]]
Stretch = tuple[str, list[Tag]]  # some text, and the tags around it, the outermost first

_INLINE = {
    *("a", "abbr", "b", "bdi", "cite", "code", "del", "dfn", "em", "font", "i", "img", "ins", "kbd", "mark"),
    *("q", "s", "samp", "small", "span", "strong", "sub", "sup", "time", "u", "var"),
}
_KEPT = {"code", "kbd", "math", "pre", "samp", "script", "style", "svg", "template", "textarea", "var"}
_SPACE = re.compile(r"[ \t\r\n]+")
_OBJECT = "\N{OBJECT REPLACEMENT CHARACTER}"

warnings.filterwarnings("ignore", category=UnusualUsageWarning)  # Such as text that is only a link.


class Page:
    def __init__(self, markup: str) -> None:
        try:
            self._soup = BeautifulSoup(markup, "html.parser")
        except ParserRejectedMarkup:
            raise TandemError("Invalid request: q parameter is not HTML") from None
        _check_depth(self._soup)
        self._passages = [_Passage(nodes) for nodes in _runs(self._soup)]
        self.text = "\n".join(passage.source.text for passage in self._passages)

    async def translate(self, translate: Translate) -> str:
        translated = await asyncio.gather(*(passage.translate(translate) for passage in self._passages))
        return await asyncio.to_thread(self._rewrite, translated)

    def _rewrite(self, translated: list[list[Stretch]]) -> str:
        """Each parent is refilled once, as replacing nodes one by one would search all their siblings."""
        new: dict[int, list[PageElement]] = {}
        parents: dict[int, Tag] = {}
        for passage, stretches in zip(self._passages, translated, strict=True):
            first, *others = passage.nodes
            new |= {id(first): _build(stretches)} | {id(node): [] for node in others}
            assert first.parent
            parents[id(first.parent)] = first.parent
        for parent in parents.values():
            children = [node for old in parent.children for node in new.get(id(old), [old])]
            parent.clear()
            parent.extend(children)
        return self._soup.decode()


class _Passage:
    """Neighbouring nodes that read as one text. A style's label is the position of its tag in `_tags`."""

    def __init__(self, nodes: list[PageElement]) -> None:
        self.nodes = nodes
        self._tags: list[Tag] = []
        self._parts: list[Stretch] = []
        self.source = join(self._read(node, []) for node in nodes)

    async def translate(self, translate: Translate) -> list[Stretch]:
        if len(self._tags) <= _MOST_TAGS:
            stretches = list(self._stretches(await translate(self.source)))
            if len({id(tag) for _, tags in stretches for tag in tags}) == len(self._tags):
                return stretches
        # Some tag has no words of its own to follow. Clumsier wording is better than a lost link.
        parts = await asyncio.gather(*(translate(Styled(text)) for text, _ in self._parts))
        return [(part.text, tags) for part, (_, tags) in zip(parts, self._parts, strict=True)]

    def _read(self, node: PageElement, around: list[Tag]) -> Styled:
        if not isinstance(node, Tag):
            self._parts.append((_SPACE.sub(" ", node.text), around))
            return Styled(self._parts[-1][0])
        label = len(self._tags)
        self._tags.append(node)
        if _is_kept(node):
            self._parts.append((_OBJECT, [*around, node]))
            return Styled(_OBJECT, (Style(0, 1, label, verbatim=True),))
        inside = join(self._read(child, [*around, node]) for child in node.children)
        return Styled(inside.text, (Style(0, len(inside.text), label), *inside.styles))

    def _stretches(self, translation: Translation) -> Iterator[Stretch]:
        """The text cut wherever a style starts or ends. Tags that were not nested never share a word."""
        text, styles = translation.text, translation.styles
        cuts = sorted({0, len(text), *(at for style in styles for at in (style.start, style.end))})
        for start, end in pairwise(cuts):
            here = {style.label for style in styles if style.start <= start < style.end}
            tags = [tag for label, tag in enumerate(self._tags) if label in here]
            inner = next(filter(_is_kept, tags), tags[-1] if tags else None)
            line = {id(each) for each in inner.self_and_parents} if inner else set()
            yield text[start:end], [tag for tag in tags if id(tag) in line]


def _build(stretches: Iterable[Stretch]) -> list[PageElement]:
    root = Tag(name="div")
    opened = [(root, root)]  # each original with its copy
    for text, tags in stretches:
        for depth, tag in enumerate(tags, 1):
            if depth >= len(opened) or opened[depth][0] is not tag:
                opened[depth:] = [(tag, copy(tag) if _is_kept(tag) else tag.copy_self())]
                opened[depth - 1][1].append(opened[depth][1])
        del opened[len(tags) + 1 :]
        if not (tags and _is_kept(tags[-1])):
            opened[-1][1].append(text)
    return list(root.children)


def _runs(parent: Tag) -> Iterator[list[PageElement]]:
    for inline, nodes in groupby(parent.children, _is_inline):
        if inline:
            yield list(nodes)
        else:
            for node in nodes:
                if isinstance(node, Tag) and not _is_kept(node):
                    yield from _runs(node)


def _is_inline(node: PageElement) -> bool:
    if isinstance(node, Tag):
        return node.name in _INLINE and all(map(_is_inline, node.children))
    return type(node) is NavigableString  # Comments and the like are subclasses.


def _is_kept(tag: Tag) -> bool:
    declined = tag.get("translate") == "no" or "notranslate" in tag.get_attribute_list("class")
    return declined or tag.name in _KEPT or not tag.text.strip()


def _check_depth(root: Tag) -> None:
    level = [root]
    for _ in range(MAX_DEPTH + 1):
        level = [child for tag in level for child in tag.children if isinstance(child, Tag)]
    if level:
        raise TandemError(f"Invalid request: the HTML is nested more than {MAX_DEPTH} deep")
