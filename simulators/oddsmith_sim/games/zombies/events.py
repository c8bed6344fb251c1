"""What can happen in a feature, and how a replay tells it.

The actor does it, and it is done to the target. What only befalls someone has no actor. A roll has the
details `roll` and `needed`, and all that a PC's attack does has the `weapon`.
"""

from ...engine import Event
from .sheets import Task
from .state import Character, Group, Zombie

_OfScene = Event[None, None]
_ByPC, _ToPC, _ByGroup = Event[Character, None], Event[None, Character], Event[Group, None]
_PCToZombie, _ZombieToPC = Event[Character | None, Zombie], Event[Zombie | None, Character]
_PCToPC, _AtTask = Event[Character, Character], Event[Character, Task]

_ROLL = "{roll}, needing {needed}"

# Features and scenes
NEW_PC = _ByPC("new_pc", "{actor} starts with {amount} HP.")
RETURNS = _ByPC("return", "{actor} returns at level {actor.level}, with {amount} HP.")
SEQUEL = _OfScene("anew", "== Feature {amount} ==")
SCENE = _OfScene("scene", "-- Scene {amount} --")
TURN = _OfScene("turn", "Turn {amount}")
END = _OfScene("end")
"""Of a scene. It and `TURN` have the HP of the `party`, and the threats of the `horde`."""
TIMEOUT = _OfScene("timeout", "The scene is still undecided after {amount} turns: a time-out.")
SCENE_CLEARED = _OfScene("scene_cleared", "The scene ends: no threat is left.")
SCENE_LOST = _OfScene("scene_lost", "The scene ends: no PC is left in it. Threats that remain: {amount}.")
ONLY_BLIND = _OfScene("scene_cleared", "The scene ends: every threat that is left is blind.")
TASKS_DONE = _OfScene("tasks_done", "The scene ends: the tasks are done.")
TIME_IS_UP = _OfScene("time_is_up", "The scene ends with turn {amount}, its last.")
GIVES_UP = _OfScene("giving_up", "The scene ends: the party gives up on its task.")
SCENE_CALLED = _OfScene("scene_called", "The scene ends by a house rule.")
SCENE_WON = _OfScene("scene_won", "The scene is won.")
ENDING = _OfScene("survival", "The end: {amount} alive ({clean} clean), {dead} dead, {turned} turned.")
WIPE = _OfScene("wipe", "The party is wiped out.")

# Before and after a fight
TURNED = _ToPC("turned", "{target} turns into a zombie.")
RISES = _ByPC("rise", "{actor} falls on the party, as a {type}.")
FEVER = _ToPC("fever", "{target} is helpless with fever.")
LEVEL = _ByPC("level", "{actor} reaches level {amount}: +1 {score}.")
FIRST_AID = _PCToPC("first_aid", "{actor} uses a bandage: " + _ROLL + ". Back to {target.hp} HP.")
AID_GIVEN = _PCToPC("first_aid", "{actor} bandages {target}: " + _ROLL + ". Back to {target.hp} HP.")
FAILED_FIRST_AID = _PCToPC("failed_first_aid", "{actor} uses a bandage: " + _ROLL + ". It does no good.")
FAILED_AID_GIVEN = _PCToPC("failed_first_aid", "{actor} bandages {target}: " + _ROLL + ". It does no good.")
REST = _OfScene("rest", "The party rests: +{amount} HP each.")
NO_REST = _ByGroup("spoiled_rest", "The noise of the {actor} group spoils the rest.")
REST_BROKEN = _ByGroup("spoiled_rest", "There is no rest with the undead in the room.")
GETS_AWAY = _ByPC("getaway", "{actor} runs: " + _ROLL + ", and gets away.")
CAUGHT = _ByPC("failed_getaway", "{actor} runs: " + _ROLL + ", and is caught.")
DRAGGED = _ToPC("dragged", "{target} is dragged along.")
AMBUSH = _ZombieToPC("ambush", "  {actor} springs at {target}.")
SPOTS = _PCToZombie("spotted", "  {actor} sees it coming: " + _ROLL + ".")
SURPRISE = _ZombieToPC("surprise", "  {target} is surprised: " + _ROLL + ".")
FIND = _ByPC("find", "{actor} finds the {weapon}.")
SUPPLIES = _ByPC("find", "{actor} finds {item}: {amount}.")
FINISHED_OFF = _PCToZombie("kill", "{actor} finishes off {target}.")

# The horde. A `reaction` is a result of its chart.
ARRIVAL = _ByGroup("arrival", "Horde: {actor} x {amount}, at distance {distance}.")
REINFORCEMENTS = _ByGroup("reinforcements", "    Reinforcements: {actor} x {amount}, at distance {distance}.")
LEAVES = _ByGroup("reaction", "  The {actor} group reacts with {roll} and wanders off.")
UNDECIDED = _ByGroup("reaction", "  The {actor} group reacts with {roll} and stays undecided.")
HOSTILE = _ByGroup("reaction", "  The {actor} group reacts with {roll} and turns hostile.")
HOWLS = _ByGroup("reaction", "  The {actor} group reacts with {roll}, turns hostile and howls.")
DIRECTED = Event[None, Group]("directed", "  The {target} group is driven to attack.")
TAUNT = _ByGroup("taunt", "  The {actor} group taunts the party.")
GROAN = _ByGroup("groan", "  The {actor} group groans.")
APPROACH = _OfScene(
    "approach", "  The hostile zombies come on; the nearest threat is at distance {distance}."
)

# A PC's action. An idle one has a `cause`.
HELPLESS = _ByPC("idle", "  {actor} lies helpless.")
AWAY = _ByPC("idle", "  {actor} is away in panic. Actions still to miss: {actor.away}.")
BACK = _ByPC("idle", "  {actor} comes back.")
LOSES_ACTION = _ByPC("idle", "  {actor} loses this action.")
WAITS = _ByPC("idle", "  {actor} has nothing to use at range, and waits.")
ABSENT = _ByPC("absent")
"""A turn goes by without a PC that is dead, has turned or has left the scene."""
FLEES = _ByPC("flight", "  {actor} has {actor.hp} HP, and makes a run for it.")
HIT = _PCToZombie("hit", "  {actor} attacks {target} with the {weapon}: " + _ROLL + ". A hit.")
MISS = _PCToZombie("miss", "  {actor} attacks {target} with the {weapon}: " + _ROLL + ". A miss.")
SUCCESS = _AtTask("success", "  {actor} works at '{target}': " + _ROLL + ". A success.")
FAILURE = _AtTask("failure", "  {actor} works at '{target}': " + _ROLL + ". No luck.")
TASK_DONE = Event[None, Task]("task_done", "  Done: '{target}'.")

# What a hit does. A wound's amount is the dice that reach Body, and the hit chart's results keep their names.
WOUND = _PCToZombie("wound", "    The damage reaches Body {body}.")
NO_WOUND = _PCToZombie("no_wound", "    No damage die reaches Body {body}.")
DAMAGE = _PCToZombie("damage", "    {target} takes {amount} damage, and has {target.hp} HP left.")
BLIND = _PCToZombie("blind", "    {target} is blinded, and can no longer attack.")
BLIND_AND_OUT = _PCToZombie("blind", "    {target} is blinded, and is no longer a threat.")
DISEMBOWELLED = _PCToZombie("disembowelled", "    {target} is disembowelled.")
CUT_IN_HALF = _PCToZombie("cut_in_half", "    {target} is cut in half.")
ARM_OFF = _PCToZombie("arm_off", "    {target} loses an arm: -{penalty} to its attacks.")
LEG_OFF = _PCToZombie("leg_off", "    {target} loses a leg: Speed {speed}.")
HEAD_HIT = _PCToZombie("head_hit", "    {target} is hit in the head.")
STRANDED = Event[None, Zombie]("stranded", "    {target} cannot reach the party, and is no longer a threat.")
KILL = _PCToZombie("kill", "    {target} is destroyed.")
DODGES_BILE = _PCToZombie("dodge", "    {actor} dodges the bile: " + _ROLL + ".")
SPLASH = _ZombieToPC("splash", "    {target} is splashed with bile: " + _ROLL + ".")

# What zombies do. An infection's `cause` is a bite or bile.
FIRES = Event[Zombie, None]("shot", "  {actor} uses the {weapon} from distance {actor.distance}.")
BITE = _ZombieToPC("bite", "  {actor} attacks {target}: " + _ROLL + ". A hit.")
MISSED_BITE = _ZombieToPC("missed_bite", "  {actor} attacks {target}: " + _ROLL + ". A miss.")
HURT = _ZombieToPC("hurt", "    {target} takes {amount} damage, and has {target.hp} HP left.")
DEATH = _ZombieToPC("death", "    {target} dies.")
INFECTION = _ZombieToPC(
    "infection",
    "    {target} is infected: helpless from scene {target.fever_from}, turning in scene {target.turns_in}.",
)
BREAKS_AWAY = _PCToZombie("breakaway", "    {actor} breaks away from {target}: " + _ROLL + ".")
GRAB = _ZombieToPC("grab", "    {target} is grabbed by {actor}: " + _ROLL + ".")

# Freaking out. A check has a `cause`, and the chart's results keep their names.
KEEPS_COOL = _ByPC("keeps_cool", "    {actor} keeps cool: " + _ROLL + ".")
FREAKOUT = _ByPC("freakout", "    {actor} freaks out: " + _ROLL + ".")
SCREAMS = _ByPC("screams", "    {actor} screams.")
STAGGERS = _ByPC("staggers", "    {actor} staggers.")
DROPS_THINGS = _ByPC("drops_things", "    {actor} drops everything, and loses the next action.")
NOTHING_TO_DROP = _ByPC("drops_things", "    {actor} fumbles, with nothing to drop.")
HESITATES = _ByPC("hesitates", "    {actor} hesitates, and loses the next action.")
SHAKES = _ByPC("shakes", "    {actor} is shaking, through scene {actor.shaking_through}.")
PANICS = _ByPC("panics", "    {actor} panics.")
COLLAPSES = _ByPC("collapses", "    {actor} collapses, helpless through scene {actor.collapsed_through}.")
