"""Knock-about whist: four players, a turned-up trump, and partners who sit opposite."""

from enum import Enum, IntEnum
from typing import Annotated

from oddsmith_sim.engine import Column, Fixed, Record, Scenario, Simulator, Trial, note, number, shuffle


class Suit(Enum):
    CLUBS = "clubs"
    DIAMONDS = "diamonds"
    HEARTS = "hearts"
    SPADES = "spades"


Rank = IntEnum("Rank", "TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN JACK QUEEN KING ACE", start=2)


class Card(Fixed):
    rank: Rank
    suit: Suit

    def __str__(self):
        return f"{self.rank.name.lower()} of {self.suit.value}"


class Whist(Scenario):
    hand_size: int = number(13, 1, 13, "cards dealt to each player")
    must_trump: bool = True


class Player(Record):
    name: str
    team: int
    hand: list[Card] = []
    tricks: int = 0


class Deal(Trial):
    rules: Whist
    players: list[Player]
    deck: list[Card]
    trump: Suit | None = None
    win: Annotated[bool, Column("the dealer's side wins")] = False
    tricks: Annotated[int, Column("tricks for the dealer's side")] = 0
    voids: Annotated[int, Column("suits missing from the first hand")] = 0


def setup(rules):
    names = ["North", "East", "South", "West"]
    return Deal(
        rules,
        [Player(name, seat % 2) for seat, name in enumerate(names)],
        [Card(rank, suit) for suit in Suit for rank in Rank],
    )


def strength(card, led, trump):
    return (card.suit == trump, card.suit == led, card.rank)


def choose_card(game, player, trick):
    if not trick:
        return max(player.hand, key=lambda card: card.rank)
    led = trick[0][1].suit
    legal = [card for card in player.hand if card.suit == led]
    if not legal and game.rules.must_trump:
        legal = [card for card in player.hand if card.suit == game.trump]
    legal = legal or player.hand
    best = max(strength(card, led, game.trump) for _, card in trick)
    winners = [card for card in legal if strength(card, led, game.trump) > best]
    return min(winners or legal, key=lambda card: card.rank)


def play(game):
    deck = game.deck
    shuffle(game, deck)
    for _ in range(game.rules.hand_size):
        for player in game.players:
            player.hand.append(deck.pop())
    game.trump = game.players[-1].hand[-1].suit
    note(game, f"Trumps are {game.trump.value}.")
    game.voids = len(set(Suit) - {card.suit for card in game.players[0].hand})

    leader = 0
    while game.players[0].hand:
        trick = []
        for player in game.players[leader:] + game.players[:leader]:
            card = choose_card(game, player, trick)
            player.hand.remove(card)
            trick.append((player, card))
            note(game, f"{player.name} plays the {card}.")
        led = trick[0][1].suit
        winner, _ = max(trick, key=lambda played: strength(played[1], led, game.trump))
        winner.tricks += 1
        leader = game.players.index(winner)

    game.tricks = sum(player.tricks for player in game.players if player.team == 1)
    game.win = game.tricks > game.rules.hand_size / 2


WHIST = Simulator("whist", Whist, setup=setup, play=play, noun="deals")
