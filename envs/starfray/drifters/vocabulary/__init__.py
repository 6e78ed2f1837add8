"""The words of the Void Drifters rules."""

from starfray.core.names import Names


class Band(Names):
    ENGAGED = "Engaged"
    SHORT = "Short"
    MEDIUM = "Medium"
    LONG = "Long"
    EXTRA_LONG = "Extra Long"
    EXTREME = "Extreme"


class Facing(Names):
    """Clockwise, so that a turn is a subtraction."""

    FORE = "Fore"
    STARBOARD = "Starboard"
    AFT = "Aft"
    PORT = "Port"


class Arc(Names):
    FIXED_FORWARD = "Fixed Forward"
    BROADSIDE = "Broadside"  # to either side
    BROADSIDE_PORT = "Broadside Port"
    BROADSIDE_STARBOARD = "Broadside Starboard"
    FORWARD = "Forward"
    AFT = "Aft"
    TURRET = "Turret"
    DORSAL = "Dorsal"
    VENTRAL = "Ventral"


class Station(Names):
    COMMAND = "the captain"
    HELM = "Helm"
    GUNNERY = "Gunnery"
    ENGINEERING = "Engineering"
    SENSORS = "Sensors and Comms"
    ASTROGATION = "Astrogation"
    MEDICAL = "Medical and Support"
    BOARDERS = "the people away from stations"


class Post(Names):
    """A seat. Gunnery has one for each mount."""

    CAPTAIN = "the captain's chair"
    HELM = "the Helm"
    ENGINEERING = "Engineering"
    SENSORS = "Sensors and Comms"
    ASTROGATION = "Astrogation"
    MEDICAL = "Medical and Support"
    MOUNT_0 = "mount 0"
    MOUNT_1 = "mount 1"
    MOUNT_2 = "mount 2"
    MOUNT_3 = "mount 3"
    MOUNT_4 = "mount 4"
    MOUNT_5 = "mount 5"
    MOUNT_6 = "mount 6"
    MOUNT_7 = "mount 7"
    MOUNT_8 = "mount 8"
    MOUNT_9 = "mount 9"
    MOUNT_10 = "mount 10"
    MOUNT_11 = "mount 11"


class Characteristic(Names):
    AGILITY = "Agility"
    INTELLECT = "Intellect"
    SAVVY = "Savvy"
    WILLPOWER = "Willpower"
    CHARISMA = "Charisma"


class Skill(Names):
    """The first four are also the packages of a directive AI."""

    GUNNERY = "Gunnery"
    PILOT = "Pilot"
    CRAFT = "Craft"
    ELECTRONICS = "Electronics"
    ASTROGATION = "Astrogation"
    MEDICINE = "Medicine"
    LEADERSHIP = "Leadership"
    PERCEPTION = "Perception"
    READINESS = "Readiness"
    RANGED = "Ranged"
    ATHLETICS = "Athletics"


class Package(Names):
    FIRE_CONTROL = "Fire Control"
    FLIGHT = "Flight"
    MAINTENANCE = "Maintenance"
    SIGNALS = "Signals"


class Talent(Names):
    FIRE_CONTROL = "Fire Control"
    OVERCHARGE = "Overcharge"
    ENGINEERS_KIT = "engineer's kit"


class System(Names):
    """In the order of the ring that says which are adjacent."""

    REACTOR = "the reactor"
    ENGINE = "the engine"
    HELM = "the helm"
    SENSORS = "the sensors"
    ECM = "the ECM"
    KINETIC_SCREEN = "the kinetic screen"
    ENERGY_SCREEN = "the energy screen"
    ORDNANCE_SCREEN = "the ordnance screen"
    MOUNT_0 = "mount 0"
    MOUNT_1 = "mount 1"
    MOUNT_2 = "mount 2"
    MOUNT_3 = "mount 3"
    MOUNT_4 = "mount 4"
    MOUNT_5 = "mount 5"
    MOUNT_6 = "mount 6"
    MOUNT_7 = "mount 7"
    MOUNT_8 = "mount 8"
    MOUNT_9 = "mount 9"
    MOUNT_10 = "mount 10"
    MOUNT_11 = "mount 11"
    BAY_0 = "bay 0"
    BAY_1 = "bay 1"
    BAY_2 = "bay 2"


SYSTEMS = len(System)
GRID = SYSTEMS  # in place of a system: where System Damage goes that is aimed at none


class WeaponType(Names):
    KINETIC = "kinetic"
    ENERGY = "energy"
    ORDNANCE = "ordnance"


class Model(Names):
    """What narration calls a weapon that has no name of its own."""

    GUN = "gun"
    AUTOCANNON = "autocannon"
    RAILGUN = "railgun"
    FLAK_GUN = "flak gun"
    ROTARY_CANNON = "rotary cannon"
    SPINAL_DRIVER = "spinal driver"
    PULSE_LASER = "pulse laser"
    NEEDLE_BEAM = "needle beam"
    ION_PROJECTOR = "ion projector"
    PLASMA_THROWER = "plasma thrower"
    GRAV_SNARE = "grav snare"
    ROCKET_POD = "rocket pod"
    MISSILE_RACK = "missile rack"
    CAPITAL_TORPEDO = "capital torpedo"
    BOARDING_TORPEDO = "boarding torpedo"


class Tag(Names):
    ACCURATE = "Accurate"
    ADVANCED = "Advanced"
    ANTI_FIGHTER = "Anti-Fighter"
    ARMOR_BYPASS = "Armor Bypass"
    AUTO_FIRE = "Auto-Fire"
    BOARDING_SUPPORT = "Boarding Support"
    CAPITAL_KILLER = "Capital Killer"
    CARRIES_BOARDERS = "Carries Boarders"
    CLOSE_RANGE = "Close Range"
    DISABLE = "Disable"
    FORCED_DRIFT = "Forced Drift"
    ION = "Ion"
    LOCK_ON = "Lock-On"
    PRECISION = "Precision"
    RECOIL = "Recoil"
    SCATTER = "Scatter"
    SCORCH = "Scorch"
    TRACKING = "Tracking"
    TRACTOR = "Tractor"
    VOLATILE = "Volatile"


class Ordnance(Names):
    """From the easiest to intercept to the hardest."""

    TORPEDO = "torpedo"
    MISSILE = "missile"
    ROCKET = "rocket"


class Grade(Names):
    """Of a screen or a point defense suite."""

    NONE = "none"
    LIGHT = "light"
    HEAVY = "heavy"


class Ecm(Names):
    NONE = "none"
    BASIC = "basic ECM"
    SIGNAL_SCRAMBLER = "Signal Scrambler"
    MILITARY_SUITE = "Military Electronic Warfare Suite"


class Fitting(Names):
    RESTRICTED_ENGINE = "Restricted engine"
    MILITARY_ENGINE = "Military engine"
    COMBAT_THRUSTERS = "Combat Thruster Overburn"
    FIRE_CONTROL = "Fire Control component"
    AUTOMATIC_REPAIR = "automatic damage control"
    CROWN_MERIDIAN_HULL = "Crown Meridian hull"
    GRAVITIC_FIELD = "Gravitic Deflection Field"
    REINFORCED_AIRLOCKS = "reinforced airlocks"
    BULKHEADS = "Emergency Bulkhead System"
    GRAVITY_CONTROL = "gravity control"
    INTERNAL_SECURITY = "internal security"
    REMOTE_CONTROL = "remote control"
    RAM_PROTECTED = "Ram-Protected"


class Berth(Names):
    BAY = "internal bay"
    CRADLE = "external cradle"


class Move(Names):
    """What Suppressing Fire can deny a pilot."""

    ADVANCE = "Advance"
    BREAK = "Break"
    CHANGE_FACING = "Change Facing"
    HARD_TURN = "Hard Turn"
    TAKE_POSITION = "Take Position"
    OVERBURN = "Overburn"  # this and all above are barred to a drifting ship
    SHIFT_ELEVATION = "Shift Elevation"
    EVADE = "Evasive Maneuver"
    DISENGAGE = "Disengage"
    REGAIN_CONTROL = "Regain Control"
    FIRE = "Fire a Fixed Weapon"
    RAM = "Ram"
    DOCK = "Dock"
    APPROACH = "Planetary Approach"
    PULL_FREE = "try at pulling free"
    CHASE = "chase check"


class Function(Names):
    """What can be jammed."""

    TARGETING = "targeting"
    SENSORS = "sensors"
    COMMS = "comms"
    NAVIGATION = "navigation"


class Donor(Names):
    ENGINE = "the engine"
    WEAPONS = "the weapons"
    SENSORS = "the sensors"


class Hazard(Names):
    FIRE = "fire"
    ATMOSPHERE_LOSS = "atmosphere loss"
    CASCADE = "a cascade"
    UNSTABLE_AMMUNITION = "unstable ammunition"
    VACUUM = "vacuum in the corridor"


class Spread(Names):
    """How far an ongoing effect has gone."""

    NONE = "none"
    FADING = "fading"  # it ticks once more
    REDUCED = "reduced"  # it ticks in this round and the next
    ACTIVE = "active"
    RAGING = "raging"  # Hard to stop


class Severity(Names):
    MINOR = "Minor"
    MODERATE = "Moderate"
    SEVERE = "Severe"
    DEADLY = "Deadly"


class Critical(Names):
    """Each with the highest d100 total that gives it."""

    def __init__(self, text: str, up_to: int, severity: Severity) -> None:
        self.up_to, self.severity = up_to, severity

    DECK_LURCH = "a deck lurch", 7, Severity.MINOR
    COOLANT_MIST = "coolant mist", 14, Severity.MINOR
    PITTED_OPTICS = "pitted optics", 21, Severity.MINOR
    FEED_STOPPAGE = "a feed stoppage", 28, Severity.MINOR
    SPALLED_PLATE = "a spalled plate", 35, Severity.MINOR
    BURNING_CONDUIT = "a burning conduit", 42, Severity.MODERATE
    HOLED_DECK = "a holed deck", 49, Severity.MODERATE
    TORN_RADIATOR = "a torn radiator", 56, Severity.MODERATE
    WRENCHED_MOUNT = "a wrenched mount", 63, Severity.MODERATE
    STUCK_THRUSTER = "a stuck thruster", 70, Severity.MODERATE
    BUS_ARC = "a bus arc", 76, Severity.SEVERE
    CRACKED_NOZZLE = "a cracked nozzle", 82, Severity.SEVERE
    PEELED_BELT = "a peeled armor belt", 88, Severity.SEVERE
    CONSOLE_BLOWOUT = "a console blowout", 94, Severity.SEVERE
    MAGAZINE_ALIGHT = "a magazine fire", 100, Severity.SEVERE
    BUCKLED_FRAME = "a buckled frame", 112, Severity.DEADLY
    BLACKOUT = "a blackout", 124, Severity.DEADLY
    RUNAWAY_CORE = "a runaway core", 139, Severity.DEADLY
    KEEL_PARTS = "a parted keel", 1_000_000, Severity.DEADLY


class Zone(Names):
    COLLAR = "the collar"
    HATCH = "the hatch"
    CORRIDOR = "the corridor"
    BRIDGE = "the bridge"
    ENGINEERING = "engineering"


class Door(Names):
    """On the outer side of a zone."""

    OPEN = "open"
    SHUT = "shut"
    GIVING_WAY = "giving way"


class Die(Names):
    MASTERY = "Mastery"
    ABILITY = "Ability"
    BOON = "Boon"
    PERIL = "Peril"
    TRIAL = "Trial"
    BANE = "Bane"


class Face(Names):
    """Each with what it adds to the net Successes and to the net Boons."""

    def __init__(self, text: str, successes: int, boons: int) -> None:
        self.successes, self.boons = successes, boons

    BLANK = "blank", 0, 0
    SUCCESS = "a Success", 1, 0
    TWO_SUCCESSES = "two Successes", 2, 0
    BOON = "a Boon", 0, 1
    TWO_BOONS = "two Boons", 0, 2
    SUCCESS_AND_BOON = "a Success and a Boon", 1, 1
    BREAKTHROUGH = "a Breakthrough", 1, 0
    FAILURE = "a Failure", -1, 0
    TWO_FAILURES = "two Failures", -2, 0
    BANE = "a Bane", 0, -1
    TWO_BANES = "two Banes", 0, -2
    FAILURE_AND_BANE = "a Failure and a Bane", -1, -1
    CALAMITY = "a Calamity", -1, 0


class Goal(Names):
    """The task of red's first ship."""

    FIGHT = "win the fight"
    ESCAPE = "get away"
    CAPTURE = "take blue's first ship"
    LANDING = "land on the planet"


class Arrival(Names):
    """How red comes out of Slipstream, if it does."""

    NONE = "already here"
    PLANNED = "a planned exit"
    EMERGENCY = "an emergency exit"


class Spending(Names):
    CHOSEN = "the sides choose"
    AUTOMATIC = "by the default priorities"


class Ending(Names):
    ROUND_LIMIT = "the round limit is reached"
    DESTROYED = "the loser is destroyed"
    COLLISION = "the loser is wrecked in a ram, collision or crash"
    CAPTURED = "the loser is taken by boarders"
    SURRENDERED = "the loser surrenders"
    ABANDONED = "the loser abandons ship"
    WITHDREW = "the loser leaves the fight"
    ESCAPED = "red gets away"
    LANDED = "red lands"
    PRIZE_LOST = "the prize is lost to red"
    LINE_BROKEN = "a battle line gives way"
    OBJECTIVE_MET = "the winner meets its objective"
    OBJECTIVE_FAILED = "the loser fails in its objective"


class Tactic(Names):
    DUELIST = "seeks its best range, minds its Heat, rams at any gain, and boards what it cripples"
    BRAWLER = "seeks its best range, and fires and boosts whatever the Heat"
    SKIRMISHER = "keeps to its longest reach, evades, and shoots out the enemy's weapons"
    BOARDER = "closes in, forces a collar and sends its people across"
