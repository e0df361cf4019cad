"""A player who learns which slot machine pays best."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mllib_course import learner, live, plots
from mllib_course.watch.answers import Answer, Function, compared

PULLS, PLAYERS = 300, 100
SURVEYED = (0, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1)  # the explorations that every player tries


class Game(NamedTuple):
    """For each pull, the machine that was played and whether it paid."""

    machines: np.ndarray
    won: np.ndarray


@live.follows_edits
def slot_machines(chances: Sequence[float], play: Function) -> live.Explorer:
    """One game of play(chances, exploration, pulls, seed), beside the average of many."""
    if not (2 <= len(chances) <= 6 and all(0 <= chance <= 1 for chance in chances)):
        raise ValueError(f"Give two to six chances, each from 0 to 1, not {list(chances)}.")
    names = "ABCDEF"[: len(chances)]
    play = Answer(play, None, history=(PULLS, 2))

    @functools.lru_cache(maxsize=1)  # scrubbing through the pulls needs no new game
    def game(exploration: float, player: int) -> Game:
        machines, won = play(list(chances), exploration, PULLS, player).T.astype(int)
        if machines.min() < 0 or machines.max() >= len(chances):
            raise learner.LearnerError(f"Machines are numbered from 0 to {len(chances) - 1}.")
        # Any strategy is allowed, but luck cannot stretch to six standard deviations.
        if abs(won.sum() - np.take(chances, machines).sum()) > 3 * PULLS**0.5:
            play.differs("Its machines do not pay at their chances.")
        return Game(machines, won > 0)

    def backdrop(figure: Figure) -> tuple[Axes, Axes]:
        record, totals = figure.subplots(1, 2, width_ratios=(1.7, 1))
        rows = [f"{name}\npays {chance:.0%}" for name, chance in zip(names, chances, strict=True)]
        record.set_yticks(range(len(chances)), rows)
        record.hlines(range(len(chances)), 0, PULLS, color=plots.GHOST, linewidth=0.6)
        record.set(xlabel="pull", xlim=(-3, PULLS + 3), ylim=(len(chances) - 0.6, -0.6))
        record.set_title("Every pull: a win sticks up, a loss hangs down")

        wins = [[game(share, k + 1).won.sum() for k in range(PLAYERS)] for share in SURVEYED]
        averages = np.mean(wins, axis=1)
        totals.plot(
            SURVEYED, averages, ".-", color=plots.INK, label=f"average of {PLAYERS} players"
        )
        plots.level(totals, PULLS * max(chances), label="average if told the best machine")
        plots.current(totals, np.nan, np.nan, label="this player")
        plots.legend(totals)
        totals.set(xlim=(-0.04, 1.04), ylim=(0, PULLS * min(max(chances) + 0.12, 1.02)))
        totals.set(xlabel="exploration", ylabel="wins", title=f"Wins in {PULLS} pulls")
        return record, totals

    @compared(play)
    def draw(panels: tuple[Axes, Axes], exploration: float, pulls: int, player: int) -> str:
        record, totals = panels
        whole_game = game(exploration, player)
        machines, won = whole_game.machines[:pulls], whole_game.won[:pulls]
        for chosen, reach, colour in ((won, -0.24, plots.DATA), (~won, 0.24, plots.ERROR)):
            when = np.flatnonzero(chosen) + 1
            rows = machines[chosen]
            plots.bars(record, when, rows, rows + reach, color=colour, linewidth=1.1)
        tries = np.bincount(machines, minlength=len(chances))
        for k in range(len(chances)):
            wins = won[machines == k].sum()
            tally = f"won {wins} of {tries[k]}: {wins / tries[k]:.0%}" if tries[k] else "not tried"
            record.text(0, k - 0.29, tally, size=8.5)
        plots.current(totals, exploration, whole_game.won.sum())
        so_far = f"By pull {pulls}, player {player} has won {won.sum()}."
        if pulls <= len(chances):
            return so_far
        most = int(tries.argmax())
        rank = "the best" if chances[most] == max(chances) else "not the best"
        return f"{so_far} It has played {names[most]} most, which is {rank} machine."

    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 4),
        play="pulls",
        alt="The wins and losses on each slot machine, and total wins against exploration.",
        exploration=live.slider("exploration", 0.0, 0, 1, 0.01, colour=plots.MODEL),
        pulls=live.slider("pull", PULLS, 1, PULLS, colour=plots.DATA),
        player=live.slider("player", 1, 1, PLAYERS),
    )
