// Translated from Starfray's Python by `starfray kit`. An edit here is lost with the next kit.
export default function (py, native) {
  const Ruleset_0 = {};
  order_words_1.parameters = ["ruleset", "battle", "action"];
  known_events_2.parameters = ["ruleset", "battle", "entries", "viewer"];
  check_faces_3.parameters = ["ruleset", "battle", "entries", "faces"];
  build_4.parameters = ["ruleset", "given", "revision", "seed"];
  write_5.parameters = ["ruleset", "battle", "known"];
  ship_id_6.parameters = ["battle", "ship"];
  slot_called_7.parameters = ["battle", "ship", "name"];
  flagship_8.parameters = ["battle", "side"];
  unknown_9.parameters = ["kind", "name", "known", "most"];
  within_10.parameters = ["name", "value", "low", "high"];
  tidy_key_11.parameters = ["typed"];
  side_slots_12.parameters = ["battle", "side"];
  const Side_13 = py.vocabulary({"RED": [0, "Red"], "BLUE": [1, "Blue"], "NEUTRAL": [2, "Neutral"]});
  ally_14.parameters = ["battle", "ship", "number"];
  enemy_15.parameters = ["battle", "ship", "number"];
  opposing_16.parameters = ["side"];
  number_in_side_17.parameters = ["battle", "ship"];
  const dict_18 = py.dict([]);
  all_slots_19.parameters = ["battle"];
  is_over_20.parameters = ["battle"];
  waiting_tasks_21.parameters = ["battle"];
  _check_keys_22.parameters = ["given", "known", "path", "others"];
  position_keys_23.parameters = ["ruleset"];
  const tuple_24 = ["to_act", "range", "ask", "after"];
  _ship_ids_25.parameters = ["ruleset", "ships"];
  _ship_table_26.parameters = ["given", "key"];
  const tuple_27 = ["format", "environment", "revision", "ships", "agenda"];
  _has_no_steps_28.parameters = ["agenda"];
  const tuple_29 = ["red", "blue"];
  _with_range_30.parameters = ["codec", "shorthand", "battle", "rest", "distance"];
  _enlist_31.parameters = ["ruleset", "codec", "battle", "slot", "key", "state"];
  set_out_32.parameters = ["battle"];
  const Asked_33 = py.kind();
  _give_turn_34.parameters = ["codec", "shorthand", "battle", "named"];
  _opposite_35.parameters = ["agenda"];
  _stage_36.parameters = ["codec", "shorthand", "battle", "asked", "to_act"];
  read_agenda_37.parameters = ["codec", "battle", "tasks"];
  stack_in_order_38.parameters = ["battle", "waiting"];
  slot_of_39.parameters = ["codec", "key", "path"];
  const Purpose_40 = py.vocabulary({"DESTROY": [0, "destroy {ship}"], "DISABLE": [1, "disable {ship}"], "PROTECT": [2, "protect {ship}"], "SURVIVE": [3, "survive"], "ESCAPE": [4, "get {ship} away"]});
  whose_ship_41.parameters = ["kind", "side"];
  _saved_keys_42.parameters = ["record"];
  grouped_43.parameters = ["entries"];
  const Narrator_44 = py.kind();
  const dict_45 = py.dict([["kind", 0]]);
  const Die_46 = py.namedTuple(["sides", "face", "kind"], dict_45);
  rewording_47.parameters = ["guide", "battle", "viewer"];
  ship_names_48.parameters = ["battle", "is_known"];
  lambda_49.parameters = ["slot"];
  Ruleset_0.name = "trek";
  Ruleset_0.id = "starfray/trek-v0";
  Ruleset_0.revision = 2;
  const Action_50 = py.dataclass({ name: () => null, meaning: () => null, legal_when: () => null, target: () => null });
  const Action_51 = Object.create(Action_50.prototype);
  const Action_52 = Object.create(Action_50.prototype);
  const Action_53 = Object.create(Action_50.prototype);
  const Action_54 = Object.create(Action_50.prototype);
  const Action_55 = Object.create(Action_50.prototype);
  const Action_56 = Object.create(Action_50.prototype);
  const Action_57 = Object.create(Action_50.prototype);
  const Action_58 = Object.create(Action_50.prototype);
  const Action_59 = Object.create(Action_50.prototype);
  const Action_60 = Object.create(Action_50.prototype);
  const Action_61 = Object.create(Action_50.prototype);
  const Action_62 = Object.create(Action_50.prototype);
  const Action_63 = Object.create(Action_50.prototype);
  const Action_64 = Object.create(Action_50.prototype);
  const Action_65 = Object.create(Action_50.prototype);
  const Action_66 = Object.create(Action_50.prototype);
  const Action_67 = Object.create(Action_50.prototype);
  const Action_68 = Object.create(Action_50.prototype);
  const Action_69 = Object.create(Action_50.prototype);
  const Action_70 = Object.create(Action_50.prototype);
  const Action_71 = Object.create(Action_50.prototype);
  const Action_72 = Object.create(Action_50.prototype);
  const Action_73 = Object.create(Action_50.prototype);
  const Action_74 = Object.create(Action_50.prototype);
  const Action_75 = Object.create(Action_50.prototype);
  const Action_76 = Object.create(Action_50.prototype);
  const Action_77 = Object.create(Action_50.prototype);
  const Action_78 = Object.create(Action_50.prototype);
  const Action_79 = Object.create(Action_50.prototype);
  const Action_80 = Object.create(Action_50.prototype);
  const Action_81 = Object.create(Action_50.prototype);
  const Action_82 = Object.create(Action_50.prototype);
  const Action_83 = Object.create(Action_50.prototype);
  const Action_84 = Object.create(Action_50.prototype);
  const Action_85 = Object.create(Action_50.prototype);
  const Action_86 = Object.create(Action_50.prototype);
  const Action_87 = Object.create(Action_50.prototype);
  const Action_88 = Object.create(Action_50.prototype);
  const Action_89 = Object.create(Action_50.prototype);
  const Action_90 = Object.create(Action_50.prototype);
  const Action_91 = Object.create(Action_50.prototype);
  const Action_92 = Object.create(Action_50.prototype);
  const Action_93 = Object.create(Action_50.prototype);
  const Action_94 = Object.create(Action_50.prototype);
  const Action_95 = Object.create(Action_50.prototype);
  const Action_96 = Object.create(Action_50.prototype);
  const Action_97 = Object.create(Action_50.prototype);
  const Action_98 = Object.create(Action_50.prototype);
  const Action_99 = Object.create(Action_50.prototype);
  const Action_100 = Object.create(Action_50.prototype);
  const Action_101 = Object.create(Action_50.prototype);
  const Action_102 = Object.create(Action_50.prototype);
  const Action_103 = Object.create(Action_50.prototype);
  const Action_104 = Object.create(Action_50.prototype);
  const Action_105 = Object.create(Action_50.prototype);
  const Action_106 = Object.create(Action_50.prototype);
  const Action_107 = Object.create(Action_50.prototype);
  const Action_108 = Object.create(Action_50.prototype);
  const Action_109 = Object.create(Action_50.prototype);
  const Action_110 = Object.create(Action_50.prototype);
  const Action_111 = Object.create(Action_50.prototype);
  const Action_112 = Object.create(Action_50.prototype);
  const Action_113 = Object.create(Action_50.prototype);
  const Action_114 = Object.create(Action_50.prototype);
  const Action_115 = Object.create(Action_50.prototype);
  const Action_116 = Object.create(Action_50.prototype);
  const Action_117 = Object.create(Action_50.prototype);
  const Action_118 = Object.create(Action_50.prototype);
  const Action_119 = Object.create(Action_50.prototype);
  const Action_120 = Object.create(Action_50.prototype);
  const Action_121 = Object.create(Action_50.prototype);
  const Action_122 = Object.create(Action_50.prototype);
  const Action_123 = Object.create(Action_50.prototype);
  const Action_124 = Object.create(Action_50.prototype);
  const Action_125 = Object.create(Action_50.prototype);
  const Action_126 = Object.create(Action_50.prototype);
  const Action_127 = Object.create(Action_50.prototype);
  const Action_128 = Object.create(Action_50.prototype);
  const Action_129 = Object.create(Action_50.prototype);
  const Action_130 = Object.create(Action_50.prototype);
  const Action_131 = Object.create(Action_50.prototype);
  const Action_132 = Object.create(Action_50.prototype);
  const Action_133 = Object.create(Action_50.prototype);
  const Action_134 = Object.create(Action_50.prototype);
  const Action_135 = Object.create(Action_50.prototype);
  const Action_136 = Object.create(Action_50.prototype);
  const Action_137 = Object.create(Action_50.prototype);
  const Action_138 = Object.create(Action_50.prototype);
  const Action_139 = Object.create(Action_50.prototype);
  const Action_140 = Object.create(Action_50.prototype);
  const Action_141 = Object.create(Action_50.prototype);
  const Action_142 = Object.create(Action_50.prototype);
  const Action_143 = Object.create(Action_50.prototype);
  const Action_144 = Object.create(Action_50.prototype);
  const Action_145 = Object.create(Action_50.prototype);
  const Action_146 = Object.create(Action_50.prototype);
  const tuple_147 = [Action_51, Action_52, Action_53, Action_54, Action_55, Action_56, Action_57, Action_58, Action_59, Action_60, Action_61, Action_62, Action_63, Action_64, Action_65, Action_66, Action_67, Action_68, Action_69, Action_70, Action_71, Action_72, Action_73, Action_74, Action_75, Action_76, Action_77, Action_78, Action_79, Action_80, Action_81, Action_82, Action_83, Action_84, Action_85, Action_86, Action_87, Action_88, Action_89, Action_90, Action_91, Action_92, Action_93, Action_94, Action_95, Action_96, Action_97, Action_98, Action_99, Action_100, Action_101, Action_102, Action_103, Action_104, Action_105, Action_106, Action_107, Action_108, Action_109, Action_110, Action_111, Action_112, Action_113, Action_114, Action_115, Action_116, Action_117, Action_118, Action_119, Action_120, Action_121, Action_122, Action_123, Action_124, Action_125, Action_126, Action_127, Action_128, Action_129, Action_130, Action_131, Action_132, Action_133, Action_134, Action_135, Action_136, Action_137, Action_138, Action_139, Action_140, Action_141, Action_142, Action_143, Action_144, Action_145, Action_146];
  Ruleset_0.actions = tuple_147;
  Ruleset_0.battle = native.records[9];
  Ruleset_0.unit = native.records[8];
  Ruleset_0.neutrals = 1;
  Ruleset_0.units_a_side = 4;
  const Decision_148 = py.vocabulary({"STARTING_RANGE": [0, "choose the starting range"], "TURN": [1, "choose an action"], "AIM": [2, "choose where to aim"], "SHARE": [3, "choose how much Firepower to use"], "NEXT_TARGET": [4, "choose the next target"], "BOOST": [5, "add auxiliary dice to a roll"], "DEFEND": [6, "add auxiliary dice to Defenses"], "DIVIDE": [7, "divide the damage"], "LEAVE": [8, "stay or leave"]});
  Ruleset_0.decisions = Decision_148;
  const Station_149 = py.vocabulary({"CAPTAIN": [0, "Captain"], "HELM": [1, "Helm"], "TACTICAL": [2, "Tactical"], "ENGINEERING": [3, "Engineering"]});
  Ruleset_0.stations = Station_149;
  const Roll_150 = py.vocabulary({"INITIATIVE": [0, "for initiative"], "STARTING_RANGE": [1, "for the starting range"], "AUXILIARY": [2, "for an officer's auxiliary die"], "COMBAT": [3, "Combat, to coordinate tactics"], "DIFFICULTY": [4, "the difficulty"], "CREW": [5, "Crew"], "DATA_BANKS": [6, "Data Banks"], "DEFENSES": [7, "Defenses"], "FIREPOWER": [8, "Firepower"], "HULL": [9, "Hull"], "DRIVE": [10, "its drive"], "SENSORS": [11, "Sensors"], "WOUND": [12, "for an officer's wounds"]});
  Ruleset_0.rolls = Roll_150;
  const Event_151 = py.vocabulary({"INITIATIVE": [0, "{ship} acts in place {place}."], "RANGE": [1, "The battle opens at {range} range."], "TURN": [2, "{ship} takes its turn."], "POWER": [3, "{ship} has auxiliary power: {dice}d6."], "BOOST": [4, "{ship} adds {dice}d6 of auxiliary power."], "LEND": [5, "{ship} sends {dice}d6 of auxiliary power to {other}."], "COORDINATED": [6, "{ship} coordinates tactics, and may share its auxiliary power."], "UNCOORDINATED": [7, "{ship} fails to coordinate tactics."], "JAMS": [8, "{ship} jams enemy signals, at strength {total}."], "JAM_BROKEN": [9, "{ship} breaks through the jamming."], "STILL_JAMMED": [10, "{ship} cannot break through the jamming."], "MOVES": [11, "{ship} moves, and is at {range} range from {other}."], "STUCK": [12, "{ship} fails to change the range."], "CLOAKS": [13, "{ship} cloaks."], "UNCLOAKS": [14, "{ship} uncloaks."], "DETECTS": [15, "{ship} finds {other} through its cloak."], "FINDS_NOTHING": [16, "{ship} cannot find {other}."], "FIRES": [17, "{ship} fires on {other} at {range} range."], "AIMS": [18, "{ship} fires on {other} at {range} range, aiming for its {ability}."], "HIT": [19, "{other} is hit for {damage} damage."], "MISS": [20, "{other} is unharmed."], "LOSES": [21, "{ship} loses {points} {ability}, and has {left} left."], "WOUNDED": [22, "{officer} of {ship} is wounded for {wounds}; Hit Points left: {left}."], "DOWN": [23, "{officer} of {ship} is down."], "DISABLED": [24, "{ship} is disabled."], "DESTROYED": [25, "{ship} is destroyed."], "TOWS": [26, "{ship} takes {other} in tow."], "TOW_FAILS": [27, "{ship} cannot get a tractor beam to hold {other}."], "RELEASES": [28, "{ship} no longer tows {other}."], "HELD": [29, "{ship} strains against the tractor beam of {other}, which holds."], "BEAMS": [30, "{ship} beams {people} off {other}, leaving {left}."], "SHIELDS_OPEN": [31, "{ship} opens gaps in its shields, which halves its Defenses."], "BOARDS": [32, "{ship} tries to board {other}."], "BOARDERS_REPELLED": [33, "{other} keeps the boarders off."], "CAPTURED": [34, "{ship} seizes {other}."], "RAMS": [35, "{ship} sets a collision course for {other}."], "COLLIDES": [36, "{ship} rams {other}, with a force of {force}."], "EVADES": [37, "{other} gets out of the way."], "SELF_DESTRUCTS": [38, "{ship} breaches its own warp core."], "KEEPS_AWAY": [39, "{ship} has kept out of the fight, and cannot win on points."], "LEAVES": [40, "{ship} escapes from the battle."], "REJOINS": [41, "{ship} rejoins the fight, and may win on points again."], "TO_BLAME": [42, "No ship is left, so the battle goes against {ship}, which brought that about."]});
  Ruleset_0.events = Event_151;
  const Ending_152 = py.vocabulary({"ROUND_LIMIT": [0, "the round limit is reached"], "DESTROYED": [1, "a side's last ship is destroyed"], "DISABLED": [2, "a side's last ship is disabled"], "CAPTURED": [3, "a side's last ship is captured"], "RAMMED": [4, "a side's last ship is lost in a collision"], "SELF_DESTRUCT": [5, "a side's last ship is lost to a warp core breach"], "WITHDREW": [6, "a side's last ship leaves the fight"], "ESCAPED": [7, "red gets away"], "RESCUED": [8, "the survivors are saved"], "WRECK_LOST": [9, "the wreck is destroyed"], "OBJECTIVE_MET": [10, "the winner meets its objective"], "OBJECTIVE_FAILED": [11, "the loser fails in its objective"]});
  Ruleset_0.endings = Ending_152;
  Ruleset_0.has_objectives = true;
  Ruleset_0.further_die = -1;
  verify_153.parameters = ["self", "battle"];
  Ruleset_0.verify = py.bound(verify_153, Ruleset_0);
  _verify_objective_154.parameters = ["self", "battle", "side", "objective"];
  Ruleset_0._verify_objective = py.bound(_verify_objective_154, Ruleset_0);
  check_155.parameters = ["battle"];
  Ruleset_0.check = check_155;
  describe_156.parameters = ["battle", "action"];
  Ruleset_0.describe = describe_156;
  add_up_157.parameters = ["purpose", "dice", "modifier"];
  Ruleset_0.show_dice = add_up_157;
  lambda_158.parameters = ["battle", "slot", "viewer"];
  lambda_159.parameters = ["battle", "slot", "viewer"];
  lambda_160.parameters = ["battle", "action"];
  lambda_161.parameters = ["battle"];
  lambda_162.parameters = ["battle", "action"];
  lambda_163.parameters = ["battle", "action"];
  const tuple_164 = [];
  lambda_165.parameters = ["battle"];
  lambda_166.parameters = ["battle", "die"];
  const Guide_167 = py.dataclass({ sheet: () => lambda_158, knows_name: () => lambda_159, station: () => lambda_160, briefing: () => lambda_161, cost: () => lambda_162, forecast: () => lambda_163, completing: () => tuple_164, verdict: () => lambda_165, die: () => lambda_166 });
  const Guide_168 = Object.create(Guide_167.prototype);
  Ruleset_0.guide = Guide_168;
  lambda_169.parameters = ["battle"];
  lambda_170.parameters = ["ship", "enemy"];
  const Shorthand_171 = py.dataclass({ range_keys: () => tuple_164, keep_range: () => lambda_169, give_turn: () => null, under_way: () => py.dict(), ship_under_way: () => py.dict(), ship_out_of_play: () => py.dict(), fleeting: () => tuple_164, bring_opposite: () => lambda_170, moments: () => py.dict() });
  const Shorthand_172 = Object.create(Shorthand_171.prototype);
  Ruleset_0.shorthand = Shorthand_172;
  __init___173.parameters = ["self", "given", "moments", "battle", "ids"];
  py.method(Asked_33, "__init__", __init___173);
  insist_174.parameters = ["self", "holds"];
  py.method(Asked_33, "insist", insist_174);
  whose_turn_175.parameters = ["self"];
  py.method(Asked_33, "whose_turn", whose_turn_175);
  __init___176.parameters = ["self", "ruleset", "battle"];
  py.method(Narrator_44, "__init__", __init___176);
  events_177.parameters = ["self", "entries"];
  py.method(Narrator_44, "events", events_177);
  purpose_178.parameters = ["self", "entry"];
  py.method(Narrator_44, "purpose", purpose_178);
  const Sheet_179 = py.dataclass({ gauges: () => py.list(), notes: () => py.list(), figures: () => py.dict(), weapons: () => py.list(), where: () => py.dict() });
  const Order_180 = py.vocabulary({"PASS": [0, "Pass"], "START_AT": [1, "Open the battle at {} range"], "COORDINATE": [6, "Coordinate tactics"], "JAM": [7, "Jam enemy signals"], "BREAK_JAM": [8, "Break through the jamming"], "PURSUE": [9, "Pursue the nearest enemy"], "FLEE": [10, "Flee from the nearest enemy"], "CLOAK": [11, "Cloak"], "UNCLOAK": [12, "Uncloak"], "SCAN": [13, "Scan for {}"], "ATTACK": [17, "Fire on {}"], "GENERAL_HIT": [21, "Fire at the whole ship"], "AIM_AT": [22, "Aim for its {}"], "FIREPOWER": [30, "Put {} Firepower into this attack"], "TOW": [50, "Take {} in tow"], "RELEASE": [58, "Release the tow"], "BREAK_FREE": [59, "Break free of the tractor beam"], "BEAM": [60, "Beam survivors off the wreck"], "BOARD": [61, "Board {}"], "RAM": [65, "Ram {}"], "AUXILIARY": [69, "Add {}d6 of auxiliary power"], "LOSE_ONE": [77, "Take 1 damage on {}"], "LOSE_MOST": [85, "Take as much damage as possible on {}"], "LEAVE": [93, "Leave the battle"], "SELF_DESTRUCT": [94, "Self-destruct"], "MORE_FIREPOWER": [95, "Put 20 Firepower into this attack, and then choose how much more"]});
  const dict_181 = py.dict([[Decision_148.TURN, "End the turn"], [Decision_148.NEXT_TARGET, "Hold the rest of the Firepower"], [Decision_148.BOOST, "Add no auxiliary dice"], [Decision_148.DEFEND, "Add no auxiliary dice"], [Decision_148.LEAVE, "Stay in the battle"]]);
  const ndarray_182 = [0, 1, 1, 1, 1, 1, 6, 7, 8, 9, 10, 11, 12, 13, 13, 13, 13, 17, 17, 17, 17, 21, 22, 22, 22, 22, 22, 22, 22, 22, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 50, 50, 50, 50, 50, 50, 50, 50, 58, 59, 60, 61, 61, 61, 61, 65, 65, 65, 65, 69, 69, 69, 69, 69, 69, 69, 69, 77, 77, 77, 77, 77, 77, 77, 77, 85, 85, 85, 85, 85, 85, 85, 85, 93, 94, 95];
  const Ability_183 = py.vocabulary({"CREW": [0, "Crew"], "DATA_BANKS": [1, "Data Banks"], "DEFENSES": [2, "Defenses"], "FIREPOWER": [3, "Firepower"], "HULL": [4, "Hull"], "MANEUVER_DRIVE": [5, "Maneuver Drive"], "SENSORS": [6, "Sensors"], "WARP_DRIVE": [7, "Warp Drive"]});
  const Goal_184 = py.vocabulary({"FIGHT": [0, "defeat the enemy"], "ESCAPE": [1, "red must get away"], "RESCUE": [2, "red must save the wreck's survivors"]});
  require_185.parameters = ["holds", "otherwise"];
  side_size_186.parameters = ["battle", "side"];
  _check_ship_187.parameters = ["battle", "slot"];
  const Step_188 = py.vocabulary({"OPEN": [0, "roll for the starting range"], "ROUND": [1, "begin a round"], "BEGIN_TURN": [2, "begin a ship's turn"], "RESUME": [3, "go on with the turn"], "RESOLVE": [4, "roll the attempt"], "STORM": [5, "send the boarders across"], "SUFFER": [6, "take damage"], "BLAST": [7, "catch a ship in the blast"], "EXPLODE": [8, "lose the ship that self-destructed"], "INITIATIVE": [9, "roll for initiative"]});
  count_in_play_189.parameters = ["battle", "side"];
  total_190.parameters = ["ratings"];
  const Feature_191 = py.vocabulary({"TRANSPORTERS": [0, "transporters"], "TRACTOR_BEAMS": [1, "tractor beams"], "SHUTTLECRAFT": [2, "shuttlecraft"], "CLOAKING_DEVICE": [3, "cloaking device"]});
  const Combatant_192 = py.vocabulary({"RED": [0, "red"], "BLUE": [1, "blue"]});
  Action_51.name = "pass";
  Action_51.meaning = "Pass";
  Action_51.target = null;
  Action_52.name = "start_at_transporter";
  Action_52.meaning = "Open the battle at Transporter range";
  Action_52.target = null;
  Action_53.name = "start_at_phaser";
  Action_53.meaning = "Open the battle at Phaser range";
  Action_53.target = null;
  Action_54.name = "start_at_torpedo";
  Action_54.meaning = "Open the battle at Torpedo range";
  Action_54.target = null;
  Action_55.name = "start_at_short_sensors";
  Action_55.meaning = "Open the battle at Short Sensors range";
  Action_55.target = null;
  Action_56.name = "start_at_long_sensors";
  Action_56.meaning = "Open the battle at Long Sensors range";
  Action_56.target = null;
  Action_57.name = "coordinate";
  Action_57.meaning = "Coordinate tactics";
  Action_57.target = null;
  Action_58.name = "jam";
  Action_58.meaning = "Jam enemy signals";
  Action_58.target = null;
  Action_59.name = "break_jam";
  Action_59.meaning = "Break through the jamming";
  Action_59.target = null;
  Action_60.name = "pursue";
  Action_60.meaning = "Pursue the nearest enemy";
  Action_60.target = null;
  Action_61.name = "flee";
  Action_61.meaning = "Flee from the nearest enemy";
  Action_61.target = null;
  Action_62.name = "cloak";
  Action_62.meaning = "Cloak";
  Action_62.target = null;
  Action_63.name = "uncloak";
  Action_63.meaning = "Uncloak";
  Action_63.target = null;
  Action_64.name = "scan_enemy_0";
  Action_64.meaning = "Scan for enemy_0";
  Action_64.target = "enemy_0";
  Action_65.name = "scan_enemy_1";
  Action_65.meaning = "Scan for enemy_1";
  Action_65.target = "enemy_1";
  Action_66.name = "scan_enemy_2";
  Action_66.meaning = "Scan for enemy_2";
  Action_66.target = "enemy_2";
  Action_67.name = "scan_enemy_3";
  Action_67.meaning = "Scan for enemy_3";
  Action_67.target = "enemy_3";
  Action_68.name = "attack_enemy_0";
  Action_68.meaning = "Fire on enemy_0";
  Action_68.target = "enemy_0";
  Action_69.name = "attack_enemy_1";
  Action_69.meaning = "Fire on enemy_1";
  Action_69.target = "enemy_1";
  Action_70.name = "attack_enemy_2";
  Action_70.meaning = "Fire on enemy_2";
  Action_70.target = "enemy_2";
  Action_71.name = "attack_enemy_3";
  Action_71.meaning = "Fire on enemy_3";
  Action_71.target = "enemy_3";
  Action_72.name = "general_hit";
  Action_72.meaning = "Fire at the whole ship";
  Action_72.target = null;
  Action_73.name = "aim_at_crew";
  Action_73.meaning = "Aim for its Crew";
  Action_73.target = null;
  Action_74.name = "aim_at_data_banks";
  Action_74.meaning = "Aim for its Data Banks";
  Action_74.target = null;
  Action_75.name = "aim_at_defenses";
  Action_75.meaning = "Aim for its Defenses";
  Action_75.target = null;
  Action_76.name = "aim_at_firepower";
  Action_76.meaning = "Aim for its Firepower";
  Action_76.target = null;
  Action_77.name = "aim_at_hull";
  Action_77.meaning = "Aim for its Hull";
  Action_77.target = null;
  Action_78.name = "aim_at_maneuver_drive";
  Action_78.meaning = "Aim for its Maneuver Drive";
  Action_78.target = null;
  Action_79.name = "aim_at_sensors";
  Action_79.meaning = "Aim for its Sensors";
  Action_79.target = null;
  Action_80.name = "aim_at_warp_drive";
  Action_80.meaning = "Aim for its Warp Drive";
  Action_80.target = null;
  Action_81.name = "firepower_1";
  Action_81.meaning = "Put 1 Firepower into this attack";
  Action_81.target = null;
  Action_82.name = "firepower_2";
  Action_82.meaning = "Put 2 Firepower into this attack";
  Action_82.target = null;
  Action_83.name = "firepower_3";
  Action_83.meaning = "Put 3 Firepower into this attack";
  Action_83.target = null;
  Action_84.name = "firepower_4";
  Action_84.meaning = "Put 4 Firepower into this attack";
  Action_84.target = null;
  Action_85.name = "firepower_5";
  Action_85.meaning = "Put 5 Firepower into this attack";
  Action_85.target = null;
  Action_86.name = "firepower_6";
  Action_86.meaning = "Put 6 Firepower into this attack";
  Action_86.target = null;
  Action_87.name = "firepower_7";
  Action_87.meaning = "Put 7 Firepower into this attack";
  Action_87.target = null;
  Action_88.name = "firepower_8";
  Action_88.meaning = "Put 8 Firepower into this attack";
  Action_88.target = null;
  Action_89.name = "firepower_9";
  Action_89.meaning = "Put 9 Firepower into this attack";
  Action_89.target = null;
  Action_90.name = "firepower_10";
  Action_90.meaning = "Put 10 Firepower into this attack";
  Action_90.target = null;
  Action_91.name = "firepower_11";
  Action_91.meaning = "Put 11 Firepower into this attack";
  Action_91.target = null;
  Action_92.name = "firepower_12";
  Action_92.meaning = "Put 12 Firepower into this attack";
  Action_92.target = null;
  Action_93.name = "firepower_13";
  Action_93.meaning = "Put 13 Firepower into this attack";
  Action_93.target = null;
  Action_94.name = "firepower_14";
  Action_94.meaning = "Put 14 Firepower into this attack";
  Action_94.target = null;
  Action_95.name = "firepower_15";
  Action_95.meaning = "Put 15 Firepower into this attack";
  Action_95.target = null;
  Action_96.name = "firepower_16";
  Action_96.meaning = "Put 16 Firepower into this attack";
  Action_96.target = null;
  Action_97.name = "firepower_17";
  Action_97.meaning = "Put 17 Firepower into this attack";
  Action_97.target = null;
  Action_98.name = "firepower_18";
  Action_98.meaning = "Put 18 Firepower into this attack";
  Action_98.target = null;
  Action_99.name = "firepower_19";
  Action_99.meaning = "Put 19 Firepower into this attack";
  Action_99.target = null;
  Action_100.name = "firepower_20";
  Action_100.meaning = "Put 20 Firepower into this attack";
  Action_100.target = null;
  Action_101.name = "tow_enemy_0";
  Action_101.meaning = "Take enemy_0 in tow";
  Action_101.target = "enemy_0";
  Action_102.name = "tow_enemy_1";
  Action_102.meaning = "Take enemy_1 in tow";
  Action_102.target = "enemy_1";
  Action_103.name = "tow_enemy_2";
  Action_103.meaning = "Take enemy_2 in tow";
  Action_103.target = "enemy_2";
  Action_104.name = "tow_enemy_3";
  Action_104.meaning = "Take enemy_3 in tow";
  Action_104.target = "enemy_3";
  Action_105.name = "tow_ally_0";
  Action_105.meaning = "Take ally_0 in tow";
  Action_105.target = "ally_0";
  Action_106.name = "tow_ally_1";
  Action_106.meaning = "Take ally_1 in tow";
  Action_106.target = "ally_1";
  Action_107.name = "tow_ally_2";
  Action_107.meaning = "Take ally_2 in tow";
  Action_107.target = "ally_2";
  Action_108.name = "tow_neutral_0";
  Action_108.meaning = "Take neutral_0 in tow";
  Action_108.target = "neutral_0";
  Action_109.name = "release";
  Action_109.meaning = "Release the tow";
  Action_109.target = null;
  Action_110.name = "break_free";
  Action_110.meaning = "Break free of the tractor beam";
  Action_110.target = null;
  Action_111.name = "beam";
  Action_111.meaning = "Beam survivors off the wreck";
  Action_111.target = null;
  Action_112.name = "board_enemy_0";
  Action_112.meaning = "Board enemy_0";
  Action_112.target = "enemy_0";
  Action_113.name = "board_enemy_1";
  Action_113.meaning = "Board enemy_1";
  Action_113.target = "enemy_1";
  Action_114.name = "board_enemy_2";
  Action_114.meaning = "Board enemy_2";
  Action_114.target = "enemy_2";
  Action_115.name = "board_enemy_3";
  Action_115.meaning = "Board enemy_3";
  Action_115.target = "enemy_3";
  Action_116.name = "ram_enemy_0";
  Action_116.meaning = "Ram enemy_0";
  Action_116.target = "enemy_0";
  Action_117.name = "ram_enemy_1";
  Action_117.meaning = "Ram enemy_1";
  Action_117.target = "enemy_1";
  Action_118.name = "ram_enemy_2";
  Action_118.meaning = "Ram enemy_2";
  Action_118.target = "enemy_2";
  Action_119.name = "ram_enemy_3";
  Action_119.meaning = "Ram enemy_3";
  Action_119.target = "enemy_3";
  Action_120.name = "auxiliary_1";
  Action_120.meaning = "Add 1d6 of auxiliary power";
  Action_120.target = null;
  Action_121.name = "auxiliary_2";
  Action_121.meaning = "Add 2d6 of auxiliary power";
  Action_121.target = null;
  Action_122.name = "auxiliary_3";
  Action_122.meaning = "Add 3d6 of auxiliary power";
  Action_122.target = null;
  Action_123.name = "auxiliary_4";
  Action_123.meaning = "Add 4d6 of auxiliary power";
  Action_123.target = null;
  Action_124.name = "auxiliary_5";
  Action_124.meaning = "Add 5d6 of auxiliary power";
  Action_124.target = null;
  Action_125.name = "auxiliary_6";
  Action_125.meaning = "Add 6d6 of auxiliary power";
  Action_125.target = null;
  Action_126.name = "auxiliary_7";
  Action_126.meaning = "Add 7d6 of auxiliary power";
  Action_126.target = null;
  Action_127.name = "auxiliary_8";
  Action_127.meaning = "Add 8d6 of auxiliary power";
  Action_127.target = null;
  Action_128.name = "lose_one_crew";
  Action_128.meaning = "Take 1 damage on Crew";
  Action_128.target = null;
  Action_129.name = "lose_one_data_banks";
  Action_129.meaning = "Take 1 damage on Data Banks";
  Action_129.target = null;
  Action_130.name = "lose_one_defenses";
  Action_130.meaning = "Take 1 damage on Defenses";
  Action_130.target = null;
  Action_131.name = "lose_one_firepower";
  Action_131.meaning = "Take 1 damage on Firepower";
  Action_131.target = null;
  Action_132.name = "lose_one_hull";
  Action_132.meaning = "Take 1 damage on Hull";
  Action_132.target = null;
  Action_133.name = "lose_one_maneuver_drive";
  Action_133.meaning = "Take 1 damage on Maneuver Drive";
  Action_133.target = null;
  Action_134.name = "lose_one_sensors";
  Action_134.meaning = "Take 1 damage on Sensors";
  Action_134.target = null;
  Action_135.name = "lose_one_warp_drive";
  Action_135.meaning = "Take 1 damage on Warp Drive";
  Action_135.target = null;
  Action_136.name = "lose_most_crew";
  Action_136.meaning = "Take as much damage as possible on Crew";
  Action_136.target = null;
  Action_137.name = "lose_most_data_banks";
  Action_137.meaning = "Take as much damage as possible on Data Banks";
  Action_137.target = null;
  Action_138.name = "lose_most_defenses";
  Action_138.meaning = "Take as much damage as possible on Defenses";
  Action_138.target = null;
  Action_139.name = "lose_most_firepower";
  Action_139.meaning = "Take as much damage as possible on Firepower";
  Action_139.target = null;
  Action_140.name = "lose_most_hull";
  Action_140.meaning = "Take as much damage as possible on Hull";
  Action_140.target = null;
  Action_141.name = "lose_most_maneuver_drive";
  Action_141.meaning = "Take as much damage as possible on Maneuver Drive";
  Action_141.target = null;
  Action_142.name = "lose_most_sensors";
  Action_142.meaning = "Take as much damage as possible on Sensors";
  Action_142.target = null;
  Action_143.name = "lose_most_warp_drive";
  Action_143.meaning = "Take as much damage as possible on Warp Drive";
  Action_143.target = null;
  Action_144.name = "leave";
  Action_144.meaning = "Leave the battle";
  Action_144.target = null;
  Action_145.name = "self_destruct";
  Action_145.meaning = "Self-destruct";
  Action_145.target = null;
  Action_146.name = "more_firepower";
  Action_146.meaning = "Put 20 Firepower into this attack, and then choose how much more";
  Action_146.target = null;
  whole_sheet_193.parameters = ["self", "battle", "slot", "viewer"];
  py.method(Guide_167, "whole_sheet", whole_sheet_193);
  ship_names_194.parameters = ["self", "battle", "viewer"];
  py.method(Guide_167, "ship_names", ship_names_194);
  station_195.parameters = ["battle", "action"];
  Guide_168.station = station_195;
  briefing_196.parameters = ["battle"];
  Guide_168.briefing = briefing_196;
  const tuple_197 = ["starting_range"];
  Shorthand_172.range_keys = tuple_197;
  Shorthand_172.keep_range = lambda_169;
  give_turn_198.parameters = ["battle", "slot"];
  Shorthand_172.give_turn = give_turn_198;
  const dict_199 = py.dict([["starting_range", "phaser"]]);
  Shorthand_172.under_way = dict_199;
  const dict_200 = py.dict([]);
  Shorthand_172.ship_under_way = dict_200;
  const dict_201 = py.dict([]);
  Shorthand_172.ship_out_of_play = dict_201;
  const tuple_202 = ["attempt", "volley", "losses", "initiative", "attempted", "pursued"];
  Shorthand_172.fleeting = tuple_202;
  Shorthand_172.bring_opposite = lambda_170;
  const Moment_203 = py.dataclass({ stage: () => null, needs: () => null, keys: () => tuple_164, turn_of: () => "enemy", decision: () => "" });
  const Moment_204 = Object.create(Moment_203.prototype);
  const Moment_205 = Object.create(Moment_203.prototype);
  const Moment_206 = Object.create(Moment_203.prototype);
  const Moment_207 = Object.create(Moment_203.prototype);
  const dict_208 = py.dict([["defend", Moment_204], ["boost", Moment_205], ["divide", Moment_206], ["starting_range", Moment_207]]);
  Shorthand_172.moments = dict_208;
  _slot_209.parameters = ["self", "key", "default", "sides"];
  py.method(Asked_33, "_slot", _slot_209);
  friend_210.parameters = ["self", "key"];
  py.method(Asked_33, "friend", friend_210);
  choice_211.parameters = ["self", "key", "names", "default"];
  py.method(Asked_33, "choice", choice_211);
  _event_212.parameters = ["self", "entry", "dice"];
  py.method(Narrator_44, "_event", _event_212);
  const Event_213 = py.dataclass({ kind: () => null, text: () => null, ship: () => null, other: () => null, values: () => py.dict(), dice: () => tuple_164, secret_to: () => null });
  const Aboard_214 = py.dataclass({ say: () => null, value: () => py.int, whose: () => "ship" });
  then_215.parameters = ["battle", "step", "ship", "other", "amount", "detail"];
  _add_216.parameters = ["battle", "ship", "other", "amount", "detail"];
  const Act_217 = py.vocabulary({"COORDINATE": [0, "Coordinate Tactics"], "JAM": [1, "Signal Jamming"], "MOVE": [2, "Pursue or Flee"], "CLOAK": [3, "Cloak or Uncloak"], "SCAN": [4, "Scan for Cloaked Targets"], "ATTACK": [5, "Attack"], "TRACTOR": [6, "Use Tractor Beams"], "BEAM": [7, "Use Transporters"], "BOARD": [8, "Board"], "RAM": [9, "Ram"], "SELF_DESTRUCT": [10, "Self-Destruct"], "BREAK_JAM": [11, "Break Jamming"], "BREAK_FREE": [12, "Break a Tow"]});
  const tuple_218 = [Order_180.PURSUE, Order_180.FLEE, Order_180.RAM];
  const tuple_219 = [Order_180.ATTACK, Order_180.SCAN, Order_180.BOARD, Order_180.JAM, Order_180.BREAK_JAM];
  const tuple_220 = [Order_180.CLOAK, Order_180.UNCLOAK, Order_180.TOW, Order_180.RELEASE, Order_180.BREAK_FREE, Order_180.BEAM];
  const dict_221 = py.dict([[Station_149.HELM, tuple_218], [Station_149.TACTICAL, tuple_219], [Station_149.ENGINEERING, tuple_220]]);
  objective_notes_222.parameters = ["battle", "slot"];
  const list_223 = ["place"];
  Event_151.INITIATIVE.fields = list_223;
  const dict_224 = py.dict([]);
  Event_151.INITIATIVE.words = dict_224;
  const list_225 = ["range"];
  Event_151.RANGE.fields = list_225;
  const Range_226 = py.vocabulary({"DOCKING": [0, "Docking"], "TRANSPORTER": [1, "Transporter"], "PHASER": [2, "Phaser"], "TORPEDO": [3, "Torpedo"], "SHORT_SENSORS": [4, "Short Sensors"], "LONG_SENSORS": [5, "Long Sensors"]});
  const dict_227 = py.dict([["range", Range_226.at]]);
  Event_151.RANGE.words = dict_227;
  const list_228 = [];
  Event_151.TURN.fields = list_228;
  const dict_229 = py.dict([]);
  Event_151.TURN.words = dict_229;
  const list_230 = ["dice"];
  Event_151.POWER.fields = list_230;
  const dict_231 = py.dict([]);
  Event_151.POWER.words = dict_231;
  const list_232 = ["dice"];
  Event_151.BOOST.fields = list_232;
  const dict_233 = py.dict([]);
  Event_151.BOOST.words = dict_233;
  const list_234 = ["dice"];
  Event_151.LEND.fields = list_234;
  const dict_235 = py.dict([]);
  Event_151.LEND.words = dict_235;
  const list_236 = [];
  Event_151.COORDINATED.fields = list_236;
  const dict_237 = py.dict([]);
  Event_151.COORDINATED.words = dict_237;
  const list_238 = [];
  Event_151.UNCOORDINATED.fields = list_238;
  const dict_239 = py.dict([]);
  Event_151.UNCOORDINATED.words = dict_239;
  const list_240 = ["total"];
  Event_151.JAMS.fields = list_240;
  const dict_241 = py.dict([]);
  Event_151.JAMS.words = dict_241;
  const list_242 = [];
  Event_151.JAM_BROKEN.fields = list_242;
  const dict_243 = py.dict([]);
  Event_151.JAM_BROKEN.words = dict_243;
  const list_244 = [];
  Event_151.STILL_JAMMED.fields = list_244;
  const dict_245 = py.dict([]);
  Event_151.STILL_JAMMED.words = dict_245;
  const list_246 = ["range"];
  Event_151.MOVES.fields = list_246;
  const dict_247 = py.dict([["range", Range_226.at]]);
  Event_151.MOVES.words = dict_247;
  const list_248 = [];
  Event_151.STUCK.fields = list_248;
  const dict_249 = py.dict([]);
  Event_151.STUCK.words = dict_249;
  const list_250 = [];
  Event_151.CLOAKS.fields = list_250;
  const dict_251 = py.dict([]);
  Event_151.CLOAKS.words = dict_251;
  const list_252 = [];
  Event_151.UNCLOAKS.fields = list_252;
  const dict_253 = py.dict([]);
  Event_151.UNCLOAKS.words = dict_253;
  const list_254 = [];
  Event_151.DETECTS.fields = list_254;
  const dict_255 = py.dict([]);
  Event_151.DETECTS.words = dict_255;
  const list_256 = [];
  Event_151.FINDS_NOTHING.fields = list_256;
  const dict_257 = py.dict([]);
  Event_151.FINDS_NOTHING.words = dict_257;
  const list_258 = ["range"];
  Event_151.FIRES.fields = list_258;
  const dict_259 = py.dict([["range", Range_226.at]]);
  Event_151.FIRES.words = dict_259;
  const list_260 = ["range", "ability"];
  Event_151.AIMS.fields = list_260;
  const dict_261 = py.dict([["range", Range_226.at], ["ability", Ability_183.at]]);
  Event_151.AIMS.words = dict_261;
  const list_262 = ["damage"];
  Event_151.HIT.fields = list_262;
  const dict_263 = py.dict([]);
  Event_151.HIT.words = dict_263;
  const list_264 = [];
  Event_151.MISS.fields = list_264;
  const dict_265 = py.dict([]);
  Event_151.MISS.words = dict_265;
  const list_266 = ["points", "ability", "left"];
  Event_151.LOSES.fields = list_266;
  const dict_267 = py.dict([["ability", Ability_183.at]]);
  Event_151.LOSES.words = dict_267;
  const list_268 = ["officer", "wounds", "left"];
  Event_151.WOUNDED.fields = list_268;
  const Aboard_269 = Object.create(Aboard_214.prototype);
  const dict_270 = py.dict([["officer", Aboard_269]]);
  Event_151.WOUNDED.words = dict_270;
  const list_271 = ["officer"];
  Event_151.DOWN.fields = list_271;
  const Aboard_272 = Object.create(Aboard_214.prototype);
  const dict_273 = py.dict([["officer", Aboard_272]]);
  Event_151.DOWN.words = dict_273;
  const list_274 = [];
  Event_151.DISABLED.fields = list_274;
  const dict_275 = py.dict([]);
  Event_151.DISABLED.words = dict_275;
  const list_276 = [];
  Event_151.DESTROYED.fields = list_276;
  const dict_277 = py.dict([]);
  Event_151.DESTROYED.words = dict_277;
  const list_278 = [];
  Event_151.TOWS.fields = list_278;
  const dict_279 = py.dict([]);
  Event_151.TOWS.words = dict_279;
  const list_280 = [];
  Event_151.TOW_FAILS.fields = list_280;
  const dict_281 = py.dict([]);
  Event_151.TOW_FAILS.words = dict_281;
  const list_282 = [];
  Event_151.RELEASES.fields = list_282;
  const dict_283 = py.dict([]);
  Event_151.RELEASES.words = dict_283;
  const list_284 = [];
  Event_151.HELD.fields = list_284;
  const dict_285 = py.dict([]);
  Event_151.HELD.words = dict_285;
  const list_286 = ["people", "left"];
  Event_151.BEAMS.fields = list_286;
  const dict_287 = py.dict([]);
  Event_151.BEAMS.words = dict_287;
  const list_288 = [];
  Event_151.SHIELDS_OPEN.fields = list_288;
  const dict_289 = py.dict([]);
  Event_151.SHIELDS_OPEN.words = dict_289;
  const list_290 = [];
  Event_151.BOARDS.fields = list_290;
  const dict_291 = py.dict([]);
  Event_151.BOARDS.words = dict_291;
  const list_292 = [];
  Event_151.BOARDERS_REPELLED.fields = list_292;
  const dict_293 = py.dict([]);
  Event_151.BOARDERS_REPELLED.words = dict_293;
  const list_294 = [];
  Event_151.CAPTURED.fields = list_294;
  const dict_295 = py.dict([]);
  Event_151.CAPTURED.words = dict_295;
  const list_296 = [];
  Event_151.RAMS.fields = list_296;
  const dict_297 = py.dict([]);
  Event_151.RAMS.words = dict_297;
  const list_298 = ["force"];
  Event_151.COLLIDES.fields = list_298;
  const dict_299 = py.dict([]);
  Event_151.COLLIDES.words = dict_299;
  const list_300 = [];
  Event_151.EVADES.fields = list_300;
  const dict_301 = py.dict([]);
  Event_151.EVADES.words = dict_301;
  const list_302 = [];
  Event_151.SELF_DESTRUCTS.fields = list_302;
  const dict_303 = py.dict([]);
  Event_151.SELF_DESTRUCTS.words = dict_303;
  const list_304 = [];
  Event_151.KEEPS_AWAY.fields = list_304;
  const dict_305 = py.dict([]);
  Event_151.KEEPS_AWAY.words = dict_305;
  const list_306 = [];
  Event_151.LEAVES.fields = list_306;
  const dict_307 = py.dict([]);
  Event_151.LEAVES.words = dict_307;
  const list_308 = [];
  Event_151.REJOINS.fields = list_308;
  const dict_309 = py.dict([]);
  Event_151.REJOINS.words = dict_309;
  const list_310 = [];
  Event_151.TO_BLAME.fields = list_310;
  const dict_311 = py.dict([]);
  Event_151.TO_BLAME.words = dict_311;
  sheet_312.parameters = ["battle", "slot", "viewer"];
  Guide_168.sheet = sheet_312;
  Guide_168.knows_name = lambda_159;
  _defend_313.parameters = ["battle", "asked"];
  Moment_204.stage = _defend_313;
  Moment_204.needs = "Defenses to add to, `auxiliary` dice in hand, an attack that is in range, and any ally within reach, unjammed";
  const tuple_314 = ["dice", "aim", "for"];
  Moment_204.keys = tuple_314;
  Moment_204.turn_of = "enemy";
  Moment_204.decision = "";
  _boost_315.parameters = ["battle", "asked"];
  Moment_205.stage = _boost_315;
  Moment_205.needs = "`auxiliary` dice in hand, an attack that is in range, and any ally within reach, unjammed";
  Moment_205.keys = tuple_314;
  Moment_205.turn_of = "for";
  Moment_205.decision = "";
  _divide_316.parameters = ["battle", "asked"];
  Moment_206.stage = _divide_316;
  Moment_206.needs = "two abilities left, and more points than that";
  const tuple_317 = ["damage"];
  Moment_206.keys = tuple_317;
  Moment_206.turn_of = "enemy";
  Moment_206.decision = "";
  _starting_range_318.parameters = ["battle", "asked"];
  Moment_207.stage = _starting_range_318;
  Moment_207.needs = "an enemy";
  Moment_207.keys = tuple_164;
  Moment_207.turn_of = null;
  Moment_207.decision = "";
  _given_319.parameters = ["self", "key", "default"];
  py.method(Asked_33, "_given", _given_319);
  _end_320.parameters = ["winner", "ending"];
  Narrator_44.prototype._end = _end_320;
  ask_321.parameters = ["battle", "decision", "ship", "station", "other", "amount", "detail"];
  _attack_322.parameters = ["battle", "asked", "decision", "attacker", "target"];
  attack_dice_323.parameters = ["battle", "ship", "target", "firepower"];
  defenses_against_324.parameters = ["battle", "target", "attacker"];
  may_share_325.parameters = ["battle", "lender", "receiver"];
  declare_326.parameters = ["battle", "act", "ship", "target", "dice", "against"];
  within_327.parameters = ["battle", "ship", "other", "reach"];
  is_jammed_328.parameters = ["battle", "ship"];
  jamming_against_329.parameters = ["battle", "ship"];
  enemy_slots_330.parameters = ["battle", "ship"];
  distance_331.parameters = ["battle", "ship", "other"];
  shields_332.parameters = ["ship"];
  holding_333.parameters = ["notes"];
  const Gauge_334 = py.dataclass({ label: () => null, now: () => null, full: () => null, rises: () => false });
  const tuple_335 = ["Crew", "Data", "Defense", "Fire", "Hull", "Drive", "Sensors", "Warp"];
  nearest_enemy_336.parameters = ["battle", "ship"];
  range_between_337.parameters = ["battle", "ship", "other"];
  called_338.parameters = ["design", "kind", "number", "usually"];
  officer_name_339.parameters = ["design", "number"];
  Aboard_269.say = officer_name_339;
  Aboard_269.value = py.int;
  Aboard_269.whose = "ship";
  Aboard_272.say = officer_name_339;
  Aboard_272.value = py.int;
  Aboard_272.whose = "ship";
  number_340.parameters = ["self", "key", "low", "high", "default"];
  py.method(Asked_33, "number", number_340);
  function tidy_key_11($typed) {
  
    return py.attribute("_", "join")(py.attribute(py.attribute(py.attribute($typed, "lower")(), "replace")("-", " "), "split")());
  }
  function within_10($name, $value, $low, $high) {
  
    if (py.bool(py.Or(py.isinstance($value, py.bool), () => py.Not(py.hasattr($value, "__index__")), () => py.Not((py.LtE($low, $value) && py.LtE($value, $high)))))) {
      throw native.StarfrayError([py.format(($name), ""), " must be a whole number from ", py.format(($low), ""), " to ", py.format(($high), [","].join("")), ", not ", py.format(py.repr($value), ""), "."].join(""));
    }
    return py.int($value);
  }
  function unknown_9($kind, $name, $known, $most = 24) {
    let $choices, $shown, $nearest, $hint, $listing;
  
    $choices = py.list($known);
    $shown = py.item(py.str($name), new py.Slice(null, 80, null));
    $nearest = py.call(native.get_close_matches, [py.attribute($shown, "lower")(), $choices], py.dict([["n", 1], ["cutoff", 0.5]]));
    $hint = (py.bool($nearest) ? [" Did you mean ", py.format(py.repr(py.item($nearest, 0)), ""), "?"].join("") : "");
    $listing = (py.bool((py.Lt(0, py.len($choices)) && py.LtE(py.len($choices), $most))) ? [" Choose from: ", py.format((py.attribute(", ", "join")($choices)), ""), "."].join("") : "");
    return native.StarfrayError(["Unknown ", py.format(($kind), ""), " ", py.format(py.repr($shown), ""), ".", py.format(($hint), ""), py.format(($listing), "")].join(""));
  }
  function flagship_8($battle, $side) {
    let $ship;
  
    for ($ship of side_slots_12($battle, $side)) {
      if (py.bool(py.item($battle.ships, $ship).in_play)) {
        return $ship;
      }
    }
    return py.item($battle.first_slot, $side);
  }
  function side_slots_12($battle, $side) {
    return py.range(py.item($battle.first_slot, $side), py.item($battle.first_slot, py.Add($side, 1)));
  }
  function slot_called_7($battle, $ship, $name) {
    let $kind, $number;
  
    [$kind, $number] = py.attribute($name, "split")("_");
    if (py.bool((py.Eq($kind, "neutral")))) {
      return py.Add(py.item($battle.first_slot, Side_13.NEUTRAL), py.int($number));
    }
    return (py.bool((py.Eq($kind, "ally"))) ? ally_14 : enemy_15)($battle, $ship, py.int($number));
  }
  function enemy_15($battle, $ship, $number) {
  
    return py.Add(py.item($battle.first_slot, opposing_16(py.item($battle.ships, $ship).side)), $number);
  }
  function opposing_16($side) {
    return py.Sub(1, $side);
  }
  function ally_14($battle, $ship, $number) {
    let $found;
  
    $found = py.Add(py.item($battle.first_slot, py.item($battle.ships, $ship).side), $number);
    return (py.bool((py.GtE($found, $ship))) ? py.Add($found, 1) : $found);
  }
  function ship_id_6($battle, $ship) {
  
    return [py.format((Side_13.at(py.item($battle.ships, $ship).side).key), ""), "_", py.format((number_in_side_17($battle, $ship)), "")].join("");
  }
  function number_in_side_17($battle, $ship) {
  
    return py.Sub($ship, py.item($battle.first_slot, py.item($battle.ships, $ship).side));
  }
  function write_5($ruleset, $battle, $known = dict_18) {
    let $ids, $codec, $waiting, $blank_task;
  
    $ids = [...(function* (first) { let $slot; for ($slot of first) yield ship_id_6($battle, $slot); })(all_slots_19($battle))];
    $codec = native.Codec($ruleset, $ids);
    $waiting = (py.bool(is_over_20($battle)) ? [] : waiting_tasks_21($battle));
    $blank_task = $codec.write_record(native.records[0].blank());
    return py.dict([["format", 1], ["environment", $ruleset.id], ["revision", $ruleset.revision], ...py.call($codec.write_record, [$battle], py.dict([["omit", ["task", "ships"]]])).items(), ["ships", py.dict((function* (first) { let $slot, $key; for ([$slot, $key] of first) yield [$key, py.Or(py.attribute($known, "get")($key), () => $codec.write_record(py.item($battle.ships, $slot)))]; })(py.enumerate($ids)))], ["agenda", [...(function* (first) { let $task; for ($task of first) yield py.BitOr(py.dict((function* (first) { let $k, $v; for ([$k, $v] of first) if (py.bool(py.And((py.NotEq($k, "station")), () => (py.NotEq($v, py.item($blank_task, $k)))))) yield [$k, $v]; })(py.attribute($codec.write_record($task), "items")())), (py.bool((py.Eq($task.step, -1))) ? py.dict([["station", $ruleset.stations.at($task.station).key]]) : py.dict([]))); })($waiting)]]]);
  }
  function waiting_tasks_21($battle) {
  
    return [$battle.task, ...py.item(py.item($battle.agenda, new py.Slice(null, $battle.agenda_size, null)), new py.Slice(null, null, py.USub(1)))];
  }
  function is_over_20($battle) {
    return (py.NotEq($battle.ending, -1));
  }
  function all_slots_19($battle) {
  
    return py.range(py.item($battle.first_slot, py.Add(Side_13.NEUTRAL, 1)));
  }
  function build_4($ruleset, $given, $revision, $seed) {
    let $ships, $ids, $shorthand, $codec, $states, $short, $rest, $under_way, $scenario, $battle, $side, $slot, $key, $state, $asked;
  
    (_check_keys_22($given, position_keys_23($ruleset), "position", ["task", ...tuple_24]));
    $ships = native.as_table(py.attribute($given, "get")("ships"), "position.ships");
    [$ids, $shorthand] = [_ship_ids_25($ruleset, $ships), $ruleset.shorthand];
    $codec = native.Codec($ruleset, $ids);
    $states = [...(function* (first) { let $key; for ($key of first) yield _ship_table_26(py.item($ships, $key), $key); })($ids)];
    $short = py.dict((function* (first) { let $k; for ($k of first) if (py.bool(py.And((py.In($k, $given)), () => (py.NotIn($k, $ruleset.battle.schema))))) yield [$k, py.item($given, $k)]; })(tuple_24));
    $rest = py.dict((function* (first) { let $k, $v; for ([$k, $v] of first) if (py.bool(py.And((py.NotIn($k, tuple_27)), () => (py.NotIn($k, $short))))) yield [$k, $v]; })(py.attribute($given, "items")()));
    $under_way = py.Or((py.In("to_act", $short)), () => (py.In("ask", $short)), () => _has_no_steps_28(py.attribute($given, "get")("agenda")));
    if (py.bool($under_way)) {
      $rest = py.dict([["round", 1], ...$shorthand.under_way.items(), ...$rest.items()]);
      $states = [...(function* (first) { let $state; for ($state of first) yield py.dict([...$shorthand.ship_under_way.items(), ...$state.items()]); })($states)];
    }
    $scenario = tidy_key_11(py.str(py.attribute($rest, "get")("scenario", "duel")));
    $battle = native._opening($ruleset, (py.bool((py.In($scenario, $ruleset.scenarios))) ? $scenario : "duel"));
    for ($side of py.BitAnd(py.attribute(native.as_table(py.attribute($rest, "get")("objectives", py.dict([])), "position.objectives"), "keys")(), py.set(tuple_29))) {
      (native.reset(py.item($battle.objectives, py.attribute(tuple_29, "index")($side))));
    }
    ($codec.read_record($battle, $rest, "position"));
    if (py.bool((py.In("range", $short)))) {
      $rest = _with_range_30($codec, $shorthand, $battle, $rest, py.item($short, "range"));
    }
    for ([$slot, [$key, $state]] of py.enumerate(py.call(py.zip, [$ids, $states], py.dict([["strict", true]])))) {
      (_enlist_31($ruleset, $codec, $battle, $slot, $key, $state));
    }
    $battle.dice = $battle.lots = 10613861260116476276n;
    (native.prepare($battle));
    $battle.dice = native.seed_for($seed);
    ($codec.read_record($battle, $rest, "position"));
    (set_out_32($battle));
    if (py.bool((py.In("range", $short)))) {
      ($shorthand.keep_range($battle));
    }
    for ([$slot, [$key, $state]] of py.enumerate(py.call(py.zip, [$ids, $states], py.dict([["strict", true]])))) {
      if (py.bool((py.Is(py.attribute($state, "get")("in_play"), false)))) {
        $state = py.dict([...$shorthand.ship_out_of_play.items(), ...$state.items()]);
      }
      ($codec.read_record(py.item($battle.ships, $slot), $state, ["position.ships.", py.format(($key), "")].join("")));
    }
    if (py.bool(py.Or($under_way, () => (py.In("agenda", $given))))) {
      $battle.agenda_size = 0;
    }
    $asked = (py.bool((py.In("ask", $short))) ? Asked_33(py.item($short, "ask"), $shorthand.moments, $battle, $ids) : null);
    if (py.bool($asked)) {
      if (py.bool(py.And((py.In("range", $short)), () => py.Not(py.BitAnd(py.set(["x", "y"]), py.set([...py.item($states, $asked.ship), ...py.item($states, $asked.enemy)])))))) {
        ($shorthand.bring_opposite(py.item($battle.ships, $asked.ship), py.item($battle.ships, $asked.enemy)));
      }
      (_stage_36($codec, $shorthand, $battle, $asked, py.attribute($short, "get")("to_act")));
    } else {
      if (py.bool($under_way)) {
        (_give_turn_34($codec, $shorthand, $battle, py.Or(py.attribute($short, "get")("to_act"), () => _opposite_35(py.item($given, "agenda")))));
      }
    }
    (read_agenda_37($codec, $battle, py.attribute($given, "get")("agenda", [])));
    if (py.bool(py.And($ruleset.upgrade, () => (py.Lt($revision, $ruleset.revision))))) {
      ($ruleset.upgrade($battle, $revision));
    }
    return [$battle, $asked];
  }
  function read_agenda_37($codec, $battle, $tasks) {
    let $room, $index, $given, $task, $path;
  
    $room = py.Sub(96, $battle.agenda_size);
    if (py.bool(py.Or(py.Not(py.isinstance($tasks, py.list)), () => (py.Gt(py.len($tasks), $room))))) {
      throw native.StarfrayError(["position.agenda must be a list of at most ", py.format(($room), ""), " tasks."].join(""));
    }
    $battle.agenda_size = py.Add($battle.agenda_size, py.len($tasks));
    for ([$index, $given] of py.enumerate($tasks)) {
      [$task, $path] = [py.item($battle.agenda, py.Sub(py.Sub($battle.agenda_size, 1), $index)), ["position.agenda.", py.format(($index), "")].join("")];
      (native.reset($task));
      ($codec.read_record($task, $given, $path));
      if (py.bool((py.Eq((py.Eq($task.step, -1)), (py.Eq($task.decision, -1)))))) {
        throw native.StarfrayError([py.format(($path), ""), " needs either a step or a decision."].join(""));
      }
      if (py.bool(py.And((py.Eq($task.step, -1)), () => py.Not((py.LtE(0, $task.ship) && py.Lt($task.ship, py.item($battle.first_slot, Side_13.NEUTRAL))))))) {
        throw native.StarfrayError([py.format(($path), ""), " needs the red or blue ship that decides."].join(""));
      }
    }
  }
  function _stage_36($codec, $shorthand, $battle, $asked, $to_act) {
    let $waiting;
    if (py.bool((py.NotEq($asked.whose_turn(), -1)))) {
      (_give_turn_34($codec, $shorthand, $battle, py.Or($to_act, () => py.item($codec.ship_ids, $asked.whose_turn()))));
    } else {
      if (py.bool($to_act)) {
        throw native.StarfrayError(["position.to_act: `", py.format(($asked.key), ""), "` comes between turns, so leave it out."].join(""));
      }
    }
    $waiting = $battle.agenda_size;
    ($asked.moment.stage($battle, $asked));
    (stack_in_order_38($battle, $waiting));
    (native.reset($battle.task));
  }
  function stack_in_order_38($battle, $waiting) {
    let $low, $high;
  
    [$low, $high] = [$waiting, py.Sub($battle.agenda_size, 1)];
    while (py.bool((py.Lt($low, $high)))) {
      (native.copy_record($battle.task, py.item($battle.agenda, $low)));
      (native.copy_record(py.item($battle.agenda, $low), py.item($battle.agenda, $high)));
      (native.copy_record(py.item($battle.agenda, $high), $battle.task));
      [$low, $high] = [py.Add($low, 1), py.Sub($high, 1)];
    }
  }
  function _opposite_35($agenda) {
    let $deciding;
  
    $deciding = tidy_key_11(py.str(py.attribute(native.as_table(py.item($agenda, 0), "position.agenda"), "get")("ship")));
    return (py.bool(py.attribute($deciding, "startswith")("blue")) ? "red" : "blue");
  }
  function _give_turn_34($codec, $shorthand, $battle, $named) {
    let $key, $slot;
  
    $key = tidy_key_11(py.str($named));
    $slot = (py.bool((py.In($key, tuple_29))) ? flagship_8($battle, py.attribute(tuple_29, "index")($key)) : -1);
    $slot = (py.bool((py.Eq($slot, -1))) ? slot_of_39($codec, $key, "position.to_act") : $slot);
    if (py.bool(py.Or((py.Eq(py.item($battle.ships, $slot).side, Side_13.NEUTRAL)), () => py.Not(py.item($battle.ships, $slot).in_play)))) {
      throw native.StarfrayError(["position.to_act: ", py.format(($key), ""), " is not in the fight."].join(""));
    }
    if (py.bool((py.Is($shorthand.give_turn, null)))) {
      throw native.StarfrayError("position.to_act: this ruleset does not take it.");
    }
    ($shorthand.give_turn($battle, $slot));
    (stack_in_order_38($battle, 0));
    (native.reset($battle.task));
  }
  function slot_of_39($codec, $key, $path) {
    if (py.bool((py.NotIn($key, $codec.ship_ids)))) {
      throw native.StarfrayError([py.format(($path), ""), ": ", py.format((unknown_9("ship", $key, $codec.ship_ids)), "")].join(""));
    }
    return py.attribute($codec.ship_ids, "index")($key);
  }
  function set_out_32($battle) {
    let $red, $blue, $timed, $soonest, $side, $objective;
  
    [$red, $blue] = [py.item($battle.objectives, Side_13.RED), py.item($battle.objectives, Side_13.BLUE)];
    $timed = py.Or(py.And((py.NotEq($red.kind, -1)), () => (py.Gt($red.rounds, 0))), () => py.And((py.NotEq($blue.kind, -1)), () => (py.Gt($blue.rounds, 0))));
    $soonest = 1000;
    for ($side of [Side_13.RED, Side_13.BLUE]) {
      $objective = py.item($battle.objectives, $side);
      if (py.bool(py.And((py.NotIn($objective.kind, [-1, Purpose_40.SURVIVE])), () => (py.Eq($objective.ship, -1))))) {
        $objective.ship = py.Add(py.item($battle.first_slot, whose_ship_41($objective.kind, $side)), $objective.berth);
      }
      if (py.bool(py.And($timed, () => (py.NotEq($objective.kind, -1))))) {
        $objective.rounds = (py.bool($objective.rounds) ? $objective.rounds : $battle.round_limit);
        $soonest = py.min($soonest, $objective.rounds);
      }
    }
    if (py.bool($timed)) {
      $battle.round_limit = $soonest;
    }
  }
  function whose_ship_41($kind, $side) {
  
    return (py.bool((py.In($kind, [Purpose_40.DESTROY, Purpose_40.DISABLE]))) ? opposing_16($side) : $side);
  }
  function _enlist_31($ruleset, $codec, $battle, $slot, $key, $state) {
    let $ship, $path, $later_side, $figures, $error;
    [$ship, $path] = [py.item($battle.ships, $slot), ["position.ships.", py.format(($key), "")].join("")];
    [$ship.side, $ship.in_play] = [Side_13.named(py.item(py.attribute($key, "split")("_"), 0)), true];
    for ($later_side of py.range(py.Add($ship.side, 1), py.Add(py.len(Side_13), 1))) {
      py.place($battle.first_slot, $later_side).value = py.Add($slot, 1);
    }
    if (py.bool(py.And((py.In("base", $state)), () => (py.NotIn("ship", $state))))) {
      py.place($state, "ship").value = py.dict((function* (first) { let $k; for ($k of first) if (py.bool((py.NotIn($k, $ruleset.unit.schema)))) yield [$k, py.attribute($state, "pop")($k)]; })(py.list($state)));
    }
    (_check_keys_22($state, ["ship", "base", ..._saved_keys_42($ruleset.unit)], $path, []));
    if (py.bool((py.In("ship", $state)))) {
      $figures = py.attribute($state, "pop")("ship");
      if (py.bool(native.is_path($figures))) {
        throw native.StarfrayError([py.format(($path), ""), ".ship must be a roster id or a table of figures, or a stat block."].join(""));
      }
      try {
        (native.copy_record($ship.design, native.design_of($ruleset, $ruleset.ship($figures))));
      } catch (error) { if (!py.isinstance(error, native.StarfrayError)) throw error; $error = error;
        throw native.StarfrayError([py.format(($path), ""), ".ship: ", py.format((py.attribute(py.str($error), "removeprefix")("ship: ")), "")].join(""));
      }
    } else {
      if (py.bool((py.NotIn("design", $state)))) {
        throw native.StarfrayError([py.format(($path), ""), " needs a \"ship\" (a roster id or figures) or a \"design\"."].join(""));
      }
    }
    ($codec.read_record($ship, py.dict((function* (first) { let $k; for ($k of first) if (py.bool((py.In($k, $state)))) yield [$k, py.attribute($state, "pop")($k)]; })(["design", "carrier"])), $path));
  }
  function _saved_keys_42($record) {
    return [...(function* (first) { let $key, $field; for ([$key, $field] of first) if (py.bool($field.saved)) yield $key; })(py.attribute($record.schema, "items")())];
  }
  function _with_range_30($codec, $shorthand, $battle, $rest, $distance) {
    let $nested, $error;
  
    if (py.bool(py.Not($shorthand.range_keys))) {
      throw native.StarfrayError("position.range: this ruleset has none.");
    }
    $nested = (function ($table, $keys) {
      if (py.bool(py.Not($keys))) {
        return $distance;
      }
      $table = native.as_table($table, "position");
      return py.BitOr($table, py.dict([[py.item($keys, 0), $nested(py.attribute($table, "get")(py.item($keys, 0), py.dict([])), py.item($keys, new py.Slice(1, null, null)))]]));
    });
    try {
      ($codec.read_record($battle, $nested(py.dict([]), $shorthand.range_keys), "position"));
    } catch (error) { if (!py.isinstance(error, native.StarfrayError)) throw error; $error = error;
      throw native.StarfrayError(["position.range:", py.format((py.item(py.attribute(py.str($error), "partition")(":"), 2)), "")].join(""));
    }
    return py.dict($nested($rest, $shorthand.range_keys));
  }
  function _has_no_steps_28($agenda) {
    let $tasks;
  
    $tasks = (py.bool(py.isinstance($agenda, py.list)) ? $agenda : []);
    return py.And(py.bool($tasks), () => py.Not(py.any((function* (first) { let $task; for ($task of first) yield py.attribute(native.as_table($task, "position.agenda"), "get")("step"); })($tasks))));
  }
  function _ship_table_26($given, $key) {
    return (py.bool(py.isinstance($given, py.str)) ? py.dict([["ship", $given]]) : native.as_table($given, ["position.ships.", py.format(($key), "")].join("")));
  }
  function _ship_ids_25($ruleset, $ships) {
    let $ids, $side, $least, $most, $count;
    $ids = [];
    for ($side of Side_13) {
      [$least, $most] = (py.bool((py.Eq($side, Side_13.NEUTRAL))) ? [0, $ruleset.neutrals] : [1, $ruleset.units_a_side]);
      $count = py.sum((function* (first) { let $key; for ($key of first) yield py.attribute($key, "startswith")([py.format(($side.key), ""), "_"].join("")); })($ships));
      if (py.bool(py.Not((py.LtE($least, $count) && py.LtE($count, $most))))) {
        throw native.StarfrayError(["position.ships needs ", py.format(($least), ""), " to ", py.format(($most), ""), " ", py.format(($side.key), ""), " ships."].join(""));
      }
      $ids = py.Add($ids, [...(function* (first) { let $number; for ($number of first) yield [py.format(($side.key), ""), "_", py.format(($number), "")].join(""); })(py.range($count))]);
    }
    if (py.bool((py.NotEq(py.set($ids), py.set($ships))))) {
      throw native.StarfrayError("position.ships: number each side's ships from 0, as in red_0, red_1.");
    }
    return $ids;
  }
  function position_keys_23($ruleset) {
    let $shorthand, $taken, $short, $others;
  
    $shorthand = $ruleset.shorthand;
    $taken = [$shorthand.give_turn, $shorthand.range_keys, $shorthand.moments, true];
    $short = [...(function* (first) { let $key, $is_taken; for ([$key, $is_taken] of first) if (py.bool($is_taken)) yield $key; })(py.call(py.zip, [tuple_24, $taken], py.dict([["strict", true]])))];
    $others = (function* (first) { let $key; for ($key of first) if (py.bool((py.NotIn($key, [...tuple_27, ...$short, "task"])))) yield $key; })(_saved_keys_42($ruleset.battle));
    return [...tuple_27, ...$short, ...$others];
  }
  function _check_keys_22($given, $known, $path, $others) {
    let $key;
  
    for ($key of $given) {
      if (py.bool(py.And((py.NotIn($key, $known)), () => (py.NotIn($key, $others))))) {
        throw native.StarfrayError([py.format(($path), ""), ": ", py.format((unknown_9("key", $key, $known, py.len($known))), "")].join(""));
      }
    }
  }
  function check_faces_3($ruleset, $battle, $entries, $faces) {
    let $used, $entry, $dice, $index, $die, $certain, $sides, $wanted, $purpose;
  
    $used = 0;
    for ([$entry, $dice] of grouped_43($entries.tolist())) {
      for ([$index, $die] of py.enumerate($dice)) {
        if (py.bool((py.Eq($used, py.len($faces))))) {
          $certain = py.takewhile((function ($die) {
            return (py.NotEq($die.kind, $ruleset.further_die));
          }), py.item($dice, new py.Slice($index, null, null)));
          $sides = py.Or([...(function* (first) { let $each; for ($each of first) yield $each.sides; })($certain)], () => [$die.sides]);
          $wanted = py.attribute(" and ", "join")((function* (first) { let $size, $n; for ([$size, $n] of first) yield [py.format(($n), ""), "d", py.format(($size), "")].join(""); })(py.attribute(py.Counter($sides), "items")()));
          throw native.DiceNeeded(Narrator_44($ruleset, $battle).purpose($entry), $sides, $wanted);
        }
        if (py.bool((py.Gt(py.item($faces, $used), $die.sides)))) {
          $purpose = Narrator_44($ruleset, $battle).purpose($entry);
          throw native.StarfrayError([py.format((py.item($faces, $used)), ""), " is no face of a d", py.format(($die.sides), ""), ", as ", py.format(($purpose), ""), "."].join(""));
        }
        $used = py.Add($used, 1);
      }
    }
  }
  function grouped_43($entries) {
    let $groups, $open_dice, $entry;
  
    $groups = [];
    $open_dice = [];
    for ($entry of $entries) {
      if (py.bool((py.Eq(py.item($entry, 0), -2)))) {
        (py.attribute($open_dice, "append")(Die_46(...py.map(py.int, py.item($entry, 4)))));
      } else {
        (py.attribute($groups, "append")([$entry, []]));
        if (py.bool((py.Eq(py.item($entry, 0), -1)))) {
          $open_dice = py.item(py.item($groups, py.USub(1)), 1);
        }
      }
    }
    return $groups;
  }
  function known_events_2($ruleset, $battle, $entries, $viewer) {
    let $events, $worded, $allowed;
  
    $events = Narrator_44($ruleset, $battle).events($entries);
    if (py.bool((py.Eq($viewer, -1)))) {
      return $events;
    }
    [$worded, $allowed] = [rewording_47($ruleset.guide, $battle, $viewer), [null, py.item(tuple_29, $viewer)]];
    return [...(function* (first) { let $e; for ($e of first) if (py.bool((py.In($e.secret_to, $allowed)))) yield py.call(py.replace, [$e], py.dict([["text", $worded($e.text)]])); })($events)];
  }
  function rewording_47($guide, $battle, $viewer) {
    let $known, $names;
  
    $known = py.dict(py.call(py.zip, [ship_names_48($battle), $guide.ship_names($battle, $viewer)], py.dict([["strict", true]])));
    if (py.bool(py.all((function* (first) { let $name, $alias; for ([$name, $alias] of first) yield (py.Eq($name, $alias)); })(py.attribute($known, "items")())))) {
      return py.str;
    }
    $names = py.compile(py.attribute("|", "join")(py.map(py.escape, py.call(py.sorted, [$known], py.dict([["key", py.len], ["reverse", true]])))));
    return (function ($text) {
      return $names.sub((function ($name) {
        return py.item($known, py.item($name, 0));
      }), $text);
    });
  }
  function ship_names_48($battle, $is_known = lambda_49) {
    let $sides, $called, $names, $counts;
  
    $sides = py.dict([[Side_13.RED, "Red "], [Side_13.BLUE, "Blue "], [Side_13.NEUTRAL, ""]]);
    $called = (function ($slot) {
      if (py.bool($is_known($slot))) {
        return py.str(py.attribute(py.item($battle.ships, $slot).design.name, "decode")());
      }
      return ["contact ", py.format((py.Add(number_in_side_17($battle, $slot), 1)), "")].join("");
    });
    $names = [...(function* (first) { let $slot; for ($slot of first) yield py.Add(py.item($sides, py.item($battle.ships, $slot).side), $called($slot)); })(all_slots_19($battle))];
    $counts = py.Counter($names);
    return [...(function* (first) { let $slot, $name; for ([$slot, $name] of first) yield (py.bool((py.Gt(py.item($counts, $name), 1))) ? [py.format(($name), ""), " ", py.format((py.attribute(py.item($names, new py.Slice(null, py.Add($slot, 1), null)), "count")($name)), "")].join("") : $name); })(py.enumerate($names))];
  }
  function lambda_49($slot) {
    return true;
  }
  function order_words_1($ruleset, $battle, $action) {
    let $row, $ship, $words, $names;
  
    [$row, $ship] = [py.item($ruleset.actions, $action), $battle.task.ship];
    $words = py.Or(py.And($ruleset.describe, () => $ruleset.describe($battle, $action)), () => $row.meaning);
    if (py.bool((py.Is($row.target, null)))) {
      return $words;
    }
    $names = $ruleset.guide.ship_names($battle, py.item($battle.ships, $ship).side);
    return py.attribute($words, "replace")($row.target, py.item($names, slot_called_7($battle, $ship, $row.target)));
  }
  function purpose_178($self, $entry) {
  
    return [py.format((py.item($self.names, py.item($entry, 2))), ""), " rolls ", py.format(($self.ruleset.rolls.at(py.item(py.item($entry, 4), 0)).text), "")].join("");
  }
  function events_177($self, $entries) {
    return [...(function* (first) { let $entry, $dice; for ([$entry, $dice] of first) yield $self._event($entry, $dice); })(grouped_43($entries))];
  }
  function __init___176($self, $ruleset, $battle) {
    [$self.ruleset, $self.battle] = [$ruleset, $battle];
    $self.names = [...ship_names_48($battle), "The table"];
    $self.ids = [...(function* (first) { let $slot; for ($slot of first) yield ship_id_6($battle, $slot); })(all_slots_19($battle)), null];
  }
  function whose_turn_175($self) {
  
    if (py.bool((py.In($self.moment.turn_of, [null, "enemy"])))) {
      return (py.bool($self.moment.turn_of) ? $self.enemy : -1);
    }
    return $self.friend($self.moment.turn_of);
  }
  function insist_174($self, $holds) {
    if (py.bool(py.Not($holds))) {
      throw native.StarfrayError([py.format(("position.ask"), ""), ": the rules give ", py.format((py.item($self._ids, $self.ship)), ""), " no such choice here. It needs ", py.format(($self.moment.needs), ""), "."].join(""));
    }
  }
  function __init___173($self, $given, $moments, $battle, $ids) {
    let $key, $known, $other_side;
    [$self._table, $self._battle, $self._ids] = [native.as_table($given, "position.ask"), $battle, py.list($ids)];
    if (py.bool(py.Not($moments))) {
      throw native.StarfrayError([py.format(("position.ask"), ""), ": this ruleset has no short forms."].join(""));
    }
    $self.key = py.item(py.list($moments), $self.choice("decision", py.list($moments)));
    $self.moment = py.item($moments, $self.key);
    for ($key of $self._table) {
      if (py.bool((py.NotIn($key, ($known = ["decision", "ship", "enemy", ...py.attribute($self.moment, "keys")]))))) {
        throw native.StarfrayError([py.format(("position.ask"), ""), ": ", py.format((unknown_9("key", $key, $known)), "")].join(""));
      }
    }
    $self.ship = $self._slot("ship", null, [Side_13.RED, Side_13.BLUE]);
    $other_side = opposing_16(py.item($battle.ships, $self.ship).side);
    $self.enemy = $self._slot("enemy", flagship_8($battle, $other_side), [$other_side]);
  }
  function lambda_170($ship, $enemy) {
    return null;
  }
  function lambda_169($battle) {
    return null;
  }
  function lambda_166($battle, $die) {
    return [py.str($die.face), null];
  }
  function lambda_165($battle) {
    return "";
  }
  function lambda_163($battle, $action) {
    return "";
  }
  function lambda_162($battle, $action) {
    return "";
  }
  function lambda_161($battle) {
    return "";
  }
  function lambda_160($battle, $action) {
    return null;
  }
  function lambda_159($battle, $slot, $viewer) {
    return true;
  }
  function lambda_158($battle, $slot, $viewer) {
    return Sheet_179();
  }
  function add_up_157($purpose, $dice, $modifier) {
    let $faces, $total;
  
    $faces = py.attribute(" + ", "join")((function* (first) { let $die; for ($die of first) yield py.str($die.face); })($dice));
    if (py.bool($modifier)) {
      $faces = py.Add($faces, [" (", py.format(($modifier), ["+"].join("")), ")"].join(""));
    }
    $total = py.Add(py.sum((function* (first) { let $die; for ($die of first) yield $die.face; })($dice)), $modifier);
    return (py.bool(py.Or((py.Gt(py.len($dice), 1)), () => $modifier)) ? [py.format(($faces), ""), " = ", py.format(($total), "")].join("") : $faces);
  }
  function describe_156($battle, $action) {
    let $task, $dice, $ability, $points;
    $task = $battle.task;
    if (py.bool((py.Eq($action, Order_180.PASS)))) {
      return py.item(dict_181, Decision_148.at($task.decision));
    }
    if (py.bool(py.And((py.Eq(py.item(ndarray_182, $action), Order_180.AUXILIARY)), () => (py.NotEq($task.other, $task.ship))))) {
      $dice = py.Add(py.Sub($action, Order_180.AUXILIARY), 1);
      return ["Send ", py.format(($dice), ""), "d6 of auxiliary power to ", py.format((py.item(ship_names_48($battle), $task.other)), "")].join("");
    }
    if (py.bool((py.Eq(py.item(ndarray_182, $action), Order_180.FIREPOWER)))) {
      return ["Put ", py.format((py.Add(py.Sub(py.Add($task.amount, $action), Order_180.FIREPOWER), 1)), ""), " Firepower into this attack"].join("");
    }
    if (py.bool((py.Eq($action, Order_180.MORE_FIREPOWER)))) {
      return ["Put more than ", py.format((py.Add($task.amount, 20)), ""), " Firepower into this attack"].join("");
    }
    if (py.bool((py.Eq(py.item(ndarray_182, $action), Order_180.LOSE_MOST)))) {
      $ability = Ability_183.at(py.Sub($action, Order_180.LOSE_MOST));
      $points = py.min($task.amount, py.item(py.item($battle.ships, $task.ship).ratings, $ability));
      return ["Take ", py.format(($points), ""), " damage on ", py.format(($ability.text), "")].join("");
    }
    return null;
  }
  function check_155($battle) {
    let $rescue, $slot, $waiting, $order, $beaten, $mid_action, $task, $left;
    $rescue = (py.Eq($battle.goal, Goal_184.RESCUE));
    (require_185((py.Eq(side_size_186($battle, Side_13.NEUTRAL), $rescue)), "a rescue, and only a rescue, has a wreck"));
    (require_185(py.Or($rescue, () => (py.Eq($battle.survivors, 0))), "survivors need a wreck"));
    for ($slot of all_slots_19($battle)) {
      (_check_ship_187($battle, $slot));
    }
    $waiting = waiting_tasks_21($battle);
    if (py.bool(py.all((function* (first) { let $task; for ($task of first) yield (py.NotIn($task.step, [Step_188.OPEN, Step_188.INITIATIVE])); })($waiting)))) {
      $order = py.sorted((function* (first) { let $ship; for ($ship of first) yield $ship.initiative; })(py.item($battle.ships, new py.Slice(null, py.item($battle.first_slot, Side_13.NEUTRAL), null))));
      (require_185((py.Eq($order, py.list(py.range(py.len($order))))), "initiative must number the ships from 0"));
    }
    if (py.bool((py.Eq($battle.ending, -1)))) {
      (require_185(py.any((function* (first) { let $task; for ($task of first) yield (py.Eq($task.step, Step_188.ROUND)); })($waiting)), "nothing says what happens next. Leave out `agenda`, and give `to_act` or `ask`"));
      $beaten = (py.In(0, [count_in_play_189($battle, Side_13.RED), count_in_play_189($battle, Side_13.BLUE)]));
      $mid_action = py.And(py.any((function* (first) { let $task; for ($task of first) yield (py.Eq($task.step, Step_188.RESUME)); })($waiting)), () => (py.NotEq($battle.last_loss, -1)));
      (require_185(py.Or($mid_action, () => py.Not($beaten)), "each side needs a ship in play"));
    }
    for ($task of $waiting) {
      if (py.bool((py.Eq($task.decision, Decision_148.DIVIDE)))) {
        $left = total_190(py.item($battle.ships, $task.ship).ratings);
        (require_185((py.Lt(0, $task.amount) && py.Lt($task.amount, $left)), "damage to divide must be less than the ship has left"));
      }
      if (py.bool((py.Eq($task.decision, Decision_148.SHARE)))) {
        $left = $battle.volley.firepower_left;
        (require_185((py.LtE(0, $task.amount) && py.Lt($task.amount, $left)), "a share must be less than the Firepower that is left"));
      }
    }
  }
  function total_190($ratings) {
    let $points, $ability;
    $points = 0;
    for ($ability of py.range(8)) {
      $points = py.Add($points, py.item($ratings, $ability));
    }
    return $points;
  }
  function count_in_play_189($battle, $side) {
    let $count, $ship;
    $count = 0;
    for ($ship of side_slots_12($battle, $side)) {
      $count = py.Add($count, py.item($battle.ships, $ship).in_play);
    }
    return $count;
  }
  function _check_ship_187($battle, $slot) {
    let $ship, $name, $design, $ability, $within, $left, $officer, $fighting, $can_cloak, $held, $sound;
    [$ship, $name] = [py.item($battle.ships, $slot), ship_id_6($battle, $slot)];
    $design = $ship.design;
    for ($ability of Ability_183) {
      $within = (py.LtE(py.item($ship.ratings, $ability), py.item($design.ratings, $ability)));
      (require_185($within, [py.format(($name), ""), " has more ", py.format(($ability.text), ""), " than its design"].join("")));
    }
    for ([$left, $officer] of py.call(py.zip, [$ship.hit_points, $design.officers], py.dict([["strict", true]]))) {
      (require_185((py.LtE($left, $officer.hit_points)), ["an officer of ", py.format(($name), ""), " has too many Hit Points"].join("")));
    }
    $fighting = py.And($ship.in_play, () => (py.NotEq($ship.side, Side_13.NEUTRAL)));
    (require_185(py.Or(py.Not($fighting), () => (py.Gt(total_190($ship.ratings), 0))), [py.format(($name), ""), " is disabled, so it needs in_play = false"].join("")));
    (require_185((py.LtE($ship.place, $battle.last_place)), [py.format(($name), ""), " lies beyond the last place"].join("")));
    $can_cloak = py.item($design.features, Feature_191.CLOAKING_DEVICE);
    (require_185(py.Or($can_cloak, () => py.Not($ship.cloaked)), [py.format(($name), ""), " has no cloaking device"].join("")));
    if (py.bool((py.NotEq($ship.towing, -1)))) {
      $held = py.item($battle.ships, $ship.towing);
      $sound = py.And((py.Eq($held.towed_by, $slot)), () => $held.in_play, () => $ship.in_play, () => (py.Eq($held.towing, -1)));
      (require_185($sound, [py.format(($name), ""), " and the ship that it tows must name each other, and be in play"].join("")));
    }
    if (py.bool((py.NotEq($ship.towed_by, -1)))) {
      (require_185((py.Eq(py.item($battle.ships, $ship.towed_by).towing, $slot)), ["nothing is towing ", py.format(($name), "")].join("")));
    }
  }
  function side_size_186($battle, $side) {
    return py.Sub(py.item($battle.first_slot, py.Add($side, 1)), py.item($battle.first_slot, $side));
  }
  function require_185($holds, $otherwise) {
  
    if (py.bool(py.Not($holds))) {
      throw native.StarfrayError(["position: ", py.format(($otherwise), ""), "."].join(""));
    }
  }
  function _verify_objective_154($self, $battle, $side, $objective) {
    let $latest, $owner, $fits;
    (require_185($self.has_objectives, [py.format(($self.name), ""), " has no objectives"].join("")));
    (require_185((py.NotEq($objective.kind, -1)), [py.format(($side.key), ""), "'s objective needs a `kind`"].join("")));
    $latest = (py.bool((py.Eq($objective.kind, Purpose_40.ESCAPE))) ? py.Or($objective.rounds, () => 1000) : 1);
    (require_185((py.LtE($objective.from_round, $latest)), "from_round is for an escape, within its rounds"));
    if (py.bool((py.Eq($objective.kind, Purpose_40.SURVIVE)))) {
      (require_185((py.Eq($objective.ship, -1)), [py.format(($side.key), ""), "'s objective `survive` names no ship"].join("")));
      return null;
    }
    $owner = Combatant_192.at(whose_ship_41($objective.kind, $side));
    $fits = (py.In($objective.ship, py.item(side_slots_12($battle, $owner), new py.Slice(null, 4, null))));
    (require_185(py.And($fits, () => (py.Eq(py.item($battle.ships, $objective.ship).carrier, -1))), [py.format(($side.key), ""), "'s objective must name a ", py.format(($owner.key), ""), " ship that no other carries"].join("")));
  }
  function verify_153($self, $battle) {
    let $side, $objective;
  
    (require_185((py.LtE($battle.round, $battle.round_limit)), "the round is past the round limit"));
    for ([$side, $objective] of py.call(py.zip, [Combatant_192, $battle.objectives], py.dict([["strict", true]]))) {
      if (py.bool(py.Or((py.NotEq($objective.kind, -1)), () => (py.NotEq($objective.ship, -1))))) {
        ($self._verify_objective($battle, $side, $objective));
      }
    }
    (require_185(py.Not(py.any((function* (first) { let $ship; for ($ship of first) yield py.And($ship.left, () => $ship.in_play); })($battle.ships))), "a ship that has left is not in play"));
    ($self.check($battle));
  }
  function _event_212($self, $entry, $dice) {
    let $kind, $audience, $ship, $other, $numbers, $a, $b, $_, $values, $key, $text, $event, $words, $name, $number, $thing, $found, $owner, $secret_to;
    [$kind, $audience, $ship, $other, $numbers] = $entry;
    [$a, $b, $_] = py.map(py.int, $numbers);
    if (py.bool((py.Eq($kind, -3)))) {
      return py.call(Event_213, ["round", ["Round ", py.format(($a), "")].join("")], py.dict([["values", py.dict([["round", $a]])]]));
    }
    if (py.bool((py.Eq($kind, -4)))) {
      return $self._end($a, $self.ruleset.endings.at($b));
    }
  
    if (py.bool((py.Eq($kind, -1)))) {
      [$key, $values] = ["roll", py.dict([["purpose", $self.ruleset.rolls.at($a).key], ["modifier", $b]])];
      $text = [py.format(($self.purpose($entry)), ""), ": ", py.format(($self.ruleset.show_dice($a, $dice, $b)), ""), "."].join("");
    } else {
      $event = $self.ruleset.events.at($kind);
      [$key, $values, $words] = [$event.key, py.dict([]), py.dict([])];
      for ([$name, $number] of py.call(py.zip, [$event.fields, py.map(py.int, $numbers)], py.dict([["strict", false]]))) {
        $thing = py.attribute($event.words, "get")($name, py.int);
        $found = (py.bool(py.isinstance($thing, Aboard_214)) ? $thing.value($number) : $thing($number));
        py.place($values, $name).value = (py.bool(py.isinstance($found, py.Names)) ? $found.key : $found);
        py.place($words, $name).value = (py.bool(py.isinstance($found, py.Names)) ? $found.text : $found);
        if (py.bool(py.isinstance($thing, Aboard_214))) {
          $owner = py.item($self.battle.ships, (py.bool((py.Eq($thing.whose, "ship"))) ? $ship : $other));
          py.place($words, $name).value = $thing.say($owner.design, $number);
        }
      }
      $text = py.call(py.attribute($event.text, "format"), [], py.dict([["ship", py.item($self.names, $ship)], ["other", py.item($self.names, $other)], ...$words.items()]));
    }
    $secret_to = (py.bool((py.Eq($audience, -1))) ? null : py.item(tuple_29, $audience));
    return Event_213($key, $text, py.item($self.ids, $ship), py.item($self.ids, $other), $values, py.tuple($dice), $secret_to);
  }
  function choice_211($self, $key, $names, $default = null) {
    let $wanted, $known;
  
    if (py.bool(py.And((py.IsNot($default, null)), () => (py.NotIn($key, $self._table))))) {
      return $default;
    }
    [$wanted, $known] = [tidy_key_11(py.str($self._given($key, null))), [...py.map(tidy_key_11, $names)]];
    if (py.bool((py.NotIn($wanted, $known)))) {
      throw native.StarfrayError([py.format(("position.ask"), ""), ".", py.format(($key), ""), ": ", py.format((unknown_9($key, py.item($self._table, $key), $known)), "")].join(""));
    }
    return py.attribute($known, "index")($wanted);
  }
  function friend_210($self, $key) {
  
    return $self._slot($key, $self.ship, [py.item($self._battle.ships, $self.ship).side]);
  }
  function _slot_209($self, $key, $default, $sides) {
    let $ships, $fit;
    $ships = $self._battle.ships;
    $fit = [...(function* (first) { let $n; for ($n of first) if (py.bool(py.And(py.item($ships, $n).in_play, () => (py.In(py.item($ships, $n).side, $sides))))) yield $n; })(py.range(py.len($self._ids)))];
    if (py.bool(py.And((py.IsNot($default, null)), () => (py.NotIn($key, $self._table))))) {
      return $default;
    }
    return py.item($fit, $self.choice($key, [...(function* (first) { let $slot; for ($slot of first) yield py.item($self._ids, $slot); })($fit)]));
  }
  function give_turn_198($battle, $slot) {
    let $ships, $count, $other;
  
    [$ships, $count] = [$battle.ships, py.item($battle.first_slot, Side_13.NEUTRAL)];
    if (py.bool(py.Not(py.any((function* (first) { let $ship; for ($ship of first) yield $ship.initiative; })($ships))))) {
      for ($other of py.range($count)) {
        py.item($ships, $other).initiative = py.Mod(py.Sub($other, $slot), $count);
      }
    }
    (then_215($battle, Step_188.RESUME, $slot));
    for ($other of py.call(py.sorted, [py.range($count)], py.dict([["key", (function ($other) {
      return py.item($ships, $other).initiative;
    })]]))) {
      if (py.bool((py.Gt(py.item($ships, $other).initiative, py.item($ships, $slot).initiative)))) {
        (then_215($battle, Step_188.BEGIN_TURN, $other));
      }
    }
    (then_215($battle, Step_188.ROUND));
  }
  function then_215($battle, $step, $ship = -1, $other = -1, $amount = 0, $detail = 0) {
    let $task;
  
    $task = _add_216($battle, $ship, $other, $amount, $detail);
    [$task.step, $task.decision, $task.station] = [$step, -1, 0];
  }
  function _add_216($battle, $ship, $other, $amount, $detail) {
    let $task;
    $task = py.item($battle.agenda, $battle.agenda_size);
    $battle.agenda_size = py.Add($battle.agenda_size, 1);
    [$task.ship, $task.other, $task.amount, $task.detail] = [$ship, $other, $amount, $detail];
    return $task;
  }
  function briefing_196($battle) {
    let $task, $attempt, $odds, $hindered;
    [$task, $attempt] = [$battle.task, $battle.attempt];
    if (py.bool((py.Eq($task.decision, Decision_148.DIVIDE)))) {
      return [py.format(($task.amount), ""), " damage is left to divide."].join("");
    }
    if (py.bool((py.In($task.decision, [Decision_148.SHARE, Decision_148.NEXT_TARGET])))) {
      return [py.format(($battle.volley.firepower_left), ""), " Firepower is left."].join("");
    }
    if (py.bool((py.Eq($attempt.act, -1)))) {
      return "";
    }
    $odds = [py.format((Act_217.at($attempt.act).text), ""), ": ", py.format(($attempt.dice), ""), "d6 against ", py.format(($attempt.against), ""), "d6."].join("");
    $hindered = py.Or((py.Eq($task.decision, Decision_148.AIM)), () => (py.NotEq($attempt.aim, -1)));
    return py.Add($odds, py.Mult(" Aiming is a Hindrance of 2.", $hindered));
  }
  function station_195($battle, $action) {
    if (py.bool((py.Eq(py.item(ndarray_182, $action), Order_180.LOSE_ONE)))) {
      return "Engineering: a point at a time";
    }
    return py.next((function* (first) { let $s, $orders; for ([$s, $orders] of first) if (py.bool((py.In(py.item(ndarray_182, $action), $orders)))) yield $s.text; })(py.attribute(dict_221, "items")()), null);
  }
  function ship_names_194($self, $battle, $viewer) {
    return ship_names_48($battle, (function ($slot) {
      return $self.knows_name($battle, $slot, $viewer);
    }));
  }
  function whole_sheet_193($self, $battle, $slot, $viewer) {
    let $sheet;
    $sheet = $self.sheet($battle, $slot, $viewer);
    return py.call(py.replace, [$sheet], py.dict([["notes", [...objective_notes_222($battle, $slot), ...$sheet.notes]]]));
  }
  function objective_notes_222($battle, $slot) {
    let $notes, $side, $objective, $surviving, $task, $since;
  
    $notes = [];
    for ([$side, $objective] of py.call(py.zip, [Combatant_192, $battle.objectives], py.dict([["strict", true]]))) {
      $surviving = py.And((py.Eq($objective.kind, Purpose_40.SURVIVE)), () => (py.Eq($slot, flagship_8($battle, $side))));
      if (py.bool(py.Or($surviving, () => (py.Eq($objective.ship, $slot))))) {
        $task = py.call(py.attribute(Purpose_40.at($objective.kind).text, "format"), [], py.dict([["ship", "it"]]));
        $since = py.Mult([", from round ", py.format(($objective.from_round), "")].join(""), (py.Gt($objective.from_round, 1)));
        (py.attribute($notes, "append")([py.format(($side.key), ""), " must ", py.format(($task), ""), py.format(($since), "")].join("")));
      }
    }
    return $notes;
  }
  function _end_320($winner, $ending) {
    let $side, $result;
    $side = (py.bool((py.Eq($winner, -1))) ? null : py.item(tuple_29, $winner));
    $result = (py.bool($side) ? [py.format((py.attribute($side, "capitalize")()), ""), " wins"].join("") : "The battle is a draw");
    return py.call(Event_213, ["end", [py.format(($result), ""), ": ", py.format(($ending.text), ""), "."].join("")], py.dict([["values", py.dict([["winner", $side], ["ending", $ending.key]])]]));
  }
  function _given_319($self, $key, $default) {
    if (py.bool((py.Is(py.attribute($self._table, "get")($key, $default), null)))) {
      throw native.StarfrayError([py.format(("position.ask"), ""), " needs `", py.format(($key), ""), "`."].join(""));
    }
    return py.attribute($self._table, "get")($key, $default);
  }
  function _starting_range_318($battle, $asked) {
    $battle.round = 0;
    (ask_321($battle, Decision_148.STARTING_RANGE, $asked.ship, Station_149.HELM));
    (then_215($battle, Step_188.INITIATIVE));
    (then_215($battle, Step_188.ROUND));
  }
  function ask_321($battle, $decision, $ship, $station, $other = -1, $amount = 0, $detail = 0) {
    let $task;
  
    $task = _add_216($battle, $ship, $other, $amount, $detail);
    [$task.step, $task.decision, $task.station] = [-1, $decision, $station];
  }
  function _divide_316($battle, $asked) {
    (then_215($battle, Step_188.SUFFER, $asked.ship, -1, $asked.number("damage", 1, py.Mult(8, 100))));
  }
  function _boost_315($battle, $asked) {
    (_attack_322($battle, $asked, Decision_148.BOOST, $asked.friend("for"), $asked.enemy));
  }
  function _attack_322($battle, $asked, $decision, $attacker, $target) {
    let $ship, $roller, $full, $dice, $against;
  
    [$ship, $roller] = [$asked.ship, $asked.friend("for")];
    py.item($battle.ships, $ship).coordinated = py.BitOr(py.item($battle.ships, $ship).coordinated, (py.NotEq($roller, $ship)));
    $full = attack_dice_323($battle, $attacker, $target, py.item(py.item($battle.ships, $attacker).ratings, Ability_183.FIREPOWER));
    [$dice, $against] = [$asked.number("dice", 0, 332, $full), defenses_against_324($battle, $target, $attacker)];
    ($asked.insist(py.And($dice, () => py.Or($against, () => (py.Eq($decision, Decision_148.BOOST))))));
    ($asked.insist(py.Or((py.Eq($roller, $ship)), () => may_share_325($battle, $ship, $roller))));
    (declare_326($battle, Act_217.ATTACK, $attacker, $target, $dice, $against));
    $battle.attempt.aim = $asked.choice("aim", Ability_183.keys(), -1);
    py.place(py.item($battle.ships, $attacker).attempted, Act_217.ATTACK).value = true;
    (ask_321($battle, $decision, $ship, Station_149.ENGINEERING, $roller));
    (then_215($battle, Step_188.RESOLVE));
  }
  function declare_326($battle, $act, $ship, $target, $dice, $against) {
    let $attempt;
  
    $attempt = $battle.attempt;
    (native.reset($attempt));
    [$attempt.act, $attempt.ship, $attempt.target] = [$act, $ship, $target];
    [$attempt.dice, $attempt.against] = [$dice, $against];
  }
  function may_share_325($battle, $lender, $receiver) {
    return py.And(py.item($battle.ships, $lender).coordinated, () => within_327($battle, $receiver, $lender, Range_226.TORPEDO), () => py.Not(is_jammed_328($battle, $lender)), () => py.Not(is_jammed_328($battle, $receiver)));
  }
  function is_jammed_328($battle, $ship) {
    return (py.Lt(py.item($battle.ships, $ship).signal, jamming_against_329($battle, $ship)));
  }
  function jamming_against_329($battle, $ship) {
    let $highest, $other;
  
    $highest = 0;
    for ($other of enemy_slots_330($battle, $ship)) {
      if (py.bool(py.item($battle.ships, $other).in_play)) {
        $highest = py.max($highest, py.item($battle.ships, $other).jamming);
      }
    }
    return $highest;
  }
  function enemy_slots_330($battle, $ship) {
    return side_slots_12($battle, opposing_16(py.item($battle.ships, $ship).side));
  }
  function within_327($battle, $ship, $other, $reach) {
    return py.And(py.item($battle.ships, $other).in_play, () => (py.LtE(distance_331($battle, $ship, $other), $reach)));
  }
  function distance_331($battle, $ship, $other) {
    return py.abs(py.Sub(py.item($battle.ships, $ship).place, py.item($battle.ships, $other).place));
  }
  function defenses_against_324($battle, $target, $attacker) {
    let $ship, $hidden;
    $ship = py.item($battle.ships, $target);
    $hidden = py.And($ship.cloaked, () => py.Not(py.item($ship.detected_by, $attacker)));
    return py.Add(shields_332($ship), (py.bool($hidden) ? py.item($ship.ratings, Ability_183.FIREPOWER) : 0));
  }
  function shields_332($ship) {
    let $rating;
  
    $rating = py.item($ship.ratings, Ability_183.DEFENSES);
    return (py.bool($ship.shields_open) ? py.FloorDiv($rating, 2) : $rating);
  }
  function attack_dice_323($battle, $ship, $target, $firepower) {
  
    if (py.bool(py.Not(within_327($battle, $ship, $target, Range_226.TORPEDO)))) {
      return 0;
    }
    return (py.bool((py.Eq(distance_331($battle, $ship, $target), Range_226.TORPEDO))) ? py.FloorDiv($firepower, 2) : $firepower);
  }
  function _defend_313($battle, $asked) {
    (_attack_322($battle, $asked, Decision_148.DEFEND, $asked.enemy, $asked.friend("for")));
  }
  function sheet_312($battle, $slot, $viewer) {
    let $ship, $design, $aboard, $gauges, $notes, $up, $nearest, $figures, $fitted, $officers, $name, $lines;
    [$ship, $design] = [py.item($battle.ships, $slot), py.item($battle.ships, $slot).design];
    if (py.bool((py.Eq($ship.side, Side_13.NEUTRAL)))) {
      $aboard = holding_333([$ship.in_play, [py.format(($battle.survivors), ""), " survivors aboard"].join("")]);
      return py.call(Sheet_179, [], py.dict([["notes", $aboard], ["where", py.dict([["place", $ship.place]])]]));
    }
    $gauges = [...(function* (first) { let $a; for ($a of first) yield Gauge_334(py.item(tuple_335, $a), py.item($ship.ratings, $a), py.item($design.ratings, $a)); })(Ability_183)];
    if (py.bool(py.Not($ship.in_play))) {
      return Sheet_179($gauges, ["out of the fight"]);
    }
    $notes = holding_333([$ship.auxiliary, ["power ", py.format(($ship.auxiliary), ""), "d6"].join("")], [$ship.cloaked, "cloaked"], [(py.NotEq($ship.towed_by, -1)), "in tow"], [$ship.jamming, "jamming"], [$ship.shields_open, "shields open"], [$ship.turns_far, ["away ", py.format(($ship.turns_far), ""), " of ", py.format((3), "")].join("")], [py.And($ship.turns_shy, () => py.Not($ship.kept_away)), ["shy ", py.format(($ship.turns_shy), ""), " of ", py.format((3), "")].join("")], [$ship.kept_away, "cannot win on points"]);
    [$up, $nearest] = [py.sum((function* (first) { let $left; for ($left of first) yield (py.Gt($left, 0)); })($ship.hit_points)), nearest_enemy_336($battle, $slot)];
    $figures = py.dict([["Officers", [py.format(($up), ""), " of ", py.format(($design.officer_count), "")].join("")]]);
    if (py.bool((py.NotEq($nearest, -1)))) {
      py.place($figures, "Range").value = Range_226.at(range_between_337($battle, $slot, $nearest)).text;
    }
    $fitted = py.attribute(", ", "join")((function* (first) { let $feature; for ($feature of first) if (py.bool(py.item($design.features, $feature))) yield $feature.text; })(Feature_191));
    $officers = [...(function* (first) { let $number, $left; for ([$number, $left] of first) if (py.bool(($name = called_338($design, "officers", $number, "")))) yield [py.format(($name), ""), ": ", py.format(((py.bool($left) ? [py.format(($left), ""), " Hit Points"].join("") : "down")), "")].join(""); })(py.enumerate($ship.hit_points))];
    $lines = [...holding_333([$fitted, py.attribute($fitted, "capitalize")()]), ...$officers];
    return Sheet_179($gauges, $notes, $figures, $lines, py.dict([["place", $ship.place]]));
  }
  function called_338($design, $kind, $number, $usually) {
    let $found, $names;
  
    $found = native.labels_at($design.names);
    $names = (py.bool($found) ? py.attribute($found.lists, "get")($kind, []) : []);
    return py.Or(py.And((py.LtE(0, $number) && py.Lt($number, py.len($names))), () => py.item($names, $number)), () => $usually);
  }
  function range_between_337($battle, $ship, $other) {
    return py.min(distance_331($battle, $ship, $other), Range_226.LONG_SENSORS);
  }
  function nearest_enemy_336($battle, $ship) {
    let $nearest, $other;
    $nearest = -1;
    for ($other of enemy_slots_330($battle, $ship)) {
      if (py.bool(py.And(py.item($battle.ships, $other).in_play, () => py.Or((py.Eq($nearest, -1)), () => (py.Lt(distance_331($battle, $ship, $other), distance_331($battle, $ship, $nearest))))))) {
        $nearest = $other;
      }
    }
    return $nearest;
  }
  function holding_333(...$notes) {
  
    return [...(function* (first) { let $holds, $words; for ([$holds, $words] of first) if (py.bool($holds)) yield $words; })($notes)];
  }
  function number_340($self, $key, $low, $high, $default = null) {
    return within_10([py.format(("position.ask"), ""), ".", py.format(($key), "")].join(""), $self._given($key, $default), $low, $high);
  }
  function officer_name_339($design, $number) {
  
    return called_338($design, "officers", py.Sub($number, 1), ["Officer ", py.format(($number), "")].join(""));
  }
  return { orderWords: order_words_1, knownEvents: known_events_2, checkFaces: check_faces_3, build: build_4, write: write_5, shipId: ship_id_6, slotCalled: slot_called_7, flagship: flagship_8, unknown: unknown_9, within: within_10, tidyKey: tidy_key_11, ruleset: Ruleset_0 };
}
