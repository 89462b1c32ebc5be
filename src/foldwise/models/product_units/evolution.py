"""EPUNN's evolutionary programme: ranking, elitism, the 1/5 rule and the stopping rule."""

from collections.abc import Callable

import numpy as np

from foldwise.models.product_units.breeding import Population, copy_networks, draw_networks, mutate_all
from foldwise.models.product_units.forward import Rows
from foldwise.models.product_units.structure import Genetics

DRAWS_PER_PLACE = 10
ELITE_SHARE = 0.1
NODE_RANGE, LINK_RANGE = 5.0, 1.0
GENERATIONS_PER_STEP_SIZE = 5
SMALLEST_GAIN = 1e-7


def adapted_step(step: float, gains: int, steps: int) -> float:
    """Rechenberg's rule: longer steps if more than one in five gained, shorter if fewer."""
    return step * (1 + 0.1 * float(np.sign(5 * gains - steps)))


class Evolution:
    """A population and its history. `order` lists the slots: the ranked networks, the elite's copies, then spares."""

    def __init__(self, rows: Rows, size: int, stream: np.ndarray) -> None:
        shape = max_hidden, _, _ = rows.terms.shape[1] - 2, rows.inputs.shape[1] - 1, rows.scores.shape[1] - 1
        self.rows, self.size, self.n_elite = rows, size, max(1, int(size * ELITE_SHARE))
        self.genetics = Genetics.of(shape, stream, max(1, max_hidden // 3), rows.sigmoid, (NODE_RANGE, LINK_RANGE))
        self.population = Population.empty(2 * size, *shape)
        self.order = np.arange(2 * size)
        self.evaluations = DRAWS_PER_PLACE * size
        self.loss_curve: list[float] = []
        self.elite_fitness: list[float] = []
        for _ in range(DRAWS_PER_PLACE):
            worst = self.order[size:]
            self.population.exponents[worst] = self.population.coefficients[worst] = 0
            draw_networks(rows, self.genetics, self.population, worst)
            self._rank(2 * size)
        self._replicate()

    def run(self, max_generations: int, patience: int | None, accuracy: Callable[[int], float] | None) -> int:
        """Return the slot of the fittest network or, given the `accuracy` of a slot, of the most accurate one."""
        step, steps, gains, idle = 1.0, 0, 0, 0
        champion = self._crown(accuracy) if accuracy else None
        for generation in range(1, max_generations + 1):
            tried, gained = mutate_all(
                self.rows, self.genetics, self.population, self.order[: self.size], self.n_elite, step
            )
            self.evaluations += tried + self.size - self.n_elite
            steps, gains = steps + tried, gains + gained
            if generation % GENERATIONS_PER_STEP_SIZE == 0:
                step, steps, gains = adapted_step(step, gains, steps), 0, 0
            self._rank(self.size + 1)
            self._replicate()
            if accuracy:
                self._reinstate_champion()
                self._crown(accuracy)
            idle = 0 if self._has_gained() else idle + 1
            if idle == patience:
                break
        return int(self.order[0]) if champion is None else champion

    def _rank(self, count: int) -> None:
        """Sort the first slots by loss. The bits of a positive float sort as it does, and the slot settles a tie."""
        slots = self.order[:count]
        keys = self.population.losses.view(np.uint32)[slots].astype(np.int64) << 32 | slots
        keys.sort()
        np.bitwise_and(keys, 0xFFFFFFFF, out=slots)

    def _replicate(self) -> None:
        """Copy the elite over the worst networks, and the fittest to the first spare slot, where none mutates it."""
        elite = self.order[: self.n_elite]
        copy_networks(self.population, elite, self.order[self.size - self.n_elite : self.size])
        copy_networks(self.population, elite[:1], self.order[self.size :])
        losses = self.population.losses[elite].astype(np.float64)
        self.loss_curve.append(float(losses[0]))
        self.elite_fitness.append((1 / (1 + losses)).sum() / self.n_elite)

    def _crown(self, accuracy: Callable[[int], float]) -> int:
        """Keep the most accurate of the elite in the last slot. A tie goes to the fitter."""
        best = max(self.order[: max(2, self.n_elite)], key=accuracy)
        copy_networks(self.population, np.array([best]), self.order[-1:])
        return int(self.order[-1])

    def _reinstate_champion(self) -> None:
        """It joins the elite in second place, and the last copy makes room."""
        self.order[1 : self.size] = np.roll(self.order[1 : self.size], 1)
        copy_networks(self.population, self.order[-1:], self.order[1:])

    def _has_gained(self) -> bool:
        best = 1 / (1 + self.loss_curve[-1]) - 1 / (1 + self.loss_curve[-2])
        return max(best, self.elite_fitness[-1] - self.elite_fitness[-2]) > SMALLEST_GAIN
