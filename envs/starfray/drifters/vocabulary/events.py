"""What a Void Drifters battle reports."""

from starfray.core.compiler import rule
from starfray.core.events import Aboard, Events
from starfray.core.labels import called, ordinal, told_apart
from starfray.core.names import NOBODY, Names, Side
from starfray.drifters import vocabulary as words
from starfray.drifters.designs import ShipDesign
from starfray.drifters.vocabulary import GRID, Band, Facing, Hazard, Model, Post, System, Zone
from starfray.drifters.vocabulary.spends import Spend

MODELS = len(Model)


class Extra(Names):
    NONE = ""
    BREAKTHROUGH = ", with a Breakthrough"
    CALAMITY = ", with a Calamity"
    BOTH = ", with a Breakthrough and a Calamity"


class Level(Names):
    BELOW = "Below"
    LEVEL = "Level with"
    ABOVE = "Above"


class Grid(Names):
    GRID = "the grid"


# By Post.
ROLES = "captain", "pilot", "engineer", "sensor operator", "astrogator", "medic", "gunner"


def _symbols(*nouns: str) -> Aboard:
    """A net count in words, given the singular and the plural for over 0, and for under."""
    return Aboard(lambda _, net: f"{abs(net) or 'no'} {nouns[2 * (net < 0) + (abs(net) != 1)]}")


@rule
def weapon_number(design: ShipDesign, mount: int) -> int:
    """An event's one number for a weapon: its mount gives its name, and its model the value."""
    return MODELS * mount + design.mounts[mount].model


def _model(number: int) -> Model:
    return Model.at(number % MODELS)


def weapon_name(design: ShipDesign, mount: int) -> str:
    return called(design, "weapons", mount, Model.at(design.mounts[mount].model).text)


def mount_name(design: ShipDesign, mount: int) -> str:
    """Its weapon's, told apart from any twin."""
    mounts = range(max(design.mount_count, mount + 1))
    return f"the {told_apart([weapon_name(design, each) for each in mounts], mount)}"


def person_name(design: ShipDesign, person: int) -> str:
    """One who has none goes by the post held as the fight began."""
    posts = (member.post for member in design.crew[: max(design.crew_count, person + 1)])
    roles = ["hand" if post == NOBODY else ROLES[min(post, Post.MOUNT_0)] for post in posts]
    return called(design, "crew", person, f"the {told_apart(roles, person)}")


def _subject(design: ShipDesign, person: int) -> str:
    name = person_name(design, person)
    return called(design, "crew", person, name[0].upper() + name[1:])


def system_name(design: ShipDesign, system: int) -> str:
    if System.BAY_0 <= system < GRID:
        return f"the {ordinal(system - System.BAY_0)} bay" if design.bay_count > 1 else "the bay"
    if System.MOUNT_0 <= system < System.BAY_0:
        return mount_name(design, system - System.MOUNT_0)
    return _system(system).text


def post_name(design: ShipDesign, post: int) -> str:
    return Post.at(post).text if post < Post.MOUNT_0 else mount_name(design, post - Post.MOUNT_0)


def _system(number: int) -> Names:
    return Grid.GRID if number == GRID else System.at(number)


BAND, FACING = {"band": Band.at}, {"facing": Facing.at}
SYSTEM = {"system": Aboard(system_name, _system)}
WEAPON = {"weapon": Aboard(lambda design, n: weapon_name(design, n // MODELS), _model)}
PERSON = {"person": Aboard(person_name)}
SUBJECT = {"person": Aboard(_subject)}
VICTIM = {"victim": Aboard(person_name, whose="other")}
HAZARD, ZONE = {"hazard": Hazard.at}, {"zone": Zone.at}
FUNCTION, CRITICAL = {"function": words.Function.at}, {"critical": words.Critical.at}
POST, SIDE = {"post": Aboard(post_name, Post.at)}, {"side": lambda side: Side.at(side).key}
SYMBOLS = {
    "successes": _symbols("Success", "Successes", "Failure", "Failures"),
    "boons": _symbols("Boon", "Boons", "Bane", "Banes"),
    "extra": Extra.at,
}


class Event(Events):
    RESULT = "That leaves {successes} and {boons}{extra}.", SYMBOLS
    SPENDS = "Spent on the check of {ship}: {spend}.", {"spend": Spend.at}
    TURN = "{ship} takes its turn."
    ORDER_LOST = "{ship} can no longer carry out the order from {post}.", POST
    TAKES_STATION = "{person} of {ship} takes {post}.", SUBJECT | POST
    STRAIN = "{person} of {ship} is at {strain} Strain.", SUBJECT
    FOCUS = "The captain of {ship} directs {person}.", PERSON
    OVERRIDE = "The captain of {ship} overrides the result, and the check is rolled again."
    REDIRECTS = "{ship} keeps an AI channel for {package}.", {"package": words.Package.at}
    SHUTS_DOWN = "{ship} takes the power from {system}.", SYSTEM
    MOVES = "{ship} moves to {band} range of {other}.", BAND
    TURNS = "{ship} turns, with {other} in its {facing} arc.", FACING
    ELEVATION = "{ship} is now {level} the plane of the fight.", {"level": Level.at}
    EVADES = "{ship} evades."
    FLANKS = "{ship} moves into the {facing} arc of {other}.", FACING
    DENIES = "{ship} stays clear of the {facing} guns of {other}.", FACING
    OVERBURNS = "{ship} Overburns, for {speed} more Speed."
    DISENGAGES = "{ship} will leave the fight at the end of the round."
    DRIFTS = "{ship} is in Uncontrolled Drift."
    SLIDES = "{ship} slides one band."
    REGAINS_CONTROL = "{ship} is under control again."
    ALTITUDE = "{ship} comes down to altitude {altitude}."
    CRASHES = "{ship} crashes."
    COLLIDES = "{ship} collides with {other}."
    RAMS = "{ship} rams {other}."
    ENTANGLED = "{ship} and {other} are locked together."
    DOCKS = "{ship} locks a collar on {other}."
    UNDOCKS = "{ship} and {other} come apart."
    PURSUES = "{ship} gives chase to {other}."
    TALLY = "The chase stands at {runner} for {ship} and {pursuer} for {other}, at {band}.", BAND
    CATCHES = "{ship} catches {other}."
    LOCKS = "{ship} has a lock on {other}."
    LOCK_BROKEN = "{ship} breaks the lock of {other}."
    FIRES = "{ship} fires its {weapon} at {other}, at {band} range.", WEAPON | BAND
    TRACKS = "A shot from the {weapon} of {ship} comes round again at {other}.", WEAPON
    MISSES = "{ship} misses."
    INTERCEPTS = "{ship} stops {count} of the incoming hits."
    NO_DAMAGE = "The hit does {ship} no harm."
    HULL_DAMAGE = "{ship} suffers {damage} Hull Damage ({total} of {points})."
    SYSTEM_DAMAGE = "{ship} suffers {damage} System Damage ({total} of {points})."
    MARKED = "The damage to {ship} falls on {system}.", SYSTEM
    CRITICAL_HIT = "{ship} suffers a Critical Hit."
    CRITICAL_EFFECT = "Aboard {ship} it is {critical}.", CRITICAL
    OUT_OF_CONTROL = "{ship} is out of control."
    HEAT = "{ship} is at Heat {heat}."
    JAMS_WEAPON = "The {weapon} of {ship} jams.", WEAPON
    RUNS_DRY = "The {weapon} of {ship} runs dry.", WEAPON
    RELOADS = "{ship} works on its {weapon}.", WEAPON
    OPENING = "{ship} makes an opening against {other}."
    SUPPRESSES = "{ship} denies {other} its {move}.", {"move": words.Move.at}
    HOLDS = "{ship} holds {other} in a tractor."
    HAZARD_STARTS = "{ship} has {hazard} aboard.", HAZARD
    HAZARD_REDUCED = "{ship} reduces {hazard}.", HAZARD
    HAZARD_ENDS = "{ship} is rid of {hazard}.", HAZARD
    REPAIRS = "{ship} repairs 1 System Damage on {system}.", SYSTEM
    REPAIRS_CRITICAL = "{ship} repairs {critical}.", CRITICAL
    BOOSTS = "{ship} boosts {system}.", SYSTEM
    BOOSTS_SUITE = "{ship} boosts its point defense suite."
    REROUTES = "{ship} reroutes {system}.", SYSTEM
    OVERLOADS = "{ship} overloads its reactor."
    SCANS = "{ship} scans {other}, and learns its Heat, damage and ammunition."
    REVEALED = "{ship} is hidden no longer."
    SILENCE = "{ship} keeps Electronic Silence."
    JAMS = "{ship} jams the {function} of {other}.", FUNCTION
    UNJAMS = "{ship} clears the jam on the {function} of {other}.", FUNCTION
    RELAYS = "{ship} relays its contacts to {other}."
    GHOST = "{ship} puts up a sensor ghost."
    PLOTS = "{ship} has a course plotted."
    BRACES = "The crew of {ship} brace."
    HELPS = "{person} of {ship} has help with the next check.", SUBJECT
    HEALS = "{person} of {ship} is treated, and has {wounds} Wounds.", SUBJECT
    WOUNDS = "{person} of {ship} suffers {wounds} Wounds ({total} in all).", SUBJECT
    DOWN = "{person} of {ship} is out of the fight.", SUBJECT
    LAUNCHES = "{ship} launches {other}."
    RECOVERS = "{ship} recovers {other}."
    FOULS = "{ship} fouls {system}.", SYSTEM
    WALKS = "{person} of {ship} reaches {zone} of {other}.", SUBJECT | ZONE
    COVER = "{person} of {ship} takes cover.", SUBJECT
    SHOOTS = "{person} of {ship} shoots at {victim} of {other}.", SUBJECT | VICTIM
    SHOT_WIDE = "{person} of {ship} misses.", SUBJECT
    DISORIENTED = "{person} of {ship} is Disoriented.", SUBJECT
    OPENS = "The way into {zone} of {ship} is open.", ZONE
    SEALS = "The way into {zone} of {ship} is sealed.", ZONE
    WEIGHTLESS = "There is no gravity in {zone} of {ship}.", ZONE
    LINE_LOSES = "The line behind {ship} loses {loss} Battle Strength, and has {left}."
    KNOCKED_OUT = "A Scale {scale} ship in the line behind {ship} is knocked out."
    STAYS = "{ship} cannot get away."
    TO_BLAME = "No ship is left, and that is the doing of {side}.", SIDE
    SCUTTLED = "{ship} is wrecked by its own side, which forfeits."
    HUNG_BACK = "After {rounds} rounds of hanging back, {side} cannot win on points.", SIDE
    LOST = "{ship} {fate}.", {"fate": lambda ending: Fate[words.Ending.at(ending).name]}


class Fate(Names):
    """What becomes of a ship, under the name of the ending that it can lead to."""

    DESTROYED = "is destroyed"
    COLLISION = "is wrecked"
    CAPTURED = "is taken"
    SURRENDERED = "surrenders"
    ABANDONED = "is abandoned"
    WITHDREW = "leaves the fight"
    ESCAPED = "gets away"
    LANDED = "lands"
