"""What a heading says about its column. Every word that is recognised in a header is listed here."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _pairs(text: str) -> list[tuple[str, ...]]:
    return [tuple(pair.split(":")) for pair in text.split()]


_SOURCES = words("source from src fromnodeid fromnode startnode startid sourcenode sourceid fromid srcid")
_TARGETS = words("target to dst dest tgt trg tonodeid tonode endnode endid targetnode targetid toid dstid")
_DIRECTED_ROLES = _pairs(
    "from:to src:dst sender:receiver sender:recipient send:receive source:destination source:sink "
    "origin:destination origin:dest orig:dest tf:gene tf:target regulator:target regulator:gene tail:head "
    "actor:recipient actor:receiver giver:receiver predator:prey consumer:resource citing:cited "
    "caller:callee winner:loser follower:followee follower:followed exporter:importer pre:post "
    "presynaptic:postsynaptic lender:borrower supplier:customer nominator:nominee"
)
_OTHER_ROLES = _pairs(
    "source:target ego:alter u:v i:j s:t subject:object actor:partner focal:partner reporter:partner "
    "plant:pollinator host:parasite user:item bait:prey parent:child row:col row:column lower:higher "
    "drug:target"
)
_SPELLS = _pairs(
    "onset:terminus onset:offset start:end start:stop start:finish begin:end first:last since:until "
    "started:ended formed:dissolved"
)

_MOMENTS = words("time timestamp date datetime unixtime epoch ts when at seconds timeset")
_DURATIONS = words("duration elapsed length travel response wait waiting delay zone")
PERIODS = words("time timestamp date datetime t ts day year month week when epoch unixtime period")
MEASURES = words("weight weights value count score rating strength frequency freq duration distance amount")
KINDS = words("type kind relation interaction sign layer label")
ROW_NUMBERS = words("unnamed0 index idx row rowid no id edgeid edge key x column0")
IDENTITIES = words("id name node nodeid nodename vertex label file filename path network graph dataset")
ATTRIBUTES = words("class group community cluster fold type category x weight")
FIELDS = words("attribute variable property field key")
"""Beside a column of values, these name what each value is."""
TRAITS = words("age sex gender degree indegree outdegree betweenness closeness pagerank centrality")
"""No link leads to one of these."""
TOTALS = words(
    "total totals sum sums grandtotal rowtotal rowtotals rowsum rowsums columntotal columntotals coltotal "
    "colsum colsums"
)
_CODES = words("id idx uid code type")
_GROUPINGS = words("study site batch colony group cluster class subject index row no column0")
_NETWORK = re.compile(r"(network|graph|net|web|foodweb|layer|snapshot)(id|name|no|number|index|idx|code)?")
_ACTORS = words("user person author actor customer member student director pollinator parasite")
_OBJECTS = words("item movie film product book song artist paper event club group course board plant host")
_THINGS = words(
    "person friend name user author coauthor paper actor movie film species gene protein node vertex "
    "neighbor neighbour member group club city country student teacher employee manager company "
    "individual animal partner contact character word page link product customer event disease drug"
)


class Ends(NamedTuple):
    """Two columns whose headings go together, such as the two ends of a link."""

    first: int
    second: int
    directed: bool = False
    """Whether the headings say that a link leads from the first to the second."""
    standard: bool = False
    """Whether they are source and target, or synonyms of them, and so could head nothing else."""


@lru_cache(maxsize=4096)
def spaced(name: str) -> str:
    """Lower-case words, less any unit in brackets: ``NodeA (id)`` gives ``node a``."""
    name = re.sub(r"(?<=\S)\s*[(\[].*[)\]]$", "", unicodedata.normalize("NFKC", name))
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()))


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A heading as it is looked up in the lists of words: ``NodeA (id)`` gives ``nodea``."""
    return spaced(name).replace(" ", "")


def standard_ends(header: Sequence[str]) -> Ends | None:
    """The columns that are named source and target, or by a synonym such as from and to."""
    names = [plain(name) for name in header]
    # Of "source", "from" and "to", the first is where the data came from.
    for sources, targets in (({"source"}, {"target"}), ({"from"}, {"to"}), (_SOURCES, _TARGETS)):
        if not (sources.isdisjoint(names) or targets.isdisjoint(names)):
            first, second = (min(map(names.index, set(known) & set(names))) for known in (sources, targets))
            # Gephi and NetworkX call the ends of undirected links source and target too.
            return Ends(first, second, not names[second].startswith("target"), True)
    return None


def end_pairs(header: Sequence[str]) -> Sequence[Ends]:
    """Every pair of headings that could name two ends: the standard pair first, then from the left."""
    return _end_pairs(tuple(header))


@lru_cache(maxsize=32)
def _end_pairs(header: tuple[str, ...]) -> Sequence[Ends]:
    found = {
        Ends(*pair, directed)
        for roles, directed in ((_DIRECTED_ROLES, True), (_OTHER_ROLES, False))
        for pair in _paired(header, roles)
    }
    phrases = [spaced(name) for name in header]
    present = set(phrases)
    for place, name in enumerate(phrases):
        # Twins such as "gene 1" and "gene 2" are two ends, unless they are only two members of a series.
        # A "gene 3" shows that, and so do two other endings, as in the colours c_R, c_G, c_B and c_A.
        if stem := re.fullmatch(r"(\D+?)([01]|(?<= )a|(?<= )i)((?: [a-z]+)?)", name):
            second, third = (stem[1] + chr(ord(stem[2]) + step) + stem[3] for step in (1, 2))
            if second in present and third not in present and stem[1].strip() not in PERIODS | MEASURES:
                member = re.compile(rf"{re.escape(stem[1])}\w{re.escape(stem[3])}")
                if sum(member.fullmatch(other) is not None for other in present) < 4:
                    found.add(Ends(place, phrases.index(second)))
    others = sorted(
        (ends for ends in found if not names_moment(header[ends.first]) or phrases[ends.first] == "t"),
        key=lambda ends: (sorted(ends[:2]), not ends.directed),
    )
    return [standard, *others] if (standard := standard_ends(header)) else others


def known_ends(header: Sequence[str]) -> tuple[int, int] | None:
    """The likeliest of :func:`end_pairs`."""
    return next((ends[:2] for ends in end_pairs(header)), None)


def spell_pairs(header: Sequence[str]) -> list[tuple[int, int]]:
    """The pairs of headings that could name when a tie begins and when it ends."""
    dated = [
        pair
        for pair in _paired(header, [("from", "to"), ("from", "until")])
        if names_moment(header[pair[0]]) or plain(header[pair[0]]) in ("validfrom", "yearfrom", "fromyear")
    ]
    return sorted([*_paired(header, _SPELLS), *dated])


def _paired(header: Sequence[str], roles: Sequence[tuple[str, ...]]) -> list[tuple[int, int]]:
    """The headings that differ only in two such words, as ``from_animal`` and ``to_animal`` do."""
    phrases = [tuple(spaced(name).split()) for name in header]
    places = {phrase: place for place, phrase in reversed(list(enumerate(phrases)))}
    used = {word for phrase in phrases for word in phrase}
    return [
        (place, places[twin])
        for one, other in roles
        if one in used and other in used
        for phrase, place in places.items()
        if one in phrase and (twin := tuple(other if word == one else word for word in phrase)) in places
    ]


def in_a_series(heading: str, header: Sequence[str]) -> bool:
    """Whether a heading is the first of ``friend1``, ``friend2``, ``friend3``."""
    stem = plain(heading).removesuffix("1")
    return {f"{stem}{count}" for count in (1, 2, 3)} <= set(map(plain, header)) and stem != plain(heading)


def names_an_end(heading: str) -> bool:
    return plain(heading) in _SOURCES | _TARGETS


def names_moment(heading: str) -> bool:
    """Whether a heading names a point in time, such as ``date`` or ``sent_at`` but not ``travel_time``."""
    said = spaced(heading).split()
    return said == ["t"] or (_DURATIONS.isdisjoint(said) and not _MOMENTS.isdisjoint(said))


def names_network(heading: str) -> bool:
    """Whether the column says which of several networks a row belongs to."""
    return _NETWORK.fullmatch(plain(heading)) is not None


def ends_in_id(heading: str) -> bool:
    return spaced(heading).split()[-1:] == ["id"]


def names_key(heading: str) -> bool:
    """Whether the column says what each row is about, as ``name`` and ``mouse_id`` do."""
    return plain(heading) in IDENTITIES | {"subject", "participant"} or ends_in_id(heading)


def names_codes(heading: str) -> bool:
    """Whether whole numbers under this heading are labels, as under ``site``, and not amounts."""
    said = spaced(heading).split()
    return not said or said[-1] in _CODES or said[0] == "unnamed" or plain(heading) in _GROUPINGS


def are_two_kinds(*pair: str) -> bool:
    """Whether the headings name two kinds of node, such as users and items, often numbered separately."""
    kinds = {plain(name).removesuffix("id") for name in pair}
    return len(kinds & _ACTORS) == len(kinds & _OBJECTS) == 1


def names_things(header: Sequence[str]) -> bool:
    """Whether the first two cells are words that head columns, such as ``person`` and ``friend``."""
    firsts = {re.sub(r" (id|name)$", "", spaced(name)) for name in header[:2]}
    described = any(plain(name) in TRAITS | {"weight"} for name in header[2:])
    return (
        firsts <= _THINGS | IDENTITIES
        or described
        or ends_in_id(header[0])
        or (len(header) > 2 and names_key(header[0]))
    )
