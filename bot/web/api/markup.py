"""Translates HTML. A sentence is translated whole, and the tags inside it follow their words."""

import asyncio
import re
import warnings
from collections.abc import Awaitable, Callable, Iterator, Sequence
from itertools import groupby, pairwise

from bs4 import BeautifulSoup, NavigableString, ParserRejectedMarkup, Tag, UnusualUsageWarning
from bs4.element import PageElement

from bot.styled import Styled, join
from translator_core import Style, TandemError, Translation

MAX_DEPTH = 100

Translate = Callable[[Styled], Awaitable[Translation]]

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
        await asyncio.gather(*(passage.translate(translate) for passage in self._passages))
        return await asyncio.to_thread(self._soup.decode)


class _Passage:
    """Neighbouring nodes that read as one text. A style's label is the position of its tag in `_tags`."""

    def __init__(self, nodes: list[PageElement]) -> None:
        self._nodes = nodes
        self._tags: list[Tag] = []
        self._strings: list[PageElement] = []
        self.source = join(map(self._read, nodes))

    async def translate(self, translate: Translate) -> None:
        translation = await translate(self.source)
        if translation.text == self.source.text:
            return
        if len({style.label for style in translation.styles}) == len(self._tags):
            self._nodes[0].insert_before(*self._rebuild(translation))
            for node in self._nodes:
                node.extract()
        else:  # A tag found no words to follow. Clumsier wording is better than a lost link.
            for string in self._strings:
                string.replace_with((await translate(_plain(string))).text)

    def _read(self, node: PageElement) -> Styled:
        if not isinstance(node, Tag):
            self._strings.append(node)
            return _plain(node)
        label, kept = len(self._tags), _is_kept(node)
        self._tags.append(node)
        inside = Styled(_OBJECT) if kept else join(map(self._read, node.children))
        return Styled(inside.text, (Style(0, len(inside.text), label, verbatim=kept), *inside.styles))

    def _rebuild(self, translation: Translation) -> list[PageElement]:
        root = Tag(name="div")
        opened: list[tuple[object, Tag]] = [(None, root)]
        for text, styles in _stretches(translation):
            for depth, style in enumerate(styles, 1):
                if depth >= len(opened) or opened[depth][0] != style.label:
                    assert isinstance(style.label, int)
                    original = self._tags[style.label]
                    tag = original.__copy__() if style.verbatim else original.copy_self()
                    opened[depth:] = [(style.label, tag)]
                    opened[depth - 1][1].append(tag)
            del opened[len(styles) + 1 :]
            if not any(style.verbatim for style in styles):
                opened[-1][1].append(text)
        return list(root.children)


def _stretches(translation: Translation) -> Iterator[tuple[str, Sequence[Style]]]:
    """The text cut wherever a style starts or ends, with each part's styles, the outermost first."""
    styles = sorted(translation.styles, key=lambda style: (style.verbatim, style.label))
    cuts = sorted({0, len(translation.text), *(at for style in styles for at in (style.start, style.end))})
    for start, end in pairwise(cuts):
        yield translation.text[start:end], [style for style in styles if style.start <= start < style.end]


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


def _plain(string: PageElement) -> Styled:
    return Styled(_SPACE.sub(" ", string.text))


def _check_depth(root: Tag) -> None:
    level = [root]
    for _ in range(MAX_DEPTH + 1):
        level = [child for tag in level for child in tag.children if isinstance(child, Tag)]
    if level:
        raise TandemError(f"Invalid request: the HTML is nested more than {MAX_DEPTH} deep")
