"""Loaded after replies.py. It writes down what the code asks of a reply that it has parsed with ElementTree."""

from __future__ import annotations

import re
import sys
from typing import Any
from xml.etree import ElementTree

from mcp_rigor_replies import MARK, Place, is_of_a_library, note, texts_in, watched  # type: ignore[import-not-found]

# A step of an ElementTree path, and the attribute that it asks for.
STEP = re.compile(r"""(?:(\{[^}]*\})|(\w+):)?(\w[\w.-]*)(?:\[@([\w-]+)(?:=["'](.*?)["'])?\])?(?:\[.*?\])*""")
parse_xml = ElementTree.fromstring


class Element(ElementTree.Element):
    """In the JSON that a reply is made from, each element is an object in a list."""

    _place: Place = ()

    def _note_member(self, name: str) -> None:
        note_element(self._place)
        note((*self._place, name), type="string")

    @property
    def text(self) -> Any:
        self._note_member("#text")
        return watched(ElementTree.Element.text.__get__(self), (*self._place, "#text"))  # type: ignore[union-attr]

    @text.setter
    def text(self, value: Any) -> None:
        ElementTree.Element.text.__set__(self, value)  # type: ignore[union-attr]

    def itertext(self) -> Any:
        self._note_member("#text")
        return super().itertext()

    def get(self, key: str, default: Any = None) -> Any:
        self._note_member(f"@{key}")
        return watched(super().get(key, default), (*self._place, f"@{key}"))

    def findall(self, path: str, namespaces: Any = None) -> Any:
        found: Any = super().findall(path, namespaces)
        if found:
            note_element(found[0]._place)
        else:
            note_path(self._place, path, namespaces or {})
        return found

    iterfind = findall

    def iter(self, tag: str | None = None) -> Any:
        # `findall` comes here too.
        is_sought = tag and tag != self.tag and not is_of_a_library(sys._getframe(1))
        return iter(self.findall(f".//{tag}")) if is_sought else super().iter(tag)

    def find(self, path: str, namespaces: Any = None) -> Any:
        return next(iter(self.findall(path, namespaces)), None)

    def findtext(self, path: str, default: Any = None, namespaces: Any = None) -> Any:
        found = self.find(path, namespaces)
        return default if found is None else found.text or ""


def note_element(place: Place) -> None:
    if place[-1] == 0:
        note(place[:-1], type="array")
        note(place, type="object")


def note_path(place: Place, path: str, namespaces: dict[str, str]) -> None:
    for uri, prefix, tag, attribute, value in STEP.findall(path):
        namespace = f"{{{namespaces[prefix]}}}" if prefix in namespaces else uri.replace("{*}", "")
        place = (*place, namespace + tag, 0)
        note_element(place)
        if attribute:
            note((*place, f"@{attribute}"), isRefused=True, choices=texts_in(value))


def watched_element(plain: ElementTree.Element, place: Place) -> Element:
    element = Element(plain.tag, plain.attrib)
    element._place = place
    element.text = plain.text
    element.extend([watched_element(child, (*place, child.tag, 0)) for child in plain])
    return element


def parse_xml_watched(text: Any, parser: Any = None) -> Any:
    mark = MARK.match(text if isinstance(text, str) else text.decode(errors="replace"))
    if mark and mark[0][0] != "<":
        note((len(mark[1]),), isXml=True)
    root = parse_xml(text, parser)
    return watched_element(root, (len(mark[1]), root.tag)) if mark else root


ElementTree.fromstring = ElementTree.XML = parse_xml_watched
