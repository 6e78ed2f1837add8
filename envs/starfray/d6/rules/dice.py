"""Die codes, the Wild Die and difficulty numbers."""

from starfray.core.compiler import rule
from starfray.core.dice import die, draw, open_roll
from starfray.d6.rules.contacts import audience_of
from starfray.d6.state import LEVELS, PIPS_A_DIE, Battle, Code
from starfray.d6.vocabulary import Level, Numbers, Scale, WildDie

# Kinds of die, for narration.
PLAIN, WILD, WILD_COUNTED, WILD_AGAIN = range(4)

MAX_REROLLS = 20  # keeps totals in their fields; honest dice get there once in 6 ** 21 rolls
BAND_LOW = (1, 6, 11, 16, 21, 31)
BAND_HIGH = (5, 10, 15, 20, 30, 40)
STEP_BEYOND_HEROIC = 10
SCALE_DICE = 6  # between starfighter and capital scale


@rule
def _open_roll(battle: Battle, purpose: int, ship: int, pips: int) -> None:
    if battle.table:
        open_roll(battle, purpose, ship, pips, audience_of(battle, ship))


@rule
def roll_plain(battle: Battle, purpose: int, ship: int, dice: int) -> int:
    """With no Wild Die, as on a table."""
    _open_roll(battle, purpose, ship, 0)
    total = 0
    for _ in range(dice):
        total += die(battle, 6)
    return total


@rule
def roll_code(battle: Battle, purpose: int, ship: int, dice: int, pips: int) -> int:
    """The first die is the Wild Die. Any further throws of it come after the other dice."""
    if dice <= 0:
        return pips
    _open_roll(battle, purpose, ship, pips)
    custom = battle.rules.wild_die
    kind = WILD if custom == WildDie.DROP else WILD_COUNTED if custom == WildDie.COUNT else PLAIN
    wild = die(battle, 6, kind)
    total = highest = 0
    for _ in range(dice - 1):
        face = die(battle, 6)
        total += face
        highest = max(highest, face)
    if wild == 1 and kind == WILD:
        return total - highest + pips
    total += wild
    rerolls = 0
    while wild == 6 and kind != PLAIN and rerolls < MAX_REROLLS:
        wild = die(battle, 6, WILD_AGAIN)
        total += wild
        rerolls += 1
    return total + pips


@rule
def less(code: Code, dice: int) -> tuple[int, int]:
    """A ship's code after a penalty. Below 0D it adds nothing, not even its pips."""
    return max(code.dice - dice, 0), code.pips if code.dice >= dice else 0


@rule
def raised(dice: int, pips: int, bonus: int) -> tuple[int, int]:
    """A code with a bonus of so many pips, each three of which are a die."""
    return dice + bonus // PIPS_A_DIE, pips + bonus % PIPS_A_DIE


@rule
def size_advantage(scale: int, other: int) -> int:
    """The dice by which `scale` is the larger."""
    return SCALE_DICE if scale == Scale.CAPITAL and other == Scale.STARFIGHTER else 0


@rule
def pick_difficulty_numbers(battle: Battle) -> None:
    """The gamemaster's pick from each band, where the scenario has not made it.

    None is drawn for a position that leaves them out, which must be the same at each loading.
    """
    for level in range(LEVELS):
        low, high = BAND_LOW[level], BAND_HIGH[level]
        if battle.difficulty[level] != 0:
            continue
        if battle.rules.difficulty_numbers == Numbers.TOP:
            battle.difficulty[level] = high
        elif battle.rules.difficulty_numbers == Numbers.MIDDLE or battle.lots:
            battle.difficulty[level] = (low + high) // 2
        else:
            battle.difficulty[level] = low + draw(battle, high - low + 1)


@rule
def number_for(battle: Battle, level: int) -> int:
    """The difficulty number of a level, which may lie beyond Heroic."""
    beyond = max(level - Level.HEROIC, 0)
    return battle.difficulty[level - beyond] + STEP_BEYOND_HEROIC * beyond
