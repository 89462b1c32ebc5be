"""The fastest of the models that score about as well as the best."""

from foldwise.report.comparisons.base import Judgement, Outcome, Untestable, judged
from foldwise.report.document import Section
from foldwise.report.sections.costs import FIT, cost_figure, cost_table, mean_costs
from foldwise.report.wording import amount, digits, listed, rope_text
from foldwise.stats.verdicts import DECIMALS
from foldwise.study.analysis import Claim


class Recommend(Outcome):
    def _carry_out(self) -> None:
        self.places = self._complete(self.results.places(self.datasets, self.condition))
        self.costs = mean_costs(self.results, self.places, self.models, self.measure)
        scores = self.costs["score"].dropna()
        if scores.empty:
            raise Untestable("Every model has failed fits.")
        best = scores.max() if self.metric.higher_is_better else scores.min()
        close = scores.index[(scores - best).abs().round(DECIMALS) <= self.rope]
        self.candidates = self.costs.loc[close].sort_values("fit_s", kind="stable").index.tolist()

    @property
    def _rule(self) -> str:
        near = f"within {rope_text(self.rope, self.metric)} of" if self.rope else "with"
        return f"the fastest to fit among the models {near} the best mean {self.metric.label}"

    @property
    def method(self) -> list[str]:
        return [f"The recommended model is {self._rule}."]

    @property
    def _summary(self) -> str:
        choice = self.costs.loc[self.candidates[0]]
        figures = f"{amount(choice['score'], self.metric)}, {digits(choice['fit_s'], FIT)} s a fit"
        return f"Recommended {self._where(self.places)}: {choice.name} ({figures}), {self._rule}."

    def section(self) -> Section:
        others = [f"Also that good, but slower: {listed(self.candidates[1:])}."] if self.candidates[1:] else []
        warnings = [*self.warnings, "This is a rule, not a test, and times vary between machines and runs."]
        figures, tables = cost_figure(self.costs, self.metric), [cost_table(self.costs, self.metric)]
        return Section(self.spec.name, self._summary, [self._summary, *others], warnings, [], figures, tables)

    def judge(self, claim: Claim) -> Judgement:
        self._require(claim.model)
        return judged(claim.model == self.candidates[0], self._summary)
