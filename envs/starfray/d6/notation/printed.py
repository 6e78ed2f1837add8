"""D6 figures as the books print them. Stat blocks and ship files both use these readers."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from starfray.d6.vocabulary import Arc, Kind, Mode, Mount, Scale
from starfray.files.notation import NUMBER, as_key, find_name, plain, whole
from starfray.files.notes import assume, ignore

FIGURE = rf"(?<![\d,])(?=[\d,]{{1,12}}(?![\d,]\d)){NUMBER}"  # of a length that is worth reading
# A scanned page often has a letter for the 1.
CODE = r"(?<![A-Za-z\d])(?:\d{1,2}|(?-i:[Il])) ?[Dd](?![A-Za-z\d])(?: ?\+ ?\d+)?"
NOTHING = re.compile(r"(?i)(?:none|no|nil|n/a|not applicable|0)(?![\w.+/]| ?D\b)|-+$|none\.")
NUMBER_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen twenty"
)
SPELT_OUT = {word: number for number, word in enumerate(NUMBER_WORDS.split())} | {
    word: 10 * tens
    for tens, word in enumerate(("thirty", "forty", "fifty", "sixty", "seventy", "eighty"), 3)
}
SPELT_NUMBER = re.compile(rf"(?i)\b({'|'.join(SPELT_OUT)})(?:-({'|'.join(SPELT_OUT)}))?(?![\w-])")
BRACKETS = re.compile(r" ?[(\[]([^()\[\]]*)[)\]]")

ARC_WORDS = {
    **dict.fromkeys(("front", "forward", "fore", "bow"), Arc.FRONT),
    **dict.fromkeys(("back", "rear", "aft", "stern"), Arc.BACK),
    **dict.fromkeys(("left", "port"), Arc.LEFT),
    **dict.fromkeys(("right", "starboard"), Arc.RIGHT),
}
ALL_ROUND = ("turret", "turrets", "all", "any", "full", "dorsal", "ventral", "omnidirectional")
FILLER = re.compile(
    r"batter(y|ies)|partial|half|arcs?|fire|firing|and|or|each|per|in|on|to|the|only|fixed|facing"
    r"|mounted|mounts?|sides?|guns?|top|bottom|round|covering"
)
MOUNT_OF_ARCS = {mount.arcs: mount for mount in Mount}

# The first that a weapon's name matches gives its kind.
KINDS = (
    (r"tractor", Kind.TRACTOR),
    (r"anti-?(missile|torpedo)", Kind.LASER),
    (r"torp|missile|rocket|\bbombs?\b|\bmines?\b|warhead|\bcharges?\b", Kind.MISSILE),
    (r"\bion(i[sz]\w+)?\b", Kind.ION),
    (r"laser|blaster|maser", Kind.LASER),
    (r"launcher|\btubes?\b", Kind.MISSILE),
)
ROUNDS = r"torp\w*|missiles?|rockets?|bombs?|mines?|warheads?|charges?|shots?|rounds?|carried|total"
LOAD = re.compile(
    rf"(?i)(?:ammo|ammunition|magazine|payload|capacity|carries|holds)\W+(?:of )?({FIGURE})"
    rf"|({FIGURE})[ -](?:[a-z]+ ){{0,2}}?(?:{ROUNDS}|each|per)\b"
)
FOR_EACH = re.compile(r"(?i)\b(each|per|apiece)\b")
LINKED = re.compile(r"(?i),? ?\b(?:fire[ -]{0,2})?link(?:ed)?\b")
UNLINKED = re.compile(r"(?i)\b(can|may|not|or|single|singly|separately|individually)\b")

# The first that a skill's name matches gives its job, and then its variety.
JOBS = (
    (r"repair|engineering", ""),
    (r"astrogat|navigat", "astrogation"),
    (r"gunner|missile.weapon", "gunnery"),
    (r"pilot|transport", "piloting"),
    (r"shield", "shields"),
    (r"sensor", "sensors"),
    (r"command", "command"),
    (r"perception", "perception"),
    (r"mechanical|\ball\b|typical|usually|average|applicable|relevant|\bother", "mechanical"),
)
VARIETIES = ((r"\bcap", "capital"), (r"transport", "transport"), (r"missile", "missile"))


def tidy(typed: object) -> str:
    return " ".join(plain(str(typed)).split())


def number(figure: str) -> int:
    return int(figure.replace(",", ""))


def in_figures(words: str) -> str:
    """`Twenty-four guns` as `24 guns`."""
    return SPELT_NUMBER.sub(
        lambda found: str(sum(SPELT_OUT[word.lower()] for word in found.groups() if word)), words
    )


def is_nothing(given: object) -> bool:
    return not given if not isinstance(given, str) else NOTHING.match(tidy(given)) is not None


def _leading(pattern: str, given: object) -> re.Match[str] | None:
    """The figure that the words begin with, if all that follows it is a remark."""
    if not isinstance(given, str):
        return None
    found = re.match(
        rf"(?i)(?:{pattern})(?=$|\.$|[,;.] | ?[(\[*]| (?![-+/\d])|/{CODE})", tidy(given)
    )
    if found and (remark := found.string[found.end() :].strip(" .,;")):
        ignore(f'In "{found.string[:80]}", only {found[0]} counts, and not "{remark[:40]}".')
    return found


def die_code(given: object) -> object:
    """`3D+2`, `+2`, `none` or `5D (a remark)`, as the plain code."""
    if found := _leading(rf"\+?({CODE})|(\+ ?\d)", given):
        return re.sub("^[Il]", "1", found[1]) if found[1] else f"0D{found[2]}"
    return "0D" if isinstance(given, str) and is_nothing(given) else given


def space(given: object) -> object:
    """`8 (6 when laden)`. A station has none."""
    if found := _leading(rf"({FIGURE})(?! ?D\b)(?: units)?", given):
        return number(found[1])
    return 0 if isinstance(given, str) and is_nothing(given) else whole(given)


def scale_in(words: object) -> Scale | None:
    """The scale that is named, or that a skill is for."""
    if re.search(r"(?i)\bcap(it[ao]l|\b)", text := tidy(words).replace("_", " ")):
        return Scale.CAPITAL
    return Scale.STARFIGHTER if re.search(r"(?i)fighter|starship|transport", text) else None


def scale(given: object) -> object:
    if not isinstance(given, str):
        return given
    if (found := scale_in(BRACKETS.sub("", tidy(given)))) is None:
        raise ValueError("The scales here are starfighter and capital")
    return found


def ranges(given: object) -> object:
    """`1-3/12/25`, `1-3/4-12/13-25`, or `1/3/7`, which has no point-blank range."""
    if isinstance(given, list | tuple):
        return [0, *given] if len(given) == 3 else given
    step = rf" ?/ ?(?:{FIGURE} ?- ?)?({FIGURE})"
    if found := _leading(rf"(?:({FIGURE}) ?[-/] ?)?({FIGURE}){step}{step}(?: units)?", given):
        return [number(figure or "0") for figure in found.groups()]
    if found := _leading(rf"(?:{FIGURE} ?- ?)?({FIGURE})(?: units?)?", given):
        assume(f'"{found.string}" gives one range, which counts as short.')
        return [0, *[number(found[1])] * 3]
    if isinstance(given, str):
        raise ValueError("Ranges are written as 1-3/12/25 or 1/3/7")
    return given


def sensor(given: object) -> object:
    """`25/0D`."""
    if not isinstance(given, str):
        return given
    if found := _leading(rf"({FIGURE})(?: units)? ?[/ ,] ?\+?({CODE}|\+ ?\d|0|-)", given):
        return {"range": found[1], "dice": found[2]}
    if is_nothing(given):
        return {"range": 0}
    raise ValueError("A sensor is written as its range and its dice, such as 25/1D")


def sensors(given: object) -> object:
    """`Passive 25/0D, scan 50/1D`. A mode that is not listed, the ship lacks."""
    if not isinstance(given, str):
        return given
    before, *parts = re.split(rf"(?i)\b({'|'.join(Mode.keys())})\b:?", tidy(given))
    if not (parts or is_nothing(before)):
        raise ValueError("Sensors are listed by mode, as in: Passive 25/0D, Scan 50/1D")
    pairs = zip(parts[::2], parts[1::2], strict=True)
    return with_every_mode({mode.lower(): words.strip(" ,;.") for mode, words in pairs})


def with_every_mode(modes: Mapping[str, object]) -> dict[str, object]:
    if lacking := [mode.key for mode in Mode if mode.key not in modes]:
        assume(f"It lists no {' or '.join(lacking)} sensors, so they have no range.")
    return dict.fromkeys(lacking, "none") | dict(modes)


def skeleton(given: object) -> object:
    """`307/+10`."""
    if not isinstance(given, str):
        return given
    if found := _leading(rf"({FIGURE}) ?(?:/ ?\+?|\(?\+) ?({FIGURE})\)?", given):
        return {"minimum": number(found[1]), "penalty": number(found[2])}
    if is_nothing(given):
        return None
    raise ValueError("A skeleton crew is written as the least crew and a penalty, such as 1/+10")


@dataclass(frozen=True)
class Crew:
    people: int  # gunners apart
    gunners: int
    skeleton: str
    astromech: bool


def crew(given: str) -> Crew:
    """`16 (3 can coordinate), gunners: 4, skeleton: 8/+10`."""
    words, *rest = re.split(
        r"(?i)[,; (]*\bskeleton(?: crew)?:? ?", in_figures(tidy(given)), maxsplit=1
    )
    listed = re.search(rf"(?i)[,; ]*\bgunners?:? ({FIGURE})", words)
    among = re.search(rf"(?i)(?:({FIGURE}) )?(?:\w+ )?gunners?\b", words)
    gunners = number((listed and listed[1]) or (among and (among[1] or "1")) or "0")
    words = words.replace(listed[0], "") if listed else words
    if not (first := re.match(rf"\D{{0,12}}?({FIGURE})", words)) and not is_nothing(words):
        raise ValueError("A crew starts with a number, as in: 2, gunners: 1, skeleton: 1/+10")
    people = number(first[1]) if first and not is_nothing(words) else 0
    if among and not listed and re.match(r"(?i)\d+ ?[(;:,] ?(\d+ )?pilot", words):
        people -= gunners  # a total, and then who they are
    if not re.fullmatch(rf"{FIGURE}\.?", words):
        assume(f'Its crew is {max(people, 1)}, gunners apart, going by "{words[:80]}".')
    if re.search(r"(?i)co-?ordinate|combine", words):
        ignore("Crew who can coordinate add nothing to the pilot's rolls.")
    least = "".join(rest).removesuffix(")") if "(" not in "".join(rest) else "".join(rest)
    return Crew(max(people, 1), gunners, least, "astromech" in words.lower())


def skill_named(name: object) -> tuple[str, str]:
    """A skill's job, such as `gunnery`, and its variety, such as `capital`. Either may be empty."""
    words = as_key(name).replace("_", " ")
    job = next((job for pattern, job in JOBS if re.search(pattern, words)), "")
    variety = next((variety for pattern, variety in VARIETIES if re.search(pattern, words)), "")
    return job, variety or ("starfighter" if re.search("starship|fighter", words) else "")


def skills(given: str) -> dict[str, str]:
    """`Astrogation 3D, starship gunnery 4D+1` or `All skills 4D`, as a table of the names given."""
    parts = re.split(f"({CODE})", tidy(given))
    names, codes, after = parts[:-1:2], parts[1::2], parts[-1]
    if codes and not names[0].strip():  # each code comes before its skill
        names, after = [*names[1:], after or "all"], ""
    if skill_named(after)[0] not in ("", "mechanical") and not after.lstrip().startswith("("):
        raise ValueError(f'"{after.strip(" ,;.")[:40]}" needs a die code, such as 4D+1')
    if codes and (remark := after.strip(" ,;.")):
        ignore(f'"{remark[:80]}", after the skills, changes none.')
    table = {}
    for listed, code in zip(names, codes, strict=True):
        if re.search(r"(?:^| )\d+(?: ?\+ ?\d)?[,;]", listed):
            raise ValueError(f'"{listed.strip(" ,;.")[:40]}" needs a die code, such as 4D+1')
        for name in filter(None, (name.strip(" .:()") for name in re.split("[,;]| and ", listed))):
            if skill_named(name)[0]:
                table[name] = code
            else:
                ignore(f'"{name[:40]}" is no skill that a battle uses.')
    return table


def kind_in(words: object) -> Kind | None:
    text = tidy(words).lower().replace("_", " ")
    return next((kind for pattern, kind in KINDS if re.search(pattern, text)), None)


def kind(given: object) -> object:
    """`torpedo`, `turbolaser` and the like."""
    found = kind_in(given) if isinstance(given, str) else None
    return given if found is None else found


@dataclass(frozen=True)
class Heading:
    """The line that names a weapon."""

    name: str
    count: int | None = None
    linked: bool = False
    group: int | None = None  # guns in each linked group, if that is stated
    load: str = ""  # what it says of ammunition


def heading(given: str) -> Heading:
    """`2 Laser Cannons (fire-linked)`, or `Two Torpedo Tubes (3 torpedoes each)`."""
    words, count, link, load = tidy(given).rstrip(":*"), None, "", ""
    for found in BRACKETS.finditer(words):
        remark = in_figures(found[1])
        if bare := re.fullmatch(rf"x? ?({FIGURE}) ?x?", remark):
            if kind_in(words) == Kind.MISSILE and "x" not in remark:
                assume(f'The number in brackets in "{tidy(given)[:64]}" is its ammunition.')
                load = remark
            else:
                count = number(bare[1])
        elif not (LINKED.search(remark) or LOAD.search(remark) or UNLINKED.search(remark)):
            continue
        link += remark if LINKED.search(remark) else ""
        load = remark if LOAD.search(remark) else load
        words = words.replace(found[0], "")
    if LINKED.search(words):
        words, link = " ".join(LINKED.sub(" ", words).split()), link or "linked"
    if counted := _counted(words):
        count, words = counted
    linked = bool(link) and not UNLINKED.search(link)
    sized = re.search(rf"(?:of|in) ({FIGURE})", link)
    group = number(sized[1]) if sized else 2 if "pair" in link.lower() else None
    if not sized and count and (sets := re.search(rf"({FIGURE}) [\w -]*?(?:set|group|bank)", link)):
        group = count // max(number(sets[1]), 1)
    return Heading(words.strip(" ,"), count, linked, group, load)


def _counted(words: str) -> tuple[int, str] | None:
    first, _, rest = words.partition(" ")
    if rest and (found := re.fullmatch(rf"({FIGURE})x?", in_figures(first))):
        return number(found[1]), rest.removeprefix("x ")
    found = re.fullmatch(rf"(.+) x ?({FIGURE})", words)
    return (number(found[2]), found[1]) if found else None


def ammunition(given: object, launchers: int = 1) -> object:
    """`6`, `3 torpedoes each` or `unlimited`."""
    if not isinstance(given, str):
        return given
    words = in_figures(tidy(given))
    if re.match(r"(?i)unlimited|infinite|n/a|-$", words):
        return None
    found = re.match(rf"({FIGURE})(?! ?D\b)", words) if not LINKED.search(words) else None
    if not (found := found or LOAD.search(words)):
        raise ValueError("Ammunition is a number, as in: 6, or 3 each")
    each = FOR_EACH.search(re.split("[(;]|, ", words[found.start() :])[0])
    return number(found[found.lastindex or 0]) * (launchers if each else 1)


def mount_named(typed: object) -> Mount | None:
    """`rear`, or `left/front`."""
    arcs = [ARC_WORDS.get(word) for word in re.split(r"[_/,&]+", as_key(typed)) if word != "and"]
    return MOUNT_OF_ARCS.get(frozenset(arcs)) if None not in arcs else find_name(Mount, typed)  # type: ignore[arg-type]


def guns(given: str, count: int | None = None) -> dict[str, int]:
    """A fire arc such as `6 front, 3 left/back` or `Turret`, for `count` guns if that is known."""
    words = _without_remarks(in_figures(tidy(given)).lower())
    words = re.sub(r"\b360\b[ -]?(degrees?|\u00b0)?", "all", words).replace("all 4", "all")
    tokens = re.findall(rf"{FIGURE}|[a-z]+|\d+", words)
    if odd := [token for token in tokens if not _is_of_arcs(token)]:
        raise ValueError(f'"{odd[0][:20]}" is no arc. Give front, left, right, back or turret')
    mounted: Counter[Mount] = Counter()
    for figure, group in _groups(tokens):
        arcs = frozenset(ARC_WORDS[word] for word in group if word in ARC_WORDS)
        every = "each" in group or "per" in group
        if not (arcs or every or set(group) & set(ALL_ROUND)) or (not arcs and "partial" in group):
            raise ValueError("Name the arcs, as in: 2 front, 1 left/back, 1 turret")
        apart = figure is None and count == len(arcs) > 1 and not re.search("/|turret", words)
        if figure is None and len(arcs) > 1 and (count or 1) > 1:
            how = "one gun on each arc" if apart else "every gun covering those arcs"
            assume(f'"{tidy(given)[:60]}" is taken as {how}.')
        if apart or (every and figure is not None):
            mounted.update({Mount.at(arc): 1 if figure is None else figure for arc in arcs or Arc})
        else:
            mounted[MOUNT_OF_ARCS[arcs or frozenset(Arc)]] += (
                (count or 1) if figure is None else figure
            )
    if count and count != mounted.total():
        if "batter" not in words or not 0 < mounted.total() < count:
            raise ValueError(f"These arcs hold {mounted.total()} guns, and the weapon has {count}")
        assume(f'The {count} guns are shared among the batteries in "{tidy(given)[:60]}".')
        mounted = _shared(count, mounted)
    return {mount.key: guns for mount, guns in mounted.items()}


def _is_of_arcs(token: str) -> bool:
    known = token in ARC_WORDS or token in ALL_ROUND or FILLER.fullmatch(token)
    return bool(known or re.fullmatch(FIGURE, token))


def _without_remarks(words: str) -> str:
    for found in BRACKETS.finditer(words):
        if not all(map(_is_of_arcs, re.findall(r"[a-z]+", found[1]))):
            ignore(f'The remark "{found[1][:80]}" changes no arc.')
            words = words.replace(found[0], "")
    return words


def _groups(tokens: list[str]) -> list[tuple[int | None, list[str]]]:
    """Each number with its words, whether they follow it or come before."""
    figures = [at for at, token in enumerate(tokens) if token[0].isdigit()]
    if not figures:
        return [(None, tokens)]
    if figures[-1] == len(tokens) - 1:
        return _groups(tokens[::-1]) if figures[0] else [(None, [])]
    if any(token in ARC_WORDS for token in tokens[: figures[0]]):
        raise ValueError("Give a number of guns for every arc, or for none")
    ends = [*figures[1:], len(tokens)]
    return [
        (number(tokens[at]), tokens[at + 1 : end]) for at, end in zip(figures, ends, strict=True)
    ]


def _shared(count: int, batteries: Counter[Mount]) -> Counter[Mount]:
    """In proportion, with any that are over going to the first."""
    shares = Counter({mount: count * n // batteries.total() for mount, n in batteries.items()})
    return shares + Counter(list(batteries)[: count - shares.total()])
